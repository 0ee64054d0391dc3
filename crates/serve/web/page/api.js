// The server's routes. It knows the rules, and keeps no game.

/** @import { Answer, Board, Budget, Catalogue, Cell, Defence, Engine, GameRecord } from "./types.js" */
/** @import { Line, OpenedGame, Problem, Proof, Step, Trace, View } from "./types.js" */

/** A request that came to nothing, for a reason that a player should read. */
export class Failure extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.message);
    this.problem = problem;
  }
}

/**
 * Aborting a request closes its connection, which stops the server's search.
 * @template T
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
async function post(route, body, signal) {
  const request =
    body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`api/${route}`, { method: "POST", signal, ...request }).catch(() => {
    signal?.throwIfAborted();
    const message = "the server does not answer: start “pathozero serve” again";
    throw new Failure({ kind: "Offline", message });
  });
  if (!response.ok) throw new Failure({ kind: "BadRequest", message: await response.text() });
  /** @type {Answer<T>} */
  const answer = await response.json();
  signal?.throwIfAborted();
  if ("problem" in answer) throw new Failure(answer.problem);
  return answer.ok;
}

/** @type {() => Promise<Catalogue>} */
export const catalogue = () => post("catalogue", {});

/** @type {(kind: "random" | "balanced" | "empty") => Promise<Line>} */
export const start = (kind) => post("start", { kind });

/** @type {(board: Board, signal?: AbortSignal) => Promise<View>} */
export const check = (board, signal) => post("check", board, signal);

/** @type {(line: Line, signal?: AbortSignal) => Promise<View>} */
export const view = (line, signal) => post("view", line, signal);

/** @type {(file: Blob, signal: AbortSignal) => Promise<{ games: Answer<OpenedGame>[], total: number }>} */
export const open = (file, signal) => post("open", file, signal);

/** @type {(record: GameRecord) => Promise<string>} */
export const save = (record) => post("save", record);

/** @type {(line: Line, engine: Engine, signal: AbortSignal) => Promise<Cell[]>} */
export const move = (line, engine, signal) => post("move", { line, ...engine }, signal);

/**
 * A good way to finish the turn from where it stands.
 * @type {(line: Line, budget: Budget, signal: AbortSignal) => Promise<{ trace: Trace, proof: Proof | null }>}
 */
export const hint = (line, budget, signal) => post("hint", { line, ...budget }, signal);

/**
 * The analysis of a few positions, from the one after `from` moves on.
 * @type {(line: Line, from: number, budget: Budget, signal: AbortSignal) => Promise<Step[]>}
 */
export const review = (line, from, budget, signal) =>
  post("review", { line, from, ...budget }, signal);

/** @type {(depth: number, number: number) => Promise<Line>} */
export const puzzle = (depth, number) => post("puzzle", { depth, number });

/** @type {(line: Line, depth: number, signal: AbortSignal) => Promise<Defence>} */
export const defend = (line, depth, signal) => post("defend", { line, depth }, signal);

/** @type {(line: Line, depth: number, signal: AbortSignal) => Promise<Trace | null>} */
export const solve = (line, depth, signal) => post("solve", { line, depth }, signal);
