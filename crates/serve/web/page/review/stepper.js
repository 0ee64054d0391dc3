// The buttons and keys that step through a review.

import { button, div, shortcuts } from "../dom.js";
import { t } from "../words/index.js";

/**
 * @param {import("./analysis.js").Analysis} analysis
 * @param {(target: (cursor: number) => number) => void} go
 * @param {AbortSignal} closed
 */
export function stepper(analysis, go, closed) {
  const steps = {
    // The set-up is seldom wanted, so it takes a second press.
    first: () => go((cursor) => (cursor > analysis.firstTurn ? analysis.firstTurn : 0)),
    previous: () => go((cursor) => cursor - 1),
    next: () => go((cursor) => cursor + 1),
    last: () => go(() => Infinity),
  };
  const { first, previous, next, last } = steps;
  shortcuts(
    { Home: first, ArrowLeft: previous, ",": previous, ArrowRight: next, ".": next, End: last },
    closed,
  );
  /** @type {(sign: string, name: keyof typeof steps) => HTMLElement} */
  const step = (sign, name) =>
    button(sign, steps[name], { "aria-label": t(`review.${name}`), title: t(`review.${name}`) });
  return div(
    "stepper",
    step("«", "first"),
    step("‹", "previous"),
    step("›", "next"),
    step("»", "last"),
  );
}
