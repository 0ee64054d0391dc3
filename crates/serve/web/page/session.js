// Drives the game's state machine: clicks, the engine's turns and undo.

import * as api from "./api.js";
import { gameMachine } from "./game-machine.js";
import { stepMilliseconds } from "./settings.js";

/** @import { Cell, Line, Side, View } from "./types.js" */

/**
 * @typedef {object} Host
 * @property {(side: Side) => boolean} isPerson
 * @property {(view: View, signal: AbortSignal) => Promise<Cell[] | null>} [reply]
 *   the move of a side that is no person, or null if play stops here
 * @property {() => boolean} [isOver] whether play has stopped, though the game could go on
 * @property {boolean} [startsPaused]
 * @property {(line: Line) => void} keep hears of each change to the game, before it is shown
 */

export class Session {
  /**
   * What is on show: during an animation, one of its frames.
   * @type {View | null}
   */
  view = null;
  /**
   * Why the last request came to nothing.
   * @type {unknown}
   */
  failure = null;
  onChange = () => {};

  #machine = gameMachine();
  #host;
  #line;
  #closed;
  #engine = new AbortController();
  #commands = Promise.resolve();
  #waiting = 0;

  /**
   * @param {Line} line
   * @param {Host} host
   * @param {AbortSignal} closed
   */
  constructor(line, host, closed) {
    this.#line = line;
    this.#host = host;
    this.#closed = closed;
    closed.addEventListener("abort", () => this.#engine.abort());
    if (host.startsPaused) this.pause();
    else this.resume();
  }

  get state() {
    return this.#machine.state;
  }

  get wantsInput() {
    return this.state === "setup" || this.state === "input";
  }

  /** Whether a command has yet to be answered. */
  get isBusy() {
    return this.#waiting > 0;
  }

  /** Settles once the commands so far are answered. */
  get idle() {
    return this.#commands;
  }

  /** @param {Cell} cell */
  decide(cell) {
    this.#change((line) =>
      this.wantsInput ? { ...line, decisions: [...line.decisions, cell] } : null,
    );
  }

  /** @param {() => Line} next called once the commands before it are done */
  load(next) {
    this.#change(next);
  }

  resume() {
    this.#change((line) => line);
  }

  pause() {
    this.#change((line) => line, true);
  }

  get canUndo() {
    return this.#lastOwnMove(this.#line) !== null;
  }

  undoDecision() {
    this.#undo((cells) => cells.slice(0, -1));
  }

  undoTurn() {
    this.#undo(() => []);
  }

  get #hasPerson() {
    return this.#host.isPerson("plague") || this.#host.isPerson("doctor");
  }

  /** @param {(cells: Cell[]) => Cell[]} shorten */
  #undo(shorten) {
    /** @param {Line} line */
    const undone = (line) => {
      const index = this.#lastOwnMove(line);
      if (index === null) return null;
      const decisions = this.#hasPerson ? shorten(line.moves[index] ?? line.decisions) : [];
      return { ...line, moves: line.moves.slice(0, index), decisions };
    };
    this.#change(undone, !this.#hasPerson);
  }

  /**
   * The index of the move to take back, with any replies. Spectators take back an engine's.
   * @param {Line} line
   */
  #lastOwnMove(line) {
    if (line.decisions.length > 0) return line.moves.length;
    const own = this.view?.log.findLastIndex(({ side }) => this.#host.isPerson(side)) ?? -1;
    const index = this.#hasPerson ? own : line.moves.length - 1;
    return index < 0 ? null : index;
  }

  /**
   * Commands run one at a time, so that of quick clicks none is lost.
   * @param {(line: Line) => Line | null} edit
   * @param {boolean} thenPause
   */
  #change(edit, thenPause = false) {
    this.#waiting += 1;
    this.#commands = this.#commands.then(async () => {
      try {
        const line = edit(this.#line);
        if (line) {
          this.#engine.abort();
          this.failure = null;
          this.#settle(await api.view(line, this.#closed));
          if (thenPause) this.#halt();
        }
      } catch (failure) {
        this.failure = failure;
        this.#halt();
      }
      this.#waiting -= 1;
      if (!this.#closed.aborted) this.onChange();
    });
    this.onChange();
  }

  #halt() {
    this.#engine.abort();
    if (this.#machine.accepts("halted")) this.#machine.send("halted");
  }

  /** @param {View} view */
  #settle(view) {
    this.view = view;
    this.#keep(view.line);
    if (view.ending || this.#host.isOver?.()) {
      this.#machine.send("ended");
    } else if (this.#host.isPerson(view.mover)) {
      this.#machine.send(view.current.turn === null ? "setupDue" : "inputDue");
    } else {
      this.#machine.send("engineDue");
      this.#engine = new AbortController();
      void this.#playEngine(view, this.#engine.signal);
    }
  }

  /** @param {Line} line */
  #keep(line) {
    this.#line = line;
    this.#host.keep(line);
  }

  /**
   * @param {View} view
   * @param {AbortSignal} signal
   */
  async #playEngine(view, signal) {
    try {
      const cells = await this.#host.reply?.(view, signal);
      if (cells) {
        this.#keep({ ...view.line, moves: [...view.line.moves, cells], decisions: [] });
        this.#machine.send("engineChose");
        await this.#animate(view.line, cells, signal);
      }
      this.#settle(await api.view(this.#line, signal));
    } catch (failure) {
      if (signal.aborted) return;
      this.failure = failure;
      this.#halt();
    }
    this.onChange();
  }

  /**
   * @param {Line} before
   * @param {Cell[]} cells
   * @param {AbortSignal} signal
   */
  async #animate(before, cells, signal) {
    const pause = stepMilliseconds();
    for (let made = before.decisions.length; pause > 0 && made < cells.length; made += 1) {
      this.view = await api.view({ ...before, decisions: cells.slice(0, made) }, signal);
      this.onChange();
      await new Promise((wake) => setTimeout(wake, pause));
    }
  }
}
