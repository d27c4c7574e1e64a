/** Drawing a loop with the pointer. Places are shares of the element's sides, from its top left. */
import { pickingRadius, pointerIn, set, shape } from "player/dom.js";

const SHORTEST_STEP = 3;

/**
 * @param {HTMLElement} surface
 * @param {() => void} onStart
 * @param {(loop: number[][], event: PointerEvent) => void} onEnd A click is a loop of one place.
 */
export function attachLasso(surface, onStart, onEnd) {
  const outline = shape("polygon");
  const sheet = shape("svg", { class: "lasso", viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  sheet.append(outline);
  surface.append(sheet);
  /** @type {number[][]} */
  let loop = [];
  /** @param {number[][]} places */
  const show = (places) => set(outline, { points: (loop = places).join(" ") });
  /** @param {number[]} from @param {number[]} to */
  const pixels = (from, to) =>
    Math.hypot((to[0] - from[0]) * surface.clientWidth, (to[1] - from[1]) * surface.clientHeight);

  surface.addEventListener("pointerdown", (event) => {
    // A second finger scrolls or zooms.
    if (event.button !== 0 || !event.isPrimary) return void show([]);
    surface.setPointerCapture(event.pointerId);
    show([pointerIn(event, surface)]);
    onStart();
  });
  surface.addEventListener("pointermove", (event) => {
    const place = pointerIn(event, surface);
    if (loop.length && pixels(loop[loop.length - 1], place) >= SHORTEST_STEP)
      show([...loop, place]);
  });
  surface.addEventListener("pointerup", (event) => {
    const isClick = loop.every((place) => pixels(loop[0], place) < pickingRadius(event) / 2);
    if (loop.length) onEnd(isClick ? [loop[0]] : loop, event);
    show([]);
  });
  surface.addEventListener("pointercancel", () => show([]));
}

/**
 * By the even–odd rule.
 * @param {number[][]} loop
 * @param {number} x
 * @param {number} y
 */
export function encloses(loop, x, y) {
  let inside = false;
  for (let at = 0, from = loop[loop.length - 1]; at < loop.length; from = loop[at++]) {
    const to = loop[at];
    if (
      from[1] > y !== to[1] > y &&
      x < from[0] + ((y - from[1]) * (to[0] - from[0])) / (to[1] - from[1])
    )
      inside = !inside;
  }
  return inside;
}
