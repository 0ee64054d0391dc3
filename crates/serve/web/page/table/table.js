// The board and the panel, showing one scene.

import { fill, html } from "../dom.js";
import { t } from "../words/index.js";
import { arrows, ribbon } from "./arrows.js";
import { SETTLED, SIDES, icon, lockArt, pieceArt, placed, stackArt, tokenArt } from "./art.js";
import { Grid } from "./grid.js";

/** @import { Board, Cell, Ending, Side, Trace } from "../types.js" */

/**
 * @typedef {object} Scene
 * @property {Board} board
 * @property {boolean} [lockdown]
 * @property {Record<Cell, Cell[][]>} [legal] the cells to light, with the routes to preview
 * @property {Trace} [trace] the last turn, or the one in progress
 * @property {Trace | null} [advice] a turn that is suggested
 * @property {Cell | null} [hinted] its next cell
 * @property {Cell[]} [faulty] those that a refusal is about
 * @property {Ending | null} [ending]
 * @property {Record<Cell, number> | null} [heat]
 */

/** Less of the policy than this is not worth showing. */
const FAINTEST_HEAT = 0.02;

export class Table {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Cell | null} */
  #pointed = null;

  /** @param {(cell: Cell) => void} [choose] */
  constructor(choose) {
    /** @param {Cell | null} cell */
    const point = (cell) => {
      this.#pointed = cell;
      this.#drawLines();
    };
    this.board = new Grid("board", t("board"), "abcdef", { choose, point });
    this.panel = new Grid("panel", t("panel"), "ghijk", { choose, point });
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    for (const [cell, element] of this.board.cells) drawCell(element, cell, scene, boardCell);
    for (const [cell, element] of this.panel.cells) drawCell(element, cell, scene, panelCell);
    this.panel.element.classList.toggle("lockdown", Boolean(scene.lockdown));
    this.#drawLines();
  }

  /**
   * Moves the keyboard to the next lit cell, or the one before.
   * @param {1 | -1} direction
   */
  focusLegal(direction = 1) {
    const lit = this.#buttons.filter((element) => element.matches(".legal"));
    const index = lit.findIndex((element) => element === document.activeElement);
    lit.at(index < 0 ? 0 : (index + direction) % lit.length)?.focus();
  }

  /** Keeps a keyboard player on a lit cell, as a turn goes from panel to board and back. */
  follow() {
    const focused = this.#buttons.find((element) => element.matches(":focus-visible"));
    const hinted = this.#buttons.find((element) => element.matches(".hinted"));
    if (focused && hinted) hinted.focus();
    else if (focused && !focused.matches(".legal")) this.focusLegal();
  }

  get #buttons() {
    return [...this.panel.cells.values(), ...this.board.cells.values()];
  }

  #drawLines() {
    if (!this.#scene) return;
    const { legal = {}, trace, advice, ending, heat } = this.#scene;
    const preview = legal[this.#pointed ?? ""] ?? [];
    const isCrossed = ending?.by === "crossing";
    const isBusy = heat || advice || preview.length > 0;
    const made = isBusy && !this.#isInProgress ? undefined : trace;
    fill(
      this.board.overlay,
      isCrossed && ribbon(this.board, ending.cells),
      made && !isCrossed && arrows(this.board, [made.route], `made ${made.side}`),
      arrows(this.board, preview, "preview"),
      advice && arrows(this.board, [advice.route], "advice"),
    );
    this.board.overlay.classList.toggle("beneath", isCrossed);
    const ends = new Set(preview.map((route) => route.at(-1)));
    for (const [cell, element] of this.board.cells)
      element.classList.toggle("goal", ends.has(cell));
  }

  /** Whether the trace is of the turn that is being made. */
  get #isInProgress() {
    return this.#scene?.trace?.turn === (this.#scene?.board.turns ?? 0) + 1;
  }
}

