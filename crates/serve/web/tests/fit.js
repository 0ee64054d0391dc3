// What must be in view together.

export const PHONES = [
  { width: 375, height: 553 },
  { width: 390, height: 664 },
  { width: 390, height: 720 },
  { width: 667, height: 375 },
];

export const TURN = [".board", ".panel", ".status", ".prompt"];

/**
 * Runs in the page. Says which elements are missing, cut off or overlapping with the page
 * scrolled to its top.
 * @param {string[]} selectors
 */
export function misfits(selectors) {
  scrollTo(0, 0);
  const { clientWidth, clientHeight, scrollWidth } = document.documentElement;
  const found = selectors.map((selector) => [...document.querySelectorAll(selector)]);
  const faults = found.flatMap((elements, index) => {
    if (elements.length === 0) return `${selectors[index]} is missing`;
    return elements.flatMap((element) => {
      const box = element.getBoundingClientRect();
      /** @param {Element} other */
      const overlaps = (other) => {
        const { left, right, top, bottom } = other.getBoundingClientRect();
        const isApart = !element.contains(other) && !other.contains(element);
        const across = Math.min(right, box.right) - Math.max(left, box.left);
        return isApart && across > 1 && Math.min(bottom, box.bottom) - Math.max(top, box.top) > 1;
      };
      const excess = element.scrollHeight - element.clientHeight;
      return [
        box.height === 0 && "is hidden",
        box.bottom > clientHeight + 0.5 && `ends at ${box.bottom} of ${clientHeight}`,
        (box.left < 0 || box.right > clientWidth) && "is off the side",
        !element.matches(".grid") && excess > 1 && `overflows by ${excess}`,
        found.flat().some(overlaps) && "overlaps another",
      ].flatMap((fault) => (fault ? `${selectors[index]} ${fault}` : []));
    });
  });
  return scrollWidth > clientWidth ? [...faults, "the page scrolls sideways"] : faults;
}
