// What the solver has proved, as sentences.

import { t } from "./index.js";

/** @import { Proof } from "../types.js" */

/** @param {Proof} proof */
export const provedWin = ({ winner, depth }) =>
  depth > 0 && t("proof.win", { side: t(winner), depth });

/** @param {Proof} proof */
export const thrownAway = ({ thrownOn }) =>
  thrownOn !== null && t("proof.thrown", { turn: thrownOn });
