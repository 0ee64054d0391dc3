// A double click or a held key is meant for one control. It must not act on whatever takes that
// control's place.

export function ignoreStrayRepeats() {
  /** @type {Element | null} */
  let clicked = null;

  /** @param {MouseEvent} event */
  const click = (event) => {
    const { target, detail } = event;
    if (detail > 1 && clicked?.isConnected === false) {
      event.preventDefault();
      event.stopPropagation();
    } else if (detail > 0 && target instanceof Element) {
      clicked = target.closest("button") ?? target;
    }
  };
  addEventListener("click", click, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target instanceof HTMLButtonElement) {
      event.preventDefault();
    }
  });
}
