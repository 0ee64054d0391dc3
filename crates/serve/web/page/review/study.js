// Where a review stands: the game, any variation, and the position on show.

import { stored } from "../storage.js";

/** @import { Cell, GameRecord, Line } from "../types.js" */

/**
 * How many moves two lines share before they part.
 * @type {(one: Cell[][], other: Cell[][]) => number}
 */
function shared(one, other) {
  const parting = one.findIndex((cells, index) => String(cells) !== String(other[index]));
  return parting < 0 ? one.length : parting;
}

export class Study {
  #kept;

  /** @param {import("../storage.js").StoredStudy} kept */
  constructor(kept) {
    this.#kept = kept;
  }

  get names() {
    return this.#kept.names;
  }

  /**
   * What to save. A forfeit belongs to the game, and not to a variation.
   * @returns {GameRecord}
   */
  get record() {
    const { names, comment, wonByForfeit, variation } = this.#kept;
    return { line: this.line, names, comment, wonByForfeit: variation ? null : wonByForfeit };
  }

  /** The number of moves before the position on show. */
  get cursor() {
    return this.#kept.cursor;
  }

  /** The variation if there is one, or else the game. */
  get line() {
    return { ...this.#kept.line, moves: this.#kept.variation ?? this.#kept.line.moves };
  }

  /** The moves that the variation shares with the game, if there is one. */
  get branch() {
    const { variation, line } = this.#kept;
    return variation && shared(variation, line.moves);
  }

  /** @returns {Line} */
  get upToCursor() {
    return { ...this.line, moves: this.line.moves.slice(0, this.cursor) };
  }

  /** @param {number} moves */
  goTo(moves) {
    this.#change({ cursor: Math.max(0, Math.min(moves, this.line.moves.length)) });
  }

  /**
   * Shows the position after `moves`. They, with what `follows`, are a variation if they are new.
   * @param {Cell[][]} moves
   * @param {Cell[][]} follows
   */
  reach(moves, follows = []) {
    const whole = [...moves, ...follows];
    /** @param {Cell[][]} known */
    const isWithin = (known) => shared(whole, known) === whole.length;
    if (!isWithin(this.line.moves)) {
      this.#change({ variation: isWithin(this.#kept.line.moves) ? null : whole });
    }
    this.goTo(moves.length);
  }

  leaveVariation() {
    this.#change({ cursor: Math.min(this.cursor, this.branch ?? this.cursor), variation: null });
  }

  /** @param {Partial<import("../storage.js").StoredStudy>} changes */
  #change(changes) {
    stored.review.set((this.#kept = { ...this.#kept, ...changes }));
  }
}
