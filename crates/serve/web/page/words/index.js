// Everything that a player reads, in the chosen language.

import { Failure } from "../api.js";
import { html } from "../dom.js";
import { settings } from "../settings.js";
import { en } from "./en.js";
import { problemsZh } from "./problems-zh.js";
import { zh } from "./zh.js";

/** @import { Engine, Names, Seats } from "../types.js" */

/** @typedef {keyof typeof en} Word */

const isEnglish = () => settings.language === "en";

/**
 * @param {Word} word
 * @param {Record<string, string | number>} values for its `{gaps}`
 */
export function t(word, values = {}) {
  return (isEnglish() ? en : zh)[word].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * Why something failed, with the rule's code if it has one.
 * @param {unknown} failure
 * @returns {import("../dom.js").Child[]}
 */
export function explain(failure) {
  if (!(failure instanceof Failure)) {
    console.error(failure);
    return [t("unexpected")];
  }
  const { kind, message, code, turn, line } = failure.problem;
  const translation = isEnglish() ? null : problemsZh[kind]?.replace("{line}", String(line));
  const sentence = `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
  const where = turn !== undefined && t("atTurn", { turn });
  return [where, code && html("code", {}, code), code && " ", translation ?? sentence];
}

/** @param {string} level */
export function levelName(level) {
  const word = `level.${level}`;
  return word in en ? t(/** @type {Word} */ (word)) : level;
}

/** @param {Engine} engine */
const engineName = ({ level, model }) => `${levelName(level)} - ${model ?? "Pathozero"}`;

/**
 * The engines' names, and for people those in the record.
 * @type {(seats: Seats, names: Names) => Names}
 */
export const seatNames = (seats, names) => ({
  plague: seats.plague ? engineName(seats.plague) : names.plague,
  doctor: seats.doctor ? engineName(seats.doctor) : names.doctor,
});
