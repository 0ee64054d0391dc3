// All that a person has entered, and where the page stands. Screens hold no copy of their own,
// so each can be left, translated or reloaded at any moment.

import { Draft, Slot } from "./storage.js";

/** @import { Answer, Board, Cell, Game, GameRecord, Line, Names } from "./types.js" */
/** @import { OpenedGame, Seats } from "./types.js" */

/**
 * @typedef {object} Progress how far a review has come
 * @property {number} cursor
 * @property {Line["moves"] | null} variation
 * @property {Cell[]} [begun] the decisions of a turn that is being tried
 * @property {import("./settings.js").Analyst} [analyst]
 * @typedef {GameRecord & Progress} StoredStudy
 */

/**
 * @typedef {object} Attempt
 * @property {number} depth
 * @property {number} number
 * @property {Line | null} line
 * @property {number | null} refutedAt
 * @property {string[]} solved
 * @property {Names} [names]
 * @property {string | null} [comment]
 */

/**
 * @typedef {object} Pairing the players of a game that has yet to start
 * @property {"new" | "change" | GameRecord} game a new one, the stored one, or one to play on
 * @property {Seats} seats
 * @property {Names} names
 */

/** @typedef {{ name: string | null, games: Answer<OpenedGame>[], total: number }} Listing */

const GAME_FIELDS = ["line.moves", "names", "seats"];

export const stored = {
  /** @type {Draft<Game>} */
  game: new Draft("game", GAME_FIELDS, new Slot("earlierGame", GAME_FIELDS)),
  /** @type {Draft<StoredStudy>} */
  review: new Draft("review", ["line.moves", "names"]),
  /** @type {Draft<Board>} */
  editor: new Draft("editor", ["white", "stacks", "pieces.plague", "pieces.doctor", "tokens"]),
  /** @type {Slot<Attempt>} */
  puzzle: new Slot("puzzle", ["depth", "number", "solved"]),
  /** @type {Slot<Pairing>} */
  pairing: new Slot("pairing", ["game", "seats", "names"]),
  /**
   * It may be large, and must not crowd the games out of the storage that lasts.
   * @type {Slot<Listing>}
   */
  listing: new Slot("listing", ["games"], ["sessionStorage"]),
  /** @type {Slot<{ text: string }>} */
  pasted: new Slot("pasted", [], ["sessionStorage"]),
  /** @type {Slot<{ place: string, errands?: string[] }>} */
  screen: new Slot("screen", ["place"]),
};
