// A square of cells that takes clicks and keys: the board or the panel.

import { button, div, html, svg } from "../dom.js";

/** @import { Cell } from "../types.js" */

/** @typedef {{ choose?: (cell: Cell) => void, point?: (cell: Cell | null) => void }} Handlers */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Grid {
  /** @type {Map<Cell, HTMLButtonElement>} */
  cells = new Map();
  #letters;

  /**
   * @param {string} className
   * @param {string} label
   * @param {string} letters the names of the columns, and of the rows
   * @param {Handlers} handlers none for a picture
   */
  constructor(className, label, letters, { choose, point }) {
    this.#letters = letters;
    const names = [...letters].flatMap((row) => [...letters].map((column) => column + row));
    for (const cell of names) {
      const element = button(null, () => choose?.(cell), { "data-cell": cell, tabindex: -1 });
      element.addEventListener("keydown", (event) => this.#move(cell, event));
      element.addEventListener("pointerenter", () => point?.(cell));
      element.addEventListener("pointerleave", () => point?.(null));
      element.addEventListener("blur", () => point?.(null));
      element.addEventListener("focus", () => {
        this.#enterAt(cell);
        if (element.matches(":focus-visible")) point?.(cell);
      });
      this.cells.set(cell, element);
    }
    this.#enterAt(names[Math.floor(names.length / 2)]);

    const size = 100 * letters.length;
    this.overlay = svg("svg", { class: "overlay", viewBox: `0 0 ${size} ${size}` });
    /** @param {string} axis */
    const labels = (axis) =>
      html(
        "div",
        { class: axis, "aria-hidden": "true" },
        ...[...letters].map((letter) => html("span", {}, letter)),
      );
    this.element = html(
      "div",
      { class: `grid ${className}`, role: "group", "aria-label": label, inert: !choose },
      labels("columns"),
      labels("rows"),
      div("cells", ...this.cells.values(), this.overlay),
    );
  }

  /**
   * The middle of a cell, in the overlay's units.
   * @param {Cell} cell
   */
  centre(cell) {
    const [x, y] = [...cell].map((letter) => 100 * this.#letters.indexOf(letter) + 50);
    return { x, y };
  }

  /**
   * The grid is one stop for the Tab key.
   * @param {Cell} entry
   */
  #enterAt(entry) {
    for (const [cell, element] of this.cells) element.tabIndex = cell === entry ? 0 : -1;
  }

  /**
   * @param {Cell} from
   * @param {KeyboardEvent} event
   */
  #move(from, event) {
    const step = ARROWS[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const next = [...from].map(
      (letter, axis) => this.#letters[this.#letters.indexOf(letter) + step[axis]],
    );
    this.cells.get(next.join(""))?.focus();
  }
}
