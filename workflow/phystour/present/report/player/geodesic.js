/** Shortest paths between planes (Buja, Cook, Asimov and Hurley, 2005), as in tour/geodesic.py. */
/** @import {Matrix} from "player/types.js" */
import { dot, multiply, rotation, sum, transpose } from "player/matrix.js";

/** @typedef {{length: number, at: (fraction: number) => Matrix}} Path */

const NEGLIGIBLE = 1e-9;

/**
 * From one orthonormal basis exactly to another.
 * @param {Matrix} first
 * @param {Matrix} second
 * @returns {Path}
 */
export function geodesic(first, second) {
  // The 2 × 2 singular value decomposition, with two rotations and a signed second value.
  const [[a, b], [c, d]] = multiply(transpose(first), second);
  const [turning, mirroring] = [Math.hypot(a + d, c - b) / 2, Math.hypot(a - d, c + b) / 2];
  const [spin, tilt] = [Math.atan2(c - b, a + d), Math.atan2(c + b, a - d)];
  const cosines = [turning + mirroring, turning - mirroring];
  const left = rotation((spin + tilt) / 2);
  const start = transpose(multiply(first, left));
  const end = transpose(multiply(second, rotation((tilt - spin) / 2)));

  const rests = end.map((vector, k) => vector.map((value, i) => value - start[k][i] * cosines[k]));
  const sines = rests.map((rest) => Math.hypot(...rest));
  const towards = rests.map((rest, k) =>
    rest.map((value) => (sines[k] > NEGLIGIBLE ? value / sines[k] : 0)),
  );
  if (cosines[1] < 0 && sines[1] <= NEGLIGIBLE && first.length > 2)
    towards[1] = perpendicular(start);
  const angles = sines.map((sine, k) => Math.atan2(sine, cosines[k]));
  return {
    length: Math.hypot(...angles, spin),
    at(fraction) {
      const turned = start.map((vector, k) => {
        const [cos, sin] = [Math.cos(fraction * angles[k]), Math.sin(fraction * angles[k])];
        return vector.map((value, i) => value * cos + towards[k][i] * sin);
      });
      return multiply(transpose(turned), transpose(left), rotation(fraction * spin));
    },
  };
}

/**
 * A unit vector at right angles to two orthonormal ones.
 * @param {Matrix} vectors
 */
function perpendicular(vectors) {
  const rows = transpose(vectors);
  const shares = rows.map((row) => dot(row, row));
  const least = shares.indexOf(Math.min(...shares));
  return rows.map(
    (row, i) => (Number(i === least) - dot(row, rows[least])) / Math.sqrt(1 - shares[least]),
  );
}

/**
 * Through all the planes at constant angular speed.
 * @param {Matrix[]} planes
 * @returns {Path}
 */
export function pathThrough(planes) {
  const legs = planes
    .slice(1)
    .map((plane, at) => geodesic(planes[at], plane))
    .filter((leg) => leg.length > NEGLIGIBLE);
  const length = sum(legs.map((leg) => leg.length));
  return {
    length,
    at(fraction) {
      let distance = fraction * length;
      for (const leg of legs) {
        if (distance < leg.length) return leg.at(distance / leg.length);
        distance -= leg.length;
      }
      return planes[planes.length - 1];
    },
  };
}
