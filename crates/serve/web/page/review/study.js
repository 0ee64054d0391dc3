// Where a review stands: the game, any variation, and the position on show.

import { stored } from "../stored.js";

/** @import { Cell, GameRecord, Line } from "../types.js" */
/** @import { StoredStudy } from "../stored.js" */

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

  /** @param {StoredStudy} kept */
  constructor(kept) {
    this.#kept = kept;
  }

  /**
   * What to save. A concession belongs to the game, and not to a variation.
   * @returns {GameRecord}
   */
  get record() {
    const { cursor, variation, begun, analyst, ...record } = this.#kept;
    return { ...record, line: this.line, ...(variation && { wonByForfeit: null, conceded: null }) };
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

  /**
   * With the decisions of a turn that is being tried.
   * @returns {Line}
   */
  get onShow() {
    return { ...this.upToCursor, decisions: this.#kept.begun ?? [] };
  }

  /** @param {Line} line */
  show({ moves, decisions }) {
    this.reach(moves);
    this.#change({ begun: decisions });
  }

  /** @param {number} moves */
  goTo(moves) {
    this.#change({ cursor: Math.max(0, Math.min(moves, this.line.moves.length)), begun: [] });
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
      this.#vary(isWithin(this.#kept.line.moves) ? null : whole);
    }
    this.goTo(moves.length);
  }

  leaveVariation() {
    const cursor = Math.min(this.cursor, this.branch ?? this.cursor);
    this.#vary(null);
    this.goTo(cursor);
  }

  /**
   * A variation that the next one does not continue is set aside.
   * @param {Cell[][] | null} variation
   */
  #vary(variation) {
    const last = this.#kept.variation;
    const isDropped = last && shared(last, variation ?? []) < last.length;
    this.#kept = { ...this.#kept, variation };
    if (isDropped) stored.review.replace(this.#kept);
    else stored.review.set(this.#kept);
  }

  /** @param {Partial<StoredStudy>} changes */
  #change(changes) {
    stored.review.set((this.#kept = { ...this.#kept, ...changes }));
  }
}
