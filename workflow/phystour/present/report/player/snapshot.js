/** The frame as a PNG, with its dial and legend, at a size fit for a slide. */
/** @import {Player} from "player/player.js" */
import { CanvasRenderer } from "player/canvas_renderer.js";
import { shownName } from "player/columns.js";
import { DIAL_EXTENT, LETTERS, layOutDial } from "player/dial_layout.js";
import { context2d, element } from "player/dom.js";
import { distinctlyShortened } from "player/names.js";
import { dotDiameter, drawMarks } from "player/scatter.js";

const [SIDE, PANEL, MARGIN] = [1400, 520, 30];
const RADIUS = (PANEL / 2 - MARGIN) / DIAL_EXTENT;
const LINE = 1.5 * LETTERS * RADIUS;

/** @param {Player} player @returns {Promise<Blob | null>} */
export function snapshot(player) {
  const { table, payload, shot, marking } = player;
  const { ink, muted } = payload.palette;
  const renderer = new CanvasRenderer(table);
  renderer.canvas.width = renderer.canvas.height = SIDE;
  renderer.draw(shot, marking.style, dotDiameter(table.rows, SIDE));
  drawMarks(context2d(renderer.canvas), table, shot, {
    edges: player.edges,
    ringed: marking.ringed,
    ink,
    pixel: 2,
  });

  const pen = context2d(element("canvas", { width: SIDE + PANEL, height: SIDE }));
  pen.fillStyle = "white";
  pen.fillRect(0, 0, SIDE + PANEL, SIDE);
  pen.drawImage(renderer.canvas, 0, 0);
  pen.translate(SIDE + PANEL / 2, PANEL / 2);
  Object.assign(pen, {
    font: `${LETTERS * RADIUS}px sans-serif`,
    textAlign: "center",
    textBaseline: "middle",
  });
  Object.assign(pen, { fillStyle: ink, strokeStyle: muted, lineWidth: 2 });
  pen.arc(0, 0, RADIUS, 0, 2 * Math.PI);
  pen.stroke();
  for (const { x, y, name } of layOutDial(shot.frame, player.dial.names)) {
    pen.strokeStyle = name.text ? ink : muted;
    pen.stroke(new Path2D(`M0 0L${RADIUS * x} ${RADIUS * y}`));
    pen.fillText(name.text, RADIUS * name.x, RADIUS * name.y);
  }

  pen.translate(MARGIN - PANEL / 2, PANEL / 2);
  pen.textAlign = "left";
  const column = marking.choices.get(marking.colourKey);
  if (column) pen.fillText(distinctlyShortened([shownName(column)], 28)[0], 0, 0);
  const key = keyOf(player).slice(0, (SIDE - PANEL) / LINE - 1);
  const texts = key.map(([, text]) => text);
  distinctlyShortened(texts, 26).forEach((text, at) => {
    pen.fillStyle = key[at][0] ?? muted;
    pen.fillRect(0, (at + 0.75) * LINE, LINE / 2, LINE / 2);
    pen.fillStyle = ink;
    pen.fillText(text, 0.8 * LINE, (at + 1) * LINE);
  });
  return new Promise((resolve) => pen.canvas.toBlob(resolve));
}

/**
 * Colours and what they stand for.
 * @param {Player} player
 */
function keyOf({ marking }) {
  const { colours, categories, ticks } = marking.colouring;
  const shade = (/** @type {number} */ at) => colours[Math.round((at * (colours.length - 1)) / 2)];
  const shown = [...categories].filter(([code]) => !marking.hiddenHere.has(code));
  return [
    ...(ticks ?? []).map((tick, at) => [shade(at), tick]).reverse(),
    ...shown.map(([code, name]) => [colours[code], name]),
  ];
}
