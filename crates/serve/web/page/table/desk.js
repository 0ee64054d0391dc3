// A session on the table: what is due, the players, undo and the hint.

import { button, div, fill, html, shortcuts } from "../dom.js";
import { explain, t } from "../words/index.js";
import { SIDES, icon, lockArt, pieceArt } from "./art.js";
import { Table } from "./table.js";

/** @import { Child } from "../dom.js" */
/** @import { Session } from "../session.js" */
/** @import { Names, Trace, View } from "../types.js" */

/**
 * @typedef {object} Options
 * @property {Names} names
 * @property {(view: View, signal: AbortSignal) => Promise<Trace | null>} [hint]
 * @property {(view: View, usual: [string, string]) => [string, string]} [headline]
 * @property {() => Partial<import("./table.js").Scene>} [decorate]
 * @property {(view: View) => void} [drawn]
 */

export class Desk {
  #session;
  #options;
  #closed;
  #table;
  #seats = div("seats");
  #status = html("div", { class: "status", "aria-live": "polite" });
  #vector = div("vector");
  #buttons;
  /** @type {{ position: string, advice: Trace | null, search: AbortController } | null} */
  #hint = null;

  /**
   * @param {Session} session
   * @param {Options} options
   * @param {AbortSignal} closed
   */
  constructor(session, options, closed) {
    this.#session = session;
    this.#options = options;
    this.#closed = closed;
    this.#table = new Table((cell) => session.decide(cell));
    this.#buttons = {
      undoDecision: button(t("undo.decision"), () => session.undoDecision(), {
        title: "Backspace",
      }),
      undoTurn: button(t("undo.turn"), () => session.undoTurn(), { title: "U" }),
      hint: button(t("hint"), () => this.#askForHint(), { title: "H", hidden: !options.hint }),
      resume: button(t("resume"), () => session.resume(), { class: "primary", hidden: true }),
    };
    const { undoDecision, undoTurn, hint } = this.#buttons;
    // There is no redo, so a key that is held down must not take back the whole game.
    /** @type {(control: HTMLElement) => (event: KeyboardEvent) => unknown} */
    const once = (control) => (event) => event.repeat || control.click();
    const keys = {
      Backspace: once(undoDecision),
      u: once(undoTurn),
      h: once(hint),
      n: () => this.#table.focusLegal(1),
      p: () => this.#table.focusLegal(-1),
    };
    shortcuts(keys, closed);
    /** A screen may add its own buttons here. */
    this.tools = div("tools", ...Object.values(this.#buttons));
    /** And whatever else it shows here. */
    this.extra = div("extra");
    const panel = div("panel-box", this.#table.panel.element, this.#vector);
    const board = this.#table.board.element;
    this.element = div("desk", this.#seats, this.#status, board, panel, this.tools, this.extra);
    session.onChange = () => {
      this.draw();
      if (!session.isBusy) this.#table.follow();
    };
  }

  draw() {
    const { view, state, isBusy, wantsInput, canUndo, failure } = this.#session;
    this.element.dataset.state = state;
    this.element.ariaBusy = String(isBusy);
    // Redrawing under a pointer that is down again would swallow its click.
    if (isBusy) return;
    this.#buttons.undoDecision.disabled = this.#buttons.undoTurn.disabled = !canUndo;
    this.#buttons.hint.disabled = !wantsInput;
    this.#buttons.resume.hidden = state !== "paused";
    const refusal = failure !== null && html("p", { class: "refusal" }, ...explain(failure));
    if (!view) return fill(this.#status, refusal);

    this.element.dataset.phase = view.phase;
    this.drawTable();
    const usual = this.#headline(view);
    const [title, detail] = this.#options.headline?.(view, usual) ?? usual;
    fill(this.#status, html("h1", {}, title), refusal || html("p", {}, detail));
    fill(this.#seats, ...seats(view, this.#options.names, state));
    fill(this.#vector, ...panelCaption(view));
    this.#options.drawn?.(view);
  }

  drawTable() {
    const { view, wantsInput } = this.#session;
    if (!view) return;
    this.#table.show({
      board: view.board,
      lockdown: view.lockdown,
      legal: wantsInput ? view.legal : {},
      trace: view.current.cells.length > 0 ? view.current : view.log.at(-1),
      ending: view.ending,
      ...this.#advice(view),
      ...this.#options.decorate?.(),
    });
  }

  /** @type {(view: View) => [string, string]} */
  #headline(view) {
    const { ending, phase, current } = view;
    if (ending) {
      const title = ending.winner ? t("won", { side: t(ending.winner) }) : t("drawn");
      return [title, t(`ending.${ending.by}`, { turn: view.board.turns })];
    }
    const side = t(view.mover);
    const title = current.turn ? t("turn", { turn: current.turn, side }) : t("setup", { side });
    const { state } = this.#session;
    if (state === "thinking" || state === "animating" || state === "paused") {
      return [title, t(`state.${state}`)];
    }
    if (this.#hint && !this.#hint.advice) return [title, t("hint.searching")];
    const word = phase === "marker" ? /** @type {const} */ (`marker.${view.mover}`) : phase;
    const prompt = word === "over" ? "" : t(`prompt.${word}`, { count: view.markersLeft });
    return [title, this.#advice(view).hinted ? `${prompt} ${t("hint.follow")}` : prompt];
  }

  /**
   * The hint, for as long as the turn keeps to it.
   * @param {View} view
   */
  #advice(view) {
    if (this.#hint?.position !== String(view.line.moves)) this.#dropHint();
    const advice = this.#hint?.advice;
    if (!advice || !follows(view, advice)) return {};
    return { advice, hinted: advice.cells[view.line.decisions.length] };
  }

  #dropHint() {
    this.#hint?.search.abort();
    this.#hint = null;
  }

  async #askForHint() {
    const session = this.#session;
    if (!session.view || !this.#options.hint) return;
    this.#dropHint();
    const search = new AbortController();
    const position = String(session.view.line.moves);
    const signal = AbortSignal.any([search.signal, this.#closed]);
    this.#hint = { position, advice: null, search };
    this.draw();
    try {
      const advice = await this.#options.hint(session.view, signal);
      this.#hint = advice && { position, advice, search };
      if (advice && !follows(session.view, advice)) session.undoTurn();
    } catch (failure) {
      if (signal.aborted) return;
      this.#dropHint();
      session.failure = failure;
    }
    session.onChange();
  }
}

/** @type {(view: View, advice: Trace) => boolean} */
const follows = (view, advice) =>
  view.line.decisions.every((cell, index) => cell === advice.cells[index]);

/** @type {(view: View, names: Names, state: string) => Child[]} */
const seats = (view, names, state) =>
  SIDES.map((side) => {
    const isActive = side === (state === "over" ? view.ending?.winner : view.mover);
    const name = html("small", { title: names[side] }, names[side]);
    const text = html("span", {}, html("strong", {}, t(side)), name);
    return div(`seat ${side}${isActive ? " active" : ""}`, icon(pieceArt(side)), text);
  });

/** @type {(view: View) => Child[]} */
function panelCaption({ vector, lockdown }) {
  const [dx, dy] = vector ?? [0, 0];
  const steps =
    (dx < 0 ? "←" : "→").repeat(Math.abs(dx)) + (dy < 0 ? "↑" : "↓").repeat(Math.abs(dy));
  return [
    lockdown && html("strong", { class: "lockdown-sign" }, icon(lockArt()), t("lockdown")),
    steps && html("span", {}, t("steps"), " ", html("b", {}, steps)),
    !lockdown && !steps && html("span", {}, t("panel")),
  ];
}
