// The application's state machine: a state for each screen.

import { Machine } from "./machine.js";

/**
 * @typedef {"menu" | "new" | "editor" | "play" | "puzzle" | "review"} Place
 * @typedef {"load" | "save" | "settings" | "rules"} Errand
 * @typedef {Place | Errand} AppState
 * @typedef {"home" | "newGame" | "edit" | "play" | "solve" | "review" | "open" | "save"
 *   | "settings" | "rules" | `backTo:${Place}`} AppEvent
 * @typedef {Partial<Record<AppEvent, AppState>>} Exits
 */

/**
 * The header, and a dropped file, work on every screen.
 * @type {Exits}
 */
const ANYWHERE = { home: "menu", open: "load", settings: "settings", rules: "rules" };

/**
 * An errand ends at the place where it began.
 * @type {Exits}
 */
const BACK = {
  "backTo:menu": "menu",
  "backTo:new": "new",
  "backTo:editor": "editor",
  "backTo:play": "play",
  "backTo:puzzle": "puzzle",
  "backTo:review": "review",
};

/** @type {Record<AppState, Exits>} */
const TRANSITIONS = {
  menu: { ...ANYWHERE, newGame: "new", play: "play", solve: "puzzle", review: "review" },
  new: { ...ANYWHERE, play: "play", edit: "editor" },
  editor: { ...ANYWHERE, play: "play", review: "review", newGame: "new" },
  play: { ...ANYWHERE, newGame: "new", save: "save", review: "review" },
  puzzle: { ...ANYWHERE, solve: "puzzle", save: "save", review: "review" },
  review: { ...ANYWHERE, play: "play", newGame: "new", save: "save" },
  load: { ...ANYWHERE, ...BACK, newGame: "new", review: "review" },
  save: { ...ANYWHERE, ...BACK },
  settings: { ...ANYWHERE, ...BACK },
  rules: { ...ANYWHERE, ...BACK },
};

/** @type {(state: unknown) => state is Place} */
export const isPlace = (state) => `backTo:${state}` in BACK;

/** @type {(start: Place) => Machine<AppState, AppEvent>} */
export const appMachine = (start) => new Machine(TRANSITIONS, /** @type {AppState} */ (start));
