// Messages that belong to no screen.

import { button, div, fill, html } from "./dom.js";
import { explain, t } from "./words/index.js";

export const notices = html("div", { class: "notices", role: "alert" });

/** @param {import("./dom.js").Child[]} content */
function show(content) {
  const close = button("×", () => fill(notices), { class: "quiet", "aria-label": t("close") });
  fill(notices, div("notice", html("span", {}, ...content), close));
}

/** @param {import("./words/index.js").Word} word */
export const notify = (word) => show([t(word)]);

/** @param {unknown} failure */
export const report = (failure) => show(explain(failure));
