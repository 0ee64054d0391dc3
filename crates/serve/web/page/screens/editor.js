// Copies a position from a real board. After each change the server says whether it is legal.

import * as api from "../api.js";
import { button, div, dropDown, fill, html, radioCards } from "../dom.js";
import { report } from "../notices.js";
import { stored } from "../storage.js";
import { TOOLS, applied, toolArt } from "../table/edits.js";
import { Table } from "../table/table.js";
import { explain, t } from "../words/index.js";
import { begin } from "./new-game.js";

/** @import { Board, Line } from "../types.js" */

const TURN_LIMIT = 99;

/** @type {import("../app.js").SlowScreen} */
export async function editorScreen(app, closed) {
  const emptyBoard = async () => (await api.start("empty")).start;
  let board = stored.editor.get() ?? (await emptyBoard());
  let tool = TOOLS[0];
  /** @type {Line | null} */
  let legal = null;
  let check = new AbortController();

  const table = new Table((cell) => change(applied(tool, board, cell)));
  const about = html("p", {}, t("editor.world.about"));
  const verdict = html("p", { "aria-live": "polite" });
  const nextTurn = div("");
  const names = { plague: null, doctor: null };
  const play = button(t("editor.play"), () => legal && begin(app, { line: legal, names }), {
    class: "primary",
  });
  const analyse = button(t("editor.analyse"), () => legal && app.review({ line: legal, names }));

  /** @param {Board} next */
  async function change(next) {
    stored.editor.set((board = next));
    table.show({ board });
    check.abort();
    check = new AbortController();
    const signal = AbortSignal.any([check.signal, closed]);
    play.disabled = analyse.disabled = true;
    try {
      const view = await api.check(board, signal);
      legal = view.line;
      play.disabled = analyse.disabled = false;
      verdict.className = "approval";
      fill(verdict, t(view.current.turn === null ? "editor.legalSetup" : "editor.legal"));
    } catch (failure) {
      if (signal.aborted) return;
      verdict.className = "refusal";
      fill(verdict, ...explain(failure));
    }
  }

  /** @param {Board} next */
  function replace(next) {
    fill(
      nextTurn,
      dropDown(t("editor.next"), turnChoices(), next.turns, (turns) => change({ ...board, turns })),
    );
    void change(next);
  }

  const palette = radioCards(
    "tool",
    TOOLS.map((it) => [
      it.name,
      toolArt(it),
      html("small", {}, t(`editor.${it.kind}`)),
      it.side && html("span", { class: "unseen" }, t(it.side)),
    ]),
    tool.name,
    (name) => {
      tool = TOOLS.find((it) => it.name === name) ?? tool;
      fill(about, t(`editor.${tool.kind}.about`));
    },
  );
  const cleared = { stacks: {}, pieces: { plague: [], doctor: [] }, tokens: names, turns: 0 };
  const last = stored.game.get()?.line;
  const tools = div(
    "tools",
    button(t("editor.clear"), () => replace({ ...board, ...cleared })),
    button(t("editor.shuffle"), () =>
      emptyBoard().then(({ white }) => change({ ...board, white }), report),
    ),
    last &&
      button(t("editor.last"), () =>
        api.view({ ...last, decisions: [] }).then((view) => replace(view.board), report),
      ),
  );
  replace(board);
  return div(
    "desk editor",
    div("status", html("h1", {}, t("editor")), about),
    html("div", { class: "palette", role: "radiogroup", "aria-label": t("editor") }, ...palette),
    table.board.element,
    div("panel-box", table.panel.element),
    tools,
    div(
      "extra",
      nextTurn,
      verdict,
      div(
        "actions",
        play,
        analyse,
        button(t("play.players"), () => app.send("newGame")),
      ),
    ),
  );
}

/** @returns {[number, string][]} */
const turnChoices = () =>
  Array.from({ length: TURN_LIMIT }, (_, turns) => [
    turns,
    t("turn", { turn: turns + 1, side: t(turns % 2 === 0 ? "plague" : "doctor") }),
  ]);
