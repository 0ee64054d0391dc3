// Lines over a grid: routes, and the winning path.

import { svg } from "../dom.js";

/** @import { Cell } from "../types.js" */
/** @import { Grid } from "./grid.js" */

/** How far an arrow stays from the middle of its cells. */
const GAP = 27;
const HEAD = 13;

/**
 * An arrow from cell to cell. A long one bows, to show that it jumps what lies between.
 * @param {Grid} grid
 * @param {Cell} from
 * @param {Cell} to
 */
function hop(grid, from, to) {
  const [start, end] = [grid.centre(from), grid.centre(to)];
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const length = Math.hypot(dx, dy);
  const bow = length > 150 ? 66 / length : 0;
  // Towards the middle of the grid, so that an arrow along an edge stays on it.
  const inward = dy * (300 - start.x) - dx * (300 - start.y) > 0 ? bow : -bow;
  const bend = { x: start.x + dx / 2 + dy * inward, y: start.y + dy / 2 - dx * inward };

  /** @type {(point: typeof start, distance: number, turn?: number) => typeof start} */
  const towardsBend = (point, distance, turn = 0) => {
    const angle = Math.atan2(bend.y - point.y, bend.x - point.x) + turn;
    return { x: point.x + distance * Math.cos(angle), y: point.y + distance * Math.sin(angle) };
  };
  const tip = towardsBend(end, GAP);
  const points = [
    towardsBend(start, GAP),
    bend,
    tip,
    towardsBend(tip, HEAD, 0.6),
    towardsBend(tip, HEAD, -0.6),
  ];
  const [tail, control, head, left, right] = points.map(
    ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`,
  );
  return `M${tail}Q${control} ${head}M${left}L${head}L${right}`;
}

/** @type {(className: string, d: string) => SVGElement} */
const outlined = (className, d) =>
  svg("g", { class: `stroke ${className}` }, svg("path", { class: "halo", d }), svg("path", { d }));

/**
 * @param {Grid} grid
 * @param {Cell[][]} routes
 * @param {string} className
 */
export function arrows(grid, routes, className) {
  const hops = routes.flatMap((route) =>
    route.slice(1).map((to, index) => hop(grid, route[index], to)),
  );
  return hops.length > 0 && outlined(className, [...new Set(hops)].join(""));
}

/**
 * One line through the middle of each cell.
 * @param {Grid} grid
 * @param {Cell[]} cells
 */
export function ribbon(grid, cells) {
  const points = cells.map((cell) => grid.centre(cell)).map(({ x, y }) => `${x} ${y}`);
  return outlined("ribbon", `M${points.join("L")}`);
}
