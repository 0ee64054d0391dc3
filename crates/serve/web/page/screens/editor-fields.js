// The editor's choice of a tool, and of whose turn it is.

import { dropDown, html, radioCards } from "../dom.js";
import { TOOLS, toolArt } from "../table/edits.js";
import { t } from "../words/index.js";

/** @import { Tool } from "../table/edits.js" */

const TURN_LIMIT = 99;

/** @type {(chosen: Tool, choose: (tool: Tool) => void) => HTMLElement} */
export function palette(chosen, choose) {
  const cards = radioCards(
    "tool",
    TOOLS.map((tool) => [
      tool.name,
      toolArt(tool),
      html("small", {}, t(`editor.${tool.kind}`)),
      tool.side && html("span", { class: "unseen" }, t(tool.side)),
    ]),
    chosen.name,
    (name) => choose(TOOLS.find((tool) => tool.name === name) ?? chosen),
  );
  return html("div", { class: "palette", role: "radiogroup", "aria-label": t("editor") }, ...cards);
}

/**
 * Someone at a real board knows whose turn it is, but seldom its number.
 * @param {number} turns those that were taken
 * @param {(turns: number) => void} choose
 */
export function turnFields(turns, choose) {
  /** @param {number} parity */
  const nearest = (parity) => {
    const fitting = turns % 2 === parity ? turns : turns - 1;
    return fitting > 0 ? fitting : 2 - parity;
  };
  /** @type {[number, string][]} */
  const movers = [
    [0, t("editor.unbegun")],
    [nearest(0), t("plague")],
    [nearest(1), t("doctor")],
  ];
  /** @type {[number, string][]} */
  const numbers = Array.from({ length: TURN_LIMIT }, (_, taken) => [
    taken,
    t("turn", { turn: taken + 1, side: t(taken % 2 === 0 ? "plague" : "doctor") }),
  ]);
  return [
    dropDown(t("editor.mover"), movers, turns, choose),
    dropDown(t("editor.next"), numbers, turns, choose),
  ];
}
