// Messages that belong to no screen.

import { button, div, fill, html } from "./dom.js";
import { explain, t } from "./words/index.js";

export const notices = html("div", { class: "notices", role: "alert" });

/** @param {import("./dom.js").Child[]} content */
function show(content) {
  const close = button("×", () => fill(notices), { class: "quiet", "aria-label": t("close") });
  fill(notices, div("notice", html("span", {}, ...content), close));
}

/** @type {(...given: Parameters<typeof t>) => void} */
export const notify = (word, values) => show([t(word, values)]);

/** @param {unknown} failure */
export const report = (failure) => show(explain(failure));
