// The shapes that the server sends and takes. Its Rust types of the same names define them.

export type Side = "plague" | "doctor";
/** `aa` to `ff` on the board, `gg` to `kk` on the panel. */
export type Cell = string;

export interface Stack {
  side: Side;
  /** 6 is a settlement. */
  height: number;
}

export interface Board {
  white: Cell[];
  stacks: Record<Cell, Stack>;
  pieces: Record<Side, Cell[]>;
  tokens: Record<Side, Cell | null>;
  turns: number;
}

/** A game so far. */
export interface Line {
  start: Board;
  moves: Cell[][];
  /** Those of the turn in progress. */
  decisions: Cell[];
  voluntaryPass: boolean;
}

/** A move, whole or begun, taken apart for drawing. */
export interface Trace {
  side: Side;
  /** Null for a set-up choice. */
  turn: number | null;
  cells: Cell[];
  pass: boolean;
  tokenFrom: Cell | null;
  token: Cell | null;
  rotation: Cell | null;
  route: Cell[];
  markers: Cell[];
}

export type Phase =
  | "setupMarker"
  | "setupPiece"
  | "setupToken"
  | "pass"
  | "panel"
  | "rotation"
  | "piece"
  | "step"
  | "marker"
  | "over";

export interface Ending {
  winner: Side | null;
  by: "crossing" | "settlements" | "turnLimit";
  cells: Cell[];
}

export interface View {
  line: Line;
  board: Board;
  mover: Side;
  phase: Phase;
  lockdown: boolean;
  /** Each legal decision, with the routes that it leaves open. */
  legal: Record<Cell, Cell[][]>;
  vector: [number, number] | null;
  markersLeft: number;
  log: Trace[];
  current: Trace;
  ending: Ending | null;
}

export type Names = Record<Side, string | null>;

/** The end of a game that the board did not decide. */
export interface Conceded {
  winner: Side;
  by: "resignation" | "time" | "forfeit";
}

export interface GameRecord {
  line: Line;
  /** Those of people, if there are seats. */
  names: Names;
  seats?: Seats;
  comment?: string | null;
  wonByForfeit?: Side | null;
  /** What an opened record says besides. Only the server reads it, when the record is saved. */
  kept?: unknown;
  conceded?: Conceded | null;
  /** Why some of the text is garbled. */
  warning?: Problem | null;
}

export interface OpenedGame extends GameRecord {
  turns: number;
  ending: Ending | null;
}

export interface Problem {
  kind: string;
  /** In English. */
  message: string;
  code?: string;
  turn?: number;
  line?: number;
  /** Where an edited board goes wrong. */
  cells?: Cell[];
  /** The kind of garbling that the message adds as a likely cause. */
  garbled?: string;
}

export type Answer<T> = { ok: T } | { problem: Problem };

export interface Catalogue {
  levels: string[];
  models: string[];
  /** How many wins in 1, 2 and so on there are. */
  puzzles: number[];
  mostRecordBytes: number;
  hasReport: boolean;
}

/** A null model is the bundled network. */
export interface Engine {
  level: string;
  model: string | null;
  /** One that it was given for the record. */
  name?: string | null;
}

export interface Budget {
  model: string | null;
  nodes: number;
}

/** Who plays each side: null for a person. */
export type Seats = Record<Side, Engine | null>;

export interface Game extends GameRecord {
  seats: Seats;
  /** Whether a spectator has stopped the engines. */
  paused?: boolean;
}

export interface Candidate {
  trace: Trace;
  /** The mover's. */
  chance: number;
  proved: boolean;
  /** Whether the line went on with it. */
  played: boolean;
  prior: number;
  /** The moves that are expected to follow. */
  line: Trace[];
}

export interface Proof {
  winner: Side;
  /** The winner's turns that it takes: 0 once the game is over. */
  depth: number;
  /** The turn on which the loser threw the game away, as far as the solver sees. */
  thrownOn: number | null;
}

export interface Step {
  /** The Plague's. */
  chance: number;
  proof: Proof | null;
  best: Candidate[];
  heat: Record<Cell, number>;
  /** On the move that was played from here. */
  verdict: { loss: number; flaw: "mistake" | "blunder" | null } | null;
}

export interface Defence {
  refuted: boolean;
  reply: Cell[];
}
