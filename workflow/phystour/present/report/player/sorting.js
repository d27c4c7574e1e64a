/**
 * How well some axes sort rows into the selection and the rest. An accuracy is the share of each
 * side's weight that is sorted correctly, averaged over the two sides.
 */
/** @import {Side} from "player/contrast.js" */
/** @import {Table} from "player/table.js" */
import { dot, invert, submatrix } from "player/matrix.js";

/** @typedef {ReturnType<typeof bestCut>} Cut */

/**
 * Each row goes to the side under whose Gaussian it is likelier.
 * @param {Table} table
 * @param {Side[]} sides
 * @param {number[]} axes
 */
export function gaussianAccuracy(table, sides, axes) {
  const misfits = sides.map(({ mean, covariance }) => {
    const { inverse, logDeterminant } = invert(submatrix(covariance, axes));
    return (/** @type {number} */ row) => {
      const offset = axes.map((axis) => table.values[row * table.width + axis] - mean[axis]);
      return inverse.reduce((sum, one, at) => sum + offset[at] * dot(one, offset), logDeterminant);
    };
  });
  const [first, second] = sides.map(({ rows }, side) => {
    const right = rows.filter((row) => misfits[side](row) < misfits[1 - side](row));
    return table.weightOf(right) / table.weightOf(rows);
  });
  return (first + second) / 2;
}

/**
 * The range of one axis that sorts best, by Kadane's maximum subarray (Bentley, 1984). `ends` are
 * its lowest and highest row, `open` whether no row lies beyond them, and `holds` the share of each
 * side that lies in it.
 * @param {Table} table
 * @param {Side[]} sides
 * @param {number} axis
 */
export function bestCut(table, sides, axis) {
  const entries = sides.flatMap(({ rows }, side) => {
    const total = table.weightOf(rows);
    return Array.from(rows, (row) => {
      const value = table.values[row * table.width + axis];
      return { row, side, value, share: table.weights[row] / total };
    });
  });
  entries.sort((a, b) => a.value - b.value);
  let best = { accuracy: 0.5, ends: [entries[0].row, entries[0].row], holds: [0, 0] };
  let [first, holds] = [0, [0, 0]];
  entries.forEach(({ row, side, value, share }, at) => {
    holds[side] += share;
    // No cut can part equal values.
    if (entries[at + 1]?.value === value) return;
    const accuracy = (1 + holds[0] - holds[1]) / 2;
    if (accuracy > best.accuracy)
      best = { accuracy, ends: [entries[first].row, row], holds: [...holds] };
    if (accuracy <= 0.5) [first, holds] = [at + 1, [0, 0]];
  });
  return { ...best, open: [0, -1].map((end) => entries.at(end)?.row === best.ends.at(end)) };
}
