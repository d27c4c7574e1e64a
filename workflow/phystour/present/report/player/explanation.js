/** A separation in words. */
/** @import {Difference, separate} from "player/separation.js" */
/** @import {Cut} from "player/sorting.js" */
/** @import {Table} from "player/table.js" */
/** @import {Payload} from "player/types.js" */
import { rounded, shownName } from "player/columns.js";
import { element, percent } from "player/dom.js";
import { multiply, sum } from "player/matrix.js";

/** @typedef {ReturnType<typeof separate>} Separation */

const [MAX_NAMED, MAX_OTHERS] = [6, 3];
const CLEAR_SHIFT = 0.5;
const CLEAR_ACCURACY = 0.75;
const CLEAR_RATIO = 1.4;

/** @param {...(Node | string)} parts */
const paragraph = (...parts) => element("p", {}, ...parts);

/**
 * @param {Separation} separation
 * @param {Payload} payload
 * @param {Table} table
 * @returns {Node[]}
 */
export function explain(separation, payload, table) {
  const { frame, drivers, others, accuracy, cut } = separation;
  if (!drivers.length)
    return [paragraph("No column or sum of columns sets the selection apart beyond chance.")];
  const quality = cut
    ? cutText(cut, drivers[0].axis, payload)
    : `A Gaussian for each side then sorts ${percent(accuracy)} of the rows correctly; ` +
      "guessing gets 50%.";
  const unneeded = others
    .filter(difference)
    .slice(0, MAX_OTHERS)
    .map((other) => `${payload.axisLabels[other.axis]} (${difference(other)})`);
  return [
    ...verdict(separation, payload, quality),
    ...(unneeded.length
      ? [paragraph(`Different too, but not needed: ${unneeded.join("; ")}.`)]
      : []),
    ...(payload.reduced ? [inOwnColumns(frame, payload, table)] : []),
    element(
      "p",
      { className: "aside" },
      "This describes the selection, and is no significance test.",
    ),
  ];
}

/** @param {Separation} separation @param {Payload} payload @param {string} quality */
function verdict({ drivers, accuracy }, { axisLabels }, quality) {
  const named = (/** @type {Difference} */ { axis }) => element("b", {}, axisLabels[axis]);
  const isClear = accuracy >= CLEAR_ACCURACY;
  const overlap = "The selection overlaps the rest. It differs most in ";
  if (drivers.length === 1) {
    const [driver] = drivers;
    const how = difference(driver) && `: ${difference(driver)}`;
    const start = isClear
      ? [named(driver), " alone sets the selection apart"]
      : [overlap, named(driver)];
    return [paragraph(...start, `${how}. ${quality}`)];
  }
  const items = drivers.slice(0, MAX_NAMED).map((driver) => {
    const how = difference(driver) || "differs only in combination";
    return element("li", {}, named(driver), `: ${how}`);
  });
  if (drivers.length > MAX_NAMED)
    items.push(element("li", {}, `and ${drivers.length - MAX_NAMED} more`));
  return [
    paragraph(isClear ? "These together set the selection apart:" : `${overlap}these together:`),
    element("ul", {}, ...items),
    paragraph(quality),
  ];
}

/**
 * Empty if there is little.
 * @param {Difference} difference
 */
function difference({ shift, spread }) {
  const ways = [];
  if (Math.abs(shift) >= CLEAR_SHIFT)
    ways.push(`${Math.abs(shift).toFixed(1)}σ ${shift > 0 ? "above" : "below"} the rest`);
  if (spread >= CLEAR_RATIO) ways.push(`${spread.toFixed(1)} times as wide`);
  if (spread <= 1 / CLEAR_RATIO) ways.push(`${(1 / spread).toFixed(1)} times narrower`);
  return ways.join(", ");
}

/**
 * In the column's own units, where the axis is a column.
 * @param {Cut} cut
 * @param {number} axis
 * @param {Payload} payload
 */
function cutText({ ends, holds, open }, axis, { coordinates, reduced, unitRows }) {
  const kept = `keeps ${percent(holds[0])} of the selection and ${percent(holds[1])} of the rest.`;
  if (reduced || unitRows) return `A cut on it ${kept}`;
  const column = coordinates[axis];
  const [low, high] = ends.map((row) => column.values[row]);
  const [from, to] = [low, high].map((end) => rounded(end, Math.abs(high - low) / 10));
  const [name, unit] = [shownName(column), column.unit ? ` ${column.unit}` : ""];
  let range = `${from} ≤ ${name} ≤ ${to}`;
  if (low === high) range = `${name} = ${from}`;
  else if (column.cut) range = `on ${name} from ${from} to ${to}`;
  else if (open[0] !== open[1]) range = open[0] ? `${name} ≤ ${to}` : `${name} ≥ ${from}`;
  return `The cut ${range}${unit} ${kept}`;
}

/**
 * Principal components are no parameters.
 * @param {number[][]} frame
 * @param {Payload} payload
 * @param {Table} table
 */
function inOwnColumns(frame, { toColumns, coordinates }, table) {
  const parts = multiply(toColumns, frame).map(
    ([across], at) => (across * table.columnSpreads[at]) ** 2,
  );
  const ranked = parts
    .map((part, at) => ({ name: shownName(coordinates[at]), share: part / sum(parts) }))
    .sort((a, b) => b.share - a.share);
  const leading = ranked.slice(0, MAX_NAMED).filter(({ share }) => share >= ranked[0].share / 4);
  const named = leading.flatMap(({ name, share }, at) => [
    at ? ", " : "",
    element("b", {}, name),
    ` (${percent(share)})`,
  ]);
  return paragraph("In the table's own columns, the horizontal axis is mostly ", ...named, ".");
}
