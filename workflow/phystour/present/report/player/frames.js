/** Ways from one frame to another that no stored tour provides. Frames need not be orthonormal. */
/** @import {Matrix, Tour} from "player/types.js" */
/** @import {Path} from "player/geodesic.js" */
import { geodesic } from "player/geodesic.js";
import * as m from "player/matrix.js";
import { seededRandom } from "player/table.js";

const STOPS = 12;
const LONGEST_AXIS = 0.999;
export const OWN_TOUR = "chosen-columns";

/**
 * The plane follows a geodesic while the picture's covariance changes evenly, so that leaving a
 * thin, magnified direction throws no rows off the screen.
 * @param {Matrix} from
 * @param {Matrix} to
 * @param {Matrix} covariance
 * @returns {Path}
 */
export function flight(from, to, covariance) {
  /** @param {Matrix} frame */
  const whitened = (frame) => m.multiply(frame, m.power(m.seenThrough(covariance, frame), -0.5));
  const [first, last] = [from, to].map((frame) => m.power(m.seenThrough(covariance, frame), 0.5));
  const leg = geodesic(m.orthonormal(whitened(from)), m.orthonormal(whitened(to)));
  return {
    length: leg.length,
    at: (fraction) =>
      m.multiply(whitened(leg.at(fraction)), m.mix(first, 1 - fraction, last, fraction)),
  };
}

/**
 * The axes as the dial shows them: within the unit circle.
 * @param {Matrix} frame
 */
export const onDial = (frame) =>
  m.scale(frame, 1 / Math.sqrt(m.eigenpairs(m.gram(frame))[0].value));

/**
 * The manual tour (Cook and Buja, 1997): one axis goes to `tip` on the dial, and the others give
 * way. The picture keeps its size.
 * @param {Matrix} frame
 * @param {number} axis
 * @param {number[]} tip
 * @param {number[]} chosen The axes that may take part.
 * @param {Matrix} covariance
 */
export function steer(frame, axis, tip, chosen, covariance) {
  const dial = onDial(frame);
  /** @param {number[]} taken */
  const room = (taken) => m.mix(m.identity(2), 1, m.gram([taken]), -1);
  const others = dial.map((row, at) => (at === axis ? [0, 0] : row));
  const [target] = m.scale([tip], Math.min(1, LONGEST_AXIS / Math.hypot(...tip)));
  let steered;
  if (chosen.length === 2) {
    const turn = Math.atan2(dial[axis][1], dial[axis][0]) - Math.atan2(tip[1], tip[0]);
    steered = m.multiply(dial, m.rotation(turn));
  } else {
    const alone = Math.hypot(...dial[axis]) > 1 - 1e-9;
    const spread = alone
      ? m.mix(others, 1, m.multiply(standIn(others, axis, chosen), [dial[axis]]), 1)
      : m.multiply(others, m.power(room(dial[axis]), -0.5));
    steered = m.multiply(spread, m.power(room(target), 0.5)).with(axis, target);
  }
  const [before, after] = [frame, steered].map((one) => m.trace(m.seenThrough(covariance, one)));
  return m.scale(steered, Math.sqrt(before / after));
}

/**
 * A column vector for the place of an axis that had one direction of the picture to itself.
 * @param {Matrix} others
 * @param {number} axis
 * @param {number[]} chosen
 */
function standIn(others, axis, chosen) {
  const random = seededRandom();
  const any = others.map((_, at) => [at !== axis && chosen.includes(at) ? 0.5 + random() : 0]);
  const inUse = m.scale(m.multiply(others, m.transpose(others), any), 1 / m.trace(m.gram(others)));
  const free = m.mix(any, 1, inUse, -1);
  return m.scale(free, 1 / Math.hypot(...free.flat()));
}

/**
 * Axes × chosen axes.
 * @param {number} width
 * @param {number[]} chosen
 */
export const spaceOf = (width, chosen) =>
  m.range(width).map((axis) => chosen.map((one) => Number(one === axis)));

/**
 * Starts on the first two chosen axes. Two axes alone have only that view.
 * @param {number} width
 * @param {number[]} chosen
 * @returns {Tour}
 */
export function ownTour(width, chosen) {
  const random = seededRandom();
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const planes = [spaceOf(chosen.length, [0, 1])];
  while (chosen.length > 2 && planes.length < STOPS) {
    const next = m.orthonormal(chosen.map(() => [normal(), normal()]));
    // Turned to face the last plane, so that the picture does not spin.
    planes.push(
      m.multiply(next, m.orthonormal(m.multiply(m.transpose(next), planes[planes.length - 1]))),
    );
  }
  return {
    name: OWN_TOUR,
    title: "Grand tour of the chosen columns",
    about: "Play turns the cloud through random mixtures of the chosen columns.",
    endsOnView: false,
    space: spaceOf(width, chosen),
    planes,
    slice: null,
    score: null,
    indexValues: new Float32Array(),
  };
}
