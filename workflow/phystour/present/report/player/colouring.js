/** What a row's colour says, and how hiding and selecting change it. */
/** @import {Column, NumberColumn, Palette, Payload, Style, TextColumn} from "player/types.js" */
import { numberText, rounded } from "player/columns.js";
import { range } from "player/matrix.js";

/**
 * @typedef {object} Colouring
 * @property {string[]} colours By code. The code −1 is grey.
 * @property {Int32Array} codes
 * @property {Map<number, string>} categories Code → name, for all that the legend lists.
 * @property {string[] | null} ticks Of a scale: the lowest, middle and highest value.
 */

// Viridis (van der Walt and Smith, 2015), without the yellow that vanishes on white.
const RAMP = [
  "#440154",
  "#482878",
  "#3e4989",
  "#31688e",
  "#26828e",
  "#1f9e89",
  "#35b779",
  "#6ece58",
  "#b5de2b",
];
const SHADES = 64;
const MAX_CATEGORIES = 200;
const UNSELECTED = [176, 181, 188];
const MISSING = -1;
export const NO_COLOUR = "none";

/** @param {string} colour */
const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/**
 * By the key that a link holds.
 * @param {Payload} payload
 * @returns {Map<string, Column>}
 */
export function colourChoices({ groupings, labels, coordinates }) {
  // A group has its colours, and its column of codes must not offer others.
  const columns = [...labels.filter(({ name }) => name !== groupings[0]?.name), ...coordinates];
  const telling = columns.filter(
    (column) => !("names" in column) || column.names.length <= MAX_CATEGORIES,
  );
  return new Map([
    ...groupings.map((column, at) => /** @type {const} */ ([`groups:${at}`, column])),
    ...telling.map((column) => /** @type {const} */ ([`column:${column.name}`, column])),
  ]);
}

/** @param {Column | undefined} column @param {Payload} payload @returns {Colouring} */
export function colourBy(column, { palette, rowNumbers }) {
  const colouring = column
    ? byColumn(column, palette)
    : {
        colours: [palette.points],
        codes: new Int32Array(rowNumbers.length),
        categories: new Map(),
        ticks: null,
      };
  if (colouring.codes.includes(MISSING)) colouring.categories.set(MISSING, "(no value)");
  return colouring;
}

/** @param {Column} column @param {Palette} palette @returns {Colouring} */
function byColumn(column, palette) {
  if ("codes" in column) return byCategory(column, palette);
  const levels = [...new Set(column.values)].filter((value) => !Number.isNaN(value));
  if (levels.length > palette.groups.length) return byRank(column);
  levels.sort((a, b) => a - b);
  const names = levels.map((level) => numberText(column.values, level));
  return byCategory(
    { name: column.name, names, codes: Int32Array.from(column.values, (v) => levels.indexOf(v)) },
    palette,
  );
}

/**
 * Categories past the palette share grey, as in the figures.
 * @param {TextColumn} column
 * @param {Palette} palette
 */
function byCategory({ names, codes }, palette) {
  return {
    colours: names.map((_, code) => palette.groups[code] ?? palette.muted),
    codes,
    categories: new Map(names.entries()),
    ticks: null,
  };
}

/**
 * By rank, so that a long tail does not leave all other rows one colour.
 * @param {NumberColumn} column
 */
function byRank({ values }) {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const bounds = range(SHADES).map((shade) => sorted[Math.floor((shade * sorted.length) / SHADES)]);
  const codes = Int32Array.from(values, (value) =>
    value === sorted[0] ? 0 : bounds.findLastIndex((bound) => bound <= value),
  );
  const [low, middle, high] = [sorted[0], bounds[SHADES / 2], sorted[sorted.length - 1]];
  const ticks = [low, middle, high].map((value) => rounded(value, high - low));
  return {
    colours: range(SHADES).map((shade) => onRamp(shade / SHADES)),
    codes,
    categories: new Map(),
    ticks,
  };
}

/** @param {number} share Below 1. */
function onRamp(share) {
  const place = share * (RAMP.length - 1);
  const [below, above] = RAMP.slice(Math.floor(place)).map(channels);
  const mixed = below.map((channel, at) =>
    Math.round(channel + (place % 1) * (above[at] - channel)),
  );
  return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * Selected rows keep their colour and lie on top; the others fade.
 * @param {Payload} payload
 * @param {Colouring} colouring
 * @param {Uint32Array} shown
 * @param {Set<number>} selection
 * @returns {Style}
 */
export function styleOf({ opacity, palette }, colouring, shown, selection) {
  const plain = !colouring.categories.size && !colouring.ticks;
  const inks = (plain && selection.size ? [palette.accent] : colouring.colours).map(channels);
  const grey = channels(palette.muted);
  const colours = new Uint8Array(4 * opacity.length);
  const boost = Math.min(Math.sqrt(opacity.length / (selection.size || opacity.length)), 6);
  for (const row of shown) {
    const faded = selection.size > 0 && !selection.has(row);
    colours.set(faded ? UNSELECTED : (inks[colouring.codes[row]] ?? grey), 4 * row);
    colours[4 * row + 3] = faded ? 0.55 * opacity[row] : Math.min(boost * opacity[row], 255);
  }
  if (!selection.size) return { colours, order: shown };
  const order = Uint32Array.from([
    ...shown.filter((row) => !selection.has(row)),
    ...shown.filter((row) => selection.has(row)),
  ]);
  return { colours, order };
}
