// Everything that a player reads, in the chosen language.

import { Failure } from "../api.js";
import { html } from "../dom.js";
import { settings } from "../settings.js";
import { en } from "./en.js";
import { problemsZh } from "./problems-zh.js";
import { zh } from "./zh.js";

/** @typedef {keyof typeof en} Word */

const isEnglish = () => settings.language === "en";

/**
 * @param {Word} word
 * @param {Record<string, string | number>} values for its `{gaps}`
 */
export function t(word, values = {}) {
  return (isEnglish() ? en : zh)[word].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * Why something failed, with the rule's code if it has one.
 * @param {unknown} failure
 * @returns {import("../dom.js").Child[]}
 */
export function explain(failure) {
  if (!(failure instanceof Failure)) {
    console.error(failure);
    return [t("unexpected")];
  }
  const { kind, message, code, turn, line, garbled } = failure.problem;
  const translation = isEnglish() ? null : problemsZh[kind]?.replace("{line}", String(line));
  const sentence = `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
  const where = turn !== undefined && t("atTurn", { turn });
  const cause = translation && garbled && problemsZh[garbled];
  return [where, code && html("code", {}, code), code && " ", translation ?? sentence, cause];
}

/**
 * Whatever shows or saves a record's garbled text gives the cause and the cure.
 * @param {import("../types.js").GameRecord} record
 */
export const warningOf = ({ warning }) =>
  warning && html("p", { class: "warning", role: "note" }, ...explain(new Failure(warning)));

/** @param {import("../types.js").Conceded} conceded */
export const concession = ({ winner, by }) => t(`conceded.${by}`, { side: t(winner) });

/** @param {import("../types.js").View} view */
export const turnTitle = ({ current: { turn }, mover }) =>
  turn ? t("turn", { turn, side: t(mover) }) : t("setup", { side: t(mover) });
