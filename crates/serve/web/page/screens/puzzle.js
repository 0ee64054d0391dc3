import * as api from "../api.js";
import { button, div, dropDown, fill, html } from "../dom.js";
import { NO_NAMES } from "../pairing.js";
import { Session } from "../session.js";
import { stored } from "../stored.js";
import { Desk } from "../table/desk.js";
import { spell } from "../table/log.js";
import { t } from "../words/index.js";

/** @import { App, SlowScreen } from "../app.js" */
/** @import { Attempt } from "../stored.js" */
/** @import { View } from "../types.js" */

/** @type {(depth: number, number: number) => string} */
const id = (depth, number) => `${depth}-${number}`;

/** @type {Attempt} */
const FIRST = { depth: 1, number: 1, line: null, refutedAt: null, solved: [] };

/**
 * Each tab has its own puzzle, but what any of them solves is solved in all.
 * @returns {Attempt}
 */
function attempt() {
  const own = stored.puzzle.get() ?? FIRST;
  const elsewhere = stored.puzzle.latest()?.solved ?? [];
  return { ...own, solved: [...new Set([...own.solved, ...elsewhere])] };
}

/** @param {Partial<Attempt>} changes */
const note = (changes) => stored.puzzle.set({ ...attempt(), ...changes });

/** @type {SlowScreen} */
export async function puzzleScreen(app, closed) {
  const { depth, number } = attempt();
  let line = attempt().line ?? (await api.puzzle(depth, number));
  const attacker = (await api.view({ ...line, moves: [], decisions: [] }, closed)).mover;
  note({ line });
  const isRefuted = () => attempt().refutedAt === line.moves.length;

  const session = new Session(
    line,
    {
      isPerson: (side) => side === attacker,
      isOver: isRefuted,
      reply: async (view, signal) => {
        const { refuted, reply } = await api.defend(view.line, depth, signal);
        note({ refutedAt: refuted ? view.line.moves.length + 1 : null });
        return reply;
      },
      keep: (next) => {
        line = next;
        note({ line, refutedAt: isRefuted() ? line.moves.length : null });
      },
    },
    closed,
  );

  /** @type {import("../table/desk.js").Headline} */
  const headline = ({ ending, log }, [, detail]) => {
    if (ending?.winner === attacker) return [t("puzzle.solved"), detail];
    if (session.state === "over") {
      const reply = log.at(-1);
      const refutation =
        reply &&
        reply.side !== attacker &&
        t("puzzle.refutation", { side: t(reply.side), reply: spell(reply) });
      return [t("puzzle.failed"), t("puzzle.failed.about"), refutation];
    }
    const isOnTrack = session.wantsInput && line.moves.length > 0 && line.decisions.length === 0;
    const title = t("puzzle.title", { side: t(attacker), depth });
    return [title, isOnTrack ? `${t("puzzle.right")} ${detail}` : detail];
  };
  const count = html("p", { class: "note" });
  const total = app.catalogue.puzzles[depth - 1];
  const next = button(t("puzzle.next"), () => turnTo(app, depth, (number % total) + 1));
  /** @param {View} view */
  const drawn = ({ ending }) => {
    const isSolved = ending?.winner === attacker;
    if (isSolved) note({ solved: [...new Set([...attempt().solved, id(depth, number)])] });
    next.classList.toggle("primary", isSolved);
    const solved = attempt().solved.filter((name) => name.startsWith(`${depth}-`)).length;
    fill(count, t("puzzle.count", { solved, total }));
  };
  const names = {
    plague: t("puzzle.solver"),
    doctor: t("puzzle.solver"),
    [attacker]: t("puzzle.you"),
  };
  /** @type {import("../table/hint.js").Adviser} */
  const hint = async (begun, signal) => ({ trace: await api.solve(begun, depth, signal) });
  const desk = new Desk(session, { names, headline, drawn, hint }, closed);

  const record = () => ({ line, names: attempt().names ?? NO_NAMES, comment: attempt().comment });
  const actions = div(
    "actions",
    next,
    button(t("review"), () => app.review(record())),
    button(t("save"), () => app.send("save")),
  );
  desk.extra.append(div("card", chooser(app), count), actions);
  return desk.element;
}

/** @type {(app: App, depth: number, number: number) => void} */
function turnTo(app, depth, number) {
  note({ depth, number, line: null, refutedAt: null, comment: null });
  app.send("solve");
}

/** @param {App} app */
function chooser(app) {
  const { depth, number, solved } = attempt();
  /** @param {number} kind */
  const numbers = (kind) =>
    Array.from({ length: app.catalogue.puzzles[kind - 1] }, (_, index) => index + 1);
  /** @type {[number, string][]} */
  const kinds = app.catalogue.puzzles.map((_, index) => [
    index + 1,
    t("puzzle.depth", { depth: index + 1 }),
  ]);
  /** @type {[number, string][]} */
  const puzzles = numbers(depth).map((n) => [n, solved.includes(id(depth, n)) ? `${n} ✓` : `${n}`]);
  /** @param {number} kind */
  const firstUnsolved = (kind) => numbers(kind).find((n) => !solved.includes(id(kind, n))) ?? 1;
  return div(
    "pair narrow",
    dropDown(t("puzzle.kind"), kinds, depth, (kind) => turnTo(app, kind, firstUnsolved(kind))),
    dropDown(t("puzzle.number"), puzzles, number, (chosen) => turnTo(app, depth, chosen)),
  );
}
