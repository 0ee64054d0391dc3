// The review's two lists: the best turns, and the turns that were played.

import { button, fill, html } from "../dom.js";
import { logEntry, spell } from "../table/log.js";
import { t } from "../words/index.js";
import { FLAW_SIGNS, percent } from "./graph.js";

/** @import { Candidate, Trace } from "../types.js" */

/**
 * Refills a list of buttons, and keeps the keyboard's place in it.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} buttons
 */
export function refill(list, buttons) {
  const { scrollTop } = list;
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  fill(list, ...buttons.map((element) => html("li", {}, element)));
  list.scrollTop = scrollTop;
  buttons[focused]?.focus({ preventScroll: true });
}

/**
 * @param {Candidate} candidate
 * @param {{ choose: (candidate: Candidate) => void, point: (trace: Trace | null) => void }} handlers
 */
export function candidateButton(candidate, { choose, point }) {
  const { trace, chance, proved, played, prior, line } = candidate;
  const notes = [
    played && t("review.played"),
    proved ? t("review.proved") : t("review.prior", { percent: percent(prior) }),
  ];
  const element = button(
    [
      html("b", {}, `${percent(chance)}%`),
      html("span", { class: "notation" }, spell(trace)),
      html("small", {}, notes.filter(Boolean).join(" · ")),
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
  for (const event of ["pointerenter", "focus"])
    element.addEventListener(event, () => point(trace));
  for (const event of ["pointerleave", "blur"]) element.addEventListener(event, () => point(null));
  return element;
}

/** @param {Trace} trace */
const outline = (trace) =>
  trace.route.length > 0 ? `${trace.token} ${trace.route[0]}→${trace.route.at(-1)}` : spell(trace);

/**
 * @param {import("./study.js").Study} study
 * @param {import("./analysis.js").Analysis} analysis
 * @param {(moves: number) => void} goTo
 */
export const moveButtons = ({ cursor, branch }, analysis, goTo) =>
  analysis.log.map((trace, index) => {
    const flaw = analysis.at(index)?.verdict?.flaw;
    const sign =
      flaw && html("b", { class: `flaw ${flaw}`, title: t(`review.${flaw}`) }, FLAW_SIGNS[flaw]);
    const isCurrent = index + 1 === cursor;
    return button([...logEntry(trace), sign], () => goTo(index + 1), {
      class: branch !== null && index >= branch ? "move variation" : "move",
      "aria-current": isCurrent && "step",
      tabindex: isCurrent ? 0 : -1,
    });
  });
