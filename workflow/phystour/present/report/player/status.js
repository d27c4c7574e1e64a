/** The lines that say what the tour is, and what the picture leaves out. */
/** @import {Player} from "player/player.js" */
import { shownName } from "player/columns.js";
import { counted, find } from "player/dom.js";

const MAX_NAMED = 3;

/** @param {Player} player */
export function attachStatus(player) {
  const line = find(player.root, ".status", HTMLElement);
  const about = find(player.root, ".about", HTMLElement);
  player.addEventListener("change", () => {
    line.textContent = status(player);
    about.textContent = player.motion.tour.about;
  });
}

/** @param {Player} player */
function status({ table, marking, motion, plot, shot, parallel, chosen }) {
  const hidden = table.rows - marking.shown.length;
  const parts = [counted(table.rows, "row")];
  if (hidden) parts.push(`${hidden.toLocaleString("en")} hidden (${hiddenCategories(marking)})`);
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
    parts.push(`the lines show the first ${parallel.axes.length} of ${chosen.length} axes`);
  return parts.join(" · ");
}

/**
 * The legend lists only those of the present colouring.
 * @param {Player["marking"]} marking
 */
function hiddenCategories(marking) {
  const parts = [...marking.hidden].map(([key, codes]) => {
    const [column, { categories }] = [marking.choices.get(key), marking.colouringOf(key)];
    const names = [...codes].flatMap((code) => categories.get(code) ?? []);
    const listed = names.length > MAX_NAMED ? counted(names.length, "value") : names.join(", ");
    return `${column && shownName(column)}: ${listed}`;
  });
  return parts.join("; ");
}
