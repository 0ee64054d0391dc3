// Nothing that a person entered is lost without an undo.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { BLUNDER, SHORT_GAME, SHORT_START } from "./records.js";
import { scenario } from "./scenario.js";
import { Visitor } from "./visitor.js";

scenario("the editor undoes each change, even after a reload", async (visitor, page) => {
  await visitor.playOn(SHORT_START);
  await visitor.newGame("Person", "Person", "From a real board");
  await visitor.put("plague-markers", "aa");
  const boards = [];
  for (const name of ["New terrain", "Clear", "Copy last game"]) {
    await visitor.reads(/Legal so far/);
    boards.push(await visitor.table());
    await visitor.press(name);
    await page.waitForFunction(
      (before) =>
        String([...document.querySelectorAll(".cell")].map((it) => it.ariaLabel)) !== before,
      String(boards.at(-1)),
    );
  }
  await page.reload();
  for (const board of boards.reverse()) {
    await visitor.press("Undo");
    assert.deepEqual(await visitor.table(), board);
  }
});

scenario("Save keeps its fields through Back, the rules and a language", async (visitor, page) => {
  await visitor.newGame("Person", "Engine: Beginner", "Random");
  await visitor.press("Save");
  const typed = ["Ann", "Robot", "On the train"];
  for (const [index, text] of typed.entries()) await page.locator("input").nth(index).fill(text);
  const fields = async () => {
    await visitor.sees("[data-screen=save]");
    return Promise.all((await page.locator("input").all()).map((input) => input.inputValue()));
  };
  await visitor.press("中文");
  await visitor.press("English");
  assert.deepEqual(await fields(), typed);
  await visitor.press("Rules");
  await page.reload();
  await visitor.press("Back");
  assert.deepEqual(await fields(), typed);
  await visitor.press("Back");
  const saved = readFileSync(await visitor.save(), "utf8");
  for (const part of ["PB[Ann]", "PW[Robot]", "GC[On the train]"]) assert.ok(saved.includes(part));
  await visitor.press("Save");
  assert.deepEqual(await fields(), typed);
});

scenario("games swap, however short, and a third pushes out none", async (visitor, page) => {
  await visitor.playOn(BLUNDER);
  const first = await visitor.table();
  await visitor.newGame("Person", "Person", "Random");
  await visitor.settled();
  await visitor.decide((await visitor.cells(".legal"))[0]);
  const second = await visitor.table();
  for (const expected of [first, second]) {
    await visitor.press("Menu");
    await visitor.press(/^The game before/);
    await visitor.settled();
    assert.deepEqual(await visitor.table(), expected);
  }
  await visitor.newGame("Person", "Person", "Random");
  await visitor.settled();
  await visitor.press("Menu");
  await page.getByText("Earlier games").click();
  await page.locator(".earlier button").nth(1).click();
  await visitor.settled();
  assert.deepEqual(await visitor.table(), first);
});

scenario("a turn that was begun outlasts a hint and other players", async (visitor, page) => {
  await visitor.playOn(SHORT_START);
  await visitor.press("Hint");
  await visitor.sees(".hinted");
  const [cell] = await visitor.cells(".legal:not(.hinted)");
  await visitor.decide(cell);
  const begun = await visitor.table();
  await visitor.press("Players");
  await visitor.press("Start");
  await visitor.settled();
  assert.deepEqual(await visitor.table(), begun);

  const lastTurn = () => page.locator(".log .notation").last().innerText();
  await visitor.followHint();
  assert.ok((await lastTurn()).startsWith(cell));

  await visitor.press("Undo turn");
  await visitor.decide(cell);
  await visitor.press("Players");
  await visitor.seat("Engine: Beginner", "Person");
  await visitor.press("Start");
  await visitor.reads("Turn 2 · Doctor");
  assert.ok((await lastTurn()).startsWith(cell));
});

