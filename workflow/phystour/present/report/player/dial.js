/** The axes dial: each axis is a line whose direction and length are its part in the picture. */
/** @import {Matrix} from "player/types.js" */
import { DIAL_EXTENT, LETTERS, dialNames, gripsOf, layOutDial } from "player/dial_layout.js";
import { pickingRadius, pointerIn, set, shape } from "player/dom.js";
import { onDial } from "player/frames.js";

const KEY_STEP = 0.05;
const SHORTEST_DRAG_PIXELS = 3;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Dial {
  /** The axis under the pointer or with the focus; −1 for none. */
  #active = -1;
  /** @type {{from: Matrix, down: PointerEvent, moved: boolean} | null} */
  #drag = null;
  /** @type {Map<number, {x: number, y: number}>} */
  #grips = new Map();

  /**
   * @param {SVGSVGElement} sheet
   * @param {string[]} names
   * @param {{frame: Matrix, moving: boolean}} motion Its frame may not be drawn yet.
   * @param {() => void} onTouch
   * @param {(from: Matrix, axis: number, tip: number[]) => void} onSteer
   */
  constructor(sheet, names, motion, onTouch, onSteer) {
    this.sheet = sheet;
    this.names = dialNames(names);
    this.motion = motion;
    this.chosen = [...names.keys()];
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
      handle.addEventListener("focus", () => this.#activate(axis));
      handle.addEventListener("blur", () => this.#activate(-1));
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
    this.#followPointer(onTouch, onSteer);
  }

  /** @param {number[]} chosen */
  offer(chosen) {
    this.chosen = chosen;
    this.parts.forEach(({ handle }, axis) =>
      set(handle, { display: chosen.includes(axis) ? "inline" : "none" }),
    );
  }

  draw() {
    const { frame, moving } = this.motion;
    const atRest = !moving && !this.#drag?.moved;
    this.#grips = gripsOf(frame, this.names, this.chosen, atRest);
    const scaled = (/** @type {number} */ part) => (100 * part).toFixed(2);
    const active = { axis: this.#active, grip: this.#grips.get(this.#active) };
    for (const { axis, x, y, name } of layOutDial(frame, this.names, active)) {
      const { line, text, handle } = this.parts[axis];
      const grip = this.#grips.get(axis) ?? { x, y };
      set(line, { x2: scaled(x), y2: scaled(y) }).classList.toggle("minor", !name.text);
      const { classList } = set(handle, { cx: scaled(grip.x), cy: scaled(grip.y) });
      classList.toggle("minor", !name.text);
      classList.toggle("moved", grip.x !== x || grip.y !== y);
      classList.toggle("active", axis === this.#active);
      if (name.text) set(text, { x: scaled(name.x), y: scaled(name.y) });
      if (text.textContent !== name.text) text.textContent = name.text;
    }
  }

  /**
   * The sheet takes the events, so that the nearest tip wins and not the topmost.
   * @param {() => void} onTouch
   * @param {(from: Matrix, axis: number, tip: number[]) => void} onSteer
   */
  #followPointer(onTouch, onSteer) {
    const { sheet } = this;
    sheet.addEventListener("pointerdown", (down) => {
      if (down.button !== 0 || !down.isPrimary) return;
      this.#activate(this.#nearest(down));
      onTouch();
      if (this.#active < 0) return;
      this.#drag = { from: this.motion.frame, down, moved: false };
      sheet.setPointerCapture(down.pointerId);
    });
    // A press would give the focus to the topmost tip.
    sheet.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.parts[this.#active]?.handle.focus({ preventScroll: true });
    });
    sheet.addEventListener("pointermove", (event) => {
      const drag = this.#drag;
      if (!drag) return this.#activate(this.#nearest(event));
      if (event.pointerId !== drag.down.pointerId) return;
      const pixels = Math.hypot(event.x - drag.down.x, event.y - drag.down.y);
      drag.moved ||= pixels >= SHORTEST_DRAG_PIXELS;
      const [x, y] = this.#place(event);
      if (drag.moved) onSteer(drag.from, this.#active, [x, -y]);
    });
    sheet.addEventListener("lostpointercapture", ({ target }) => {
      if (target !== sheet) return;
      this.#drag = null;
      this.draw();
    });
    sheet.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType !== "touch") this.#activate(-1);
    });
  }

  /** @param {PointerEvent} event */
  #place(event) {
    return pointerIn(event, this.sheet).map((share) => DIAL_EXTENT * (2 * share - 1));
  }

  /** @param {PointerEvent} event */
  #nearest(event) {
    const [left, top] = this.#place(event);
    const { width } = this.sheet.getBoundingClientRect();
    let [best, least] = [-1, (2 * DIAL_EXTENT * pickingRadius(event)) / width];
    for (const [axis, { x, y }] of this.#grips) {
      const distance = Math.hypot(x - left, y - top);
      if (distance < least) [best, least] = [axis, distance];
    }
    return best;
  }

  /** @param {number} axis */
  #activate(axis) {
    if (this.#drag || axis === this.#active) return;
    this.#active = axis;
    this.draw();
  }
}
