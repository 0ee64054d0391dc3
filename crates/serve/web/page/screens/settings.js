import { button, div, dropDown, html } from "../dom.js";
import { changeSettings, settings } from "../settings.js";
import { t } from "../words/index.js";
import { analystFields } from "./analyst.js";
import { sheet } from "./sheet.js";

/** @type {import("../app.js").Screen} */
export function settingsScreen(app) {
  const paces = /** @type {const} */ (["instant", "quick", "steady", "slow"]);
  const general = div(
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
  );
  const content = [
    general,
    html("h2", {}, t("settings.analyst")),
    div("card pair", ...analystFields(app.catalogue.models, settings, changeSettings)),
  ];
  return sheet(t("settings"), content, [button(t("back"), () => app.back(), { class: "primary" })]);
}
