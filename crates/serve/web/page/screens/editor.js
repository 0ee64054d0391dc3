// Copies a position from a real board. After each change the server says whether it is legal.

import * as api from "../api.js";
import { button, div, fill, html, refill, shortcuts } from "../dom.js";
import { report } from "../notices.js";
import { NO_NAMES } from "../pairing.js";
import { budget, settings } from "../settings.js";
import { stored } from "../stored.js";
import { TOOLS, applied } from "../table/edits.js";
import { spell } from "../table/log.js";
import { Table } from "../table/table.js";
import { explain, t, turnTitle } from "../words/index.js";
import { provedWin } from "../words/proofs.js";
import { palette, turnFields } from "./editor-fields.js";
import { begin } from "./new-game.js";
import { Players } from "./players.js";

/** @import { App, SlowScreen } from "../app.js" */
/** @import { Child } from "../dom.js" */
/** @import { Board, Line, Trace } from "../types.js" */

const emptyBoard = async () => (await api.start("empty")).start;

/** @type {SlowScreen} */
export async function editorScreen(app, closed) {
  const board = stored.editor.get() ?? (await emptyBoard());
  stored.editor.set(board);
  return new Editor(app, board, closed).element;
}

class Editor {
  #board;
  #closed;
  #tool = TOOLS[0];
  /**
   * The board as a game, once it is known to be legal.
   * @type {Line | null}
   */
  #line = null;
  /** @type {Trace | null} */
  #advice = null;
  #requests = new AbortController();
  #table = new Table((cell) => this.#change(applied(this.#tool, this.#board, cell)));
  #verdict = html("p", { "aria-live": "polite" });
  #turn = div("pair narrow");
  #undo = button(t("undo"), () => this.#show(stored.editor.undo()), { title: "U" });
  #engine = button(null, () => this.#askOrPlay(), { class: "primary" });
  #needLegal;

  /**
   * @param {App} app
   * @param {Board} board
   * @param {AbortSignal} closed
   */
  constructor(app, board, closed) {
    this.#board = board;
    this.#closed = closed;
    shortcuts({ u: () => this.#undo.click() }, closed);
    const about = html("p", {}, t("editor.world.about"));
    const tools = palette(this.#tool, (tool) => {
      this.#tool = tool;
      fill(about, t(`editor.${tool.kind}.about`));
    });
    const onward = [
      button(t("editor.play"), () => this.#line && begin(app, { line: this.#line })),
      button(
        t("editor.analyse"),
        () => this.#line && app.review({ line: this.#line, names: NO_NAMES }),
      ),
    ];
    this.#needLegal = [this.#engine, ...onward];
    this.element = div(
      "desk editor",
      div("status", html("h1", {}, t("editor")), about, this.#verdict),
      tools,
      this.#table.board.element,
      div("panel-box", this.#table.panel.element),
      div("tools", this.#engine, this.#undo, ...this.#wholesale()),
      div("extra", this.#turn, new Players(app.catalogue).element, div("actions", ...onward)),
    );
    this.#show(board);
  }

  /** The buttons that change the whole board. */
  #wholesale() {
    const cleared = { stacks: {}, pieces: { plague: [], doctor: [] }, tokens: NO_NAMES, turns: 0 };
    const last = stored.game.get()?.line;
    return [
      button(t("editor.clear"), () => this.#change(cleared)),
      button(t("editor.shuffle"), () =>
        emptyBoard().then(({ white }) => this.#change({ white }), report),
      ),
      last &&
        button(t("editor.last"), () =>
          api.view({ ...last, decisions: [] }).then(({ board }) => this.#change(board), report),
        ),
    ];
  }

  /** @param {Partial<Board>} changes */
  #change(changes) {
    if (this.#closed.aborted) return;
    const board = { ...this.#board, ...changes };
    stored.editor.replace(board);
    this.#show(board);
  }

  /** @param {Board | null} board */
  #show(board) {
    if (!board) return;
    [this.#board, this.#line, this.#advice] = [board, null, null];
    this.#table.show({ board });
    this.#undo.disabled = stored.editor.earlier.length === 0;
    refill(this.#turn, ...turnFields(board.turns, (turns) => this.#change({ turns })));
    fill(this.#engine, t("editor.engine"));
    for (const control of this.#needLegal) control.disabled = true;
    void this.#request(async (signal) => {
      const view = await api.check(board, signal);
      this.#line = view.line;
      for (const control of this.#needLegal) control.disabled = false;
      const word = view.current.turn === null ? "editor.legalSetup" : "editor.legal";
      this.#say("approval", t(word, { due: turnTitle(view) }));
    });
  }

  #askOrPlay() {
    const [line, advice] = [this.#line, this.#advice];
    if (!line) return;
    void this.#request(async (signal) => {
      if (advice) {
        return this.#change((await api.view({ ...line, moves: [advice.cells] }, signal)).board);
      }
      this.#say("", t("hint.searching"));
      const { trace, proof } = await api.hint(line, budget(settings), signal);
      this.#advice = trace;
      this.#table.show({ board: this.#board, advice: trace });
      const notation = html("span", { class: "notation" }, spell(trace));
      this.#say(
        "",
        t("editor.advice", { side: t(trace.side) }),
        notation,
        " ",
        proof && provedWin(proof),
      );
      fill(this.#engine, t("editor.make"));
    });
  }

  /**
   * Each request cancels the one before, whose answer would be about another board.
   * @param {(signal: AbortSignal) => Promise<void>} request
   */
  async #request(request) {
    this.#requests.abort();
    this.#requests = new AbortController();
    const signal = AbortSignal.any([this.#requests.signal, this.#closed]);
    try {
      await request(signal);
    } catch (failure) {
      if (signal.aborted) return;
      this.#say("refusal", ...explain(failure));
      const faulty = failure instanceof api.Failure ? failure.problem.cells : [];
      this.#table.show({ board: this.#board, faulty });
    }
  }

  /**
   * @param {string} className
   * @param {...Child} content
   */
  #say(className, ...content) {
    this.#verdict.className = className;
    fill(this.#verdict, ...content);
  }
}
