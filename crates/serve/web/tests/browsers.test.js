// The main paths in Firefox and WebKit.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, launchFirefox, launchWebKit } from "./drivers.js";
import { PHONES, TURN, misfits } from "./fit.js";
import { startServer } from "./programs.js";
import { SHORT_START } from "./records.js";

/**
 * Runs in the page. The middle of the first usable element that has the text.
 * @param {string} selector
 * @param {string} text
 */
function locate(selector, text) {
  if (document.querySelector("[aria-busy=true]")) return null;
  const all = [...document.querySelectorAll(`:is(${selector}):not(:disabled, [hidden])`)];
  const element = all.find(({ textContent }) => textContent?.includes(text));
  element?.scrollIntoView({ block: "nearest" });
  const box = element?.getBoundingClientRect();
  return box ? [box.x + box.width / 2, box.y + box.height / 2].map(Math.round) : null;
}

/** @param {import("./drivers.js").Driver} driver */
function user(driver) {
  /** @type {(script: Function, ...values: unknown[]) => Promise<any>} */
  const run = (script, ...values) => driver.evaluate(`(${script})(...${JSON.stringify(values)})`);
  /** @type {(selector: string, text?: string) => Promise<[number, number]>} */
  const find = (selector, text = "") =>
    eventually(`${selector} ${text}`, () => run(locate, selector, text));
  /** @type {(selector: string, text?: string) => Promise<unknown>} */
  const click = async (selector, text) => driver.click(...(await find(selector, text)));
  /** @type {(screen: string, label: string) => Promise<unknown>} */
  const press = (screen, label) => click(`body:has([data-screen=${screen}]) button`, label);
  return { run, find, click, press };
}

/** @type {(driver: import("./drivers.js").Driver, url: string) => Promise<void>} */
async function mainPaths(driver, url) {
  const { run, find, click, press } = user(driver);
  await driver.open(url);
  await press("menu", "Open a record");
  await find("textarea");
  await driver.evaluate(
    `document.querySelector("textarea").value = ${JSON.stringify(SHORT_START)}`,
  );
  await press("load", "Read it");
  await press("load", "Play on");
  await press("new", "Start");
  await click("[data-state=input] [data-cell=ih]");
  await find(".refusal", "Ex00");
  for (const size of PHONES) {
    await driver.resize(size);
    await eventually("the new size", () => driver.evaluate(`innerHeight === ${size.height}`));
    assert.deepEqual(await run(misfits, [...TURN, ".status .refusal"]), []);
  }
  await driver.resize({ width: 1200, height: 900 });
  await eventually("the new size", () => driver.evaluate("innerHeight === 900"));

  for (const cell of "jj ba bb bf cf ba bb bf ba".split(" ")) await click(`[data-cell=${cell}]`);
  await find("h1", "Turn 3 · Plague");
  await driver.open(url);
  await find("[data-state=input] h1", "Turn 3 · Plague");
  await driver.type("h");
  await find(".hinted");

  await press("play", "Save");
  await click("input");
  await driver.type("ann");
  await eventually("the name in the record", () =>
    driver.evaluate(`document.querySelector("textarea").value.includes("PB[ann]")`),
  );
  await press("save", "Back");
  await press("play", "Review");
  await find(".graph path.plague");
  await click(".candidate");
  await find(".move.variation");

  await press("review", "Menu");
  await press("menu", "Puzzles");
  await press("puzzle", "Hint");
  await find(".hinted");
  const isSolved = () => driver.evaluate(`document.querySelector("h1").textContent === "Solved!"`);
  while (!(await isSolved())) {
    await click(".hinted");
    await find("h1");
  }

  await press("puzzle", "Menu");
  await press("menu", "New game");
  await click("input[value=editor]");
  await press("new", "Open the editor");
  await press("editor", "Copy last game");
  await find(".approval", "Turn 3 · Plague");
  await press("editor", "The engine's move");
  await find(".stroke.advice");
  await press("editor", "中文");
  await find("h1", "棋盤編輯器");
}

for (const [name, launch] of Object.entries({ Firefox: launchFirefox, WebKit: launchWebKit })) {
  test(`a game, a record, a review, a puzzle and the editor, in ${name}`, async (context) => {
    const server = await startServer();
    context.after(server.stop);
    const driver = await launch();
    context.after(driver.close);
    await mainPaths(driver, server.url);
  });
}
