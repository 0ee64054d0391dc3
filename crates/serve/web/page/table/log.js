// Moves as text.

import { html } from "../dom.js";
import { t } from "../words/index.js";
import { icon, tokenArt } from "./art.js";

/** @import { Trace } from "../types.js" */

/**
 * As in `ii ↻jk · ed→ec→dc · ed×2 ec×3`: the panel, the route and the markers.
 * @param {Trace} trace
 */
export function spell({ turn, cells, pass, token, rotation, route, markers }) {
  if (turn === null) return cells.join();
  if (pass) return t("pass");
  const counted = [...new Set(markers)].map(
    (cell) => `${cell}×${markers.filter((marked) => marked === cell).length}`,
  );
  const panel = rotation ? `${token} ↻${rotation}` : token;
  return [panel, route.join("→"), counted.join(" ")].filter(Boolean).join(" · ");
}

/** @param {Trace} trace */
export const logEntry = (trace) => [
  html("span", { class: "number" }, String(trace.turn ?? "–")),
  html("span", { role: "img", "aria-label": t(trace.side) }, icon(tokenArt(trace.side))),
  html("span", { class: "notation" }, spell(trace)),
];
