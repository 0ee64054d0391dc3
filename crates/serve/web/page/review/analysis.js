// Fetches the analysis of a line a few positions at a time, the one on show first.

import * as api from "../api.js";
import { report } from "../notices.js";

/** @import { Budget, Line, Step, Trace } from "../types.js" */

/**
 * A step holds the verdict on the next move, so that move is part of its key.
 * @type {(line: Line, index: number) => string}
 */
const key = (line, index) => `${index}|${line.moves.slice(0, index + 1).join(" ")}`;

export class Analysis {
  /**
   * Each move of the line.
   * @type {Trace[]}
   */
  log = [];
  onChange = () => {};

  /** @type {Map<string, Step>} */
  #steps = new Map();
  #study;
  #budget;
  #closed;
  #work = new AbortController();
  /** @type {string | null} */
  #moves = null;
  #isFetching = false;

  /**
   * @param {import("./study.js").Study} study
   * @param {Budget} budget
   * @param {AbortSignal} closed
   */
  constructor(study, budget, closed) {
    this.#study = study;
    this.#budget = budget;
    this.#closed = closed;
  }

  /**
   * The analysis of the position after a number of moves, if it has come.
   * @param {number} index
   */
  at(index) {
    return this.#steps.get(key(this.#study.line, index));
  }

  /** The number of set-up choices, which the graph leaves out. */
  get firstTurn() {
    return this.log.filter(({ turn }) => turn === null).length;
  }

  /** Catches up with the study. */
  update() {
    const moves = this.#study.line.moves.join(" ");
    const isNewLine = moves !== this.#moves;
    if (!isNewLine && (this.#isFetching || this.#nextWanted() === undefined)) return;
    this.#moves = moves;
    this.#work.abort();
    this.#work = new AbortController();
    const signal = AbortSignal.any([this.#work.signal, this.#closed]);
    this.#isFetching = true;
    this.#fetch(this.#study.line, signal).then(
      () => (this.#isFetching = false),
      (failure) => {
        if (signal.aborted) return;
        this.#isFetching = false;
        report(failure);
      },
    );
  }

  /**
   * @param {Line} line
   * @param {AbortSignal} signal
   */
  async #fetch(line, signal) {
    this.log = (await api.view(line, signal)).log;
    this.onChange();
    for (let from = this.#nextWanted(); from !== undefined; from = this.#nextWanted()) {
      const steps = await api.review(line, from, this.#budget, signal);
      for (const [offset, step] of steps.entries()) this.#steps.set(key(line, from + offset), step);
      this.onChange();
    }
  }

  #nextWanted() {
    const { cursor, line } = this.#study;
    const all = Array.from({ length: line.moves.length + 1 }, (_, index) => index);
    return [cursor, ...all.slice(this.firstTurn)].find((index) => !this.at(index));
  }
}
