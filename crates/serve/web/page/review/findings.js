// What a review has to say of one position.

import { button } from "../dom.js";
import { t } from "../words/index.js";
import { provedWin, thrownAway } from "../words/proofs.js";
import { percent } from "./graph.js";

/** @import { Analysis } from "./analysis.js" */

/**
 * The flaw of the turn that comes next, or else of the last, and any proof.
 * @param {Analysis} analysis
 * @param {number} moves those before the position
 * @param {(moves: number) => void} goTo
 * @returns {import("../dom.js").Child[]}
 */
export function findings(analysis, moves, goTo) {
  const proof = analysis.at(moves)?.proof;
  const thrown = proof && thrownAway(proof);
  const toChoice = () => goTo(analysis.log.findIndex(({ turn }) => turn === proof?.thrownOn));
  return [
    flawAt(analysis, moves) ?? flawAt(analysis, moves - 1),
    proof && provedWin(proof),
    thrown && button(thrown, toChoice, { class: "link" }),
  ].filter(Boolean);
}

/** @type {(analysis: Analysis, index: number) => string | null} */
function flawAt(analysis, index) {
  const [trace, verdict] = [analysis.log[index], analysis.at(index)?.verdict];
  if (!trace?.turn || !verdict?.flaw) return null;
  const [flaw, points] = [t(`review.${verdict.flaw}`), percent(verdict.loss)];
  return t("review.cost", { flaw, side: t(trace.side), turn: trace.turn, points });
}
