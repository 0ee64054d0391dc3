// From the choice of the players to the start of their game.

import { chooseSeats, chosenSeats, offered } from "./settings.js";
import { stored } from "./stored.js";
import { isEngineName } from "./words/names.js";

/** @import { Pairing } from "./stored.js" */
/** @import { Catalogue, Game, GameRecord, Names } from "./types.js" */

/** @type {Names} */
export const NO_NAMES = { plague: null, doctor: null };

/**
 * Offers the players that were chosen last, or those of the stored game.
 * @param {Pairing["game"]} game
 */
export function offerPairing(game) {
  const [last, current] = [stored.pairing.get(), stored.game.get()];
  const pairing = { game, seats: chosenSeats(), names: NO_NAMES };
  if (typeof game === "object") pairing.names = people(game.names);
  else if (game === "new" && last?.game === "new") pairing.names = last.names;
  else if (game === "change" && current) {
    [pairing.seats, pairing.names] = [current.seats, people(current.names)];
  }
  stored.pairing.set(pairing);
  return pairing;
}

/** @param {Names} names */
function people(names) {
  /** @param {string | null} name */
  const person = (name) => (name !== null && isEngineName(name) ? null : name);
  return { plague: person(names.plague), doctor: person(names.doctor) };
}

/** @type {(catalogue: Catalogue) => Pairing} */
export function currentPairing(catalogue) {
  const pairing = stored.pairing.get() ?? offerPairing("new");
  return { ...pairing, seats: offered(pairing.seats, catalogue) };
}

/** @param {Partial<Pairing>} changes */
export function changePairing(changes) {
  stored.pairing.amend(changes);
  if (changes.seats) chooseSeats(changes.seats);
}

/** @param {Game} game */
export const isWorthKeeping = ({ line, names, comment, kept }) =>
  Boolean(
    line.moves.length || line.decisions.length || names.plague || names.doctor || comment || kept,
  );

/**
 * Stores the game that the players are to play.
 * @param {Pairing} pairing
 * @param {Omit<GameRecord, "names">} record
 */
export function seatPlayers({ game, seats, names }, record) {
  const next = { ...record, seats, names, wonByForfeit: null, conceded: null, paused: false };
  const last = stored.game.get();
  if (game !== "change" && last && isWorthKeeping(last)) stored.game.replace(next);
  else stored.game.set(next);
}
