/** The line that says what the picture leaves out. */
/** @import {Player} from "player/player.js" */
import { counted, find } from "player/dom.js";

/** @param {Player} player */
export function attachStatus(player) {
  const line = find(player.root, ".status", HTMLElement);
  player.addEventListener("change", () => (line.textContent = status(player)));
}

/** @param {Player} player */
function status({ table, marking, motion, plot, shot, parallel, chosen }) {
  const hidden = table.rows - marking.shown.length;
  const parts = [
    counted(table.rows, "row") + (hidden ? `, ${hidden.toLocaleString("en")} hidden` : ""),
  ];
  if (!motion.moving) {
    let [inSlice, beyond] = [0, 0];
    plot.eachShown((_, x, y) => {
      inSlice++;
      if (Math.min(x, y) < 0 || Math.max(x, y) > 1) beyond++;
    });
    if (shot.slice) parts.push(`${inSlice.toLocaleString("en")} in the slice`);
    if (beyond) parts.push(`${beyond.toLocaleString("en")} beyond the edge`);
  }
  if (parallel.axes.length < chosen.length)
    parts.push(`parallel coordinates of the first ${parallel.axes.length} chosen columns`);
  return parts.join(" · ");
}
