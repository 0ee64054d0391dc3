// The application's state machine: a state for each screen.

import { Machine } from "./machine.js";

/**
 * @typedef {"menu" | "new" | "editor" | "play" | "puzzle" | "review"} Place
 * @typedef {"load" | "save" | "settings" | "rules"} Errand
 * @typedef {Place | Errand} AppState
 * @typedef {"home" | "newGame" | "edit" | "play" | "solve" | "review" | "open" | "save"
 *   | "settings" | "rules" | `backTo:${AppState}`} AppEvent
 * @typedef {Partial<Record<AppEvent, AppState>>} Exits
 */

/**
 * The header, and a dropped file, work on every screen.
 * @type {Exits}
 */
const ANYWHERE = { home: "menu", open: "load", settings: "settings", rules: "rules" };

/** @type {Place[]} */
const PLACES = ["menu", "new", "editor", "play", "puzzle", "review"];
/** @type {Errand[]} */
const ERRANDS = ["load", "save", "settings", "rules"];

/**
 * An errand ends on the screen where it began, which may be another errand.
 * @type {Exits}
 */
const BACK = Object.fromEntries([...PLACES, ...ERRANDS].map((state) => [`backTo:${state}`, state]));

/** @type {Record<AppState, Exits>} */
const TRANSITIONS = {
  menu: { ...ANYWHERE, newGame: "new", play: "play", solve: "puzzle", review: "review" },
  new: { ...ANYWHERE, play: "play", edit: "editor" },
  editor: { ...ANYWHERE, play: "play", review: "review" },
  play: { ...ANYWHERE, newGame: "new", save: "save", review: "review" },
  puzzle: { ...ANYWHERE, solve: "puzzle", save: "save", review: "review" },
  review: { ...ANYWHERE, play: "play", newGame: "new", save: "save" },
  load: { ...ANYWHERE, ...BACK, newGame: "new", review: "review" },
  save: { ...ANYWHERE, ...BACK },
  settings: { ...ANYWHERE, ...BACK },
  rules: { ...ANYWHERE, ...BACK },
};

/** @type {(state: unknown) => state is Place} */
export const isPlace = (state) => PLACES.some((place) => place === state);

/** @type {(state: unknown) => state is Errand} */
export const isErrand = (state) => ERRANDS.some((errand) => errand === state);

/** @type {(start: AppState) => Machine<AppState, AppEvent>} */
export const appMachine = (start) => new Machine(TRANSITIONS, start);
