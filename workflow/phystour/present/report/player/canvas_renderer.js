/**
 * Projects in JavaScript and writes the pixels itself, which is far quicker than a path for each
 * row.
 */
/** @import {Matrix, Points, Renderer, Shot, Slice, Style} from "player/types.js" */
import { context2d } from "player/dom.js";
import { squaredDistance } from "player/slicer.js";
import { project } from "player/table.js";

// As little-endian RGBA.
const WHITE = 0xffffffff | 0;
const OUTSIDE_SLICE = 0xffdcd8d5 | 0;

/** @implements {Renderer} */
export class CanvasRenderer {
  kind = /** @type {const} */ ("canvas");
  canvas = document.createElement("canvas");
  #image = new ImageData(1, 1);
  /** @type {ReturnType<typeof lineUp> | null} */
  #queue = null;

  /** @param {Points} points */
  constructor(points) {
    this.points = points;
  }

  /** @param {Matrix} frame */
  project(frame) {
    return project(this.points, frame);
  }

  /** @param {Shot} shot @param {Style} style @param {number} diameter */
  draw({ frame, reach, slice }, style, diameter) {
    const size = this.canvas.width;
    if (this.#image.width !== size) this.#image = new ImageData(size, size);
    if (this.#queue?.style !== style) this.#queue = lineUp(this.points, style);
    const pixels = new Int32Array(this.#image.data.buffer).fill(WHITE);
    project(this.#queue.points, frame, this.#queue.xy);
    paint(pixels, size, this.#queue, size / 2 / reach, slice, stamp(diameter, size));
    context2d(this.canvas).putImageData(this.#image, 0, 0);
  }
}

/**
 * The rows in the order of drawing, so that a frame reads memory straight through.
 * @param {Points} points
 * @param {Style} style
 */
function lineUp({ values, width }, style) {
  const rows = style.order.length;
  const colours = new Int32Array(style.colours.buffer);
  const points = { values: new Float32Array(rows * width), rows, width };
  const inks = new Int32Array(rows);
  style.order.forEach((row, turn) => {
    inks[turn] = colours[row];
    for (let axis = 0; axis < width; axis++)
      points.values[turn * width + axis] = values[row * width + axis];
  });
  return { style, points, inks, xy: new Float32Array(2 * rows) };
}

/**
 * @param {Int32Array} pixels
 * @param {number} size
 * @param {ReturnType<typeof lineUp>} queue
 * @param {number} factor Pixels to a unit.
 * @param {Slice | null} slice
 * @param {ReturnType<typeof stamp>} dot
 */
function paint(pixels, size, { style, inks, xy }, factor, slice, { side, offsets, covers }) {
  const room = size - side + 1;
  for (let turn = 0; turn < inks.length; turn++) {
    const x = xy[2 * turn];
    const y = xy[2 * turn + 1];
    const left = room / 2 + factor * x;
    const top = room / 2 - factor * y;
    if (!(left >= 0 && top >= 0 && left < room && top < room)) continue;
    const corner = (top | 0) * size + (left | 0);
    if (slice && squaredDistance(slice, style.order[turn], x, y) > slice.limit) {
      if (pixels[corner] === WHITE) pixels[corner] = OUTSIDE_SLICE;
      continue;
    }
    const ink = inks[turn];
    // Fewer rows are seen in a slice, so they can be darker.
    const opacity = slice ? Math.min(2 * (ink >>> 24), 255) : ink >>> 24;
    for (let part = 0; part < offsets.length; part++) {
      const at = corner + offsets[part];
      pixels[at] = blend(pixels[at], ink, (opacity * covers[part]) >> 8);
    }
  }
}

/**
 * Red and blue share one multiplication.
 * @param {number} under
 * @param {number} over
 * @param {number} share Of 256.
 */
function blend(under, over, share) {
  const redBlue =
    Math.imul(over & 0xff00ff, share) + Math.imul(under & 0xff00ff, 256 - share) + 0x800080;
  const green = Math.imul(over & 0xff00, share) + Math.imul(under & 0xff00, 256 - share) + 0x8000;
  return 0xff000000 | ((redBlue >>> 8) & 0xff00ff) | ((green >>> 8) & 0xff00);
}

/**
 * The pixels of a disc, and how much of each it covers, of 256.
 * @param {number} diameter
 * @param {number} size
 */
function stamp(diameter, size) {
  const side = Math.ceil(diameter);
  const [offsets, covers] = /** @type {number[][]} */ ([[], []]);
  for (let down = 0; down < side; down++) {
    for (let across = 0; across < side; across++) {
      const cover = diameter / 2 + 0.5 - Math.hypot(down - (side - 1) / 2, across - (side - 1) / 2);
      if (cover < 0.1) continue;
      offsets.push(down * size + across);
      covers.push(256 * Math.min(cover, 1));
    }
  }
  return { side, offsets: Int32Array.from(offsets), covers: Int32Array.from(covers) };
}
