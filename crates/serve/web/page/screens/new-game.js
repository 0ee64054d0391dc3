// Chooses the players, and the set-up unless the game goes on from a given position.

import * as api from "../api.js";
import { button, div, fill, html, radioCards } from "../dom.js";
import { report } from "../notices.js";
import { currentPairing, isWorthKeeping, seatPlayers } from "../pairing.js";
import { changeSettings, settings } from "../settings.js";
import { stored } from "../stored.js";
import { picture } from "../table/picture.js";
import { t } from "../words/index.js";
import { Players } from "./players.js";
import { sheet } from "./sheet.js";

/** @import { App, SlowScreen } from "../app.js" */
/** @import { GameRecord, Line } from "../types.js" */

/**
 * Plays a game between the chosen players.
 * @param {App} app
 * @param {Omit<GameRecord, "names">} record
 */
export function begin(app, record) {
  seatPlayers(currentPairing(app.catalogue), record);
  app.send("play");
}

/** @type {SlowScreen} */
export async function newGameScreen(app, closed) {
  const last = stored.game.get();
  const { game } = currentPairing(app.catalogue);
  const record = game === "new" ? null : game === "change" ? last : game;
  const players = new Players(app.catalogue);
  const proceed = async () => {
    const { setup } = settings;
    if (record) return begin(app, record);
    if (setup === "editor") return app.send("edit");
    const line = await api.start(setup === "played" ? "empty" : setup);
    if (!closed.aborted) begin(app, { line });
  };
  const start = button(null, () => proceed().catch(report), { class: "primary" });
  const label = () =>
    fill(start, t(!record && settings.setup === "editor" ? "new.edit" : "new.start"));
  label();

  const setsGameAside = last && game !== "change" && isWorthKeeping(last);
  const swap = button(`⇄ ${t("new.swap")}`, () => players.swap());
  const content = [
    div("heading", html("h2", {}, t("new.players")), swap),
    players.element,
    html("h2", { id: "setup" }, t("new.setup")),
    record ? await givenPosition(record.line, closed) : setupChoices(label),
    setsGameAside && html("p", { class: "note" }, t("new.replaces")),
  ];
  const title = t(game === "change" ? "new.change" : "menu.new");
  return sheet(title, content, [start, last && button(t("toGame"), () => app.send("play"))]);
}

/** @param {() => void} changed */
function setupChoices(changed) {
  const kinds = /** @type {const} */ (["balanced", "random", "played", "editor"]);
  const cards = radioCards(
    "setup",
    kinds.map((kind) => [
      kind,
      html("strong", {}, t(`new.${kind}`)),
      html("small", {}, t(`new.${kind}.about`)),
    ]),
    settings.setup,
    (setup) => {
      changeSettings({ setup });
      changed();
    },
  );
  return html("div", { class: "pair", role: "radiogroup", "aria-labelledby": "setup" }, ...cards);
}

/** @type {(line: Line, closed: AbortSignal) => Promise<HTMLElement>} */
async function givenPosition(line, closed) {
  const { board } = await api.view(line, closed);
  return div("illustrated", html("p", {}, t("new.given")), picture({ board }).board);
}
