// Someone who uses the page.

import assert from "node:assert/strict";

import { PATIENCE } from "./programs.js";

export class Visitor {
  /** @type {string[]} */
  errors = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => {
      if (["error", "warning"].includes(message.type())) this.errors.push(message.text());
    });
  }

  /** @param {string | RegExp} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** @param {string} selector */
  sees(selector) {
    return this.page.locator(selector).first().waitFor({ state: "attached" });
  }

  /** @param {string | RegExp} text */
  reads(text) {
    return this.page.getByText(text).first().waitFor();
  }

  /** Waits until it is for a person to act, and says in which state and phase. */
  async settled() {
    const states = ["setup", "input", "paused", "over"].map((state) => `[data-state=${state}]`);
    const desk = await this.page.waitForFunction((selector) => {
      const element = document.querySelector(selector);
      return element instanceof HTMLElement && { ...element.dataset };
    }, `.desk[aria-busy=false]:is(${states})`);
    return /** @type {{ state: string, phase: string }} */ (await desk.jsonValue());
  }

  /** @param {string} cell */
  async click(cell) {
    await this.page.locator(`[data-cell=${cell}]`).click();
  }

  /** @param {string[]} cells */
  async decide(...cells) {
    for (const cell of cells) await this.click(cell);
    return this.settled();
  }

  /** @param {string} selector */
  cells(selector) {
    const cells = this.page.locator(`.cell${selector}`);
    return cells.evaluateAll((all) => all.map((cell) => cell.getAttribute("data-cell") ?? ""));
  }

  /** What a screen reader would say of each cell. */
  table() {
    return this.page.locator(".cell").evaluateAll((all) => all.map((cell) => cell.ariaLabel));
  }

  turns() {
    return this.page.locator(".log .move").count();
  }

  /** Makes the first legal decisions until the turn is over. */
  async anyTurn() {
    await this.settled();
    do await this.click((await this.cells(".legal"))[0]);
    while (!["panel", "pass", "over"].includes((await this.settled()).phase));
  }

  /**
   * In the editor.
   * @param {string} tool
   * @param {string[]} cells
   */
  async put(tool, ...cells) {
    await this.page.locator(`input[value=${tool}]`).check();
    for (const cell of cells) await this.click(cell);
  }

  /** Asks for a hint, and makes that move by clicks. */
  async followHint() {
    await this.press("Hint");
    await this.sees(".hinted");
    for (let [next] = await this.cells(".hinted"); next; [next] = await this.cells(".hinted")) {
      await this.decide(next);
    }
  }

  /**
   * From the menu, or a game.
   * @param {string} plague
   * @param {string} doctor
   * @param {string} setup
   */
  async newGame(plague, doctor, setup) {
    await this.press(/^New game/);
    await this.seat(plague, doctor);
    await this.page.getByRole("radio", { name: setup }).check();
    await this.press(/^(Start|Open the editor)$/);
  }

  /** @param {string} side */
  player(side) {
    return this.page.getByRole("group", { name: side }).getByLabel("Played by");
  }

  /**
   * @param {string} plague
   * @param {string} doctor
   */
  async seat(plague, doctor) {
    await this.player("Plague").selectOption({ label: plague });
    await this.player("Doctor").selectOption({ label: doctor });
  }

  /**
   * Two people go on with a record.
   * @param {string} record
   */
  async playOn(record) {
    await this.drop(record);
    await this.press("Play on");
    await this.seat("Person", "Person");
    await this.press("Start");
    await this.settled();
  }

  /** @param {string} record */
  async review(record) {
    await this.drop(record);
    await this.press("Review");
    await this.settled();
  }

  /** Saves the game, and gives the path of the download. */
  async save() {
    await this.press("Save");
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.press("Download SGF"),
    ]);
    assert.match(download.suggestedFilename(), /^pathogen-[\d-]+\.sgf$/);
    await this.press("Back");
    return download.path();
  }

  /** @param {string | Buffer} file */
  async drop(file) {
    await this.sees("main");
    await this.page.evaluate(
      (content) => {
        document.querySelector("main")?.toggleAttribute("data-stale", true);
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(content)], "dropped.sgf"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [...Buffer.from(file)],
    );
    await this.sees("[data-screen=load]:not([data-stale]) .results");
  }
}
