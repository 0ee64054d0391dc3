import { button, div, dropDown, html } from "../dom.js";
import { EFFORTS, changeSettings, settings } from "../settings.js";
import { t } from "../words/index.js";
import { sheet } from "./sheet.js";

/** @type {[string[], import("../words/index.js").Word][]} */
const KEYS = [
  [["←", "↑", "↓", "→"], "keys.move"],
  [["N", "P"], "keys.lit"],
  [["Enter", "Space"], "keys.choose"],
  [["Backspace"], "undo.decision"],
  [["U"], "undo.turn"],
  [["H"], "hint"],
  [[",", "."], "keys.review"],
];

/** @type {(models: string[]) => [string, string][]} */
export const modelChoices = (models) =>
  ["", ...models].map((model) => [model, model || t("new.bundled")]);

/** @type {import("../app.js").Screen} */
export function settingsScreen(app) {
  const paces = /** @type {const} */ (["instant", "quick", "steady", "slow"]);
  const efforts = /** @type {const} */ (["light", "normal", "deep"]);
  const fields = div(
    "card pair",
    dropDown(
      t("settings.language"),
      [
        ["en", "English"],
        ["zh-Hant", "繁體中文"],
      ],
      settings.language,
      (language) => {
        changeSettings({ language });
        void app.redraw();
      },
    ),
    dropDown(
      t("settings.pace"),
      paces.map((pace) => [pace, t(`settings.${pace}`)]),
      settings.pace,
      (pace) => changeSettings({ pace }),
    ),
    dropDown(
      t("settings.effort"),
      efforts.map((effort) => [
        effort,
        t(`settings.${effort}`, { nodes: EFFORTS[effort].toLocaleString("en") }),
      ]),
      settings.effort,
      (effort) => changeSettings({ effort }),
    ),
    dropDown(
      t("settings.analyst"),
      modelChoices(app.catalogue.models),
      settings.analyst,
      (analyst) => changeSettings({ analyst }),
    ),
  );
  const keys = KEYS.flatMap(([names, word]) => [
    html("dt", {}, ...names.map((name) => html("kbd", {}, name))),
    html("dd", {}, t(word)),
  ]);
  const content = [fields, html("h2", {}, t("keys")), html("dl", { class: "keys" }, ...keys)];
  return sheet(t("settings"), content, [button(t("back"), () => app.back(), { class: "primary" })]);
}
