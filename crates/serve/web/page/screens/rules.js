import { button, div, html } from "../dom.js";
import { SETTLED, SIDES, icon, pieceArt, stackArt, tokenArt } from "../table/art.js";
import { EXAMPLES, picture } from "../table/picture.js";
import { t } from "../words/index.js";
import { sheet } from "./sheet.js";

/** @import { Word } from "../words/index.js" */

/** @type {[string[], Word][]} */
const KEYS = [
  [["←", "↑", "↓", "→"], "keys.move"],
  [["N", "P"], "keys.lit"],
  [["Enter", "Space"], "keys.choose"],
  [["Backspace"], "undo.decision"],
  [["U"], "undo.turn"],
  [["H"], "hint"],
  [[",", "."], "keys.review"],
  [["Home", "End"], "keys.ends"],
];

/** The words that prompts and refusals use. */
const TERMS = /** @type {const} */ ([
  "terrain",
  "world",
  "quadrant",
  "inner",
  "vector",
  "route",
  "trail",
  "open",
  "cure",
  "rotation",
]);

/** @type {(entries: [import("../dom.js").Child[], Word][]) => HTMLElement} */
const definitions = (entries) =>
  html(
    "dl",
    {},
    ...entries.flatMap(([term, meaning]) => [html("dt", {}, ...term), html("dd", {}, t(meaning))]),
  );

/** @type {(title: Word, text: Word, figure?: HTMLElement) => HTMLElement} */
const section = (title, text, figure) =>
  div(
    figure ? "illustrated" : "",
    div("", html("h2", {}, t(title)), html("p", {}, t(text))),
    figure,
  );

/** @type {(word: Word, art: (side: import("../types.js").Side) => SVGElement) => HTMLElement} */
const thing = (word, art) =>
  div("card portrait", ...SIDES.map((side) => icon(art(side))), html("span", {}, t(word)));

/** @type {import("../app.js").Screen} */
export function rulesScreen(app) {
  const walk = picture(EXAMPLES.walk);
  const content = [
    html("p", { class: "lead" }, t("rules.help")),
    section("rules.goal", "rules.goal.text", picture(EXAMPLES.win).board),
    html("h2", {}, t("rules.things")),
    html("p", {}, t("rules.sides")),
    div(
      "pair",
      thing("rules.piece", pieceArt),
      thing("rules.markers", (side) => stackArt({ side, height: 3 })),
      thing("rules.settlement", (side) => stackArt({ side, height: SETTLED })),
      thing("rules.token", tokenArt),
    ),
    section("rules.panel", "rules.panel.text", walk.panel),
    section("rules.walk", "rules.walk.text", walk.board),
    section("rules.mark", "rules.mark.text", picture(EXAMPLES.mark).board),
    section("lockdown", "rules.lockdown.text", picture(EXAMPLES.lockdown).panel),
    section("rules.setup", "rules.setup.text"),
    section("rules.cells", "rules.cells.text"),
    section("rules.notation", "rules.notation.text"),
    html("h2", {}, t("rules.terms")),
    definitions(TERMS.map((term) => [[t(`term.${term}`)], `term.${term}.text`])),
    html("h2", {}, t("keys")),
    definitions(KEYS.map(([keys, word]) => [keys.map((key) => html("kbd", {}, key)), word])),
  ];
  return sheet(t("menu.rules"), content, [
    button(t("back"), () => app.back(), { class: "primary" }),
  ]);
}
