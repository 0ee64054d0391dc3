// What stands in for a screen that could not be drawn.

import { button, html } from "../dom.js";
import { explain, t } from "../words/index.js";
import { sheet } from "./sheet.js";

/** @type {(app: import("../app.js").App, failure: unknown) => HTMLElement} */
export const failureScreen = (app, failure) =>
  sheet(
    t("failure"),
    [html("p", { class: "refusal", role: "alert" }, ...explain(failure))],
    [
      button(t("retry"), () => app.redraw(), { class: "primary" }),
      button(t("back"), () => app.retreat()),
    ],
  );
