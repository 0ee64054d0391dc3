import * as api from "../api.js";
import { button, div, fill, html } from "../dom.js";
import { explain, t } from "../words/index.js";
import { sheet } from "./sheet.js";

/** @import { App, Screen } from "../app.js" */
/** @import { Answer, OpenedGame } from "../types.js" */

/** @type {Screen} */
export function loadScreen(app, closed, { file }) {
  const results = html("div", { class: "results", "aria-live": "polite" });
  /** @param {import("../dom.js").Child[]} reason */
  const refuse = (reason) => fill(results, html("p", { class: "refusal" }, ...reason));

  /** @param {Blob} blob */
  async function open(blob) {
    const most = app.catalogue.mostRecordBytes;
    if (blob.size > most) return refuse([t("load.tooLarge", { mebibytes: most / 2 ** 20 })]);
    // To send a folder, or a file that has gone, would fail as if the server were down.
    const bytes = await blob.arrayBuffer().catch(() => null);
    if (!bytes) return refuse([t("load.unreadable")]);
    try {
      const { games, total } = await api.open(new Blob([bytes]), closed);
      const more = total > games.length && t("load.more", { shown: games.length, total });
      const cards = games.map((game, index) =>
        gameCard(app, game, total > 1 ? `${index + 1}. ` : ""),
      );
      fill(
        results,
        blob instanceof File && html("h2", {}, blob.name),
        more && html("p", {}, more),
        ...cards,
      );
      results.querySelector("button")?.focus();
    } catch (failure) {
      if (!closed.aborted) refuse(explain(failure));
    }
  }

  const input = html("input", { type: "file", hidden: true });
  input.addEventListener("change", async () => {
    if (input.files?.[0]) await open(input.files[0]);
    input.value = "";
  });
  const text = html("textarea", { rows: 3, spellcheck: "false" });
  if (file) void open(file);
  const content = [
    div(
      "drop",
      html("p", {}, t("load.drop")),
      button(t("load.choose"), () => input.click()),
      input,
    ),
    results,
    html("label", { class: "field" }, html("span", {}, t("load.paste")), text),
  ];
  const read = button(t("load.read"), () => open(new Blob([text.value])));
  return sheet(t("menu.open"), content, [read, button(t("back"), () => app.back())]);
}

/** @type {(app: App, game: Answer<OpenedGame>, number: string) => HTMLElement} */
function gameCard(app, game, number) {
  if ("problem" in game) {
    return html("p", { class: "refusal" }, number, ...explain(new api.Failure(game.problem)));
  }
  const { turns, ending, ...record } = game.ok;
  const { names, comment, wonByForfeit } = record;
  const versus = t("load.versus", {
    plague: names.plague ?? t("plague"),
    doctor: names.doctor ?? t("doctor"),
  });
  const open = wonByForfeit ? t("load.forfeit", { side: t(wonByForfeit) }) : t("load.unfinished");
  const result = ending?.winner ? t("won", { side: t(ending.winner) }) : ending ? t("drawn") : open;
  return div(
    "card found",
    div(
      "",
      html("strong", {}, number, versus),
      html("small", {}, `${result} · ${t("load.turns", { turns })}`),
      comment && html("small", {}, comment),
    ),
    div(
      "actions",
      button(t("review"), () => app.review(record), { class: "primary" }),
      !ending && button(t("load.continue"), () => app.send("newGame", { record })),
    ),
  );
}
