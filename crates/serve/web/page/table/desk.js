// A session on the table: what is due, the players, undo and the hint.

import { button, div, fill, html, shortcuts } from "../dom.js";
import { explain, t, turnTitle } from "../words/index.js";
import { SIDES, icon, lockArt, pieceArt } from "./art.js";
import { Hint } from "./hint.js";
import { Table } from "./table.js";

/** @import { Child } from "../dom.js" */
/** @import { Session } from "../session.js" */
/** @import { Names, View } from "../types.js" */

/**
 * @typedef {[title: string, detail: Child, ...findings: Child[]]} Status
 * @typedef {(view: View, usual: Status) => Status} Headline
 */

/**
 * @typedef {object} Options
 * @property {Names} names
 * @property {import("./hint.js").Adviser} [hint]
 * @property {Headline} [headline]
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
  /** @type {Hint | null} */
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
    this.draw();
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
    if (!this.#hint?.isAbout(view.line)) this.#dropHint();
    this.drawTable();
    this.#drawStatus(view, refusal);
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
      ...this.#hint?.marks(view.line),
      ...this.#options.decorate?.(),
    });
  }

  /**
   * @param {View} view
   * @param {Child} refusal
   */
  #drawStatus(view, refusal) {
    const usual = this.#headline(view);
    const [title, detail, ...findings] = this.#options.headline?.(view, usual) ?? usual;
    const sentences = [...(this.#hint?.sentences(view.line) ?? []), ...findings].filter(Boolean);
    const finding = html("p", { class: "finding" }, ...sentences.flatMap((text) => [text, " "]));
    const prompt = html("p", { class: "prompt" }, detail);
    const next = div("", html("h1", {}, title), prompt, refusal || finding);
    // A screen reader would say it all again, and a button in it would lose its click.
    if (next.textContent !== this.#status.textContent) fill(this.#status, ...next.children);
  }

  /** @type {(view: View) => Status} */
  #headline(view) {
    const { ending, phase } = view;
    if (ending) {
      const title = ending.winner ? t("won", { side: t(ending.winner) }) : t("drawn");
      return [title, t(`ending.${ending.by}`, { turn: view.board.turns })];
    }
    const title = turnTitle(view);
    const { state } = this.#session;
    if (state === "thinking" || state === "animating" || state === "paused") {
      return [title, t(`state.${state}`)];
    }
    const word = phase === "marker" ? /** @type {const} */ (`marker.${view.mover}`) : phase;
    return [title, word !== "over" && t(`prompt.${word}`, { count: view.markersLeft })];
  }

  #dropHint() {
    this.#hint?.cancel();
    this.#hint = null;
  }

  async #askForHint() {
    const session = this.#session;
    // Clicks that have yet to be answered are part of the turn.
    await session.idle;
    if (!session.view || !session.wantsInput || !this.#options.hint) return;
    this.#dropHint();
    this.#hint = new Hint(session.view.line);
    session.failure = null;
    this.draw();
    try {
      await this.#hint.fetch(this.#options.hint, this.#closed);
    } catch (failure) {
      this.#dropHint();
      session.failure = failure;
    }
    session.onChange();
  }
}

/** @type {(view: View, names: Names, state: string) => Child[]} */
const seats = (view, names, state) =>
  SIDES.map((side) => {
    const isActive = side === (state === "over" ? view.ending?.winner : view.mover);
    const name = html("small", {}, names[side]);
    const text = html("span", {}, html("strong", {}, t(side)), name);
    return div(`seat ${side}${isActive ? " active" : ""}`, icon(pieceArt(side)), text);
  });

/** @type {(view: View) => Child[]} */
function panelCaption({ vector, lockdown }) {
  const [dx, dy] = vector ?? [0, 0];
  const steps =
    (dx < 0 ? "←" : "→").repeat(Math.abs(dx)) + (dy < 0 ? "↑" : "↓").repeat(Math.abs(dy));
  /** @param {string} text */
  const word = (text) => html("span", { class: "word" }, text);
  return [
    lockdown && html("strong", { class: "lockdown-sign" }, icon(lockArt()), t("lockdown")),
    steps && html("span", {}, word(`${t("steps")} `), html("b", {}, steps)),
    !lockdown && !steps && word(t("panel")),
  ];
}
