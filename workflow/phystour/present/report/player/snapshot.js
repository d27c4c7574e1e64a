/** The frame as a PNG, with its dial and legend, at a size fit for a slide. */
/** @import {Player} from "player/player.js" */
import { CanvasRenderer } from "player/canvas_renderer.js";
import { DIAL_EXTENT, LETTERS, layOutDial } from "player/dial.js";
import { context2d, element, shortened } from "player/dom.js";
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
  for (const { x, y, name } of layOutDial(shot.frame, payload.axes)) {
    pen.strokeStyle = name.text ? ink : muted;
    pen.stroke(new Path2D(`M0 0L${RADIUS * x} ${RADIUS * y}`));
    pen.fillText(name.text, RADIUS * name.x, RADIUS * name.y);
  }

  pen.translate(MARGIN - PANEL / 2, PANEL / 2);
  pen.textAlign = "left";
  pen.fillText(shortened(marking.choices.get(marking.colourKey)?.name ?? "", 28), 0, 0);
  keyOf(player)
    .slice(0, (SIDE - PANEL) / LINE - 1)
    .forEach(([colour, text], at) => {
      pen.fillStyle = colour;
      pen.fillRect(0, (at + 0.75) * LINE, LINE / 2, LINE / 2);
      pen.fillStyle = ink;
      pen.fillText(shortened(text, 26), 0.8 * LINE, (at + 1) * LINE);
    });
  return new Promise((resolve) => pen.canvas.toBlob(resolve));
}

/**
 * Colours and what they stand for.
 * @param {Player} player
 */
function keyOf({ marking }) {
  const { colours, names, ticks } = marking.colouring;
  if (ticks)
    return ticks
      .map((tick, at) => [colours[Math.round((at * (colours.length - 1)) / 2)], tick])
      .reverse();
  return (names ?? [])
    .map((name, code) => [colours[code], name])
    .filter((_, code) => !marking.hiddenHere.has(code));
}
