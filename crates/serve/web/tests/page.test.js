// The page's main jobs. Nothing here depends on which moves the bundled network prefers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { BLUNDER, SHORT_GAME, SHORT_START, check } from "./records.js";
import { scenario } from "./scenario.js";

scenario(
  "a whole game by clicks, with a lockdown and an undo, saved, reloaded and reviewed",
  async (visitor, page) => {
    await visitor.newGame("Person", "Person", "From a real board");
    // The terrain of the short game, whatever was offered.
    await visitor.sees(".editor");
    const white = /Setup0\]AW(\S+)/.exec(SHORT_GAME)?.[1] ?? "";
    const offered = await visitor.cells(".white");
    for (const cell of await visitor.cells(":is(.white, .black)")) {
      if (white.includes(cell) !== offered.includes(cell)) await visitor.click(cell);
    }
    await visitor.press("Play from here");
    assert.equal((await visitor.settled()).state, "setup");
    await visitor.decide("bc", "bd");
    await visitor.reads("Ex11");
    await visitor.decide(..."ce da ff af ba ee ef ih".split(" "));

    await page.locator("[data-cell=jj]").hover();
    await visitor.sees(".stroke.preview");
    assert.ok((await visitor.cells(".goal")).includes("cf"));
    await visitor.decide("ih");
    await visitor.reads(/Ex00.*opponent's token/);

    await visitor.decide("jj", "ba", "bb");
    const midTurn = await visitor.table();
    await visitor.decide("bf");
    await visitor.press("Undo click");
    await visitor.settled();
    assert.deepEqual(await visitor.table(), midTurn);
    await page.reload();
    await visitor.settled();
    assert.deepEqual(await visitor.table(), midTurn);
    await visitor.decide(..."bf cf ba bb bf ba".split(" "));
    await visitor.decide(..."jh af ae ac ae ae ae ae ae hg ef df af ae af df ef af".split(" "));

    const beforeLockdown = await visitor.table();
    const lockdown = "kh ee ce cf bf ce ce ce ce ee".split(" ");
    assert.equal((await visitor.decide("ii")).phase, "rotation");
    await visitor.decide(...lockdown);
    await visitor.press("Undo turn");
    await visitor.settled();
    assert.deepEqual(await visitor.table(), beforeLockdown);
    await visitor.decide("ii", ...lockdown, "gi");
    await visitor.reads("Ex01");
    await visitor.sees(".panel.lockdown");

    assert.equal((await visitor.decide(..."hh cf bf bb cf cf cf cf".split(" "))).state, "over");
    await visitor.reads("The Plague wins");
    assert.deepEqual(await visitor.cells(".winning"), ["af", "bf", "cf", "df", "ef", "ff"]);
    const end = await visitor.table();

    const file = await visitor.save();
    assert.deepEqual(check(file), { turns: 5, winner: "plague", error: null });
    assert.doesNotMatch(readFileSync(file, "utf8"), /DG/);
    await page.reload();
    assert.equal((await visitor.settled()).state, "over");

    await visitor.press("Menu");
    await visitor.press(/^Open a record/);
    await page.locator("input[type=file]").setInputFiles(file);
    await visitor.press("Review");
    await visitor.settled();
    assert.deepEqual(await visitor.table(), end);
    await visitor.sees(".graph path.plague");
    await visitor.press("Back one turn");
    await page
      .locator(".candidate", { hasText: /100%.*proved/ })
      .first()
      .waitFor();
    await visitor.press("To the start");
    await visitor.reads("Turn 1 · Plague");
    for (const key of "...,,,") await page.keyboard.press(key);
    await visitor.settled();
    await visitor.reads("Turn 1 · Plague");
    await visitor.press("Heat map");
    await visitor.sees(".board .hot");
    await visitor.sees(".panel .hot");

    await visitor.decide((await visitor.cells(".legal")).filter((cell) => cell !== "jj")[0]);
    while ((await visitor.settled()).phase !== "panel") {
      await visitor.click((await visitor.cells(".legal"))[0]);
    }
    await visitor.sees(".move.variation");
    await visitor.reads("Best turns for the Doctor");
    await page.locator(".candidate").first().click();
    await visitor.reads("Turn 3 · Plague");
    await visitor.press("Leave the variation");
    await visitor.press("To the end");
    await visitor.reads("The Plague wins");
  },
);

