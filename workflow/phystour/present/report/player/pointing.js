/** Reading and selecting rows in any of a player's plots, by mouse, finger or keys. */
/** @import {Parallel} from "player/parallel.js" */
/** @import {Player} from "player/player.js" */
import { allColumns } from "player/columns.js";
import { attachCrosshair } from "player/crosshair.js";
import { find, pickingRadius, pointerIn } from "player/dom.js";
import { attachLasso } from "player/lasso.js";
import { multiply } from "player/matrix.js";
import { Scatter } from "player/scatter.js";
import { showRow } from "player/tooltip.js";

/** @param {Player} player */
export function attachPointing(player) {
  const { root, payload, marking, motion } = player;
  const columns = allColumns(payload);
  const tooltip = find(root, ".tooltip", HTMLElement);

  function stopReading() {
    tooltip.hidden = true;
    if (player.hovered !== null) player.redraw();
    player.hovered = null;
  }

  /** @param {Scatter | Parallel} plot @param {number | null} row @param {number[]} place */
  function read({ surface }, row, [x, y]) {
    if (row === null) return stopReading();
    if (row !== player.hovered) player.redraw();
    player.hovered = row;
    const { left, top, width, height } = surface.getBoundingClientRect();
    showRow(tooltip, columns, byPartInView(player), row, [left + x * width, top + y * height]);
  }

  /**
   * Missing every row leaves the selection as it is.
   * @param {(number | null)[]} rows
   * @param {boolean} adding
   */
  function select(rows, adding) {
    const hit = rows.filter((row) => row !== null);
    if (hit.length) marking.select(hit, adding);
    player.update();
  }

  for (const plot of [player.plot, ...player.embeddings, player.parallel]) {
    const { surface } = plot;
    /** @param {number[]} place @param {number} pixels */
    const nearest = (place, pixels) =>
      plot instanceof Scatter ? plot.nearest(place, pixels) : null;
    const start = () => {
      if (plot === player.plot) motion.pause();
      stopReading();
      player.update();
    };
    attachLasso(surface, start, (loop, event) => {
      if (loop.length > 1) return select(plot.within(loop), event.shiftKey);
      const row = nearest(loop[0], pickingRadius(event));
      // A finger cannot hover, so its tap reads the row.
      if (event.pointerType === "touch") read(plot, row, loop[0]);
      else select([row], event.shiftKey);
    });
    surface.addEventListener("pointermove", (event) => {
      const place = pointerIn(event, surface);
      if (!event.buttons) read(plot, nearest(place, pickingRadius(event)), place);
    });
    surface.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType !== "touch") stopReading();
    });
    attachCrosshair(surface, {
      start,
      point: (place) => (place ? read(plot, nearest(place, Infinity), place) : stopReading()),
      next(step) {
        const stop = plot instanceof Scatter ? nextRow(player, plot, step) : undefined;
        if (stop) read(plot, stop.row, stop.place);
        return stop?.place;
      },
      end: (loop, adding) =>
        select(loop.length > 1 ? plot.within(loop) : [nearest(loop[0], Infinity)], adding),
    });
  }
  addEventListener("pointerdown", stopReading);
}

/**
 * Among the selected rows if there are any, from the outermost inwards.
 * @param {Player} player
 * @param {Scatter} plot
 * @param {number} step
 */
function nextRow({ marking: { selection }, hovered }, plot, step) {
  /** @type {{row: number, place: number[], radius: number}[]} */
  const stops = [];
  plot.eachShown((row, x, y) => {
    if (!selection.size || selection.has(row))
      stops.push({ row, place: [x, y], radius: Math.hypot(x - 0.5, y - 0.5) });
  });
  stops.sort((a, b) => b.radius - a.radius);
  const at = stops.findIndex(({ row }) => row === hovered);
  return stops.at(at < 0 ? 0 : (at + step) % stops.length);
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
