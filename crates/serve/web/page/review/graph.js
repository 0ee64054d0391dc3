// The Plague's chance over the game, with the bad turns marked.

import { div, fill, html, svg } from "../dom.js";
import { icon, tokenArt } from "../table/art.js";
import { t } from "../words/index.js";

/** @import { Analysis } from "./analysis.js" */
/** @import { Study } from "./study.js" */

const [WIDTH, HEIGHT, MARGIN] = [440, 100, 12];

export const FLAW_SIGNS = { mistake: "?", blunder: "??" };

/** @param {number} chance */
export const percent = (chance) => Math.round(100 * chance);

export class Graph {
  #study;
  #analysis;
  #plot = svg("svg", {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": t("review.graph"),
  });
  #caption = div("heading");
  element = div("card graph", this.#caption, this.#plot);

  /**
   * @param {Study} study
   * @param {Analysis} analysis
   * @param {(moves: number) => void} goTo
   */
  constructor(study, analysis, goTo) {
    this.#study = study;
    this.#analysis = analysis;
    this.#plot.addEventListener("pointerdown", ({ clientX, target }) => {
      const flaw = target instanceof Element && target.closest(".flaw");
      if (flaw) return goTo(Number(flaw.getAttribute("data-before")));
      const { left, width } = this.#plot.getBoundingClientRect();
      const along = (((clientX - left) / width) * WIDTH - MARGIN) / this.#spacing;
      goTo(analysis.firstTurn + Math.max(0, Math.round(along)));
    });
  }

  get #spacing() {
    const turns = this.#study.line.moves.length - this.#analysis.firstTurn;
    return (WIDTH - 2 * MARGIN) / Math.max(turns, 1);
  }

  /** @param {number} moves */
  #x(moves) {
    return MARGIN + this.#spacing * Math.max(0, moves - this.#analysis.firstTurn);
  }

  draw() {
    const { cursor, line, branch } = this.#study;
    const analysis = this.#analysis;
    const points = [];
    for (let moves = analysis.firstTurn; moves <= line.moves.length; moves += 1) {
      const step = analysis.at(moves);
      if (!step) break;
      const flaw = moves > 0 && analysis.at(moves - 1)?.verdict?.flaw;
      points.push({
        x: this.#x(moves),
        y: MARGIN + (HEIGHT - 2 * MARGIN) * (1 - step.chance),
        flaw,
        moves,
      });
    }
    if (points.length === 1 && line.moves.length === analysis.firstTurn) {
      points.push({ ...points[0], x: WIDTH - MARGIN });
    }
    const curve = points.map(({ x, y }) => `${x} ${y}`).join("L");
    const [top, bottom, right] = [MARGIN, HEIGHT - MARGIN, points.at(-1)?.x ?? MARGIN];
    /** @type {(className: string, d: string) => SVGElement} */
    const path = (className, d) => svg("path", { class: className, d });
    fill(
      this.#plot,
      path("unknown", `M${MARGIN} ${top}H${WIDTH - MARGIN}V${bottom}H${MARGIN}Z`),
      curve && path("doctor", `M${curve}L${right} ${top}H${MARGIN}Z`),
      curve && path("plague", `M${curve}L${right} ${bottom}H${MARGIN}Z`),
      path("even", `M${MARGIN} ${HEIGHT / 2}H${WIDTH - MARGIN}`),
      branch !== null && path("branch", `M${this.#x(branch)} 0V${HEIGHT}`),
      path("cursor", `M${this.#x(cursor)} 2V${HEIGHT - 2}`),
      ...points.map(
        ({ x, y, flaw, moves }) =>
          flaw &&
          svg(
            "g",
            { class: `flaw ${flaw}`, "data-before": moves - 1 },
            svg("circle", { cx: x, cy: y, r: flaw === "blunder" ? 10 : 7 }),
            svg("text", { x, y: y + 4 }, FLAW_SIGNS[flaw]),
          ),
      ),
    );

    const chance = analysis.at(cursor)?.chance;
    /** @type {(side: import("../types.js").Side, share: number) => HTMLElement} */
    const standing = (side, share) => html("b", {}, icon(tokenArt(side)), `${t(side)} ${share}%`);
    const standings =
      chance === undefined
        ? [t("review.waiting")]
        : [standing("plague", percent(chance)), standing("doctor", 100 - percent(chance))];
    fill(this.#caption, html("h2", {}, t("review.graph")), ...standings);
  }
}
