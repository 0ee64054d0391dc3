// What the browser keeps between visits. Each item carries the version of its format.

/** @typedef {"localStorage" | "sessionStorage"} Shelf */
/** @typedef {"storage.full" | "storage.newer" | "storage.damaged"} Trouble */

const VERSION = 1;
/** How many values a draft remembers. */
const MOST_EARLIER = 100;

/** @type {(trouble: Trouble) => void} */
let notify = () => {};

/** @param {typeof notify} listener */
export function onTrouble(listener) {
  notify = listener;
}

/**
 * An item with its version, whatever that is, or null if it is missing or damaged.
 * @param {string} name
 * @param {Shelf} shelf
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
 * @param {Shelf} shelf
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

/** @type {(item: unknown, fields: string[]) => boolean} */
const isWhole = (item, fields) => fields.every((field) => valueAt(item, field));

/**
 * One item. Each tab has its own, and a new tab starts with the one that was written last.
 * @template {object} T
 */
export class Slot {
  #name;
  #fields;
  #shelves;
  #isRead = false;
  /** @type {T | null} */
  #value = null;

  /**
   * @param {string} name
   * @param {string[]} fields those without which the item is damaged
   * @param {Shelf[]} shelves
   */
  constructor(name, fields, shelves = ["sessionStorage", "localStorage"]) {
    this.#name = name;
    this.#fields = fields;
    this.#shelves = shelves;
  }

  get() {
    if (!this.#isRead) this.#value = this.#read(this.#shelves);
    this.#isRead = true;
    return this.#value;
  }

  /** The one that was written last, by any tab. */
  latest() {
    return this.#read(["localStorage"]);
  }

  /** @param {T} value */
  set(value) {
    this.#value = value;
    this.#isRead = true;
    for (const shelf of this.#shelves) writeItem(this.#name, value, shelf);
  }

  /** @param {Partial<T>} changes */
  amend(changes) {
    const value = this.get();
    if (value) this.set({ ...value, ...changes });
  }

  /** @param {Shelf[]} shelves */
  #read(shelves) {
    const item = shelves.map((shelf) => readItem(this.#name, shelf)).find(Boolean);
    if (!item) return null;
    const { version, ...value } = item;
    if (version === VERSION && isWhole(value, this.#fields)) return /** @type {T} */ (value);
    notify(Number(version) > VERSION ? "storage.newer" : "storage.damaged");
    return null;
  }
}

/**
 * An item that remembers what it took the place of. It is the page's one way to undo a loss.
 * @template {object} T
 * @extends {Slot<T>}
 */
export class Draft extends Slot {
  #fields;
  #former;
  /** @type {Slot<{ values: T[] }>} */
  #history;

  /**
   * @param {string} name
   * @param {string[]} fields
   * @param {Slot<T>} [former] where the first release kept its one earlier value
   */
  constructor(name, fields, former) {
    super(name, fields);
    this.#fields = fields;
    this.#former = former;
    this.#history = new Slot(`${name}.earlier`, ["values.filter"]);
  }

  /** The latest first. */
  get earlier() {
    const values = this.#history.get()?.values ?? [this.#former?.get()];
    return /** @type {T[]} */ (values.filter((value) => isWhole(value, this.#fields)));
  }

  /** @param {T} value */
  replace(value) {
    if (JSON.stringify(value) !== JSON.stringify(this.get())) this.#swap(value, this.earlier);
  }

  /**
   * Swaps an earlier value with the present one.
   * @param {number} index
   */
  restore(index) {
    this.#swap(this.earlier[index], this.earlier.toSpliced(index, 1));
  }

  /** Takes back the last replacement, and gives the value before it. */
  undo() {
    const [value, ...values] = this.earlier;
    if (!value) return null;
    this.set(value);
    this.#history.set({ values });
    return value;
  }

  /**
   * @param {T} value
   * @param {T[]} others
   */
  #swap(value, others) {
    const present = this.get();
    const values = present ? [present, ...others] : others;
    this.#history.set({ values: values.slice(0, MOST_EARLIER) });
    this.set(value);
  }
}
