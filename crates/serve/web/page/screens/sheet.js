import { div, html } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * The frame of a screen that is read from the top down.
 * @param {string} title
 * @param {Child[]} content
 * @param {Child[]} actions
 */
export const sheet = (title, content, actions) =>
  div("sheet", html("h1", {}, title), ...content, div("actions", ...actions));
