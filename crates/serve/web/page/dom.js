// Builds elements. Strings become text nodes, so nothing from a record is ever parsed as markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * Replaces the children of an element.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Like `fill`, and keeps the keyboard's place among the controls.
 * @param {Element} element
 * @param {...Child} children
 */
export function refill(element, ...children) {
  const controls = () => [...element.querySelectorAll("button, select, input")];
  const { scrollTop } = element;
  const focused = controls().findIndex((control) => control === document.activeElement);
  fill(element, ...children);
  element.scrollTop = scrollTop;
  const heir = controls()[focused];
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** @type {(tag: keyof SVGElementTagNameMap, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(className: string, ...children: Child[]) => HTMLDivElement} */
export const div = (className, ...children) => html("div", { class: className }, ...children);

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, ...[label].flat());
  element.addEventListener("click", action);
  return element;
}

/**
 * A labelled drop-down list.
 * @template T
 * @param {string} label
 * @param {[T, string][]} options
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function dropDown(label, options, chosen, choose) {
  const items = options.map(([value, text]) =>
    html("option", { selected: value === chosen }, text),
  );
  const select = html("select", { "aria-label": label }, ...items);
  select.addEventListener("change", () => choose(options[select.selectedIndex][0]));
  return html("label", { class: "field" }, html("span", {}, label), select);
}

/**
 * A labelled line of text, which is kept as it is typed.
 * @param {string} label
 * @param {string | null} value
 * @param {(value: string | null) => void} keep
 */
export function textField(label, value, keep) {
  // An input would drop the line breaks of a comment from a file.
  const input = value?.includes("\n")
    ? html("textarea", { rows: 3 }, value)
    : html("input", { value });
  input.addEventListener("input", () => keep(input.value.trim() || null));
  return html("label", { class: "field" }, html("span", {}, label), input);
}

/**
 * Radio buttons that look like cards.
 * @template {string} T
 * @param {string} name
 * @param {[T, ...Child[]][]} options
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function radioCards(name, options, chosen, choose) {
  return options.map(([value, ...content]) => {
    const input = html("input", { type: "radio", name, value, checked: value === chosen });
    input.addEventListener("change", () => choose(value));
    return html("label", { class: "choice" }, input, ...content);
  });
}

const TYPED_IN = "select, textarea, input:not([type])";

/**
 * Binds single keys until `signal` aborts. Keys that a form control or a grid uses are left to it.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} actions
 * @param {AbortSignal} signal
 */
export function shortcuts(actions, signal) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const isTyping = event.target instanceof Element && event.target.matches(TYPED_IN);
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || isTyping || isModified || event.defaultPrevented) return;
    event.preventDefault();
    action(event);
  };
  document.addEventListener("keydown", listener, { signal });
}
