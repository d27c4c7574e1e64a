/** The axes dial: each axis is a line whose direction and length are its part in the picture. */
/** @import {Matrix} from "player/types.js" */
import { pointerIn, set, shape, shortened } from "player/dom.js";
import { onDial } from "player/frames.js";
import { clamp } from "player/matrix.js";

/** Half the dial's side, and the height of its letters, in radii of its circle. */
export const [DIAL_EXTENT, LETTERS] = [1.3, 0.15];
const MAX_NAMED = 8;
const SHORTEST_NAMED = 0.15;
const KEY_STEP = 0.05;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * Tips and names with y downwards. Longer axes are named first, and no name covers a name or a tip.
 * @param {Matrix} frame
 * @param {string[]} names
 * @param {number} active Always named; −1 for none.
 */
export function layOutDial(frame, names, active = -1) {
  const axes = onDial(frame).map(([x, y], axis) => {
    return {
      axis,
      x,
      y: -y,
      length: Math.hypot(x, y),
      name: { text: "", x: 0, y: 0, halfWidth: 0 },
    };
  });
  const tips = axes
    .filter(({ length }) => length >= SHORTEST_NAMED)
    .map(({ x, y }) => ({ x, y, halfWidth: 0.03 }));
  const named = /** @type {Box[]} */ ([]);
  for (const one of axes.toSorted(
    (a, b) => Number(b.axis === active) - Number(a.axis === active) || b.length - a.length,
  )) {
    if (one.axis !== active && (one.length < SHORTEST_NAMED || named.length >= MAX_NAMED)) break;
    const text = shortened(names[one.axis], 16);
    const halfWidth = 0.3 * LETTERS * text.length;
    const longest = Math.max(Math.abs(one.x), Math.abs(one.y)) || 1;
    const side = Math.sign(one.y) || 1;
    const places = [
      [one.x / longest, one.y / longest],
      [0, side],
      [0, -side],
    ].map(([across, down]) => {
      const x = clamp(
        one.x + (halfWidth + 0.07) * across,
        halfWidth - DIAL_EXTENT,
        DIAL_EXTENT - halfWidth,
      );
      return { text, x, y: one.y + LETTERS * down, halfWidth };
    });
    const free = places.find(
      (place) =>
        !tips.some((tip) => covers(place, tip, 0.6)) &&
        !named.some((other) => covers(place, other, 1)),
    );
    if (free || one.axis === active) named.push((one.name = free ?? places[1]));
  }
  return axes;
}

/** @typedef {{x: number, y: number, halfWidth: number}} Box */

/** @param {Box} a @param {Box} b @param {number} lines The gap wanted between their middles. */
function covers(a, b, lines) {
  return Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < lines * LETTERS;
}

export class Dial {
  #active = -1;

  /**
   * @param {SVGSVGElement} sheet
   * @param {string[]} names
   * @param {{frame: Matrix}} motion Steering starts from its frame, which may not be drawn yet.
   * @param {(from: Matrix, axis: number, tip: number[]) => void} onSteer
   */
  constructor(sheet, names, motion, onSteer) {
    this.names = names;
    this.motion = motion;
    set(sheet, {
      viewBox: [-1, -1, 2, 2].map((side) => 100 * DIAL_EXTENT * side).join(" "),
      "font-size": 100 * LETTERS,
    });
    this.parts = names.map((name, axis) => {
      const handle = shape("circle", {
        class: "handle",
        r: 4,
        tabindex: 0,
        role: "button",
        "aria-label": `Steer ${name}`,
      });
      for (const kind of ["pointerenter", "focus"])
        handle.addEventListener(kind, () => this.#activate(axis));
      for (const kind of ["pointerleave", "blur"])
        handle.addEventListener(kind, () => this.#activate(-1));
      handle.addEventListener("pointerdown", (down) => {
        const from = motion.frame;
        handle.setPointerCapture(down.pointerId);
        handle.onpointermove = (event) => {
          const [x, y] = pointerIn(event, sheet).map((share) => DIAL_EXTENT * (2 * share - 1));
          onSteer(from, axis, [x, -y]);
        };
        onSteer(from, axis, onDial(from)[axis]);
      });
      handle.addEventListener("lostpointercapture", () => (handle.onpointermove = null));
      handle.addEventListener("keydown", (event) => {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        onSteer(
          motion.frame,
          axis,
          onDial(motion.frame)[axis].map((part, side) => part + KEY_STEP * ARROWS[event.key][side]),
        );
      });
      return { line: shape("line"), text: shape("text"), handle };
    });
    const layers = /** @type {const} */ (["line", "text", "handle"]);
    sheet.append(
      shape("circle", { class: "ring", r: 100 }),
      ...layers.flatMap((layer) => this.parts.map((part) => part[layer])),
    );
  }

  /** @param {number[]} chosen */
  offer(chosen) {
    this.parts.forEach(({ handle }, axis) =>
      set(handle, { display: chosen.includes(axis) ? "inline" : "none" }),
    );
  }

  draw() {
    for (const { axis, x, y, name } of layOutDial(this.motion.frame, this.names, this.#active)) {
      const { line, text, handle } = this.parts[axis];
      set(line, { x2: (100 * x).toFixed(2), y2: (100 * y).toFixed(2) }).classList.toggle(
        "minor",
        !name.text,
      );
      set(handle, { cx: (100 * x).toFixed(2), cy: (100 * y).toFixed(2) }).classList.toggle(
        "minor",
        !name.text,
      );
      if (name.text) set(text, { x: (100 * name.x).toFixed(2), y: (100 * name.y).toFixed(2) });
      if (text.textContent !== name.text) text.textContent = name.text;
    }
  }

  /** @param {number} axis */
  #activate(axis) {
    this.#active = axis;
    this.draw();
  }
}
