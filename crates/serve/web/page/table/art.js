// The material, drawn in a square of 100.
//
// Colour is never the only sign: the Plague's things are dark, round and spiked, and the Doctor's
// are pale and square.

import { svg } from "../dom.js";

/** @import { Side, Stack } from "../types.js" */

export const SETTLED = 6;
/** @type {Side[]} */
export const SIDES = ["plague", "doctor"];

/** @type {(className: string, d: string) => SVGElement} */
const path = (className, d) => svg("path", { class: className, d });

/**
 * A spiked disc.
 * @type {(y: number, radius: number) => string}
 */
function germ(y, radius) {
  const spikes = 12;
  /** @type {(step: number, reach: number) => string} */
  const point = (step, reach) => {
    const angle = (2 * Math.PI * step) / spikes;
    return `${(50 + reach * Math.sin(angle)).toFixed(1)} ${(y - reach * Math.cos(angle)).toFixed(1)}`;
  };
  const curves = Array.from(
    { length: spikes },
    (_, step) => `Q${point(step + 0.5, radius * 0.7)} ${point(step + 1, radius)}`,
  );
  return `M${point(0, radius)}${curves.join("")}Z`;
}

/** @type {(side: Side, y: number, radius: number) => SVGElement} */
function chip(side, y, radius) {
  if (side === "plague") return path("body", germ(y, radius * 1.24));
  const square = { x: 50 - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
  return svg("rect", { class: "body", rx: radius / 4, ...square });
}

/** @type {(side: Side, height: number) => SVGElement[]} */
function markers(side, height) {
  const rise = 5;
  const top = 50 - (rise * (height - 1)) / 2;
  const below = Array.from({ length: height - 1 }, (_, level) => {
    const y = top + rise * (height - 1 - level);
    return side === "plague"
      ? svg("circle", { class: "body", cx: 50, cy: y, r: 26 })
      : chip(side, y, 25);
  });
  const count = svg("text", { class: "count", x: 50, y: top + 12 }, String(height));
  return [...below, chip(side, top, 25), count];
}

/** @type {Record<Side, () => SVGElement[]>} */
const SETTLEMENTS = {
  plague: () => [
    path("body", "M12 84V52l-3-20 14 10 4-24 13 15L50 9l10 24 13-15 4 24 14-10-3 20v32Z"),
    path("mark", "M40 84V70a10 10 0 0 1 20 0v14ZM24 52l14 4-3 6-9-2ZM76 52l-14 4 3 6 9-2Z"),
  ],
  doctor: () => [
    path("body", "M17 85V46H8L50 11l42 35h-9v39Z"),
    path("mark", "M44 40h12v12h12v12H56v12H44V64H32V52h12Z"),
  ],
};

/** @type {Record<Side, () => SVGElement[]>} */
const PIECES = {
  // A hooded wraith.
  plague: () => [
    path(
      "body",
      "M52 8C34 14 27 28 27 44c0 16-4 28-10 44l14-6 9 9 10-9 10 9 9-9 14 6c-6-16-10-28-10-44 0-15-6-23-14-27-4-2-6-5-7-9Z",
    ),
    path("mark", "M50 26c-10 0-15 7-15 15 0 6 3 9 7 11v7h16v-7c4-2 7-5 7-11 0-8-5-15-15-15Z"),
    path(
      "inlay",
      "M39 41a4.5 5 0 1 0 9 0 4.5 5 0 1 0-9 0m13 0a4.5 5 0 1 0 9 0 4.5 5 0 1 0-9 0m-2 6-2.5 5h5Z",
    ),
  ],
  // A beaked mask under a wide hat.
  doctor: () => [
    path("body", "M22 90c1-18 8-29 17-35h18c10 6 17 17 18 35Z"),
    path("body", "M33 32v12c0 10 7 16 16 16 6 0 10-3 13-6 9 1 18 5 26 12-2-16-12-25-24-29v-5Z"),
    path("hat", "M33 26l3-16h25l3 16c8 1 14 3 14 5 0 3-13 5-29.5 5S19 34 19 31c0-2 6-4 14-5Z"),
    path("mark", "M48 45a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0M45.5 67h6v6h6v6h-6v6h-6v-6h-6v-6h6Z"),
  ],
};

/** @type {(side: Side, parts: SVGElement[]) => SVGElement} */
const figure = (side, parts) => svg("g", { class: `figure ${side}` }, ...parts);

/** @type {(stack: Stack) => SVGElement} */
export const stackArt = ({ side, height }) =>
  figure(side, height >= SETTLED ? SETTLEMENTS[side]() : markers(side, height));

/** @type {(side: Side) => SVGElement} */
export const pieceArt = (side) => figure(side, PIECES[side]());

/** @type {(side: Side) => SVGElement} */
export const tokenArt = (side) =>
  figure(side, [
    chip(side, 50, 31),
    side === "plague"
      ? path(
          "mark",
          "M34 44a7 7 0 1 0 14 0 7 7 0 1 0-14 0m20 2a5 5 0 1 0 10 0 5 5 0 1 0-10 0M45 61a5.5 5.5 0 1 0 11 0 5.5 5.5 0 1 0-11 0",
        )
      : path("mark", "M43 30h14v13h13v14H57v13H43V57H30V43h13Z"),
  ]);

export const lockArt = () =>
  svg(
    "g",
    { class: "lock" },
    path("shackle", "M37 48V38a13 13 0 0 1 26 0v10"),
    svg("rect", { x: 28, y: 46, width: 44, height: 32, rx: 6 }),
  );

/**
 * Shrinks a drawing, and moves its middle.
 * @type {(art: SVGElement, x: number, y: number, scale: number) => SVGElement}
 */
export const placed = (art, x, y, scale) =>
  svg("g", { transform: `translate(${x} ${y}) scale(${scale}) translate(-50 -50)` }, art);

/** @type {(...parts: import("../dom.js").Child[]) => SVGElement} */
export const icon = (...parts) =>
  svg("svg", { class: "icon", viewBox: "0 0 100 100", "aria-hidden": "true" }, ...parts);
