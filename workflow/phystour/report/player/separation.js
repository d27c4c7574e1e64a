/**
 * The linear view that best tells some rows from the rest.
 * Each side is summed up by its mean and covariance, and the Bhattacharyya (1943) distance between
 * the two Gaussians is the score. Unlike Fisher's discriminant it also sees rows that differ only
 * in their spread, such as a cluster between two others.
 */
/** @import {Matrix} from "player/types.js" */
/** @import {Table} from "player/table.js" */
import { spaceOf } from "player/frames.js";
import * as m from "player/matrix.js";
import { project } from "player/table.js";

/** @typedef {{shift: number[], inside: Matrix, outside: Matrix}} Contrast */

const RIDGE = 1e-8;
const LEAST_SHARE = 0.04;

/**
 * @param {Table} table
 * @param {Uint32Array} selected
 * @param {Uint32Array} rest
 * @param {number[]} chosen The axes that may take part.
 */
export function separate(table, selected, rest, chosen) {
  const sides = [table.moments(selected), table.moments(rest)];
  const sizes = sides.map(({ size }) => size);
  const pooled = m.mix(
    sides[0].covariance,
    sizes[0] / m.sum(sizes),
    sides[1].covariance,
    sizes[1] / m.sum(sizes),
  );
  // A few rows in many dimensions look flat in some of them by chance.
  const trusts = sizes.map((size) => (size - 1) / (size - 1 + chosen.length));
  const [inside, outside] = sides.map(({ covariance }, side) =>
    m.mix(
      m.mix(covariance, trusts[side], pooled, 1 - trusts[side]),
      1,
      m.identity(table.width),
      RIDGE,
    ),
  );
  const whole = {
    shift: sides[0].mean.map((mean, axis) => mean - sides[1].mean[axis]),
    inside,
    outside,
  };

  /**
   * What an irrelevant axis adds among `count`: a χ² variable, here far out in its tail.
   * @param {number} count
   */
  const chance = (count) => {
    const freedom = 1 + count * Math.min(...trusts) ** 2;
    return ((freedom + 3 * Math.sqrt(2 * freedom) + 4) * (1 / sizes[0] + 1 / sizes[1])) / 8;
  };
  const { needed, spare } = eliminate(whole, chosen, chance);
  const axes = needed.map(({ axis }) => axis);
  const frame =
    axes.length > 1
      ? m.multiply(spaceOf(table.width, axes), bestPlane(among(whole, axes)))
      : spaceOf(table.width, [...axes, ...spare].slice(0, 2));
  const scaled = m.multiply(frame, m.power(m.seenThrough(table.covariance, frame), -0.5));
  const view = axes.length > 1 ? scaled : frame;
  return {
    frame: view,
    drivers: needed.map(({ axis, loss }) => ({
      axis,
      share: loss / m.sum(needed.map((one) => one.loss)),
      shift: whole.shift[axis] / Math.sqrt(outside[axis][axis]),
      spread: Math.sqrt(inside[axis][axis] / outside[axis][axis]),
    })),
    accuracy: accuracy(
      table,
      view,
      [selected, rest],
      sides.map(({ mean }) => mean),
      [inside, outside],
    ),
  };
}

/** @param {Contrast} contrast @param {number[]} axes @returns {Contrast} */
function among({ shift, inside, outside }, axes) {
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
function bhattacharyya({ shift, inside, outside }) {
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
 * Backward elimination, which keeps axes that only matter together. Both lists start with the most
 * telling.
 * @param {Contrast} whole
 * @param {number[]} chosen
 * @param {(count: number) => number} chance
 */
function eliminate(whole, chosen, chance) {
  const alone = whole.shift.map((_, axis) => bhattacharyya(among(whole, [axis])).distance);
  /** @type {number[]} */
  const spare = [];
  for (let axes = chosen; axes.length; axes = axes.filter((axis) => axis !== spare[0])) {
    const { distance, losses } = bhattacharyya(among(whole, axes));
    const ranked = axes
      .map((axis, at) => ({ axis, loss: losses[at] }))
      .sort((a, b) => b.loss - a.loss);
    const idle = ranked.filter(
      ({ loss }) => loss < Math.max(LEAST_SHARE * distance, chance(axes.length)),
    );
    if (!idle.length) return { needed: ranked, spare };
    // Of axes that stand in for each other, the one that says most by itself stays.
    idle.sort((a, b) => a.loss - b.loss + (alone[a.axis] - alone[b.axis]) / 10);
    spare.unshift(idle[0].axis);
  }
  return { needed: [], spare };
}

/**
 * The best pair among Fisher's direction and those in which the spreads differ most (Fukunaga,
 * 1990).
 * @param {Contrast} contrast
 */
function bestPlane(contrast) {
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

/**
 * The share of each side's weight that is likelier under its own Gaussian in this view, averaged
 * over the sides.
 * @param {Table} table
 * @param {Matrix} frame
 * @param {Uint32Array[]} sides
 * @param {Matrix} means
 * @param {Matrix[]} covariances
 */
function accuracy(table, frame, sides, means, covariances) {
  const xy = project(table, frame);
  const misfits = m.multiply(means, frame).map(([x0, y0], side) => {
    const {
      inverse: [[a, b], [, d]],
      logDeterminant,
    } = m.invert(m.seenThrough(covariances[side], frame));
    return (/** @type {number} */ row) => {
      const [x, y] = [xy[2 * row] - x0, xy[2 * row + 1] - y0];
      return a * x * x + 2 * b * x * y + d * y * y + logDeterminant;
    };
  });
  /** @param {Uint32Array} rows */
  const weight = (rows) => rows.reduce((total, row) => total + table.weights[row], 0);
  return (
    m.sum(
      sides.map(
        (rows, side) =>
          weight(rows.filter((row) => misfits[side](row) < misfits[1 - side](row))) / weight(rows),
      ),
    ) / 2
  );
}
