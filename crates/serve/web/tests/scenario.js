// Tests in headless Chromium, against a real server.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launchChromium, startServer } from "./programs.js";
import { Visitor } from "./visitor.js";

const server = await startServer("--model", "net");
const browser = await launchChromium().catch(async (error) => {
  await server.stop();
  throw error;
});
after(() => Promise.all([browser.close(), server.stop()]));

/**
 * A test by a new visitor, who must meet no console error.
 * @param {string} name
 * @param {(visitor: Visitor, page: import("playwright-core").Page) => Promise<void>} visit
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export function scenario(name, visit, options = {}) {
  test(name, async () => {
    const context = await browser.newContext({ locale: "en", reducedMotion: "reduce", ...options });
    const visitor = new Visitor(await context.newPage());
    try {
      await visitor.page.goto(server.url);
      await visit(visitor, visitor.page);
    } finally {
      await context.close();
      assert.deepEqual(visitor.errors, []);
    }
  });
}
