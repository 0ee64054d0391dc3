// Chooses the players, and the set-up unless the game goes on from a given position.

import * as api from "../api.js";
import { button, div, dropDown, fill, html, radioCards } from "../dom.js";
import { report } from "../notices.js";
import { changeSettings, chooseSeats, chosenSeats, settings } from "../settings.js";
import { replaceGame, stored } from "../storage.js";
import { SIDES, icon, pieceArt } from "../table/art.js";
import { picture } from "../table/picture.js";
import { levelName, t } from "../words/index.js";
import { modelChoices } from "./settings.js";
import { sheet } from "./sheet.js";

/** @import { App, SlowScreen } from "../app.js" */
/** @import { Catalogue, GameRecord, Line, Side } from "../types.js" */

/**
 * Begins a game between the chosen players, or goes on with the stored one.
 * @param {App} app
 * @param {GameRecord} record
 */
export function begin(app, record) {
  const { line, names, comment } = record;
  const game = { line: { ...line, decisions: [] }, names, comment, seats: chosenSeats() };
  if (record === stored.game.get()) stored.game.set(game);
  else replaceGame(game);
  app.send("play");
}

/** @type {SlowScreen} */
export async function newGameScreen(app, closed, { record }) {
  const last = stored.game.get();
  const isSameGame = last !== null && last === record;
  if (isSameGame) chooseSeats(last.seats, app.catalogue);
  const players = div("pair");
  const drawPlayers = () => fill(players, ...SIDES.map((side) => seatCard(side, app.catalogue)));
  const swap = () => {
    const { plague, doctor } = chosenSeats();
    chooseSeats({ plague: doctor, doctor: plague }, app.catalogue);
    drawPlayers();
  };
  const proceed = async () => {
    const { setup } = settings;
    if (record) return begin(app, record);
    if (setup === "editor") return app.send("edit");
    const line = await api.start(setup === "played" ? "empty" : setup);
    if (!closed.aborted) begin(app, { line, names: { plague: null, doctor: null } });
  };
  const start = button(null, () => proceed().catch(report), { class: "primary" });
  const label = () =>
    fill(start, t(!record && settings.setup === "editor" ? "new.edit" : "new.start"));
  drawPlayers();
  label();

  const setsGameAside = last && !isSameGame && last.line.moves.length > 0;
  const content = [
    div("heading", html("h2", {}, t("new.players")), button(`⇄ ${t("new.swap")}`, swap)),
    players,
    html("h2", { id: "setup" }, t("new.setup")),
    record ? await givenPosition(record.line, closed) : setupChoices(label),
    setsGameAside && html("p", { class: "note" }, t("new.replaces")),
  ];
  const title = t(isSameGame ? "new.change" : "menu.new");
  return sheet(title, content, [start, last && button(t("toGame"), () => app.send("play"))]);
}

/** @type {(side: Side, catalogue: Catalogue) => HTMLElement} */
function seatCard(side, { levels, models }) {
  /** @type {[string, string][]} */
  const engines = levels.map((level) => [level, t("new.engine", { level: levelName(level) })]);
  const model = dropDown(t("new.model"), modelChoices(models), settings[`${side}Model`], (name) =>
    changeSettings({ [`${side}Model`]: name }),
  );
  const showModel = () => (model.hidden = models.length === 0 || !settings[`${side}Level`]);
  const level = dropDown(
    t("new.player"),
    [["", t("person")], ...engines],
    settings[`${side}Level`],
    (name) => {
      changeSettings({ [`${side}Level`]: name });
      showModel();
    },
  );
  showModel();
  const about = html("span", {}, html("strong", {}, t(side)), html("small", {}, t(`new.${side}`)));
  const attributes = { class: "card", role: "group", "aria-label": t(side) };
  return html("div", attributes, div("portrait", icon(pieceArt(side)), about), level, model);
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
  const { board } = await api.view({ ...line, decisions: [] }, closed);
  return div("illustrated", html("p", {}, t("new.given")), picture({ board }).board);
}
