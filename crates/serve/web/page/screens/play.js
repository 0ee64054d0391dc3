import * as api from "../api.js";
import { button, div, fill, html } from "../dom.js";
import { Session } from "../session.js";
import { budget, settings } from "../settings.js";
import { stored } from "../stored.js";
import { Desk } from "../table/desk.js";
import { logEntry } from "../table/log.js";
import { t, warningOf } from "../words/index.js";
import { playerNames } from "../words/names.js";

/** @import { Cell, Engine, Line, View } from "../types.js" */

/** @type {import("../app.js").SlowScreen} */
export async function playScreen(app, closed) {
  const game = stored.game.get();
  if (!game) return app.redirect("home");
  // With no view there would be only an empty table to show.
  await api.view(game.line, closed);
  const { seats } = game;
  const names = playerNames(game);
  const isWatching = Boolean(seats.plague && seats.doctor);

  const session = new Session(
    game.line,
    {
      isPerson: (side) => !seats[side],
      reply: async ({ line, mover }, signal) => seats[mover] && move(line, seats[mover], signal),
      keep: (line) => stored.game.amend({ line }),
      startsPaused: game.paused,
    },
    closed,
  );

  const log = html("ol", { class: "log", tabindex: 0, "aria-label": t("play.moves") });
  const pause = button(t("pause"), () => session.pause(), { hidden: true });
  const review = button(t("review"), () => app.review(stored.game.get() ?? game));
  /** @param {View} view */
  const drawn = (view) => {
    const paused = session.state === "paused" && !session.failure;
    if (paused !== Boolean(stored.game.get()?.paused)) stored.game.amend({ paused });
    pause.hidden = !isWatching || session.state === "paused" || session.state === "over";
    review.classList.toggle("primary", session.state === "over");
    const entries = view.log.map((trace) => html("li", {}, div("move", ...logEntry(trace))));
    fill(log, ...entries, entries.length === 0 && html("li", { class: "note" }, t("play.empty")));
    log.scrollTop = log.scrollHeight;
  };
  const shown = { plague: names.plague ?? t("person"), doctor: names.doctor ?? t("person") };
  const desk = new Desk(
    session,
    { names: shown, drawn, hint: isWatching ? undefined : hint },
    closed,
  );
  desk.tools.append(pause);
  const actions = div(
    "actions",
    review,
    button(t("save"), () => app.send("save")),
    button(t("play.players"), () => app.choosePlayers("change")),
    button(t("menu.new"), () => app.choosePlayers("new")),
  );
  desk.extra.append(log, actions, warningOf(game) ?? "");
  return desk.element;
}

/** @type {import("../table/hint.js").Adviser} */
const hint = (line, signal) => api.hint(line, budget(settings), signal);

/**
 * An engine that takes over in mid-turn keeps the clicks that were made.
 * @type {(line: Line, engine: Engine, signal: AbortSignal) => Promise<Cell[]>}
 */
async function move(line, engine, signal) {
  if (line.decisions.length === 0) return api.move(line, engine, signal);
  return (await api.hint(line, { ...budget(settings), model: engine.model }, signal)).trace.cells;
}
