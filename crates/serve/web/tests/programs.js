// The server and the browsers.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export const PROGRAM = process.env.PATHOZERO ?? "pathozero";
/** The milliseconds after which something that has not happened never will. */
export const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

/** @param {string[]} options */
export async function startServer(...options) {
  const child = spawn(PROGRAM, ["serve", "--seed", "1", "--port", "0", ...options], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exit = once(child, "exit");
  const died = exit.then(() => Promise.reject(new Error("the server stopped")));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), died]);
  return { url: String(url), stop: () => child.kill() && exit };
}

/**
 * The first of these programs that is on the path.
 * @param {string[]} names
 */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function launchChromium() {
  const args = ["--disable-gpu", "--disable-quic"];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args });
}
