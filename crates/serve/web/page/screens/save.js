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
  const edited = { ...record, names };
  const text = html("textarea", { rows: 12, readonly: true });
  const write = async () => (text.value = await api.save(edited));
  await write();

  /** @type {(label: string, value: string | null, keep: (value: string | null) => void) => Node} */
  const field = (label, value, keep) => {
    const input = html("input", { value });
    input.addEventListener("change", () => {
      keep(input.value.trim() || null);
      write().catch(report);
    });
    return html("label", { class: "field" }, html("span", {}, label), input);
  };
  const fields = SIDES.map((side) =>
    field(t("save.name", { side: t(side) }), names[side], (name) => (names[side] = name)),
  );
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
    field(t("save.comment"), record.comment ?? null, (comment) => (edited.comment = comment)),
    html("label", { class: "field" }, html("span", {}, t("save.text")), text),
  ];
  return sheet(t("save.title"), content, [
    button(t("save.download"), () => download().catch(report), { class: "primary" }),
    button(t("back"), () => app.back()),
  ]);
}