scenario("a puzzle refutes a wrong answer, and a right one solves it", async (visitor, page) => {
  await visitor.press(/^Puzzles/);
  await page.getByLabel("Kind").selectOption("Win in 2");
  await visitor.reads("to win in 2");
  do await visitor.click((await visitor.cells(".legal"))[0]);
  while ((await visitor.settled()).state !== "over");
  await visitor.reads("Not this way");
  await page.reload();
  await visitor.reads("Not this way");
  while (await page.getByRole("button", { name: "Undo turn" }).isEnabled()) {
    await visitor.press("Undo turn");
    await visitor.settled();
  }
  await visitor.followHint();
  await visitor.reads("Right so far");
  await visitor.followHint();
  await visitor.reads("Solved!");
  await visitor.reads("Solved: 1 of");
  assert.notEqual(check(await visitor.save()).winner, null);
});

scenario(
  "the engine shares the set-up, replies, and is undone with the turn before it",
  async (visitor) => {
    await visitor.newGame("Engine: Casual", "Person", "Played out");
    while ((await visitor.settled()).state === "setup") await visitor.followHint();
    assert.equal(await visitor.turns(), 10);
    const before = await visitor.table();
    await visitor.followHint();
    assert.equal(await visitor.turns(), 12);
    await visitor.press("Undo turn");
    await visitor.settled();
    assert.deepEqual(await visitor.table(), before);
  },
);

scenario(
  "a game outlasts a held key, other players, a review, Back and a new game",
  async (visitor, page) => {
    await visitor.newGame("Person", "Person", "Random");
    await visitor.settled();
    while ((await visitor.turns()) < 2) await visitor.decide((await visitor.cells(".legal"))[0]);
    for (let repeat = 0; repeat < 3; repeat += 1) await page.keyboard.down("u");
    await page.keyboard.up("u");
    await visitor.settled();
    assert.equal(await visitor.turns(), 1);
    const table = await visitor.table();

    const doctor = page.getByRole("group", { name: "Doctor" }).getByLabel("Played by");
    await visitor.press("New game");
    await doctor.selectOption("Engine: Club");
    await visitor.press("Back to my game");
    await visitor.press("Players");
    await visitor.reads("Change the players");
    assert.equal(await doctor.inputValue(), "Person");
    await visitor.press("Back to my game");
    await visitor.press("Review");
    await visitor.sees(".graph");
    await visitor.press("Back to my game");

    await visitor.press("Rules");
    await page.goBack();
    await visitor.settled();
    assert.deepEqual(await visitor.table(), table);
    await page.goBack();
    await visitor.sees(".menu");

    await visitor.newGame("Person", "Person", "Random");
    await visitor.settled();
    await page.reload();
    await visitor.press("Menu");
    await visitor.press(/^The game before/);
    await visitor.settled();
    assert.deepEqual(await visitor.table(), table);
  },
);

scenario(
  "two models play, pause and finish",
  async (visitor, page) => {
    await visitor.newGame("Engine: Beginner", "Engine: Club", "Balanced");
    await visitor.sees("[data-state=animating]");
    await visitor.press("Pause");
    assert.equal((await visitor.settled()).state, "paused");
    await page.reload();
    assert.equal((await visitor.settled()).state, "paused");
    await visitor.press("Settings");
    await page.getByLabel("The engine's moves").selectOption("Instant");
    await visitor.press("Back");
    await visitor.press("Players");
    await page.getByRole("group", { name: "Doctor" }).getByLabel("Model").selectOption("net");
    await visitor.press("Start");
    await visitor.reads("Club - net");
    assert.equal((await visitor.settled()).state, "over");
  },
  { reducedMotion: "no-preference" },
);

scenario(
  "the page answers while the engine thinks, and leaving cancels the request",
  async (visitor, page) => {
    // A search that never ends.
    await page.route("**/api/move", () => {});
    await visitor.newGame("Engine: Full strength", "Person", "Random");
    await visitor.reads("Thinking");
    const [cancelled] = await Promise.all([
      page.waitForEvent("requestfailed"),
      visitor.press("Menu"),
    ]);
    assert.match(cancelled.url(), /api\/move$/);
  },
);

