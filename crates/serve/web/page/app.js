// Drives the application's state machine, and shows the screen of each state.

import { appMachine, isPlace } from "./app-machine.js";
import { button, fill, html } from "./dom.js";
import { notices, report } from "./notices.js";
import { editorScreen } from "./screens/editor.js";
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
import { stored } from "./storage.js";
import { t } from "./words/index.js";

/** @import { AppEvent, AppState, Place } from "./app-machine.js" */
/** @import { Catalogue, GameRecord } from "./types.js" */

/**
 * @typedef {{ record?: GameRecord, file?: File }} Luggage what one screen hands to the next
 * @typedef {(app: App, closed: AbortSignal, luggage: Luggage) => Node} Screen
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
  /** @type {{ state: Place, luggage: Luggage }} */
  #place;
  /** @type {Luggage} */
  #luggage = {};
  #screen = new AbortController();

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    const place = stored.screen.get()?.place;
    this.catalogue = catalogue;
    this.#place = { state: isPlace(place) ? place : "menu", luggage: {} };
    this.#machine = appMachine(this.#place.state);
    void this.redraw();
  }

  /**
   * @param {AppEvent} event
   * @param {Luggage} luggage
   */
  send(event, luggage = {}) {
    // A slow answer may come when its screen has been left.
    if (!this.#machine.accepts(event)) return;
    this.#machine.send(event);
    this.#luggage = luggage;
    const { state } = this.#machine;
    fill(notices);
    if (isPlace(state)) {
      this.#place = { state, luggage };
      stored.screen.set({ place: state });
    }
    // One entry in the browser's history stands for all screens but the menu.
    if (state !== "menu" && history.state === null) history.pushState("inside", "");
    void this.redraw();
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
    this.send(`backTo:${this.#place.state}`, this.#place.luggage);
  }

  /** What the browser's Back does: it ends an errand, or else leads to the menu. */
  retreat() {
    if (isPlace(this.#machine.state)) this.send("home");
    else this.back();
  }

  /** @param {GameRecord} record */
  review({ line, names, comment, wonByForfeit }) {
    const record = { line: { ...line, decisions: [] }, names, comment, wonByForfeit };
    stored.review.set({ ...record, cursor: line.moves.length, variation: null });
    this.send("review");
  }

  /** Cancels whatever the screen is waiting for. */
  leave() {
    this.#screen.abort();
  }

  async redraw() {
    this.leave();
    this.#screen = new AbortController();
    const { signal } = this.#screen;
    const { state } = this.#machine;
    const main = html("main", { "data-screen": state, tabindex: -1 });
    try {
      main.append(await SCREENS[state](this, signal, this.#luggage));
    } catch (failure) {
      if (!signal.aborted) report(failure);
    }
    if (signal.aborted) return;
    document.documentElement.lang = settings.language;
    const isSameScreen = document.querySelector("main")?.dataset.screen === state;
    const lists = () => [...document.querySelectorAll("select")];
    const inUse = lists().findIndex((list) => isSameScreen && list === document.activeElement);
    fill(document.body, this.#header(), notices, main);
    if (!isSameScreen) scrollTo(0, 0);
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
