/** A square plot of the rows: the tour, or an embedding. */
/** @import {Points, Renderer, Shot, Style} from "player/types.js" */
import { CanvasRenderer } from "player/canvas_renderer.js";
import { context2d, element } from "player/dom.js";
import { encloses } from "player/lasso.js";
import { clamp } from "player/matrix.js";
import { squaredDistance } from "player/slicer.js";
import { projectRow } from "player/table.js";

const RING_RADIUS = 6;

/**
 * In pixels, for a plot of this side.
 * @param {number} rows
 * @param {number} side
 */
export const dotDiameter = (rows, side) =>
  Math.max((side / 500) * clamp(210 / Math.sqrt(rows), 1, 8), rows > 30000 ? 1 : 2);

export class Scatter {
  #overlay = element("canvas", { className: "overlay" });
  /** @type {{shot: Shot, style: Style} | null} */
  #drawn = null;
  /** @type {{shot: Shot, xy: Float32Array} | null} */
  #projected = null;

  /** @param {HTMLElement} surface @param {Points} points */
  constructor(surface, points) {
    this.surface = surface;
    this.points = points;
    /** @type {Renderer} */
    this.renderer = new CanvasRenderer(points);
    surface.prepend(this.renderer.canvas, this.#overlay);
  }

  /** @param {Renderer} renderer */
  use(renderer) {
    this.renderer.canvas.replaceWith(renderer.canvas);
    this.renderer = renderer;
    this.#drawn = this.#projected = null;
  }

  /**
   * Does nothing if nothing has changed.
   * @param {Shot} shot
   * @param {Style} style
   */
  draw(shot, style) {
    const side = Math.round(this.surface.clientWidth * Math.min(devicePixelRatio, 2)) || 1;
    const { canvas } = this.renderer;
    if (canvas.width !== side || canvas.height !== side) canvas.width = canvas.height = side;
    else if (this.#drawn?.shot === shot && this.#drawn.style === style) return;
    this.renderer.draw(shot, style, dotDiameter(this.points.rows, side));
    this.#drawn = { shot, style };
  }

  /** @param {number[]} edges Pairs of rows. @param {number[]} ringed @param {string} ink */
  annotate(edges, ringed, ink) {
    this.#overlay.hidden = !edges.length && !ringed.length;
    if (this.#overlay.hidden || !this.#drawn) return;
    this.#overlay.width = this.#overlay.height = this.renderer.canvas.width;
    const pixel = this.#overlay.width / this.surface.clientWidth;
    drawMarks(context2d(this.#overlay), this.points, this.#drawn.shot, {
      edges,
      ringed,
      ink,
      pixel,
    });
  }

  /**
   * The rows that are drawn in full, each with its place as shares of the side.
   * @param {(row: number, x: number, y: number) => void} visit
   */
  eachShown(visit) {
    if (!this.#drawn) return;
    const { shot, style } = this.#drawn;
    if (this.#projected?.shot !== shot)
      this.#projected = { shot, xy: this.renderer.project(shot.frame) };
    const { xy } = this.#projected;
    for (const row of style.order) {
      const [x, y] = [xy[2 * row], xy[2 * row + 1]];
      if (shot.slice && squaredDistance(shot.slice, row, x, y) > shot.slice.limit) continue;
      visit(row, 0.5 + x / shot.reach / 2, 0.5 - y / shot.reach / 2);
    }
  }

  /** @param {number[]} place @param {number} pixels At most. @returns {number | null} */
  nearest([left, top], pixels) {
    let [best, least] = [/** @type {number | null} */ (null), pixels / this.surface.clientWidth];
    this.eachShown((row, x, y) => {
      if (Math.abs(x - left) > least) return;
      const distance = Math.hypot(x - left, y - top);
      if (distance <= least) [best, least] = [row, distance];
    });
    return best;
  }

  /** @param {number[][]} loop */
  within(loop) {
    const rows = /** @type {number[]} */ ([]);
    this.eachShown((row, x, y) => encloses(loop, x, y) && rows.push(row));
    return rows;
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Points} points
 * @param {Shot} shot
 * @param {{edges: number[], ringed: number[], ink: string, pixel: number}} marks
 */
export function drawMarks(pen, points, { frame, reach }, { edges, ringed, ink, pixel }) {
  const half = pen.canvas.height / 2;
  /** @param {number} row @returns {[number, number]} */
  const place = (row) => {
    const [x, y] = projectRow(points, row, frame);
    return [half * (1 + x / reach), half * (1 - y / reach)];
  };
  Object.assign(pen, { strokeStyle: ink, lineWidth: pixel, globalAlpha: 0.45 });
  pen.beginPath();
  edges.forEach((row, at) => (at % 2 ? pen.lineTo(...place(row)) : pen.moveTo(...place(row))));
  pen.stroke();
  pen.globalAlpha = 1;
  for (const row of ringed) {
    pen.beginPath();
    pen.arc(...place(row), RING_RADIUS * pixel, 0, 2 * Math.PI);
    pen.stroke();
  }
}