scenario(
  "a position in mid-game is checked, and survives saving and reloading",
  async (visitor, page) => {
    await visitor.newGame("Person", "Person", "From a real board");
    await visitor.sees(".editor");
    const [white, black] = [await visitor.cells(".white"), await visitor.cells(".black")];
    const put = visitor.put.bind(visitor);
    await put("plague-token", "gi");
    await put("doctor-token", "ij");
    await put("plague-piece", white[0], black[0]);
    await visitor.reads("one piece in each world");
    await put("doctor-piece", white[1], black[1]);
    await put("doctor-markers", "dd", "dd");
    await put("plague-settlement", "ee", "ff");
    await visitor.reads("at most one settlement in a quadrant");
    await put("erase", "ff");
    await page.getByLabel("Next turn").selectOption("Turn 12 · Doctor");
    await page.reload();
    await visitor.reads("This position is legal");
    await visitor.press("Play from here");
    await visitor.settled();
    await visitor.followHint();
    const table = await visitor.table();

    const file = await visitor.save();
    assert.deepEqual(check(file), { turns: 12, winner: null, error: null });
    await visitor.drop(readFileSync(file, "utf8"));
    await visitor.press("Play on");
    await visitor.press("Start");
    await visitor.reads("Turn 13 · Plague");
    assert.deepEqual(await visitor.table(), table);
  },
);

scenario(
  "a record's text stays text, its faults are explained, and its blunders marked",
  async (visitor, page) => {
    const markup = "<img src=x onerror=alert(1)>";
    await visitor.drop(
      SHORT_GAME.replace("SZ[6]", `SZ[6]PB[${markup}]GC[${markup}]`) +
        SHORT_GAME.replace("W[jh]", "W[kh]"),
    );
    await visitor.reads(/Turn 2: Ex01/);
    await visitor.press("Review");
    await visitor.reads(markup);
    assert.equal(await page.locator("main img").count(), 0);
    // Whatever the network, to miss a win at once and allow one is a blunder.
    await visitor.drop(BLUNDER);
    await visitor.press("Review");
    await visitor.sees(".graph .blunder");
    await visitor.sees(".log .blunder");
    await visitor.reads(/Blunder: the Plague's turn 21 cost 100 points/);
  },
);

scenario("a record keeps its comment and its forfeit, until it is played on", async (visitor) => {
  const forfeited = SHORT_START.replace(/RE\[.*?\]/, "").replace("SZ[6]", "SZ[6]RE[W+F]GC[Late]");
  await visitor.drop(forfeited);
  await visitor.reads("The Doctor wins by forfeit");
  await visitor.press("Review");
  assert.match(readFileSync(await visitor.save(), "utf8"), /SZ\[6\]RE\[W\+F\]GC\[Late\]/);

  await visitor.press("Play from here");
  await visitor.press("Start");
  assert.match(readFileSync(await visitor.save(), "utf8"), /SZ\[6\](PW\[.*\])?GC\[Late\]/);
});

scenario(
  "a turn by keyboard alone, in Chinese, on a phone",
  async (visitor, page) => {
    await page.evaluate(() => {
      const old = { version: 0, doctorLevel: "", pace: 3, dropped: true };
      localStorage.setItem("pathozero.settings", JSON.stringify(old));
      localStorage.setItem("pathozero.game", JSON.stringify({ version: 99 }));
    });
    await page.reload();
    await visitor.reads("較新版");
    await visitor.drop(SHORT_START);
    await visitor.press("接著下");
    await visitor.press("開始");
    await visitor.settled();
    await page.keyboard.press("n");
    await page.locator("[data-cell=ii]").focus();
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await visitor.reads(/Ex00 對手的指示物/);
    await page.keyboard.press("n");
    do await page.keyboard.press("Enter");
    while ((await visitor.settled()).phase !== "panel");
    await visitor.reads("第 2 回合・醫生");
    await page.keyboard.press("u");
    await visitor.reads("第 1 回合・疫病");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { locale: "zh-TW", viewport: { width: 360, height: 740 } },
);