scenario("the players' form and a file's list outlast a detour", async (visitor, page) => {
  await visitor.playOn(SHORT_START);
  await visitor.press("Players");
  await visitor.seat("Person", "Engine: Club");
  await page.getByLabel("Name").fill("Ann");
  await visitor.press("Rules");
  await visitor.press("Back");
  await page.reload();
  await visitor.reads("Change the players");
  assert.equal(await visitor.player("Doctor").inputValue(), "Engine: Club");
  assert.equal(await page.getByLabel("Name").inputValue(), "Ann");

  await visitor.drop(SHORT_GAME + BLUNDER);
  await page.getByLabel("Or paste a record").fill("(;FF[4]");
  await page.getByRole("button", { name: "Review" }).last().click();
  await visitor.press("Menu");
  await page.reload();
  await visitor.press(/^Open a record/);
  await visitor.reads("dropped.sgf");
  assert.equal(await page.locator(".found").count(), 2);
  assert.equal(await page.getByLabel("Or paste a record").inputValue(), "(;FF[4]");
});

scenario("a review keeps its clicks, and the variations that were left", async (visitor, page) => {
  await visitor.review(SHORT_START);
  await visitor.anyTurn();
  const tried = await visitor.table();
  await visitor.decide((await visitor.cells(".legal"))[0]);
  const begun = await visitor.table();
  await page.reload();
  await visitor.settled();
  assert.deepEqual(await visitor.table(), begun);
  await visitor.press("Undo click");
  await visitor.press("Leave the variation");
  await visitor.review(BLUNDER);
  await page.getByText("Earlier variations").click();
  await visitor.press(/A variation, to move 10/);
  await visitor.reads("Turn 2 · Doctor");
  assert.deepEqual(await visitor.table(), tried);
});

scenario("two tabs keep each other's solved puzzles and settings", async (older, page) => {
  await older.press(/^Puzzles/);
  await older.settled();
  const newer = new Visitor(await page.context().newPage());
  await newer.page.goto(page.url());
  await newer.page.getByLabel("Puzzle", { exact: true }).selectOption("2");
  await newer.sees("option[selected]:text-is('2')");
  await newer.followHint();
  await newer.reads("Solved: 1 of");
  await newer.press("Settings");
  await newer.page.getByLabel("The engine's moves").selectOption("Slow");
  await newer.page.close();

  await older.followHint();
  await older.reads("Solved: 2 of");
  await older.press("中文");
  await page.reload();
  await older.press("設定");
  assert.equal(await page.getByLabel("電腦行棋的動畫").inputValue(), "慢");
});

scenario("all that the first release stored opens whole", async (visitor, page) => {
  await visitor.sees(".menu");
  const items = readFileSync(new URL("stored-first-release.json", import.meta.url), "utf8");
  await page.evaluate((text) => {
    for (const [name, item] of Object.entries(JSON.parse(text))) {
      localStorage.setItem(name, JSON.stringify(item));
    }
  }, items);
  await page.reload();
  assert.equal((await visitor.settled()).phase, "step");
  await visitor.reads("Club - Pathozero");
  assert.match(readFileSync(await visitor.save(), "utf8"), /PB\[Ann\].*GC\[Current\]/);

  await visitor.press("Menu");
  await visitor.press(/^The game before/);
  await visitor.reads("Turn 2 · Doctor");
  await visitor.reads("Bo");

  await visitor.press("Menu");
  await visitor.press(/^Back to the review/);
  await visitor.sees(".move.variation[aria-current]");
  await visitor.reads("Built in, 200 nodes");
  await visitor.press("Play from here");
  await visitor.seat("Person", "Person");
  await visitor.press("Start");
  assert.doesNotMatch(readFileSync(await visitor.save(), "utf8"), /Pathozero\]/);

  await visitor.press("Menu");
  await visitor.press(/^Puzzles/);
  await visitor.reads("to win in 2");
  await visitor.reads("Solved: 2 of");

  await visitor.press("Menu");
  await visitor.newGame("Person", "Person", "From a real board");
  await visitor.reads("Next: Turn 12 · Doctor");
  assert.ok((await visitor.table()).includes("bc, white, Plague's markers: 1"));
});
