// What the players are called.

import { en } from "./en.js";
import { t } from "./index.js";
import { zh } from "./zh.js";

/** @import { GameRecord, Names, Side } from "../types.js" */
/** @import { Word } from "./index.js" */

/** @param {string} level */
export function levelName(level) {
  const word = `level.${level}`;
  return word in en ? t(/** @type {Word} */ (word)) : level;
}

/**
 * A record keeps its people's names apart from its engines, so neither takes the other's.
 * @type {(record: Pick<GameRecord, "names" | "seats">) => Names}
 */
export function playerNames({ names, seats }) {
  /** @param {Side} side */
  const name = (side) => {
    const engine = seats?.[side];
    if (!engine) return names[side];
    return engine.name ?? `${levelName(engine.level)} - ${engine.model ?? "Pathozero"}`;
  };
  return { plague: name("plague"), doctor: name("doctor") };
}

/**
 * A file has only the names, in the language of whoever saved it.
 * @param {string} name
 */
export const isEngineName = (name) =>
  [...Object.entries(en), ...Object.entries(zh)].some(
    ([word, level]) => word.startsWith("level.") && name.startsWith(`${level} - `),
  );

/** @param {GameRecord} record */
export function versus(record) {
  const { plague, doctor } = playerNames(record);
  return t("versus", { plague: plague ?? t("plague"), doctor: doctor ?? t("doctor") });
}
