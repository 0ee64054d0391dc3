// A suggested way to finish a turn, for as long as the turn keeps to it.

import { t } from "../words/index.js";
import { provedWin, thrownAway } from "../words/proofs.js";

/** @import { Cell, Line, Proof, Trace } from "../types.js" */

/**
 * @typedef {{ trace: Trace | null, proof?: Proof | null }} Advice no trace, if nothing will do
 * @typedef {(line: Line, signal: AbortSignal) => Promise<Advice>} Adviser
 */

/** @type {(start: Cell[], whole: Cell[]) => boolean} */
const begins = (start, whole) => start.every((cell, index) => cell === whole[index]);

export class Hint {
  #asked;
  #search = new AbortController();
  /** @type {Advice | null} */
  #advice = null;

  /** @param {Line} line */
  constructor(line) {
    this.#asked = line;
  }

  /**
   * @param {Adviser} adviser
   * @param {AbortSignal} closed
   */
  async fetch(adviser, closed) {
    const signal = AbortSignal.any([this.#search.signal, closed]);
    try {
      this.#advice = await adviser(this.#asked, signal);
    } catch (failure) {
      if (!signal.aborted) throw failure;
    }
  }

  cancel() {
    this.#search.abort();
  }

  /** @param {Line} line */
  isAbout({ moves, decisions }) {
    return String(moves) === String(this.#asked.moves) && begins(this.#asked.decisions, decisions);
  }

  /**
   * What to draw.
   * @param {Line} line
   */
  marks({ decisions }) {
    const advice = this.#advice?.trace;
    return advice && begins(decisions, advice.cells)
      ? { advice, hinted: advice.cells[decisions.length] }
      : {};
  }

  /** @param {Line} line */
  sentences(line) {
    if (!this.#advice) return [t("hint.searching")];
    const { trace, proof } = this.#advice;
    if (!trace) return [t("hint.none")];
    const { hinted } = this.marks(line);
    if (!hinted) return [];
    const follow = t("hint.follow", { cell: hinted });
    if (!proof) return [follow];
    const isThisTurn = proof.thrownOn === trace.turn;
    return [follow, provedWin(proof), isThisTurn ? t("hint.thrown") : thrownAway(proof)];
  }
}
