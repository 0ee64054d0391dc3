// A real server, a real Chromium, and someone who uses the page.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export const PROGRAM = process.env.PATHOZERO ?? "pathozero";

/** @param {string[]} options */
export async function startServer(...options) {
  const child = spawn(PROGRAM, ["serve", "--seed", "1", ...options], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exit = once(child, "exit");
  const died = exit.then(() => Promise.reject(new Error("the server stopped")));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), died]);
  return { url: String(url), stop: () => child.kill() && exit };
}

export function launchChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  const args = ["--disable-gpu", "--disable-quic"];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath, args });
}

export class Visitor {
  /** @type {string[]} */
  errors = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(60_000);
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
    for (const [name, label] of Object.entries({ Plague: plague, Doctor: doctor })) {
      await this.page.getByRole("group", { name }).getByLabel("Played by").selectOption({ label });
    }
    await this.page.getByRole("radio", { name: setup }).check();
    await this.press(/^(Start|Open the editor)$/);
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

  /** @param {string} text */
  async drop(text) {
    await this.sees("main");
    await this.page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], "dropped.sgf"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, text);
  }
}
