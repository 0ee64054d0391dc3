// What the browser keeps between visits. Each item carries the version of its format.

import { notify } from "./notices.js";

/** @import { Board, Game, GameRecord, Line } from "./types.js" */

export const VERSION = 1;

/**
 * An item with its version, whatever that is, or null if it is missing or damaged.
 * @param {string} name
 * @returns {Record<string, unknown> | null}
 */
export function readItem(name) {
  try {
    const item = JSON.parse(localStorage.getItem(`pathozero.${name}`) ?? "null");
    return typeof item === "object" ? item : null;
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {object} value
 */
export function writeItem(name, value) {
  try {
    localStorage.setItem(`pathozero.${name}`, JSON.stringify({ ...value, version: VERSION }));
  } catch {
    notify("storage.full");
  }
}

/**
 * One item. Its value outlives a storage that refuses to hold it.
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
    const item = this.#isRead ? null : readItem(this.#name);
    this.#isRead = true;
    if (item?.version === VERSION && this.#fields.every((field) => item[field])) {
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
  }
}

/**
 * @typedef {GameRecord & { cursor: number, variation: Line["moves"] | null }} StoredStudy
 * @typedef {{ depth: number, number: number, line: Line | null, refutedAt: number | null,
 *   solved: string[] }} Attempt
 */

export const stored = {
  /** @type {Slot<Game>} */
  game: new Slot("game", ["line", "names", "seats"]),
  /** @type {Slot<StoredStudy>} */
  review: new Slot("review", ["line", "names"]),
  /** @type {Slot<Attempt>} */
  puzzle: new Slot("puzzle", ["depth", "number", "solved"]),
  /** @type {Slot<Board>} */
  editor: new Slot("editor", ["white", "stacks", "pieces", "tokens"]),
  /** @type {Slot<{ place: string }>} */
  screen: new Slot("screen", ["place"]),
};
