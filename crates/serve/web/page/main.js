// Starts the page.

import * as api from "./api.js";
import { App } from "./app.js";
import { fill } from "./dom.js";
import { notices, notify, report } from "./notices.js";
import { ignoreStrayRepeats } from "./repeats.js";
import { openRecords } from "./screens/load.js";
import { loadSettings } from "./settings.js";
import { onTrouble } from "./storage.js";

onTrouble(notify);
ignoreStrayRepeats();

try {
  const catalogue = await api.catalogue();
  loadSettings(catalogue);
  const app = new App(catalogue);

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void openRecords(app, file);
  });
  addEventListener("popstate", ({ state }) => state === null && app.retreat());
  // A browser may keep a page that was left, and with it the request for a search.
  addEventListener("pagehide", () => app.leave());
  addEventListener("pageshow", (event) => event.persisted && location.reload());
} catch (failure) {
  fill(document.body, notices);
  report(failure);
}
