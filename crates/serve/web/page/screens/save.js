import * as api from "../api.js";
import { button, div, html } from "../dom.js";
import { report } from "../notices.js";
import { SIDES } from "../table/art.js";
import { t } from "../words/index.js";
import { sheet } from "./sheet.js";

/** @type {import("../app.js").SlowScreen} */
export async function saveScreen(app, closed, { record }) {
  if (!record) return app.redirect("home");
  const names = { ...record.names };
  const text = html("textarea", { rows: 12, readonly: true });
  const write = async () => (text.value = await api.save({ line: record.line, names }));
  await write();

  const fields = SIDES.map((side) => {
    const input = html("input", { value: names[side], maxlength: 200 });
    input.addEventListener("change", () => {
      names[side] = input.value.trim() || null;
      write().catch(report);
    });
    return html(
      "label",
      { class: "field" },
      html("span", {}, t("save.name", { side: t(side) })),
      input,
    );
  });
  const download = async () => {
    const href = URL.createObjectURL(new Blob([await write()], { type: "application/x-go-sgf" }));
    closed.addEventListener("abort", () => URL.revokeObjectURL(href));
    // Swedish dates are written as ISO's are, and in local time.
    const stamp = new Date().toLocaleString("sv").slice(0, 16).replace(" ", "-").replace(":", "");
    html("a", { href, download: `pathogen-${stamp}.sgf` }).click();
  };
  const content = [
    html("p", {}, t("save.about")),
    div("pair", ...fields),
    html("label", { class: "field" }, html("span", {}, t("save.text")), text),
  ];
  return sheet(t("save.title"), content, [
    button(t("save.download"), () => download().catch(report), { class: "primary" }),
    button(t("back"), () => app.back()),
  ]);
}
