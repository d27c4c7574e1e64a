/**
 * Two sets of rows, each summed up by its mean and covariance, and the Bhattacharyya (1943)
 * distance between those Gaussians. Unlike Fisher's discriminant it also sees rows that differ only
 * in their spread, such as a cluster between two others.
 */
/** @import {Matrix} from "player/types.js" */
import * as m from "player/matrix.js";

/** @typedef {{shift: number[], inside: Matrix, outside: Matrix}} Contrast */
/** @typedef {{rows: Uint32Array, size: number, mean: number[], covariance: Matrix}} Side */

/** @param {Contrast} contrast @param {number[]} axes @returns {Contrast} */
export function among({ shift, inside, outside }, axes) {
  return {
    shift: axes.map((axis) => shift[axis]),
    inside: m.submatrix(inside, axes),
    outside: m.submatrix(outside, axes),
  };
}

/**
 * The distance, and how much of it is lost with each axis.
 * @param {Contrast} contrast
 */
export function bhattacharyya({ shift, inside, outside }) {
  const [both, first, second] = [m.mix(inside, 0.5, outside, 0.5), inside, outside].map(m.invert);
  const direction = both.inverse.map((row) => m.dot(row, shift));
  const shapes = both.logDeterminant / 2 - (first.logDeterminant + second.logDeterminant) / 4;
  const losses = direction.map((part, at) => {
    const [ofBoth, ofFirst, ofSecond] = [both, first, second].map(({ inverse }) => inverse[at][at]);
    return part ** 2 / ofBoth / 8 + Math.log((ofFirst * ofSecond) / ofBoth ** 2) / 4;
  });
  return { distance: m.dot(shift, direction) / 8 + shapes, direction, losses };
}

/**
 * The best pair among Fisher's direction and those in which the spreads differ most (Fukunaga,
 * 1990).
 * @param {Contrast} contrast
 */
export function bestPlane(contrast) {
  const whitening = m.power(m.mix(contrast.inside, 0.5, contrast.outside, 0.5), -0.5);
  const spreads = m
    .eigenpairs(m.seenThrough(contrast.inside, whitening))
    .map(({ vector }) => vector);
  const extremes = spreads.filter((_, at) => at < 2 || at >= spreads.length - 2);
  const [fisher] = m.multiply([contrast.shift], whitening);
  const unit = [fisher.map((part) => part / (Math.hypot(...fisher) || 1)), ...extremes];
  const planes = unit.flatMap((first, at) =>
    unit.slice(at + 1).flatMap((second) => {
      const overlap = m.dot(first, second);
      const upright = second.map(
        (part, axis) => (part - overlap * first[axis]) / Math.sqrt(1 - overlap ** 2),
      );
      return Math.abs(overlap) < 0.99 ? [m.multiply(whitening, m.transpose([first, upright]))] : [];
    }),
  );
  const scores = planes.map((plane) => {
    const [inside, outside] = [contrast.inside, contrast.outside].map((side) =>
      m.seenThrough(side, plane),
    );
    return (
      bhattacharyya({ shift: m.multiply([contrast.shift], plane)[0], inside, outside }).distance ||
      0
    );
  });
  return planes[scores.indexOf(Math.max(...scores))];
}
