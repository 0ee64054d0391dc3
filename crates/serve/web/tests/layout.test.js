// A whole turn needs no scrolling.

import assert from "node:assert/strict";

import { PHONES, TURN, misfits } from "./fit.js";
import { BLUNDER, SHORT_GAME, SHORT_START } from "./records.js";
import { scenario } from "./scenario.js";

const TABLET = { width: 768, height: 1024 };

/**
 * @param {import("playwright-core").Page} page
 * @param {string[]} selectors
 */
async function assertFits(page, selectors) {
  const faults = [];
  for (const size of [...PHONES, TABLET]) {
    await page.setViewportSize(size);
    const found = await page.evaluate(misfits, selectors);
    faults.push(...found.map((fault) => `${size.width}×${size.height}: ${fault}`));
  }
  assert.deepEqual(faults, []);
}

const LANGUAGES = [
  { name: "English", choose: null, review: "Review", hint: "Hint" },
  { name: "Chinese", choose: "中文", review: "覆盤", hint: "提示" },
];

for (const { name, choose, review, hint } of LANGUAGES) {
  scenario(`a turn, its refusals and its hint fit a phone, in ${name}`, async (visitor, page) => {
    const turn = [...TURN, ".tools button:not([hidden])"];
    await visitor.playOn(SHORT_START.replace(/;C\[Setup1\][^)]*/, ""));
    if (choose) await visitor.press(choose);
    await visitor.reads(hint);
    // Each ends in a refusal. Among them are the longest, and the longest prompts.
    for (const clicks of [
      "bc bd",
      "ce da ff bc",
      "af ba ee ef ih ih",
      "jj ba bb bf cf ba ba",
      "bb bf ba jh af ae ac ff",
      "ae ae ae ae ae hg ef df af ae af df ef af ii hh",
      "kh ee ce cf bf aa",
    ]) {
      await visitor.decide(...clicks.split(" "));
      await assertFits(page, [...turn, ".status .refusal"]);
    }
    await page.keyboard.press("h");
    await visitor.sees(".hinted");
    await assertFits(page, [...turn, ".finding", ".vector"]);

    const board = await page.locator(".board").boundingBox();
    assert.ok(board && board.width >= 600, "the board fills a tablet");
    await page.setViewportSize(PHONES[0]);
    const cell = await page.locator("[data-cell=ii]").boundingBox();
    assert.ok(cell && cell.width >= 28, "a finger can hit a cell of the panel");
  });

  scenario(
    `a review's best turns and long names fit a phone, in ${name}`,
    async (visitor, page) => {
      const shown = [".board", ".panel", ".status", ".candidate", ".stepper"];
      const long = "Bartholomew Featherstonehaugh-Cholmondeley";
      if (choose) await visitor.press(choose);
      for (const record of [SHORT_GAME, BLUNDER]) {
        await visitor.drop(record.replace("SZ[6]", `SZ[6]PB[${long}]`));
        await visitor.press(review);
        await visitor.settled();
        if (record === SHORT_GAME) for (const key of ",,") await page.keyboard.press(key);
        else await visitor.sees(".finding button");
        await visitor.settled();
        await visitor.sees(".candidate");
        await assertFits(page, shown);
      }
      await page.setViewportSize(PHONES[0]);
      const excess = await page
        .locator(".seat.plague small")
        .evaluate((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]);
      assert.deepEqual(excess, [0, 0]);
    },
  );
}

scenario(
  "a tap on one of the best turns shows that turn",
  async (visitor, page) => {
    await visitor.review(SHORT_START);
    for (const side of ["Doctor", "Plague"]) {
      await page.locator(".candidate").first().click();
      await visitor.reads(`Best turns for the ${side}`);
    }
    await page.mouse.move(0, 0);
    await page.getByRole("button", { name: "Back one turn" }).tap();
    await visitor.reads("Best turns for the Doctor");
    // This time the next list is at hand, and takes the focus at once.
    await page.locator(".candidate", { hasText: "variation" }).tap();
    await visitor.reads("Best turns for the Plague");
    assert.equal(await page.locator(".stroke.made.doctor").count(), 1);
    assert.equal(await page.locator(".stroke.advice").count(), 0);
  },
  { hasTouch: true, viewport: PHONES[1] },
);
