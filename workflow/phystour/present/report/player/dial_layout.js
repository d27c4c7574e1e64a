/** Where the dial's tips and names go, in radii of its circle, with y downwards. */
/** @import {Matrix} from "player/types.js" */
import { onDial } from "player/frames.js";
import { clamp } from "player/matrix.js";
import { distinctlyShortened } from "player/names.js";

/** Half the dial's side, and the height of its letters. */
export const [DIAL_EXTENT, LETTERS] = [1.3, 0.15];
const MAX_NAMED = 8;
const SHORTEST_NAMED = 0.15;
const LONGEST_NAME = 16;
const GRIP_GAP = 0.17;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** @typedef {{x: number, y: number}} Place */

/** @param {string[]} names */
export const dialNames = (names) => distinctlyShortened(names, LONGEST_NAME);

/**
 * Longer axes are named first, and no name covers a name or a tip.
 * @param {Matrix} frame
 * @param {string[]} names
 * @param {{axis: number, grip?: Place}} active It is always named, beside its grip.
 */
export function layOutDial(frame, names, { axis: active, grip } = { axis: -1 }) {
  const axes = onDial(frame).map(([x, y], axis) => {
    return {
      axis,
      x,
      y: -y,
      length: Math.hypot(x, y),
      name: { text: "", x: 0, y: 0, halfWidth: 0 },
    };
  });
  const tips = axes
    .filter(({ length }) => length >= SHORTEST_NAMED)
    .map(({ x, y }) => ({ x, y, halfWidth: 0.03 }));
  const named = /** @type {Box[]} */ ([]);
  for (const one of axes.toSorted(
    (a, b) => Number(b.axis === active) - Number(a.axis === active) || b.length - a.length,
  )) {
    if (one.axis !== active && (one.length < SHORTEST_NAMED || named.length >= MAX_NAMED)) break;
    const text = names[one.axis];
    const halfWidth = 0.3 * LETTERS * text.length;
    const end = (one.axis === active && grip) || one;
    const longest = Math.max(Math.abs(end.x), Math.abs(end.y)) || 1;
    const side = Math.sign(end.y) || 1;
    const places = [
      [end.x / longest, end.y / longest],
      [0, side],
      [0, -side],
      [0, 2 * side],
      [0, -2 * side],
    ].map(([across, down]) => {
      const x = clamp(
        end.x + (halfWidth + 0.07) * across,
        halfWidth - DIAL_EXTENT,
        DIAL_EXTENT - halfWidth,
      );
      const y = clamp(end.y + LETTERS * down, -1 - LETTERS, 1 + LETTERS);
      return { text, x, y, halfWidth };
    });
    const free = places.find(
      (place) =>
        !tips.some((tip) => covers(place, tip, 0.6)) &&
        !named.some((other) => covers(place, other, 1)),
    );
    if (free || one.axis === active) named.push((one.name = free ?? places[1]));
  }
  return axes;
}

/** @typedef {{x: number, y: number, halfWidth: number}} Box */

/** @param {Box} a @param {Box} b @param {number} lines The gap wanted between their middles. */
function covers(a, b, lines) {
  return Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < lines * LETTERS;
}

/**
 * Axis → where it can be grabbed. At rest, tips that lie in a heap move apart, along Vogel's (1979)
 * spiral.
 * @param {Matrix} frame
 * @param {string[]} names
 * @param {number[]} chosen
 * @param {boolean} atRest
 * @returns {Map<number, Place>}
 */
export function gripsOf(frame, names, chosen, atRest) {
  const axes = layOutDial(frame, names).filter(({ axis }) => chosen.includes(axis));
  if (!atRest) return new Map(axes.map((tip) => [tip.axis, tip]));
  const gap = Math.min(GRIP_GAP, 0.7 / Math.sqrt(axes.length));
  const written = axes.map(({ name }) => name).filter(({ text }) => text);
  /** @type {Map<number, Place>} */
  const grips = new Map();
  /** @param {Place} place @param {number} room */
  const isFree = ({ x, y }, room) =>
    [...grips.values()].every((other) => Math.hypot(other.x - x, other.y - y) >= room);
  const heaped = [];
  for (const tip of axes.toSorted((a, b) => b.length - a.length)) {
    if (tip.length >= SHORTEST_NAMED || isFree(tip, gap / 2)) grips.set(tip.axis, tip);
    else heaped.push(tip.axis);
  }
  for (let turn = 1; heaped.length; turn++) {
    const [radius, angle] = [0.6 * gap * Math.sqrt(turn), turn * GOLDEN_ANGLE];
    const place = { x: radius * Math.cos(angle), y: radius * Math.sin(angle), halfWidth: 0.04 };
    if (isFree(place, 0.9 * gap) && !written.some((name) => covers(place, name, 0.7)))
      grips.set(heaped.splice(0, 1)[0], place);
  }
  return grips;
}
