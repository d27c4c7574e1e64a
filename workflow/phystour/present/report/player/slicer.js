/** Slices: only the rows near the plane are shown (Laa, Cook and Valencia, 2020). */
/** @import {Matrix, Slice} from "player/types.js" */
/** @import {Table} from "player/table.js" */
import { gram, identity, multiply, orthonormal, power, scale, transpose } from "player/matrix.js";
import { project } from "player/table.js";

const FIRST_SHARE = 0.15;

/**
 * From the plane.
 * @param {Slice} slice
 * @param {number} row
 * @param {number} x
 * @param {number} y
 */
export function squaredDistance({ squaredLengths, metric }, row, x, y) {
  return (
    squaredLengths[row] - (metric[0][0] * x * x + 2 * metric[0][1] * x * y + metric[1][1] * y * y)
  );
}

/**
 * Thicknesses are in units of the rows' root-mean-square radius, so they carry over between spaces.
 */
export class Slicer {
  /** @type {WeakMap<Matrix, {squaredLengths: Float32Array, radius: number, inverse: Matrix}>} */
  #measured = new WeakMap();

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** @param {Matrix} space */
  measure(space) {
    let known = this.#measured.get(space);
    if (!known) {
      const squaredLengths = this.table.squaredLengths(space);
      const inverse = multiply(power(gram(space), -1), transpose(space));
      known = { squaredLengths, radius: this.table.rootMean(squaredLengths), inverse };
      this.#measured.set(space, known);
    }
    return known;
  }

  /**
   * Distances are always measured in the tour's space, so that leaving the tour changes none.
   * @param {number} thickness
   * @param {Matrix} space
   * @param {Matrix | null} freeFrame Null on a tour, whose planes are orthonormal in its space.
   * @returns {Slice}
   */
  slice(thickness, space, freeFrame) {
    const { squaredLengths, radius, inverse } = this.measure(space);
    const limit = (thickness * radius) ** 2;
    if (!freeFrame) return { squaredLengths, metric: identity(2), limit };
    const plane = multiply(inverse, freeFrame);
    const xy = project(this.table, multiply(space, orthonormal(plane)));
    const squares = squaredLengths.map((sum, row) => sum - xy[2 * row] ** 2 - xy[2 * row + 1] ** 2);
    return { squaredLengths: squares, metric: scale(identity(2), 0), limit };
  }

  /**
   * A thickness to start with, in the slider's steps.
   * @param {Slice} unit Of thickness 1.
   * @param {Matrix} frame
   */
  suggest(unit, frame) {
    const xy = project(this.table, frame);
    const squares = Float32Array.from(this.table.measured, (row) =>
      squaredDistance(unit, row, xy[2 * row], xy[2 * row + 1]),
    );
    const thickness = Math.sqrt(
      Math.max(squares.sort()[Math.floor(FIRST_SHARE * squares.length)], 0) / unit.limit,
    );
    return Math.floor(100 * thickness + 1) / 100;
  }
}
