// Drives the application's state machine, and shows the screen of each state.

import { appMachine, isErrand, isPlace } from "./app-machine.js";
import { button, fill, html } from "./dom.js";
import { notices } from "./notices.js";
import { offerPairing } from "./pairing.js";
import { editorScreen } from "./screens/editor.js";
import { failureScreen } from "./screens/failure.js";
import { loadScreen } from "./screens/load.js";
import { menuScreen } from "./screens/menu.js";
import { newGameScreen } from "./screens/new-game.js";
import { playScreen } from "./screens/play.js";
import { puzzleScreen } from "./screens/puzzle.js";
import { reviewScreen } from "./screens/review.js";
import { rulesScreen } from "./screens/rules.js";
import { saveScreen } from "./screens/save.js";
import { settingsScreen } from "./screens/settings.js";
import { changeSettings, settings } from "./settings.js";
import { stored } from "./stored.js";
import { t } from "./words/index.js";

/** @import { AppEvent, AppState, Errand, Place } from "./app-machine.js" */
/** @import { Catalogue, GameRecord } from "./types.js" */

/**
 * @typedef {(app: App, closed: AbortSignal) => Node} Screen
 * @typedef {(...given: Parameters<Screen>) => Promise<Node>} SlowScreen
 */

/** @type {Record<AppState, Screen | SlowScreen>} */
const SCREENS = {
  menu: menuScreen,
  new: newGameScreen,
  editor: editorScreen,
  play: playScreen,
  puzzle: puzzleScreen,
  review: reviewScreen,
  load: loadScreen,
  save: saveScreen,
  settings: settingsScreen,
  rules: rulesScreen,
};

export class App {
  #machine;
  /** @type {Place} */
  place;
  /**
   * Those that lie over the place, the one on show last.
   * @type {Errand[]}
   */
  #errands;
  #screen = new AbortController();

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    const { place, errands } = stored.screen.get() ?? {};
    this.catalogue = catalogue;
    this.place = isPlace(place) ? place : "menu";
    this.#errands = Array.isArray(errands) ? errands.filter(isErrand) : [];
    this.#machine = appMachine(this.#errands.at(-1) ?? this.place);
    void this.redraw();
  }

  /** @param {AppEvent} event */
  send(event) {
    // A slow answer may come when its screen has been left.
    if (!this.#machine.accepts(event)) return;
    this.#machine.send(event);
    const { state } = this.#machine;
    fill(notices);
    if (isPlace(state)) [this.place, this.#errands] = [state, []];
    else if (this.#errands.includes(state)) this.#errands.length = this.#errands.indexOf(state) + 1;
    else this.#errands.push(state);
    stored.screen.set({ place: this.place, errands: this.#errands });
    // One entry in the browser's history stands for all screens but the menu.
    if (state !== "menu" && history.state === null) history.pushState("inside", "");
    return this.redraw(true);
  }

  /**
   * For a screen that finds nothing to show.
   * @param {AppEvent} event
   */
  redirect(event) {
    queueMicrotask(() => this.send(event));
    return html("div");
  }

  /** Ends an errand. */
  back() {
    this.send(`backTo:${this.#errands.at(-2) ?? this.place}`);
  }

  /** What the browser's Back does: it ends an errand, or else leads to the menu. */
  retreat() {
    if (isPlace(this.#machine.state)) this.send("home");
    else this.back();
  }

  /** @param {GameRecord} record */
  review(record) {
    const line = { ...record.line, decisions: [] };
    const { analyst, effort } = settings;
    const progress = { cursor: line.moves.length, variation: null, analyst: { analyst, effort } };
    stored.review.replace({ ...record, line, ...progress });
    this.send("review");
  }

  /** @param {import("./stored.js").Pairing["game"]} game */
  choosePlayers(game) {
    offerPairing(game);
    this.send("newGame");
  }

  /** Cancels whatever the screen is waiting for. */
  leave() {
    this.#screen.abort();
  }

  async redraw(fromTop = false) {
    this.leave();
    this.#screen = new AbortController();
    const { signal } = this.#screen;
    const { state } = this.#machine;
    const main = html("main", { "data-screen": state, tabindex: -1 });
    try {
      main.append(await SCREENS[state](this, signal));
    } catch (failure) {
      if (!signal.aborted) main.append(failureScreen(this, failure));
    }
    if (signal.aborted) return;
    document.documentElement.lang = settings.language;
    const isSameScreen = document.querySelector("main")?.dataset.screen === state;
    const lists = () => [...document.querySelectorAll("select")];
    const inUse = lists().findIndex((list) => isSameScreen && list === document.activeElement);
    fill(document.body, this.#header(), notices, main);
    if (fromTop) scrollTo(0, 0);
    // Arrow keys change a list one value at a time, so it must keep the focus.
    (lists()[inUse] ?? main).focus({ preventScroll: true });
  }

  #header() {
    const [language, name] = settings.language === "en" ? ["zh-Hant", "中文"] : ["en", "English"];
    const translate = () => {
      changeSettings({ language });
      void this.redraw();
    };
    const logo = html("img", { src: "icon.svg", alt: "" });
    const nav = html(
      "nav",
      {},
      button(t("menu"), () => this.send("home")),
      button(t("rules"), () => this.send("rules")),
      button(t("settings"), () => this.send("settings")),
      button(name, translate, { lang: language }),
    );
    const brand = html("span", { class: "brand" }, logo, html("span", {}, "Pathozero"));
    return html("header", {}, brand, nav);
  }
}
