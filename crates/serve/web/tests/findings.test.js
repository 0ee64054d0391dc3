// What the page shows and saves is right, and it explains itself.

import assert from "node:assert/strict";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { startServer } from "./programs.js";
import { BLUNDER, SHORT_GAME, SHORT_START, check } from "./records.js";
import { scenario } from "./scenario.js";

scenario("a person who takes an engine's seat does not take its name", async (visitor) => {
  await visitor.newGame("Person", "Engine: Beginner", "Random");
  await visitor.press("Review");
  const record = readFileSync(await visitor.save(), "utf8");
  assert.match(record, /PW\[Beginner - Pathozero\]/);
  await visitor.press("Play from here");
  await visitor.seat("Person", "Person");
  await visitor.press("Start");
  assert.doesNotMatch(readFileSync(await visitor.save(), "utf8"), /PW/);
  await visitor.playOn(record);
  assert.doesNotMatch(readFileSync(await visitor.save(), "utf8"), /PW/);
});

scenario("a double click or a held key does one thing", async (visitor, page) => {
  await visitor.newGame("Person", "Person", "Random");
  await visitor.settled();
  const start = await visitor.table();
  // The second half of a double click on Start, which lands on what has taken its place.
  await page.locator(".cell.legal").first().hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await visitor.settled();
  assert.deepEqual(await visitor.table(), start);

  await page.keyboard.press("n");
  for (let repeat = 0; repeat < 3; repeat += 1) {
    await page.keyboard.down("Enter");
    assert.equal((await visitor.settled()).phase, "piece");
  }
  await page.keyboard.up("Enter");

  await visitor.review(SHORT_START);
  // Both clicks come before the answer to the first.
  await page
    .locator(".candidate")
    .first()
    .evaluate((/** @type {HTMLElement} */ best) => [best.click(), best.click()]);
  await visitor.settled();
  await visitor.reads("Turn 2 · Doctor");
  assert.equal(check(await visitor.save()).error, null);
});

scenario("a review names its network and budget, and keeps to them", async (visitor, page) => {
  await visitor.review(BLUNDER.replace("else.]", "else. Reviewed by Pathozero at 8 nodes.]"));
  await visitor.press("Back one turn");
  await visitor.reads("Built in, 1,000 nodes");
  assert.match(readFileSync(await visitor.save(), "utf8"), /something else\.\]/);
  await visitor.press("Settings");
  await page.getByLabel("Search").selectOption("Deep: 10,000 nodes");
  await visitor.press("Back");
  await visitor.reads("Built in, 1,000 nodes");

  await page.getByLabel("Search").selectOption("Light: 200 nodes");
  await visitor.reads("Built in, 200 nodes");
  await Promise.all([
    page.waitForRequest((request) => /"model":"net","nodes":200/.test(request.postData() ?? "")),
    page.getByLabel("Analysed by").selectOption("net"),
  ]);
  await page.route("**/api/catalogue", async (route) => {
    const { ok } = await (await route.fetch()).json();
    await route.fulfill({ json: { ok: { ...ok, models: [] } } });
  });
  await page.reload();
  await visitor.reads("The server no longer has net");
  await visitor.reads("Built in, 200 nodes");
});

scenario("a flaw leads to the mover's choices, in order", async (visitor, page) => {
  await visitor.review(BLUNDER);
  for (const sign of [".log .blunder", ".graph .blunder"]) {
    await visitor.press("To the end");
    await visitor.reads("Best turns for the Doctor");
    await page.locator(sign).click();
    await visitor.reads("Best turns for the Plague");
  }
  assert.match(await page.locator(".candidate").first().innerText(), /^100%/);
  assert.match(await page.locator(".candidate").last().innerText(), /^0%[^]*played/);

  await page.locator(".candidate").first().click();
  await visitor.reads("The Plague wins");
  await visitor.press("Back one turn");
  await visitor.sees(".candidate:has-text('variation')");
  assert.equal(await page.locator(".candidate", { hasText: "played" }).count(), 0);

  await visitor.review(SHORT_GAME);
  for (let turn = 5; turn > 0; turn -= 1) {
    await visitor.press("Back one turn");
    await visitor.reads(`Turn ${turn} ·`);
    await visitor.sees(".candidate");
    const rows = await page.locator(".candidate").allInnerTexts();
    const chances = rows.map((row) => parseInt(row));
    assert.deepEqual(
      chances,
      chances.toSorted((one, other) => other - one),
    );
    const lost = chances[0] - chances[rows.findIndex((row) => row.includes("played"))];
    const signs = await page.getByRole("button", { name: `choices on turn ${turn}` }).count();
    // The chances are rounded.
    assert.ok(signs > 0 ? lost >= 9 : lost <= 11, `${rows}`);
  }
});

