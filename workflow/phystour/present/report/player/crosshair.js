/** A pointer that the keys move. Places are shares of the element's sides, from its top left. */
import { element } from "player/dom.js";
import { clamp } from "player/matrix.js";

const [STEP, FINE_STEP] = [0.04, 0.005];
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const TURNS = { n: 1, p: -1 };
const HINTS = {
  off: "Enter: read and select rows",
  pointing: "Arrows: move · Enter: start a box · Esc: leave",
  boxing: "Arrows: stretch the box · Enter: select · Esc: leave",
};

/**
 * @param {HTMLElement} surface
 * @param {object} listeners
 * @param {() => void} listeners.start
 * @param {(place: number[] | null) => void} listeners.point Null when it is put away.
 * @param {(step: number) => number[] | undefined} listeners.next The place of another row.
 * @param {(loop: number[][], adding: boolean) => void} listeners.end An empty box is one place.
 */
export function attachCrosshair(surface, { start, point, next, end }) {
  const [cross, box, hint] = ["crosshair", "box", "hint"].map((className) =>
    element("div", { className }),
  );
  surface.append(box, cross, hint);
  let [place, active] = [[0.5, 0.5], false];
  /** @type {number[] | null} */
  let corner = null;

  function draw() {
    const percent = (/** @type {number} */ share) => `${100 * share}%`;
    const [[x, y], [cornerX, cornerY]] = [place, corner ?? place];
    [cross.hidden, box.hidden] = [!active, !corner];
    Object.assign(cross.style, { left: percent(x), top: percent(y) });
    box.style.inset = [
      Math.min(y, cornerY),
      1 - Math.max(x, cornerX),
      1 - Math.max(y, cornerY),
      Math.min(x, cornerX),
    ]
      .map(percent)
      .join(" ");
    hint.textContent = HINTS[corner ? "boxing" : active ? "pointing" : "off"];
  }

  function leave() {
    if (active) point(null);
    [active, corner] = [false, null];
    draw();
  }

  /** @param {number[]} from @param {boolean} adding */
  function close(from, adding) {
    const isEmpty = Math.hypot(from[0] - place[0], from[1] - place[1]) < FINE_STEP / 2;
    end(isEmpty ? [place] : [from, [from[0], place[1]], place, [place[0], from[1]]], adding);
    leave();
  }

  surface.addEventListener("keydown", (event) => {
    const { key, shiftKey } = event;
    const starts = key === "Enter" || key in TURNS;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!starts && !(active && (key in ARROWS || key === "Escape"))) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === "Escape") return leave();
    if (key === "Enter" && corner) return close(corner, shiftKey);
    if (key === "Enter" && active) corner = place;
    if (!active) start();
    active = true;
    if (key in TURNS) place = next(TURNS[key]) ?? place;
    const step = (ARROWS[key] ?? [0, 0]).map((way) => way * (shiftKey ? FINE_STEP : STEP));
    place = place.map((share, side) => clamp(share + step[side], 0, 1));
    if (corner || key in ARROWS || key === "Enter") point(corner ? null : place);
    draw();
  });
  for (const kind of ["blur", "pointerdown"]) surface.addEventListener(kind, leave);
  draw();
}
