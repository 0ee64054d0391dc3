// What the browser keeps between visits. Each item carries the version of its format.

import { notify } from "./notices.js";

/** @import { Board, Game, GameRecord, Line } from "./types.js" */

export const VERSION = 1;

/**
 * An item with its version, whatever that is, or null if it is missing or damaged.
 * @param {string} name
 * @param {"localStorage" | "sessionStorage"} shelf
 * @returns {Record<string, unknown> | null}
 */
export function readItem(name, shelf = "localStorage") {
  try {
    const item = JSON.parse(window[shelf].getItem(`pathozero.${name}`) ?? "null");
    return typeof item === "object" ? item : null;
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {object} value
 * @param {"localStorage" | "sessionStorage"} shelf
 */
export function writeItem(name, value, shelf = "localStorage") {
  try {
    window[shelf].setItem(`pathozero.${name}`, JSON.stringify({ ...value, version: VERSION }));
  } catch {
    notify("storage.full");
  }
}

/** @type {(item: unknown, path: string) => unknown} */
const valueAt = (item, path) => path.split(".").reduce((part, key) => Object(part)[key], item);

/**
 * One item. Each tab has its own, and a new tab starts with the one that was written last.
 * @template {object} T
 */
class Slot {
  #name;
  #fields;
  #isRead = false;
  /** @type {T | null} */
  #value = null;

  /**
   * @param {string} name
   * @param {string[]} fields those without which the item is damaged
   */
  constructor(name, fields) {
    this.#name = name;
    this.#fields = fields;
  }

  /** @returns {T | null} */
  get() {
    const item = this.#isRead
      ? null
      : (readItem(this.#name, "sessionStorage") ?? readItem(this.#name));
    this.#isRead = true;
    if (item?.version === VERSION && this.#fields.every((field) => valueAt(item, field))) {
      this.#value = /** @type {T} */ (item);
    } else if (item) {
      notify(Number(item.version) > VERSION ? "storage.newer" : "storage.damaged");
    }
    return this.#value;
  }

  /** @param {T} value */
  set(value) {
    this.#value = value;
    this.#isRead = true;
    writeItem(this.#name, value);
    writeItem(this.#name, value, "sessionStorage");
  }
}

/**
 * @typedef {GameRecord & { cursor: number, variation: Line["moves"] | null }} StoredStudy
 * @typedef {{ depth: number, number: number, line: Line | null, refutedAt: number | null,
 *   solved: string[] }} Attempt
 */

const GAME_FIELDS = ["line.moves", "names", "seats"];

export const stored = {
  /** @type {Slot<Game>} */
  game: new Slot("game", GAME_FIELDS),
  /**
   * The one that the game took the place of.
   * @type {Slot<Game>}
   */
  earlierGame: new Slot("earlierGame", GAME_FIELDS),
  /** @type {Slot<StoredStudy>} */
  review: new Slot("review", ["line.moves", "names"]),
  /** @type {Slot<Attempt>} */
  puzzle: new Slot("puzzle", ["depth", "number", "solved"]),
  /** @type {Slot<Board>} */
  editor: new Slot("editor", ["white", "stacks", "pieces.plague", "pieces.doctor", "tokens"]),
  /** @type {Slot<{ place: string }>} */
  screen: new Slot("screen", ["place"]),
};

/**
 * Makes this the stored game, and sets the last one aside unless it had no moves.
 * @param {Game} game
 */
export function replaceGame(game) {
  const last = stored.game.get();
  if (last?.line.moves.length) stored.earlierGame.set(last);
  stored.game.set(game);
}
