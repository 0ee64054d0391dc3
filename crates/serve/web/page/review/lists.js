// The review's two lists: the best turns, and the turns that were played.

import { button, html } from "../dom.js";
import { logEntry, spell } from "../table/log.js";
import { t } from "../words/index.js";
import { FLAW_SIGNS, percent } from "./graph.js";

/** @import { Candidate, Trace } from "../types.js" */

/**
 * @param {Candidate} candidate
 * @param {boolean} isOwnLine whether the line goes on in a variation, and not as the game did
 * @param {{ choose: (candidate: Candidate) => void, point: (trace: Trace | null) => void }} handlers
 */
export function candidateItem(candidate, isOwnLine, { choose, point }) {
  const { trace, chance, proved, played, prior, line } = candidate;
  const notes = [
    played && html("small", {}, t(isOwnLine ? "review.tried" : "review.played")),
    proved
      ? html("small", {}, t("review.proved"))
      : html("small", { class: "prior" }, t("review.prior", { percent: percent(prior) })),
  ];
  const element = button(
    [
      html("b", {}, `${percent(chance)}%`),
      html("span", { class: "notation" }, spell(trace)),
      html("span", { class: "notes" }, ...notes),
      line.length > 0 &&
        html(
          "small",
          { class: "notation line" },
          `${t("review.then")} ${line.map(outline).join(", ")}`,
        ),
    ],
    () => choose(candidate),
    { class: "candidate" },
  );
  // After a tap, the turn that was chosen must show, and not the next one in the same place.
  element.addEventListener(
    "pointerenter",
    (event) => event.pointerType === "touch" || point(trace),
  );
  element.addEventListener("focus", () => element.matches(":focus-visible") && point(trace));
  for (const event of ["pointerleave", "blur"]) element.addEventListener(event, () => point(null));
  return html("li", {}, element);
}

/** @param {Trace} trace */
const outline = (trace) =>
  trace.route.length > 0 ? `${trace.token} ${trace.route[0]}→${trace.route.at(-1)}` : spell(trace);

/**
 * A turn leads to the position after it, and its flaw to the choice that the mover had.
 * @param {import("./study.js").Study} study
 * @param {import("./analysis.js").Analysis} analysis
 * @param {(moves: number) => void} goTo
 */
export const moveItems = ({ cursor, branch }, analysis, goTo) =>
  analysis.log.map((trace, index) => {
    const flaw = analysis.at(index)?.verdict?.flaw;
    const isCurrent = index + 1 === cursor;
    const move = button(logEntry(trace), () => goTo(index + 1), {
      class: branch !== null && index >= branch ? "move variation" : "move",
      "aria-current": isCurrent && "step",
      tabindex: isCurrent ? 0 : -1,
    });
    const about = flaw && t("review.choices", { flaw: t(`review.${flaw}`), turn: trace.turn ?? 0 });
    const sign = button(flaw && FLAW_SIGNS[flaw], () => goTo(index), {
      class: flaw && `flaw ${flaw}`,
      "aria-label": about,
      title: about,
      hidden: !flaw,
    });
    return html("li", {}, move, sign);
  });
