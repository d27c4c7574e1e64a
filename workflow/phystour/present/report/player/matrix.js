/** Linear algebra on small matrices. */
/** @import {Matrix} from "player/types.js" */

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, at) => at);

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} a @param {number[]} b */
export const dot = (a, b) => a.reduce((total, value, at) => total + value * b[at], 0);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {number} size @returns {Matrix} */
export const identity = (size) => range(size).map((i) => range(size).map((j) => Number(i === j)));

/** @param {Matrix} a @returns {Matrix} */
export const transpose = (a) => a[0].map((_, j) => a.map((row) => row[j]));

/** @param {Matrix} a @param {number} factor */
export const scale = (a, factor) => a.map((row) => row.map((value) => value * factor));

/** @param {Matrix} a @param {number} ofA @param {Matrix} b @param {number} ofB */
export const mix = (a, ofA, b, ofB) =>
  a.map((row, i) => row.map((v, j) => ofA * v + ofB * b[i][j]));

/** @param {Matrix} a */
export const trace = (a) => sum(a.map((row, i) => row[i]));

/** @param {Matrix} a @param {number[]} kept */
export const submatrix = (a, kept) => kept.map((i) => kept.map((j) => a[i][j]));

/** @param {number} angle @returns {Matrix} */
export const rotation = (angle) => [
  [Math.cos(angle), -Math.sin(angle)],
  [Math.sin(angle), Math.cos(angle)],
];

/** @param {...Matrix} factors */
export function multiply(...factors) {
  return factors.reduce((a, b) => {
    const columns = transpose(b);
    return a.map((row) => columns.map((column) => dot(row, column)));
  });
}

/**
 * aᵀa.
 * @param {Matrix} a
 */
export const gram = (a) => multiply(transpose(a), a);

/**
 * The covariance of a view.
 * @param {Matrix} covariance
 * @param {Matrix} frame
 */
export const seenThrough = (covariance, frame) => multiply(transpose(frame), covariance, frame);

/**
 * Of a symmetric matrix, by Jacobi's rotations.
 * @param {Matrix} symmetric
 * @returns {{value: number, vector: number[]}[]} The largest first.
 */
export function eigenpairs(symmetric) {
  const a = symmetric.map((row) => [...row]);
  const vectors = identity(a.length);
  for (let sweep = 0, settled = false; sweep < 40 && !settled; sweep++) {
    settled = true;
    for (let i = 0; i < a.length; i++) {
      for (let j = 0; j < i; j++) {
        if (Math.abs(a[i][j]) <= 1e-15 * (Math.abs(a[i][i]) + Math.abs(a[j][j]))) continue;
        settled = false;
        const angle = Math.atan((2 * a[i][j]) / (a[i][i] - a[j][j])) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        for (const row of a)
          [row[i], row[j]] = [cos * row[i] + sin * row[j], cos * row[j] - sin * row[i]];
        for (const rows of [a, vectors]) {
          const [first, second] = [rows[i], rows[j]];
          rows[i] = first.map((value, k) => cos * value + sin * second[k]);
          rows[j] = second.map((value, k) => cos * value - sin * first[k]);
        }
      }
    }
  }
  return vectors.map((vector, i) => ({ value: a[i][i], vector })).sort((p, q) => q.value - p.value);
}

/**
 * Of a symmetric matrix. Null directions are kept finite.
 * @param {Matrix} a
 * @param {number} exponent
 */
export function power(a, exponent) {
  const pairs = eigenpairs(a);
  const floor = 1e-14 * pairs[0].value || 1;
  const raised = pairs.map(({ value, vector }) =>
    vector.map((v) => v * Math.max(value, floor) ** exponent),
  );
  return multiply(transpose(pairs.map(({ vector }) => vector)), raised);
}

/**
 * The orthonormal basis nearest to this one.
 * @param {Matrix} basis
 */
export const orthonormal = (basis) => multiply(basis, power(gram(basis), -0.5));

/**
 * Of a positive definite matrix, by Gauss–Jordan elimination.
 * @param {Matrix} positive
 */
export function invert(positive) {
  const inverse = positive.map((row) => [...row]);
  let logDeterminant = 0;
  inverse.forEach((pivotRow, k) => {
    const pivot = pivotRow[k];
    logDeterminant += Math.log(pivot);
    pivotRow[k] = 1;
    for (let j = 0; j < pivotRow.length; j++) pivotRow[j] /= pivot;
    for (const row of inverse) {
      if (row === pivotRow) continue;
      const factor = row[k];
      row[k] = 0;
      for (let j = 0; j < row.length; j++) row[j] -= factor * pivotRow[j];
    }
  });
  return { inverse, logDeterminant };
}
