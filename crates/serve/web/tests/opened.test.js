// Records as people have them: what the page shows of one, and what it saves.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { PROGRAM } from "./programs.js";
import { SHORT_GAME } from "./records.js";
import { scenario } from "./scenario.js";

const ABOUT = "DT[2026-03-14]EV[Spring cup (club)]";
/** It lacks the winning turn. */
const RESIGNED = `${SHORT_GAME.slice(0, SHORT_GAME.indexOf("\n;B[hh]"))})\n`
  .replace("RE[B+5]", `RE[W+R]${ABOUT}`)
  .replace("\n;W[jh]", "C[Bold (club)]\n;W[jh]");

/** @param {import("./visitor.js").Visitor} visitor */
const saved = async (visitor) => readFileSync(await visitor.save(), "utf8");

/** @type {(root: string, record?: string) => Buffer} */
const inBig5 = (root, record = RESIGNED) =>
  Buffer.from(record.replace("SZ[6]", `SZ[6]${root}PB[\xb6\xc2\xa4\xe8]`), "latin1");

scenario("a record is saved as it came, from a review and a game", async (visitor, page) => {
  await visitor.drop(RESIGNED);
  await page.reload();
  await visitor.press("Review");
  assert.equal(await saved(visitor), RESIGNED);

  await visitor.press("Save");
  await page.getByLabel("Comment").fill("Ann (club)");
  await visitor.press("Back");
  await page.reload();
  const commented = RESIGNED.replace("DT[", "GC[Ann (club)]DT[");
  assert.equal(await saved(visitor), commented);

  await visitor.press("Play from here");
  await page.reload();
  await visitor.seat("Person", "Person");
  await visitor.press("Start");
  assert.equal(await saved(visitor), commented);
});

scenario("a record that is played on loses only its result", async (visitor, page) => {
  await visitor.playOn(RESIGNED);
  assert.equal(await saved(visitor), RESIGNED);
  await visitor.decide("hh", "cf", "bf", "bb", "cf", "cf", "cf", "cf");
  await page.reload();
  const won = RESIGNED.replace("W+R", "B+5").replace(
    /\)\n$/,
    "\n;B[hh][cf][bf][bb][cf][cf][cf][cf])\n",
  );
  assert.equal(await saved(visitor), won);
  await visitor.press("Review");
  assert.equal(await saved(visitor), won);
});

scenario("a comment keeps its lines when it is edited", async (visitor, page) => {
  await visitor.review(RESIGNED.replace("DT[", "GC[One\nTwo]DT["));
  await visitor.press("Save");
  await page.getByLabel("Comment").press("Control+End");
  await page.keyboard.type("!");
  await visitor.press("Back");
  assert.match(await saved(visitor), /GC\[One\nTwo!\]/);
});

scenario("a game that was conceded names its winner, at its own end", async (visitor, page) => {
  await visitor.drop(RESIGNED + RESIGNED.replace("W+R", "B+Time") + RESIGNED.replace("W+R", "W+F"));
  for (const result of ["Doctor wins by resignation", "Plague wins on time", "wins by forfeit"]) {
    await visitor.reads(result);
  }
  await visitor.press("中文");
  for (const result of ["對手認輸，醫生獲勝", "對手超時，疫病獲勝", "對手棄權，醫生獲勝"]) {
    await visitor.reads(result);
  }
  await visitor.press("English");
  await visitor.review(RESIGNED);
  const result = page.getByText("The Doctor wins by resignation");
  await result.waitFor();
  await visitor.press("Back one turn");
  await result.waitFor({ state: "detached" });
  await visitor.anyTurn();
  assert.equal(await result.count(), 0);
  const variation = await saved(visitor);
  assert.ok(variation.includes(`SZ[6]${ABOUT}`), variation);
});

scenario("garbled text comes with its cause and its cure", async (visitor) => {
  const undeclared = /not UTF-8, and is garbled.*CA\[Big5\]/;
  await visitor.drop(inBig5(""));
  await visitor.reads(undeclared);
  for (const [name, screen] of [
    ["Review", "review"],
    ["Play from here"],
    ["Start", "play"],
    ["Save", "save"],
  ]) {
    await visitor.press(name);
    if (!screen) continue;
    await visitor.sees(`[data-screen=${screen}]`);
    await visitor.reads(undeclared);
  }
  await visitor.drop(inBig5("CA[UTF-8]"));
  await visitor.reads(/CA does not name its character set; correct CA/);
  await visitor.press("中文");
  await visitor.reads(/字元集與檔案不符.*請更正 CA/);
  await visitor.drop(inBig5(""));
  await visitor.reads(/不是 UTF-8.*CA\[Big5\]/);
  await visitor.drop(inBig5("", RESIGNED.replace("W[jh]", "B[jh]")));
  await visitor.reads(/輪到另一方.*不是 UTF-8.*CA\[Big5\]/);
  await visitor.drop(inBig5("CA[Big5]"));
  await visitor.reads("黑方");
  assert.equal(await visitor.page.locator(".warning").count(), 0);
});

scenario(
  "a property that cannot be written is refused in both languages",
  async (visitor, page) => {
    await visitor.review(RESIGNED);
    await visitor.press("Save");
    await visitor.sees("[data-screen=save]");
    await page.evaluate(() => {
      const review = sessionStorage.getItem("pathozero.review") ?? "";
      sessionStorage.setItem("pathozero.review", review.replace('"DT"', '"B"'));
    });
    await page.reload();
    await visitor.reads("The record holds a property that cannot be written.");
    await visitor.press("中文");
    await visitor.reads("棋譜中有無法寫入的屬性。");
  },
);

scenario("an earlier review is not saved, and what was typed around it is", async (visitor) => {
  await visitor.review(RESIGNED);
  const command = ["review", await visitor.save(), "--nodes", "8"];
  const reviewed = execFileSync(PROGRAM, command, { encoding: "utf8" });
  assert.match(reviewed, /at 8 nodes, with the network "net"\..*Checksum/);
  await visitor.review(
    reviewed.replace(".]DT[", ". Best 2 of 3 (club).]DT[").replace(".]\n;W[jh]", ". Why?]\n;W[jh]"),
  );
  const typed = RESIGNED.replace("DT[", "GC[Best 2 of 3 (club).]DT[");
  assert.equal(await saved(visitor), typed.replace("Bold (club)", "Bold (club) Why?"));
});
