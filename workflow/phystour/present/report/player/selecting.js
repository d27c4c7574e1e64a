/**
 * Pointing at rows and selecting them in any of a player's plots, and what can be done with a
 * selection.
 */
/** @import {Player} from "player/player.js" */
import { allColumns } from "player/columns.js";
import { counted, element, find, pointerIn } from "player/dom.js";
import { explain } from "player/explanation.js";
import { asCsv, download } from "player/exports.js";
import { attachLasso } from "player/lasso.js";
import { multiply } from "player/matrix.js";
import { separate } from "player/separation.js";
import { showRow } from "player/tooltip.js";

/** @param {Player} player */
export function attachSelecting(player) {
  const { root, payload, table, marking, motion } = player;
  const columns = allColumns(payload);
  const tooltip = find(root, ".tooltip", HTMLElement);
  const explanation = find(root, ".explanation", HTMLElement);
  const buttons = ["explain", "csv", "clear"].map((name) =>
    find(root, `[name=${name}]`, HTMLButtonElement),
  );

  for (const plot of [player.plot, ...player.embeddings, player.parallel]) {
    const start = () => {
      if (plot === player.plot) motion.pause();
      hover(null);
      player.update();
    };
    attachLasso(plot.surface, start, (loop, adding) => {
      marking.select(plot.within(loop), adding);
      player.update();
    });
  }

  /** @param {number | null} row */
  function hover(row) {
    tooltip.hidden = row === null;
    if (row !== player.hovered) player.redraw();
    player.hovered = row;
  }
  for (const scatter of [player.plot, ...player.embeddings]) {
    scatter.surface.addEventListener("pointerleave", () => hover(null));
    scatter.surface.addEventListener("pointermove", (event) => {
      const row = event.buttons ? null : scatter.nearest(pointerIn(event, scatter.surface));
      hover(row);
      if (row !== null) showRow(tooltip, columns, byPartInView(player), row, event);
    });
  }

  let explained = marking.selection;
  const [explainButton, csvButton, clearButton] = buttons;
  explainButton.addEventListener("click", () => {
    const [selected, rest] = [true, false].map((side) =>
      marking.shown.filter((row) => marking.selection.has(row) === side),
    );
    explained = marking.selection;
    if (!rest.length)
      return explanation.replaceChildren(
        element("p", {}, "Every row is selected, so there is nothing to compare with."),
      );
    const separation = separate(table, selected, rest, player.chosen);
    explanation.replaceChildren(...explain(separation, payload, table));
    if (!separation.drivers.length) return;
    player.zoom = 1;
    player.thickness = null;
    motion.visit(
      separation.frame,
      Math.max(table.reach(separation.frame), table.reach(separation.frame, selected)),
    );
    player.update();
  });
  csvButton.addEventListener("click", () =>
    download(asCsv(columns, marking.selection), `${root.dataset.file}-selection.csv`),
  );
  clearButton.addEventListener("click", () => {
    marking.select([]);
    player.update();
  });

  const summary = find(root, ".selected", HTMLElement);
  const invitation = summary.textContent;
  player.addEventListener("change", () => {
    const { size } = marking.selection;
    summary.textContent = size ? `${counted(size, "row")} selected` : invitation;
    for (const button of buttons) button.disabled = !size;
    if (explained !== marking.selection) explanation.replaceChildren();
  });
}

/**
 * The user's columns, those that matter most to the view first.
 * @param {Player} player
 */
function byPartInView({ payload, table, motion }) {
  return multiply(payload.toColumns, motion.frame)
    .map((pair, at) => ({
      column: payload.coordinates[at],
      part: Math.hypot(...pair) * table.columnSpreads[at],
    }))
    .sort((a, b) => b.part - a.part)
    .map(({ column }) => column);
}
