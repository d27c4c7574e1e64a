/** Drawing a loop with the pointer. Places are shares of the element's sides, from its top left. */
import { pointerIn, set, shape } from "player/dom.js";

const SHORTEST_STEP = 3;

/**
 * @param {HTMLElement} surface
 * @param {() => void} onStart
 * @param {(loop: number[][], adding: boolean) => void} onEnd A click is a loop of one place.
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

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    show([pointerIn(event, surface)]);
    onStart();
  });
  surface.addEventListener("pointermove", (event) => {
    if (!loop.length) return;
    const [[x, y], [lastX, lastY]] = [pointerIn(event, surface), loop[loop.length - 1]];
    const step = Math.hypot((x - lastX) * surface.clientWidth, (y - lastY) * surface.clientHeight);
    if (step >= SHORTEST_STEP) show([...loop, [x, y]]);
  });
  surface.addEventListener("pointerup", (event) => {
    if (loop.length) onEnd(loop, event.shiftKey);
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