/**
 * @typedef {{ art: (SVGElement | false | undefined)[], words: string[], classes: (string | false | undefined)[] }} Look
 * @param {HTMLElement} element
 * @param {Cell} cell
 * @param {Scene} scene
 * @param {(cell: Cell, scene: Scene) => Look} look
 */
function drawCell(element, cell, scene, look) {
  const { art, words, classes } = look(cell, scene);
  const heat = scene.heat?.[cell] ?? 0;
  const isHot = heat >= FAINTEST_HEAT;
  const states = /** @type {const} */ ([
    cell in (scene.legal ?? {}) && "legal",
    scene.hinted === cell && "hinted",
    scene.faulty?.includes(cell) && "faulty",
  ]).flatMap((state) => state || []);
  element.className = ["cell", ...classes, ...states, isHot && "hot"].filter(Boolean).join(" ");
  element.style.setProperty("--heat", heat.toFixed(2));
  element.ariaLabel = [cell, ...words, ...states.map((state) => t(`cell.${state}`))].join(", ");

  /** @type {(trace: Trace | null | undefined, className: string) => HTMLElement | false} */
  const tally = (trace, className) => {
    const count = trace?.markers.filter((marked) => marked === cell).length ?? 0;
    return count > 0 && html("span", { class: `tag ${className}` }, `×${count}`);
  };
  fill(
    element,
    icon(...art),
    scene.advice ? tally(scene.advice, "advice") : !scene.heat && tally(scene.trace, "made"),
    isHot && html("span", { class: "tag heat" }, `${Math.round(100 * heat)}%`),
  );
}

/** @type {(word: "cell.piece" | "cell.token" | "cell.settlement", side: Side) => string} */
const owned = (word, side) => t(word, { side: t(side) });

/** @type {(cell: Cell, scene: Scene) => Look} */
function boardCell(cell, { board, trace, advice, ending }) {
  const world = board.white.includes(cell) ? "white" : "black";
  const stack = board.stacks[cell];
  const pieces = SIDES.filter((side) => board.pieces[side].includes(cell));
  const words = [t(`cell.${world}`), ...pieces.map((side) => owned("cell.piece", side))];
  if (stack?.height === SETTLED) words.push(owned("cell.settlement", stack.side));
  else if (stack) words.push(t("cell.markers", { side: t(stack.side), count: stack.height }));

  const isCrowded = pieces.length + (stack ? 1 : 0) > 1;
  const art = pieces.map((side, index) =>
    isCrowded ? placed(pieceArt(side), 38 + 26 * index, 44, 0.78) : pieceArt(side),
  );
  if (stack)
    art.push(
      isCrowded
        ? placed(stackArt(stack), 74, 72, stack.height < SETTLED ? 0.62 : 0.5)
        : stackArt(stack),
    );
  const classes = [
    world,
    ending?.cells.includes(cell) && "winning",
    trace?.turn === null && trace.cells[0] === cell && "chosen",
    advice?.turn === null && advice.cells[0] === cell && "advised",
  ];
  return { art, words, classes };
}

/** @type {(cell: Cell, scene: Scene) => Look} */
function panelCell(cell, { board, lockdown, trace, advice }) {
  const rim = [...cell].filter((letter) => "gk".includes(letter)).length;
  const tokens = SIDES.filter((side) => board.tokens[side] === cell);
  const art = tokens.map((side, index) =>
    tokens.length > 1
      ? placed(tokenArt(side), 33 + 36 * index, 33 + 36 * index, 0.72)
      : tokenArt(side),
  );
  const isBare = tokens.length === 0;
  const ghost = isBare && trace?.tokenFrom === cell && trace.token && tokenArt(trace.side);
  if (ghost) ghost.classList.add("ghost");
  const hasLock = cell === "ii" || (lockdown && rim === 1);
  return {
    art: [ghost || (isBare && hasLock && lockArt()), ...art],
    words: tokens.map((side) => owned("cell.token", side)),
    classes: [
      ["inner", "outer", "corner"][rim],
      (advice?.token === cell || advice?.rotation === cell) && "advised",
    ],
  };
}
