// The game's state machine.

import { Machine } from "./machine.js";

/**
 * @typedef {"loading" | "setup" | "input" | "thinking" | "animating" | "paused" | "over"} GameState
 * @typedef {"setupDue" | "inputDue" | "engineDue" | "ended" | "engineChose" | "halted"} GameEvent
 * @typedef {Partial<Record<GameEvent, GameState>>} Exits
 */

/**
 * A new position has come, by a decision, an engine's move or an undo, and says what is due.
 * @type {Exits}
 */
const NEW_POSITION = { setupDue: "setup", inputDue: "input", engineDue: "thinking", ended: "over" };

/** @type {Record<GameState, Exits>} */
const TRANSITIONS = {
  loading: { ...NEW_POSITION, halted: "paused" },
  setup: { ...NEW_POSITION },
  input: { ...NEW_POSITION },
  thinking: { ...NEW_POSITION, engineChose: "animating", halted: "paused" },
  animating: { ...NEW_POSITION, halted: "paused" },
  paused: { ...NEW_POSITION },
  over: { ...NEW_POSITION },
};

/** @type {() => Machine<GameState, GameEvent>} */
export const gameMachine = () => new Machine(TRANSITIONS, /** @type {GameState} */ ("loading"));
