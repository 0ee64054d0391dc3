// The records that the tests open, and a check of those that they save.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { PROGRAM } from "./programs.js";

/** @param {string} path */
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

export const SHORT_GAME = read("../../../rules/tests/vectors/short-game.sgf");
/** It stops before the Plague's first turn. */
export const SHORT_START = `${SHORT_GAME.slice(0, SHORT_GAME.indexOf(";B["))})`;
/** Its only turn, the 21st, misses a win at once and allows one. */
export const BLUNDER = read("../../../cli/tests/commands/blunder.sgf");

/** @param {string} file */
export function check(file) {
  const line = execFileSync(PROGRAM, ["check", file, "--json"], { encoding: "utf8" });
  const { turns, winner, error } = JSON.parse(line);
  return { turns, winner, error };
}