scenario("Review and Hint give the solver's proof, and the losing turn", async (visitor, page) => {
  await visitor.review(BLUNDER);
  await visitor.reads("A forced win for the Doctor, within 1.");
  await visitor.press(/^Thrown away on turn 21/);
  await visitor.reads("A forced win for the Plague, within 1.");

  await visitor.playOn(BLUNDER);
  await visitor.press("Hint");
  await visitor.reads(/A forced win for the Doctor, within 1\. Thrown away on turn 21/);

  await visitor.press("Menu");
  await visitor.press(/^Puzzles/);
  await page.getByLabel("Kind").selectOption("Win in 3");
  await visitor.reads("to win in 3");
  await visitor.press("Review");
  await visitor.reads(/A forced win for the \w+, within 3\./);
});

scenario("a puzzle's last turn is refuted, and a hint clears an error", async (visitor, page) => {
  await visitor.press(/^Puzzles/);
  await visitor.decide("aa");
  await visitor.reads("Ex26");
  await visitor.press("Hint");
  await visitor.sees(".hinted");
  assert.equal(await page.locator(".refusal").count(), 0);
  const [hinted] = await visitor.cells(".hinted");
  await visitor.reads(`Follow the star: ${hinted}.`);
  await page.getByRole("button", { name: new RegExp(`^${hinted},.*the hint`) }).waitFor();

  await visitor.decide((await visitor.cells(".legal:not(.hinted)"))[0]);
  await visitor.press("Hint");
  await visitor.reads("From here, no turn wins in time");
  do await visitor.click((await visitor.cells(".legal"))[0]);
  while ((await visitor.settled()).state !== "over");
  await visitor.reads(/The \w+ answers [g-k]{2}/);
});

scenario("with the server gone, each screen says so and leads back", async (visitor, page) => {
  await visitor.playOn(SHORT_START);
  await page.route("**/api/*", (route) => route.abort());
  await visitor.press("Save");
  await visitor.reads("The server does not answer");
  await page.getByLabel("Comment").fill("Offline");
  await visitor.press("Back");
  await visitor.reads("This cannot be shown");
  await page.unrouteAll();
  await visitor.press("Try again");
  await visitor.settled();

  await page.route("**/api/*", (route) => route.abort());
  await visitor.press("Review");
  await visitor.reads("The server does not answer");
  await visitor.press("Back");
  await page.unrouteAll();
  await visitor.press(/^Continue/);
  assert.match(readFileSync(await visitor.save(), "utf8"), /GC\[Offline\]/);
  visitor.errors = visitor.errors.filter((error) => !error.includes("ERR_FAILED"));
});

scenario("the editor asks whose turn it is, marks faults and moves", async (visitor, page) => {
  await visitor.playOn(SHORT_START);
  await visitor.newGame("Person", "Engine: Club", "From a real board");
  await visitor.press("Copy last game");
  assert.equal(await visitor.player("Doctor").inputValue(), "Engine: Club");
  await visitor.reads("Next: Turn 1 · Plague");
  await visitor.put("doctor-markers", "dd");
  await visitor.reads("say whose turn it is");
  assert.ok(await page.getByRole("button", { name: "Play from here" }).isDisabled());
  await page.getByLabel("Whose turn").selectOption("Doctor");
  await visitor.reads("Next: Turn 2 · Doctor");

  await visitor.put("plague-settlement", "ee");
  await page.getByRole("button", { name: /^ee,.*at fault/ }).waitFor();
  assert.deepEqual(await visitor.cells(".faulty"), ["ee"]);
  await visitor.press("Undo");

  await visitor.press("The engine's move");
  await visitor.reads("The engine's move for the Doctor");
  await visitor.sees(".stroke.advice");
  await visitor.press("Make this move");
  await visitor.reads("Next: Turn 3 · Plague");
});

scenario(
  "the rules explain the refusals' words, the notation and the keys",
  async (visitor, page) => {
    await visitor.press("Rules");
    await visitor.reads("its column and then its row");
    await visitor.reads("ii ↻kh · ee→ce→cf · ce×4 ee×1");
    const terms = await page.locator("dt").allInnerTexts();
    for (const term of [
      "Inner area",
      "Vector",
      "Open cell",
      "Trail",
      "Rotation",
      "Backspace",
      "H",
    ]) {
      assert.ok(terms.includes(term), term);
    }
  },
);

scenario("the report of a run follows it", async (visitor, page) => {
  const run = mkdtempSync(join(tmpdir(), "run-"));
  const metrics = join(run, "metrics.jsonl");
  writeFileSync(metrics, "");
  const server = await startServer("--report", run);
  try {
    await page.goto(server.url);
    await visitor.press(/^Watch the training/);
    await visitor.reads("Nothing has been measured yet");
    for (const step of [10, 20]) {
      const losses = { games: { policy: 1 / step, value: 1 / step } };
      const point = { step, training: losses, validation: losses, followed: 1 / step };
      appendFileSync(
        metrics,
        `${JSON.stringify({ event: "validation", generation: 1, ...point })}\n`,
      );
    }
    await visitor.sees("figure svg");
    // The page's own policy would forbid the report's styles.
    await page.waitForFunction(() => document.querySelector("style")?.sheet?.cssRules.length);
    await page.goto("about:blank");
  } finally {
    await server.stop();
    rmSync(run, { recursive: true });
  }
});
