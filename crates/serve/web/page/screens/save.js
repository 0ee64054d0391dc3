// Edits the names and the comment of the game, the puzzle or the review, and downloads it.

import * as api from "../api.js";
import { button, div, fill, html, textField } from "../dom.js";
import { NO_NAMES } from "../pairing.js";
import { Study } from "../review/study.js";
import { stored } from "../stored.js";
import { SIDES } from "../table/art.js";
import { explain, t, warningOf } from "../words/index.js";
import { playerNames } from "../words/names.js";
import { sheet } from "./sheet.js";

/** @import { GameRecord, Side } from "../types.js" */

/** @type {(place: import("../app-machine.js").Place) => GameRecord | null} */
function recordAt(place) {
  if (place === "review") {
    const kept = stored.review.get();
    return kept && new Study(kept).record;
  }
  if (place !== "puzzle") return stored.game.get();
  const { line, names = NO_NAMES, comment } = stored.puzzle.get() ?? {};
  return line ? { line, names, comment } : null;
}

/** @type {(record: GameRecord, side: Side, name: string | null) => Partial<GameRecord>} */
const renamed = ({ names, seats }, side, name) =>
  seats?.[side]
    ? { seats: { ...seats, [side]: { ...seats[side], name } } }
    : { names: { ...names, [side]: name } };

/** @type {import("../app.js").Screen} */
export function saveScreen(app, closed) {
  const { place } = app;
  const found = recordAt(place);
  if (!found) return app.redirect("home");
  const record = () => recordAt(place) ?? found;
  const text = html("textarea", { rows: 12, readonly: true });
  const refusal = html("p", { class: "refusal", role: "alert", hidden: true });
  let latest = 0;

  async function write() {
    const request = (latest += 1);
    try {
      const sgf = await api.save({ ...record(), names: playerNames(record()) });
      if (request === latest) [text.value, refusal.hidden] = [sgf, true];
      return sgf;
    } catch (failure) {
      fill(refusal, ...explain(failure));
      refusal.hidden = false;
      return null;
    }
  }

  /** @param {Partial<GameRecord>} changes */
  function edit(changes) {
    stored[place === "review" || place === "puzzle" ? place : "game"].amend(changes);
    void write();
  }

  async function download() {
    const sgf = await write();
    if (sgf === null) return;
    const href = URL.createObjectURL(new Blob([sgf], { type: "application/x-go-sgf" }));
    closed.addEventListener("abort", () => URL.revokeObjectURL(href));
    // Swedish dates are written as ISO's are, and in local time.
    const stamp = new Date().toLocaleString("sv").slice(0, 16).replace(" ", "-").replace(":", "");
    html("a", { href, download: `pathogen-${stamp}.sgf` }).click();
  }

  const fields = SIDES.map((side) =>
    textField(t("save.name", { side: t(side) }), playerNames(found)[side], (name) =>
      edit(renamed(record(), side, name)),
    ),
  );
  const content = [
    html("p", {}, t("save.about")),
    warningOf(found),
    div("pair", ...fields),
    textField(t("save.comment"), found.comment ?? null, (comment) => edit({ comment })),
    html("label", { class: "field" }, html("span", {}, t("save.text")), text),
    refusal,
  ];
  void write();
  return sheet(t("save.title"), content, [
    button(t("save.download"), download, { class: "primary" }),
    button(t("back"), () => app.back()),
  ]);
}
