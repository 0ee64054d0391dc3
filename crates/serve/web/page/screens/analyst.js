// The fields that choose a network and its budget.

import { dropDown } from "../dom.js";
import { EFFORTS } from "../settings.js";
import { t } from "../words/index.js";

/** @import { Analyst } from "../settings.js" */

/** @param {string} model */
const modelName = (model) => model || t("new.bundled");

/** @param {Analyst["effort"]} effort */
const nodes = (effort) => EFFORTS[effort].toLocaleString("en");

/** @type {(models: string[]) => [string, string][]} */
export const modelChoices = (models) => ["", ...models].map((model) => [model, modelName(model)]);

/** @param {Analyst} analyst */
export const analystName = ({ analyst, effort }) =>
  t("analyst", { model: modelName(analyst), nodes: nodes(effort) });

/** @type {(models: string[], chosen: Analyst, choose: (changes: Partial<Analyst>) => void) => Node[]} */
export const analystFields = (models, chosen, choose) => [
  dropDown(t("analyst.model"), modelChoices(models), chosen.analyst, (analyst) =>
    choose({ analyst }),
  ),
  dropDown(
    t("analyst.effort"),
    /** @type {const} */ (["light", "normal", "deep"]).map((effort) => [
      effort,
      t(`analyst.${effort}`, { nodes: nodes(effort) }),
    ]),
    chosen.effort,
    (effort) => choose({ effort }),
  ),
];
