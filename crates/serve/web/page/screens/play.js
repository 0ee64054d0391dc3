import * as api from "../api.js";
import { button, div, fill, html } from "../dom.js";
import { Session } from "../session.js";
import { analyst } from "../settings.js";
import { stored } from "../storage.js";
import { Desk } from "../table/desk.js";
import { logEntry } from "../table/log.js";
import { seatNames, t } from "../words/index.js";

/** @import { View } from "../types.js" */

/** @type {import("../app.js").Screen} */
export function playScreen(app, closed) {
  const loaded = stored.game.get();
  if (!loaded) return app.redirect("home");
  let game = loaded;
  const { seats } = game;
  const names = seatNames(seats, game.names);
  const record = () => ({ line: game.line, names, comment: game.comment });
  const isWatching = Boolean(seats.plague && seats.doctor);

  const session = new Session(
    game.line,
    {
      isPerson: (side) => !seats[side],
      reply: async ({ line, mover }, signal) =>
        seats[mover] && api.move(line, seats[mover], signal),
      keep: (line) => stored.game.set((game = { ...game, line })),
      startsPaused: game.paused,
    },
    closed,
  );

  const log = html("ol", { class: "log", tabindex: 0, "aria-label": t("play.moves") });
  const pause = button(t("pause"), () => session.pause(), { hidden: true });
  const review = button(t("review"), () => app.review(record()));
  /** @param {View} view */
  const drawn = (view) => {
    const paused = session.state === "paused" && !session.failure;
    if (paused !== Boolean(game.paused)) stored.game.set((game = { ...game, paused }));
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
    button(t("save"), () => app.send("save", { record: record() })),
    button(t("play.players"), () => app.send("newGame", { record: game })),
    button(t("menu.new"), () => app.send("newGame")),
  );
  desk.extra.append(log, actions);
  return desk.element;
}

/** @type {(view: View, signal: AbortSignal) => Promise<import("../types.js").Trace | null>} */
async function hint({ line }, signal) {
  const [step] = await api.review(line, line.moves.length, analyst(), signal);
  return step.best[0]?.trace ?? null;
}
