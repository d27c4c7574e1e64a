/** The few axes, and the view of them, that best tell some rows from the rest. */
/** @import {Contrast} from "player/contrast.js" */
/** @import {Table} from "player/table.js" */
import { accuracyIn, among, bestPlane, bhattacharyya } from "player/contrast.js";
import { spaceOf } from "player/frames.js";
import * as m from "player/matrix.js";

const RIDGE = 1e-8;
const MIN_SHARE = 0.04;
const MIN_GAIN = 0.01;
const ROWS_PER_AXIS = 6;

/**
 * @param {Table} table
 * @param {Uint32Array} selected
 * @param {Uint32Array} rest
 * @param {number[]} chosen The axes that may take part.
 */
export function separate(table, selected, rest, chosen) {
  const sides = fitSides(table, [selected, rest], chosen.length);
  const [inside, outside] = sides.map(({ covariance }) => covariance);
  const shift = sides[0].mean.map((mean, axis) => mean - sides[1].mean[axis]);
  const whole = { shift, inside, outside };
  const alone = shift.map((_, axis) => bhattacharyya(among(whole, [axis])).distance);
  // With nearly as many axes as rows, some view sets any selection apart.
  const room = Math.max(2, (sides[0].size + sides[1].size) / ROWS_PER_AXIS);
  const candidates = chosen.toSorted((a, b) => alone[b] - alone[a]).slice(0, room);
  let { axes, spare } = eliminate(whole, candidates, alone, (count) =>
    byChance(sides, chosen.length, count),
  );

  /** @param {number[]} kept @param {number[]} others One fills an empty direction. */
  const viewOf = (kept, others) => {
    if (kept.length < 2) return spaceOf(table.width, [...kept, ...others].slice(0, 2));
    const plane = m.multiply(spaceOf(table.width, kept), bestPlane(among(whole, kept)));
    return m.multiply(plane, m.power(m.seenThrough(table.covariance, plane), -0.5));
  };
  // A few rows off a thin, curved relation impress a Gaussian. So an axis that says little by
  // itself must also help to sort the rows.
  const { distance } = bhattacharyya(among(whole, axes));
  const toBeat = accuracyIn(table, sides, viewOf(axes, spare)) - MIN_GAIN;
  for (const axis of axes.filter((one) => alone[one] < MIN_SHARE * distance).reverse()) {
    const fewer = axes.filter((one) => one !== axis);
    if (fewer.length && accuracyIn(table, sides, viewOf(fewer, spare.concat(axis))) >= toBeat) {
      [axes, spare] = [fewer, [axis, ...spare]];
    }
  }

  const frame = viewOf(axes, spare);
  const { losses } = bhattacharyya(among(whole, axes));
  const drivers = axes.map((axis, at) => ({
    axis,
    share: losses[at] / m.sum(losses),
    shift: shift[axis] / Math.sqrt(outside[axis][axis]),
    spread: Math.sqrt(inside[axis][axis] / outside[axis][axis]),
  }));
  drivers.sort((a, b) => b.share - a.share);
  return { frame, drivers, accuracy: accuracyIn(table, sides, frame) };
}

/**
 * A few rows in many dimensions look flat in some of them by chance, so each covariance is drawn
 * towards the pooled one.
 * @param {Table} table
 * @param {Uint32Array[]} rowsOfSides
 * @param {number} dimensions
 */
function fitSides(table, rowsOfSides, dimensions) {
  const [first, second] = rowsOfSides.map((rows) => ({ rows, ...table.moments(rows) }));
  const share = first.size / (first.size + second.size);
  const pooled = m.mix(first.covariance, share, second.covariance, 1 - share);
  return [first, second].map((side) => {
    const trust = (side.size - 1) / (side.size - 1 + dimensions);
    const shrunk = m.mix(side.covariance, trust, pooled, 1 - trust);
    return { ...side, trust, covariance: m.mix(shrunk, 1, m.identity(table.width), RIDGE) };
  });
}

/**
 * The distance that an irrelevant axis adds among `count`: a χ² variable, far enough out in its tail
 * that none of those on offer is likely to reach it (Laurent and Massart, 2000).
 * @param {{size: number, trust: number}[]} sides
 * @param {number} offered
 * @param {number} count
 */
function byChance([first, second], offered, count) {
  const freedom = 1 + count * Math.min(first.trust, second.trust) ** 2;
  const rarity = Math.log(2 * offered);
  const bound = freedom + 2 * Math.sqrt(freedom * rarity) + 2 * rarity;
  const rows = first.size + second.size;
  const overfitting = rows / Math.max(rows - count - 2, 1);
  return (overfitting * bound * (1 / first.size + 1 / second.size)) / 8;
}

/**
 * Backward elimination, which keeps axes that only matter together. Both lists start with the most
 * telling.
 * @param {Contrast} whole
 * @param {number[]} candidates
 * @param {number[]} alone Each axis's distance by itself.
 * @param {(count: number) => number} chance
 */
function eliminate(whole, candidates, alone, chance) {
  /** @type {number[]} */
  const spare = [];
  for (let axes = candidates; axes.length; axes = axes.filter((axis) => axis !== spare[0])) {
    const { distance, losses } = bhattacharyya(among(whole, axes));
    const least = Math.max(MIN_SHARE * distance, chance(axes.length));
    const ranked = axes.map((axis, at) => ({ axis, loss: losses[at] }));
    ranked.sort((a, b) => b.loss - a.loss);
    const idle = ranked.filter(({ loss }) => loss < least);
    if (!idle.length) return { axes: ranked.map(({ axis }) => axis), spare };
    // Of axes that stand in for each other, the one that says most by itself stays.
    idle.sort((a, b) => a.loss - b.loss + (alone[a.axis] - alone[b.axis]) / 10);
    spare.unshift(idle[0].axis);
  }
  return { axes: [], spare };
}
