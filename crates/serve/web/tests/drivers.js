// Debian's Firefox and WebKit. Playwright drives only its own builds of them, so one is driven by
// Puppeteer and the other through WebDriver, with no more than a pointer, keys and scripts.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { launch } from "puppeteer-core";

import { PATIENCE, onPath } from "./programs.js";

/**
 * @typedef {object} Driver
 * @property {(url: string) => Promise<unknown>} open
 * @property {(expression: string) => Promise<any>} evaluate
 * @property {(x: number, y: number) => Promise<unknown>} click
 * @property {(text: string) => Promise<unknown>} type
 * @property {(size: { width: number, height: number }) => Promise<unknown>} resize
 * @property {() => Promise<unknown>} close
 */

/**
 * Asks until there is an answer.
 * @template T
 * @param {string} what
 * @param {() => Promise<T>} ask
 */
export async function eventually(what, ask) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** @returns {Promise<Driver>} */
export async function launchFirefox() {
  const browser = await launch({
    browser: "firefox",
    executablePath: onPath("firefox-esr", "firefox"),
    // It has no business with any other machine.
    extraPrefsFirefox: { "network.dns.disabled": true },
    timeout: PATIENCE,
  });
  const [page] = await browser.pages();
  page.setDefaultTimeout(PATIENCE);
  return {
    open: (url) => page.goto(url),
    evaluate: (expression) => page.evaluate(expression),
    click: (x, y) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    resize: (size) => page.setViewport(size),
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** @returns {Promise<Driver>} */
export async function launchWebKit() {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x1200x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [display] = await once(createInterface(screen.stdout), "line");
  const port = await freePort();
  const env = { ...process.env, DISPLAY: `:${display}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
  const stop = () => [driver, screen].forEach((child) => child.kill());

  /** @type {(path: string, body?: object, method?: string) => Promise<any>} */
  async function ask(path, body, method = body ? "POST" : "GET") {
    const request = { method, body: JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, request);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  const { sessionId } = await eventually("WebKitWebDriver", () => ask("status").catch(() => null))
    .then(() => ask("session", { capabilities: {} }))
    .catch((error) => {
      stop();
      throw error;
    });

  /** @type {(path: string, body: object) => Promise<any>} */
  const command = (path, body) => ask(`session/${sessionId}/${path}`, body);
  /** @type {(type: string, actions: object[]) => Promise<unknown>} */
  const act = (type, actions) => command("actions", { actions: [{ type, id: type, actions }] });
  /** @param {string} expression */
  const evaluate = (expression) =>
    command("execute/sync", { script: `return ${expression}`, args: [] });
  return {
    open: (url) => command("url", { url }),
    evaluate,
    click: (x, y) =>
      act("pointer", [
        { type: "pointerMove", x, y },
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
      ]),
    type: (text) =>
      act(
        "key",
        [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
      ),
    resize: async ({ width, height }) => {
      const frame = await evaluate("outerHeight - innerHeight");
      await command("window/rect", { width, height: height + frame });
    },
    close: () => ask(`session/${sessionId}`, undefined, "DELETE").finally(stop),
  };
}
