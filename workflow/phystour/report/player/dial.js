/** The axes dial: each axis is a line whose direction and length are its part in the picture. */
/** @import {Matrix} from "player/types.js" */
import { pointerIn, set, shape, shortened } from "player/dom.js";
import { onDial } from "player/frames.js";
import { clamp } from "player/matrix.js";

/** Half the dial's side, and the height of its letters, in radii of its circle. */
export const [DIAL_EXTENT, LETTERS] = [1.3, 0.15];
const MOST_NAMED = 8;
const SHORTEST_NAMED = 0.15;
const KEY_STEP = 0.05;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * Tips and names with y downwards. Longer axes are named first, and no name covers another.
 * @param {Matrix} frame @param {string[]} names @param {number} active Always named; −1 for none.
 */
export function layOutDial(frame, names, active = -1) {
  const axes = onDial(frame).map(([x, y], axis) => {
    return { axis, x, y: -y, length: Math.hypot(x, y), name: { text: "", x: 0, y: 0, halfWidth: 0 } };
  });
  const named = /** @type {(typeof axes)[number]["name"][]} */ ([]);
  for (const one of axes.toSorted((a, b) => Number(b.axis === active) - Number(a.axis === active) || b.length - a.length)) {
    if (one.axis !== active && (one.length < SHORTEST_NAMED || named.length >= MOST_NAMED)) break;
    const text = shortened(names[one.axis], 16);
    const halfWidth = 0.3 * LETTERS * text.length;
    const longest = Math.max(Math.abs(one.x), Math.abs(one.y)) || 1;
    const wanted = one.x + ((halfWidth + 0.07) * one.x) / longest;
    const x = clamp(wanted, halfWidth - DIAL_EXTENT, DIAL_EXTENT - halfWidth);
    // A name that the edge pushes back over its own tip steps aside.
    const y = one.y + LETTERS * (x === wanted ? one.y / longest : Math.sign(one.y) || 1);
    if (named.some((other) => Math.abs(other.x - x) < other.halfWidth + halfWidth && Math.abs(other.y - y) < LETTERS)) continue;
    named.push((one.name = { text, x, y, halfWidth }));
  }
  return axes;
}

export class Dial {
  /** @type {Matrix} */
  #frame = [];
  #active = -1;

  /**
   * @param {SVGSVGElement} sheet @param {string[]} names
   * @param {(from: Matrix, axis: number, tip: number[]) => void} onSteer
   */
  constructor(sheet, names, onSteer) {
    this.names = names;
    set(sheet, { viewBox: [-1, -1, 2, 2].map((side) => 100 * DIAL_EXTENT * side).join(" "), "font-size": 100 * LETTERS });
    this.parts = names.map((name, axis) => {
      const handle = shape("circle", { class: "handle", r: 4, tabindex: 0, role: "button", "aria-label": `Steer ${name}` });
      for (const kind of ["pointerenter", "focus"]) handle.addEventListener(kind, () => this.#activate(axis));
      for (const kind of ["pointerleave", "blur"]) handle.addEventListener(kind, () => this.#activate(-1));
      handle.addEventListener("pointerdown", (down) => {
        const from = this.#frame;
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
        onSteer(this.#frame, axis, onDial(this.#frame)[axis].map((part, side) => part + KEY_STEP * ARROWS[event.key][side]));
      });
      return { line: shape("line"), text: shape("text"), handle };
    });
    const layers = /** @type {const} */ (["line", "text", "handle"]);
    sheet.append(shape("circle", { class: "ring", r: 100 }), ...layers.flatMap((layer) => this.parts.map((part) => part[layer])));
  }

  /** @param {number[]} chosen */
  offer(chosen) {
    this.parts.forEach(({ handle }, axis) => set(handle, { display: chosen.includes(axis) ? "inline" : "none" }));
  }

  /** @param {Matrix} frame */
  draw(frame) {
    this.#frame = frame;
    for (const { axis, x, y, name } of layOutDial(frame, this.names, this.#active)) {
      const { line, text, handle } = this.parts[axis];
      const opacity = name.text ? 1 : 0.35;
      set(line, { x2: 100 * x, y2: 100 * y, opacity });
      set(handle, { cx: 100 * x, cy: 100 * y, opacity });
      set(text, { x: 100 * name.x, y: 100 * name.y });
      if (text.textContent !== name.text) text.textContent = name.text;
    }
  }

  /** @param {number} axis */
  #activate(axis) {
    this.#active = axis;
    this.draw(this.#frame);
  }
}
