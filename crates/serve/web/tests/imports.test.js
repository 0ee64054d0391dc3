import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("no module of the page imports itself, however far round", () => {
  const done = new Set();
  /** @type {(module: string, chain: string[]) => void} */
  const visit = (module, chain) => {
    assert.ok(!chain.includes(module), [...chain, module].join("\n"));
    if (done.has(module)) return;
    const source = readFileSync(new URL(module), "utf8");
    for (const [, path] of source.matchAll(/^import [^;]*"(.+)";/gm)) {
      visit(new URL(path, module).href, [...chain, module]);
    }
    done.add(module);
  };
  visit(new URL("../page/main.js", import.meta.url).href, []);
  assert.ok(done.size > 30);
});
