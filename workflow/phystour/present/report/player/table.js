/** The rows along the dial's axes, made from the user's columns as prepare/preparation.py does. */
/** @import {Coordinate, Matrix, Payload, Points} from "player/types.js" */
import { range } from "player/matrix.js";

const ROWS_MEASURED = 4000;

export class Table {
  /** @param {Payload} payload */
  constructor(payload) {
    const columns = transformed(payload);
    this.rows = payload.rowNumbers.length;
    this.width = payload.axes.length;
    const weights = new Float64Array(payload.weights);
    const heaviest = weights.reduce((most, weight) => Math.max(most, weight));
    this.weights = weights.map((weight) => weight / heaviest);
    /** Of the user's columns, after any logarithm, cut or unit rows. */
    this.columnSpreads = columns.map((column) =>
      this.rootMean(column.map((value) => value * value)),
    );
    this.values = new Float32Array(this.rows * this.width);
    for (let axis = 0; axis < this.width; axis++) {
      const total = new Float64Array(this.rows);
      columns.forEach((column, at) => {
        const factor = payload.toColumns[at][axis];
        if (factor) for (let row = 0; row < total.length; row++) total[row] += factor * column[row];
      });
      for (let row = 0; row < total.length; row++)
        this.values[row * this.width + axis] = total[row];
    }
    /** Enough rows to set a scale by. */
    this.measured = interleaved(this.rows).slice(0, ROWS_MEASURED);
    this.covariance = this.moments(this.measured).covariance;
  }

  /** @param {ArrayLike<number>} squares One for each row. */
  rootMean(squares) {
    let [total, weight] = [0, 0];
    for (let row = 0; row < this.rows; row++) {
      total += this.weights[row] * squares[row];
      weight += this.weights[row];
    }
    return Math.sqrt(total / weight);
  }

  /** @param {Iterable<number>} rows */
  weightOf(rows) {
    let total = 0;
    for (const row of rows) total += this.weights[row];
    return total;
  }

  /**
   * Weighted, with Kish's (1965) effective size.
   * @param {Uint32Array} rows
   */
  moments(rows) {
    const { values, width, weights } = this;
    const total = this.weightOf(rows);
    const mean = range(width).map(
      (axis) =>
        rows.reduce((sum, row) => sum + weights[row] * values[row * width + axis], 0) / total,
    );
    const [products, offset] = [new Float64Array(width * width), new Float64Array(width)];
    for (const row of rows) {
      const share = weights[row] / total;
      for (let i = 0; i < width; i++) {
        offset[i] = values[row * width + i] - mean[i];
        for (let j = 0; j <= i; j++) products[i * width + j] += share * offset[i] * offset[j];
      }
    }
    const covariance = mean.map((_, i) =>
      mean.map((_, j) => products[Math.max(i, j) * width + Math.min(i, j)]),
    );
    return {
      mean,
      covariance,
      size: 1 / rows.reduce((sum, row) => sum + (weights[row] / total) ** 2, 0),
    };
  }

  /**
   * Half the side of a square that holds the rows without giving way to a few far ones.
   * @param {Matrix} frame
   */
  reach(frame, rows = this.measured) {
    const extents = Array.from(rows.subarray(0, ROWS_MEASURED), (row) => {
      const [x, y] = projectRow(this, row, frame);
      return { extent: Math.max(Math.abs(x), Math.abs(y)), weight: this.weights[row] };
    }).sort((a, b) => b.extent - a.extent);
    const total = extents.reduce((sum, { weight }) => sum + weight, 0);
    const [bulk, rim] = [0.03, 0.0001].map((share) => {
      let beyond = 0;
      return extents.find(({ weight }) => (beyond += weight) > share * total)?.extent ?? 0;
    });
    return 1.06 * (Math.min(rim, 1.6 * bulk) || extents[0].extent || 1);
  }

  /**
   * Of each row, in a tour's space.
   * @param {Matrix} space
   */
  squaredLengths(space) {
    const lengths = new Float32Array(this.rows);
    for (let direction = 0; direction < space[0].length; direction += 2) {
      const xy = project(
        this,
        space.map((row) => [row[direction], row[direction + 1] ?? 0]),
      );
      for (let row = 0; row < this.rows; row++)
        lengths[row] += xy[2 * row] ** 2 + xy[2 * row + 1] ** 2;
    }
    return lengths;
  }
}

/**
 * Centred.
 * @param {Payload} payload
 */
function transformed({ coordinates, unitRows, centre }) {
  let columns = coordinates.map(cutAndLogged);
  if (unitRows) {
    const scaled = columns.map((column, at) =>
      column.map((v) => (v - unitRows.centre[at]) / unitRows.scale[at]),
    );
    const lengths = scaled[0].map((_, row) =>
      Math.sqrt(scaled.reduce((sum, one) => sum + one[row] ** 2, 0)),
    );
    columns = scaled.map((column) => column.map((value, row) => value / (lengths[row] || 1)));
  }
  return columns.map((column, at) => column.map((value) => value - centre[at]));
}

/** @param {Coordinate} coordinate */
function cutAndLogged({ values, cut, log }) {
  let column = new Float64Array(values);
  if (cut) {
    column = column.map((value) => {
      const rest = (value - cut.start) % cut.period;
      return cut.start + (rest < 0 ? rest + cut.period : rest);
    });
  }
  return log ? column.map(Math.log) : column;
}

/**
 * An order in which no group of a sorted table covers another, and any first part is a fair sample.
 * @param {number} rows
 */
export function interleaved(rows) {
  const order = Uint32Array.from(range(rows));
  const random = seededRandom();
  for (let last = rows - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [order[last], order[other]] = [order[other], order[last]];
  }
  return order;
}

/**
 * The same numbers in (0, 1) for every reader, so that a link shows the same (Park and Miller,
 * 1988).
 */
export function seededRandom() {
  let state = 20050101;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** @param {Points} points @param {number} row @param {Matrix} frame */
export function projectRow({ values, width }, row, frame) {
  let [x, y] = [0, 0];
  for (let axis = 0; axis < width; axis++) {
    x += values[row * width + axis] * frame[axis][0];
    y += values[row * width + axis] * frame[axis][1];
  }
  return [x, y];
}

/**
 * x and y of each row.
 * @param {Points} points
 * @param {Matrix} frame
 */
export function project({ values, rows, width }, frame, xy = new Float32Array(2 * rows)) {
  xy.fill(0);
  // Four axes at a time keep their factors in registers, which halves the time.
  for (let first = 0; first < width; first += 4) {
    const [x0, y0, x1, y1, x2, y2, x3, y3] = Float64Array.from(
      range(8),
      (at) => frame[first + (at >> 1)]?.[at & 1] ?? 0,
    );
    const [second, third, fourth] = Int32Array.of(1, 2, 3).map((step) =>
      Math.min(step, width - 1 - first),
    );
    for (let out = 0, at = first; out < 2 * rows; out += 2, at += width) {
      const a = values[at];
      const b = values[at + second];
      const c = values[at + third];
      const d = values[at + fourth];
      xy[out] += a * x0 + b * x1 + c * x2 + d * x3;
      xy[out + 1] += a * y0 + b * y1 + c * y2 + d * y3;
    }
  }
  return xy;
}
