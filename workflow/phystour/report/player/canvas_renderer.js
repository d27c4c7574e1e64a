/** Projects in JavaScript and writes the pixels itself, which is far quicker than a path for each row. */
/** @import {Matrix, Points, Renderer, Shot, Style} from "player/types.js" */
import { context2d } from "player/dom.js";
import { squaredDistance } from "player/slicer.js";
import { project } from "player/table.js";

// As little-endian RGBA.
const WHITE = 0xffffffff;
const OUTSIDE_SLICE = 0xffdcd8d5;

/** @implements {Renderer} */
export class CanvasRenderer {
  kind = /** @type {const} */ ("canvas");
  canvas = document.createElement("canvas");
  #image = new ImageData(1, 1);

  /** @param {Points} points */
  constructor(points) {
    this.points = points;
    this.xy = new Float32Array(2 * points.rows);
  }

  /** @param {Matrix} frame */
  project(frame) {
    return project(this.points, frame);
  }

  /** @param {Shot} shot @param {Style} style @param {number} diameter */
  draw({ frame, reach, slice }, { colours, order }, diameter) {
    const size = this.canvas.width;
    if (this.#image.width !== size) this.#image = new ImageData(size, size);
    const pixels = new Uint32Array(this.#image.data.buffer).fill(WHITE);
    const inks = new Uint32Array(colours.buffer);
    const xy = project(this.points, frame, this.xy);
    const { side, offsets, covers } = stamp(diameter, size);
    const factor = size / 2 / reach;
    const middle = (size - side + 1) / 2;
    for (let turn = 0; turn < order.length; turn++) {
      const row = order[turn];
      const left = middle + factor * xy[2 * row];
      const top = middle - factor * xy[2 * row + 1];
      if (!(left >= 0 && top >= 0 && left <= size - side && top <= size - side)) continue;
      const corner = (top | 0) * size + (left | 0);
      if (slice && squaredDistance(slice, row, xy[2 * row], xy[2 * row + 1]) > slice.limit) {
        if (pixels[corner] === WHITE) pixels[corner] = OUTSIDE_SLICE;
        continue;
      }
      const ink = inks[row];
      // Fewer rows are seen in a slice, so they can be darker.
      const opacity = slice ? Math.min(2 * (ink >>> 24), 255) : ink >>> 24;
      for (let dot = 0; dot < offsets.length; dot++) {
        const at = corner + offsets[dot];
        pixels[at] = blend(pixels[at], ink, (opacity * covers[dot]) >> 8);
      }
    }
    context2d(this.canvas).putImageData(this.#image, 0, 0);
  }
}

/** Red and blue share one multiplication. @param {number} under @param {number} over @param {number} share Of 256. */
function blend(under, over, share) {
  const redBlue = Math.imul(over & 0xff00ff, share) + Math.imul(under & 0xff00ff, 256 - share) + 0x800080;
  const green = Math.imul(over & 0xff00, share) + Math.imul(under & 0xff00, 256 - share) + 0x8000;
  return 0xff000000 | ((redBlue >>> 8) & 0xff00ff) | ((green >>> 8) & 0xff00);
}

/** The pixels of a disc, and how much of each it covers, of 256. @param {number} diameter @param {number} size */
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
