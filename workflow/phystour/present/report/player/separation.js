/** The few axes, and the view of them, that best tell some rows from the rest. */
/** @import {Contrast, Side} from "player/contrast.js" */
/** @import {Table} from "player/table.js" */
import { among, bestPlane, bhattacharyya } from "player/contrast.js";
import { spaceOf } from "player/frames.js";
import * as m from "player/matrix.js";
import { bestCut, gaussianAccuracy } from "player/sorting.js";

const RIDGE = 1e-8;
const MIN_SHARE = 0.04;
const MIN_GAIN = 0.01;
const ROWS_PER_AXIS = 6;
const LIKE = 0.9;
const [ROWS_SORTED, AXES_TRIED, MAX_GROWN] = [2000, 24, 3];

/** @typedef {{axis: number, shift: number, spread: number}} Difference In the rest's widths. */

/**
 * @param {Table} table
 * @param {Uint32Array} selected In random order, like the rest.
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
  const chance = (/** @type {number} */ count) => byChance(sides, chosen.length, count);
  const relevant = eliminate(whole, candidates, alone, chance);
  const axes = relevant.length ? fewest(table, sides, whole, relevant, candidates, chance) : [];

  const spare = candidates.filter((axis) => !axes.includes(axis));
  // One axis alone needs another to stand against, and not a near copy of itself.
  const unlike = spare.filter((axis) => Math.abs(table.covariance[axes[0] ?? 0][axis]) < LIKE);
  let frame = spaceOf(table.width, [...new Set([...axes, ...unlike, ...spare])].slice(0, 2));
  if (axes.length > 1) {
    const plane = m.multiply(spaceOf(table.width, axes), bestPlane(among(whole, axes)));
    frame = m.multiply(plane, m.power(m.seenThrough(table.covariance, plane), -0.5));
  }
  /** @param {number} axis @returns {Difference} */
  const difference = (axis) => ({
    axis,
    shift: shift[axis] / Math.sqrt(outside[axis][axis]),
    spread: Math.sqrt(inside[axis][axis] / outside[axis][axis]),
  });
  const { losses } = bhattacharyya(among(whole, axes));
  const byLoss = m.range(axes.length).sort((a, b) => losses[b] - losses[a]);
  const cut = axes.length === 1 ? bestCut(table, sides, axes[0]) : null;
  const accuracy = gaussianAccuracy(table, sides, axes);
  return {
    frame,
    drivers: byLoss.map((at) => difference(axes[at])),
    others: spare.filter((axis) => alone[axis] > chance(1)).map(difference),
    ...(cut && cut.accuracy >= accuracy - MIN_GAIN
      ? { cut, accuracy: cut.accuracy }
      : { cut: null, accuracy }),
  };
}

/**
 * The smallest set of axes that sorts the rows as well as any, within one standard error (Breiman
 * et al., 1984). The distance alone would not do: a few rows off a thin, curved relation impress a
 * Gaussian.
 * @param {Table} table
 * @param {Side[]} allSides
 * @param {Contrast} whole
 * @param {number[]} relevant The most telling first, like the candidates.
 * @param {number[]} candidates
 * @param {(count: number) => number} chance
 */
function fewest(table, allSides, whole, relevant, candidates, chance) {
  const sides = allSides.map((side) => ({ ...side, rows: side.rows.subarray(0, ROWS_SORTED) }));
  /** @param {number[]} axes */
  const beatsChance = (axes) =>
    bhattacharyya(among(whole, axes)).losses[axes.length - 1] > chance(axes.length);
  /** @param {number[]} axes */
  const tried = (axes) => {
    const canCut = axes.length === 1 && beatsChance(axes);
    const byCut = canCut ? bestCut(table, sides, axes[0]).accuracy : 0;
    return { axes, accuracy: Math.max(gaussianAccuracy(table, sides, axes), byCut) };
  };
  const sets = relevant.map((_, at) => tried(relevant.slice(0, at + 1)));
  const pool = [...new Set([...candidates.slice(0, AXES_TRIED), ...relevant])];
  let grown = /** @type {number[]} */ ([]);
  while (grown.length < Math.min(relevant.length, MAX_GROWN)) {
    const larger = pool.filter((axis) => !grown.includes(axis)).map((axis) => [...grown, axis]);
    const scored = larger.filter(beatsChance).map(tried);
    if (!scored.length) break;
    sets.unshift(scored.reduce((best, one) => (one.accuracy > best.accuracy + 1e-9 ? one : best)));
    grown = sets[0].axes;
  }
  const best = Math.max(...sets.map(({ accuracy }) => accuracy));
  const variance = Math.abs(best * (1 - best)) * m.sum(sides.map(({ size }) => 1 / size));
  const enough = best - Math.max(Math.sqrt(variance) / 2, MIN_GAIN);
  return sets
    .filter(({ accuracy }) => accuracy >= enough)
    .sort((a, b) => a.axes.length - b.axes.length || b.accuracy - a.accuracy)[0].axes;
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
 * The distance that an irrelevant axis adds among `count`: a χ² variable, so far out in its tail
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
 * Backward elimination, which keeps axes that only matter together. The most telling comes first.
 * @param {Contrast} whole
 * @param {number[]} candidates
 * @param {number[]} alone Each axis's distance by itself.
 * @param {(count: number) => number} chance
 */
function eliminate(whole, candidates, alone, chance) {
  for (let axes = candidates; axes.length;) {
    const { distance, losses } = bhattacharyya(among(whole, axes));
    const least = Math.max(MIN_SHARE * distance, chance(axes.length));
    const ranked = axes.map((axis, at) => ({ axis, loss: losses[at] }));
    ranked.sort((a, b) => b.loss - a.loss);
    const idle = ranked.filter(({ loss }) => loss < least);
    if (!idle.length) return ranked.map(({ axis }) => axis);
    // Of axes that stand in for each other, the one that says most by itself stays.
    idle.sort((a, b) => a.loss - b.loss + (alone[a.axis] - alone[b.axis]) / 10);
    axes = axes.filter((axis) => axis !== idle[0].axis);
  }
  return [];
}
