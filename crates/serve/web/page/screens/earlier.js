// The games or reviews that others took the place of.

import { button, html } from "../dom.js";
import { t } from "../words/index.js";
import { versus } from "../words/names.js";

/**
 * @template {import("../types.js").GameRecord & { variation?: string[][] | null }} T
 * @param {string} title
 * @param {import("../storage.js").Draft<T>} draft
 * @param {() => void} restored
 */
export function earlierList(title, draft, restored) {
  const items = draft.earlier.map((record, index) => {
    const moves = (record.variation ?? record.line.moves).length;
    const length = t(record.variation ? "earlier.variation" : "earlier.moves", { moves });
    const restore = () => {
      draft.restore(index);
      restored();
    };
    return html("li", {}, button([versus(record), html("small", {}, length)], restore));
  });
  const content = [html("summary", {}, title), html("ol", {}, ...items)];
  return html("details", { class: "earlier", hidden: items.length === 0 }, ...content);
}
