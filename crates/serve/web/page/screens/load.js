// Lists the games of a file, or of pasted text.

import * as api from "../api.js";
import { button, div, html } from "../dom.js";
import { notify, report } from "../notices.js";
import { stored } from "../stored.js";
import { concession, explain, t, warningOf } from "../words/index.js";
import { versus } from "../words/names.js";
import { sheet } from "./sheet.js";

/** @import { App, Screen } from "../app.js" */
/** @import { Answer, OpenedGame } from "../types.js" */

let reading = new AbortController();

/**
 * Goes to the list of a file's games. A file that cannot be read leaves the last list as it was.
 * @param {App} app
 * @param {Blob} blob
 */
export async function openRecords(app, blob) {
  reading.abort();
  const { signal } = (reading = new AbortController());
  const most = app.catalogue.mostRecordBytes;
  if (blob.size > most) return notify("load.tooLarge", { mebibytes: most / 2 ** 20 });
  // To send a folder, or a file that has gone, would fail as if the server were down.
  const bytes = await blob.arrayBuffer().catch(() => null);
  if (!bytes) return notify("load.unreadable");
  try {
    const opened = await api.open(new Blob([bytes]), signal);
    stored.listing.set({ ...opened, name: blob instanceof File ? blob.name : null });
    await app.send("open");
    document.querySelector(".results")?.querySelector("button")?.focus();
  } catch (failure) {
    if (!signal.aborted) report(failure);
  }
}

/** @type {Screen} */
export function loadScreen(app) {
  const input = html("input", { type: "file", hidden: true });
  input.addEventListener("change", async () => {
    if (input.files?.[0]) await openRecords(app, input.files[0]);
    input.value = "";
  });
  const text = html("textarea", { rows: 3, spellcheck: "false" }, stored.pasted.get()?.text);
  text.addEventListener("input", () => stored.pasted.set({ text: text.value }));
  const listing = stored.listing.get();
  const content = [
    div(
      "drop",
      html("p", {}, t("load.drop")),
      button(t("load.choose"), () => input.click()),
      input,
    ),
    listing && results(app, listing),
    html("label", { class: "field" }, html("span", {}, t("load.paste")), text),
  ];
  const read = button(t("load.read"), () => openRecords(app, new Blob([text.value])));
  return sheet(t("menu.open"), content, [read, button(t("back"), () => app.back())]);
}

/** @type {(app: App, listing: import("../stored.js").Listing) => HTMLElement} */
const results = (app, { name, games, total }) =>
  div(
    "results",
    name && html("h2", {}, name),
    total > games.length && html("p", {}, t("load.more", { shown: games.length, total })),
    ...games.map((game, index) => gameCard(app, game, total > 1 ? `${index + 1}. ` : "")),
  );

/** @type {(app: App, game: Answer<OpenedGame>, number: string) => HTMLElement} */
function gameCard(app, game, number) {
  if ("problem" in game) {
    return html(
      "p",
      { class: "refusal", role: "alert" },
      number,
      ...explain(new api.Failure(game.problem)),
    );
  }
  const { turns, ending, ...record } = game.ok;
  const { comment, conceded } = record;
  const open = conceded ? concession(conceded) : t("load.unfinished");
  const result = ending?.winner ? t("won", { side: t(ending.winner) }) : ending ? t("drawn") : open;
  return div(
    "card found",
    div(
      "",
      html("strong", {}, number, versus(record)),
      html("small", {}, `${result} · ${t("load.turns", { turns })}`),
      comment && html("small", {}, comment),
      warningOf(record),
    ),
    div(
      "actions",
      button(t("review"), () => app.review(record), { class: "primary" }),
      !ending && button(t("load.continue"), () => app.choosePlayers(record)),
    ),
  );
}
