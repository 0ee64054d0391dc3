// The editor's tools. They put anything anywhere: what is legal is for the server to say.

import { svg } from "../dom.js";
import { SETTLED, SIDES, icon, pieceArt, stackArt, tokenArt } from "./art.js";

/** @import { Board, Cell, Side } from "../types.js" */

/**
 * @typedef {{ name: string, kind: "world" | "erase", side?: undefined }
 *   | { name: string, kind: "markers" | "settlement" | "piece" | "token", side: Side }} Tool
 */

/** @type {(side: Side) => Tool[]} */
const toolsOf = (side) =>
  /** @type {const} */ (["markers", "settlement", "piece", "token"]).map((kind) => ({
    name: `${side}-${kind}`,
    kind,
    side,
  }));

/** @type {Tool[]} */
export const TOOLS = [
  { name: "world", kind: "world" },
  ...toolsOf("plague"),
  { name: "erase", kind: "erase" },
  ...toolsOf("doctor"),
];

/** @param {Tool} tool */
export function toolArt({ kind, side }) {
  if (kind === "piece") return icon(pieceArt(side));
  if (kind === "token") return icon(tokenArt(side));
  if (side) return icon(stackArt({ side, height: kind === "markers" ? 1 : SETTLED }));
  const d = kind === "world" ? "M20 20h60v60H20ZM80 20v60H20Z" : "M28 28l44 44M72 28 28 72";
  return icon(svg("path", { class: `sign ${kind}`, d }));
}

/** @type {(cells: Cell[], cell: Cell) => Cell[]} */
const without = (cells, cell) => cells.filter((other) => other !== cell);

/** @type {(cells: Cell[], cell: Cell) => Cell[]} */
const toggled = (cells, cell) => (cells.includes(cell) ? without(cells, cell) : [...cells, cell]);

/**
 * The board after a click.
 * @param {Tool} tool
 * @param {Board} before
 * @param {Cell} cell
 */
export function applied({ kind, side }, before, cell) {
  const board = structuredClone(before);
  const { stacks, pieces, tokens } = board;
  const isOnPanel = cell >= "g";
  if (kind === "erase") {
    delete stacks[cell];
    for (const owner of SIDES) {
      pieces[owner] = without(pieces[owner], cell);
      if (tokens[owner] === cell) tokens[owner] = null;
    }
  } else if (isOnPanel !== (kind === "token")) {
    return board;
  } else if (kind === "token") {
    tokens[side] = tokens[side] === cell ? null : cell;
  } else if (kind === "piece") {
    pieces[side] = toggled(pieces[side], cell);
  } else if (side) {
    const height = stacks[cell]?.side === side ? stacks[cell].height : 0;
    const settled = height === SETTLED ? 0 : SETTLED;
    stacks[cell] = { side, height: kind === "markers" ? (height + 1) % SETTLED : settled };
    if (stacks[cell].height === 0) delete stacks[cell];
  } else {
    board.white = toggled(board.white, cell);
  }
  return board;
}
