/** Parallel coordinates (Inselberg, 1985) of the chosen axes. */
/** @import {Style} from "player/types.js" */
/** @import {Table} from "player/table.js" */
import { context2d, element } from "player/dom.js";
import { encloses } from "player/lasso.js";
import { clamp, range } from "player/matrix.js";
import { distinctlyShortened } from "player/names.js";

const LINES = 400;
const [NARROWEST_GAP, LETTER_PIXELS] = [42, 6.6];
const MARGIN = 0.04;

export class Parallel {
  #canvas = element("canvas");
  /**
   * The axes that there is room for.
   * @type {number[]}
   */
  axes = [];
  /** @type {Style | null} */
  #style = null;

  /**
   * @param {HTMLElement} surface
   * @param {HTMLElement} names
   * @param {Table} table
   * @param {string[]} axisNames
   */
  constructor(surface, names, table, axisNames) {
    this.surface = surface;
    this.names = names;
    this.table = table;
    this.axisNames = axisNames;
    surface.prepend(this.#canvas);
    // Rows beyond these limits are drawn at the ends.
    this.limits = range(table.width).map((axis) => {
      const sorted = Float32Array.from(
        table.measured,
        (row) => table.values[row * table.width + axis],
      ).sort();
      const skipped = Math.floor(sorted.length / 1000);
      return [sorted[skipped], sorted[sorted.length - 1 - skipped]];
    });
  }

  /**
   * Does nothing if nothing has changed.
   * @param {number[]} chosen
   * @param {Style} style
   * @param {Set<number>} selection
   */
  draw(chosen, style, selection) {
    const [canvas, pixel] = [this.#canvas, Math.min(devicePixelRatio, 2)];
    const width = Math.round(this.surface.clientWidth * pixel);
    const axes = chosen.slice(0, Math.max(2, this.surface.clientWidth / NARROWEST_GAP));
    if (canvas.width === width && this.#style === style && `${axes}` === `${this.axes}`) return;
    [this.axes, this.#style, canvas.width, canvas.height] = [
      axes,
      style,
      width,
      this.surface.clientHeight * pixel,
    ];
    const names = axes.map((axis) => this.axisNames[axis]);
    const letters = Math.floor(this.surface.clientWidth / axes.length / LETTER_PIXELS);
    this.names.replaceChildren(
      ...distinctlyShortened(names, letters).map((short, at) =>
        element("span", { title: names[at] }, short),
      ),
    );

    const pen = context2d(canvas);
    pen.lineWidth = pixel;
    for (const selected of [false, true]) {
      const rows = style.order.filter((row) => selection.has(row) === selected).slice(0, LINES);
      const darkest = rows.reduce((most, row) => Math.max(most, style.colours[4 * row + 3]), 1);
      const strength = Math.min(3.2 / Math.sqrt(rows.length), 1) / darkest;
      for (const row of rows) {
        const [red, green, blue, opacity] = style.colours.subarray(4 * row);
        pen.strokeStyle = `rgb(${red} ${green} ${blue} / ${strength * opacity})`;
        pen.beginPath();
        axes.forEach((_, at) =>
          pen.lineTo(this.#across(at) * width, this.#down(row, at) * canvas.height),
        );
        pen.stroke();
      }
    }
    pen.fillStyle = "#555b64";
    axes.forEach((_, at) =>
      pen.fillRect(Math.round(this.#across(at) * width), 0, pixel, canvas.height),
    );
  }

  /**
   * The rows that meet an axis inside the loop or, between axes, cross its middle. Undrawn lines
   * count too.
   * @param {number[][]} loop
   */
  within(loop) {
    const sides = loop.map(([x]) => x * this.axes.length - 0.5);
    const [left, right] = [Math.min(...sides), Math.max(...sides)];
    const spanned = range(this.axes.length).filter((at) => at >= left && at <= right);
    const places = spanned.length ? spanned : [clamp((left + right) / 2, 0, this.axes.length - 1)];
    return [...(this.#style?.order ?? [])].filter((row) =>
      places.some((place) => {
        const [before, after] = [
          this.#down(row, Math.floor(place)),
          this.#down(row, Math.ceil(place)),
        ];
        return encloses(loop, this.#across(place), before + (place % 1) * (after - before));
      }),
    );
  }

  /** @param {number} place */
  #across(place) {
    return (place + 0.5) / this.axes.length;
  }

  /** @param {number} row @param {number} place */
  #down(row, place) {
    const axis = this.axes[place];
    const [low, high] = this.limits[axis];
    const share = (this.table.values[row * this.table.width + axis] - low) / (high - low || 1);
    return 1 - MARGIN - (1 - 2 * MARGIN) * clamp(share, 0, 1);
  }
}
