// Tables that are only to be looked at.

import { Table } from "./table.js";

/** @import { Board, Side, Stack, Trace } from "../types.js" */

/** @param {import("./table.js").Scene} scene */
export function picture(scene) {
  const table = new Table();
  table.show(scene);
  return { board: table.board.element, panel: table.panel.element };
}

/** @type {(side: Side, heights: Record<string, number>) => Record<string, Stack>} */
const stacks = (side, heights) =>
  Object.fromEntries(Object.entries(heights).map(([cell, height]) => [cell, { side, height }]));

/** @type {Board} */
const before = {
  white: "ac ae af bc bd be ca cb cd dc de df ea ec ef fa fb fd fe".split(" "),
  stacks: stacks("doctor", { dc: 1, fe: 2 }),
  pieces: { plague: ["bc", "bf"], doctor: ["fb", "ee"] },
  tokens: { plague: "ji", doctor: "hh" },
  turns: 2,
};

/** @type {Trace} */
const turn = {
  side: "plague",
  turn: 3,
  cells: [],
  pass: false,
  tokenFrom: "hj",
  token: "ji",
  rotation: null,
  route: ["bc", "dc", "ec", "ef"],
  markers: [],
};

/** The pictures of the menu and the rules. */
export const EXAMPLES = {
  walk: { board: before, trace: turn },
  mark: {
    board: {
      ...before,
      stacks: { ...stacks("doctor", { fe: 2 }), ...stacks("plague", { bc: 2, ec: 1 }) },
      pieces: { ...before.pieces, plague: ["ef", "bf"] },
    },
    trace: { ...turn, route: [], markers: ["bc", "dc", "ec", "bc"] },
  },
  lockdown: { board: { ...before, tokens: { plague: "jh", doctor: "ii" } }, lockdown: true },
  win: {
    board: {
      ...before,
      stacks: {
        ...stacks("plague", { ac: 1, bc: 3, cc: 2, cd: 1, dd: 6, ed: 2, fd: 1, bf: 1 }),
        ...stacks("doctor", { ca: 2, db: 6, eb: 4, be: 3, de: 1 }),
      },
      pieces: { plague: ["fe", "ab"], doctor: ["ea", "ce"] },
    },
    ending: /** @type {import("../types.js").Ending} */ ({
      winner: "plague",
      by: "crossing",
      cells: ["ac", "bc", "cc", "cd", "dd", "ed", "fd"],
    }),
  },
};
