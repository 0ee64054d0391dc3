// The settings. Whatever another version left out, or stored in another form, takes its default.

import { readItem, writeItem } from "./storage.js";

/** @import { Catalogue, Engine, Seats, Side } from "./types.js" */

/** Milliseconds for each decision of an engine's turn. */
const PACES = { instant: 0, quick: 120, steady: 280, slow: 650 };
/** Nodes for each position that is analysed. */
export const EFFORTS = { light: 200, normal: 1000, deep: 10000 };

/** @typedef {Pick<typeof settings, "analyst" | "effort">} Analyst */

const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)").matches;

export const settings = {
  language: navigator.language.startsWith("zh") ? "zh-Hant" : "en",
  pace: /** @type {keyof typeof PACES} */ (prefersStillness ? "instant" : "steady"),
  effort: /** @type {keyof typeof EFFORTS} */ ("normal"),
  setup: /** @type {"balanced" | "random" | "played" | "editor"} */ ("balanced"),
  // Below, "" means the bundled network or, for a level, a person.
  analyst: "",
  plagueLevel: "",
  plagueModel: "",
  doctorLevel: "",
  doctorModel: "",
};

/** @param {Catalogue} catalogue */
export function loadSettings({ levels, models }) {
  /** @type {Record<keyof typeof settings, unknown[]>} */
  const allowed = {
    language: ["en", "zh-Hant"],
    pace: Object.keys(PACES),
    effort: Object.keys(EFFORTS),
    setup: ["balanced", "random", "played", "editor"],
    analyst: models,
    plagueLevel: ["", ...levels],
    plagueModel: models,
    doctorLevel: ["", ...levels],
    doctorModel: models,
  };
  const item = readItem("settings") ?? {};
  const valid = Object.entries(allowed).filter(([name, values]) => values.includes(item[name]));
  const kept = Object.fromEntries(valid.map(([name]) => [name, item[name]]));
  Object.assign(settings, { doctorLevel: levels[0] }, kept);
}

/** @param {Partial<typeof settings>} changes */
export function changeSettings(changes) {
  Object.assign(settings, changes);
  // Another tab may have changed the rest.
  writeItem("settings", { ...readItem("settings"), ...changes });
}

export const stepMilliseconds = () => PACES[settings.pace];

/** @param {Analyst} analyst */
export const budget = ({ analyst, effort }) => ({ model: analyst || null, nodes: EFFORTS[effort] });

/** @type {(side: Side) => Engine | null} */
function seat(side) {
  const level = settings[`${side}Level`];
  return level ? { level, model: settings[`${side}Model`] || null } : null;
}

export const chosenSeats = () => ({ plague: seat("plague"), doctor: seat("doctor") });

/** @param {Seats} seats */
export function chooseSeats(seats) {
  for (const [side, engine] of Object.entries(seats)) {
    changeSettings({
      [`${side}Level`]: engine?.level ?? "",
      [`${side}Model`]: engine?.model ?? "",
    });
  }
}

/**
 * Stored seats may name a level or a model that this server does not offer.
 * @type {(seats: Seats, catalogue: Catalogue) => Seats}
 */
export function offered({ plague, doctor }, { levels, models }) {
  /** @param {Engine | null} engine */
  const known = (engine) => {
    if (!engine || !levels.includes(engine.level)) return null;
    return !engine.model || models.includes(engine.model)
      ? engine
      : { level: engine.level, model: null };
  };
  return { plague: known(plague), doctor: known(doctor) };
}
