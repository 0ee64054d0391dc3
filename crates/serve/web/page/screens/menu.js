import { button, div, html } from "../dom.js";
import { stored } from "../stored.js";
import { EXAMPLES, picture } from "../table/picture.js";
import { t } from "../words/index.js";
import { earlierList } from "./earlier.js";

/** @type {import("../app.js").Screen} */
export function menuScreen(app) {
  /**
   * @param {"continue" | "earlier" | "new" | "puzzles" | "open" | "review" | "report" | "rules"} name
   * @param {() => unknown} go
   */
  const entry = (name, go) => {
    const label = [
      html("strong", {}, t(`menu.${name}`)),
      html("span", {}, t(`menu.${name}.about`)),
    ];
    return button(label, go, { class: "entry" });
  };
  const play = () => app.send("play");
  const swap = () => {
    stored.game.restore(0);
    play();
  };
  const earlier = stored.game.earlier.length;
  const entries = div(
    "entries",
    stored.game.get() && entry("continue", play),
    entry("new", () => app.choosePlayers("new")),
    entry("puzzles", () => app.send("solve")),
    entry("open", () => app.send("open")),
    stored.review.get() && entry("review", () => app.send("review")),
    earlier > 0 && entry("earlier", swap),
    earlier > 1 && earlierList(t("earlier.games"), stored.game, play),
    app.catalogue.hasReport && entry("report", () => location.assign("report")),
    entry("rules", () => app.send("rules")),
  );
  return div(
    "menu",
    div("", html("h1", {}, t("menu.title")), html("p", { class: "lead" }, t("menu.lead")), entries),
    picture(EXAMPLES.win).board,
    html("footer", {}, t("menu.credit")),
  );
}
