import { button, div, html } from "../dom.js";
import { replaceGame, stored } from "../storage.js";
import { EXAMPLES, picture } from "../table/picture.js";
import { t } from "../words/index.js";

/** @type {import("../app.js").Screen} */
export function menuScreen(app) {
  /**
   * @param {"continue" | "earlier" | "new" | "puzzles" | "open" | "review" | "rules"} name
   * @param {import("../app-machine.js").AppEvent} event
   */
  const entry = (name, event, prepare = () => {}) => {
    const label = [
      html("strong", {}, t(`menu.${name}`)),
      html("span", {}, t(`menu.${name}.about`)),
    ];
    const go = () => {
      prepare();
      app.send(event);
    };
    return button(label, go, { class: "entry" });
  };
  const earlier = stored.earlierGame.get();
  const entries = div(
    "entries",
    stored.game.get() && entry("continue", "play"),
    entry("new", "newGame"),
    entry("puzzles", "solve"),
    entry("open", "open"),
    stored.review.get() && entry("review", "review"),
    earlier && entry("earlier", "play", () => replaceGame(earlier)),
    entry("rules", "rules"),
  );
  return div(
    "menu",
    div("", html("h1", {}, t("menu.title")), html("p", { class: "lead" }, t("menu.lead")), entries),
    picture(EXAMPLES.win).board,
    html("footer", {}, t("menu.credit")),
  );
}
