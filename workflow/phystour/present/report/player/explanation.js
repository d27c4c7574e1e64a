/** A separation in words. */
/** @import {Payload} from "player/types.js" */
/** @import {separate} from "player/separation.js" */
/** @import {Table} from "player/table.js" */
import { element } from "player/dom.js";
import { multiply, sum } from "player/matrix.js";

/** @typedef {ReturnType<typeof separate>} Separation */

const MAX_NAMED = 6;
const CLEAR_SHIFT = 0.5;
const CLEAR_ACCURACY = 0.75;
const CLEAR_RATIO = 1.4;

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

/**
 * @param {Separation} separation
 * @param {Payload} payload
 * @param {Table} table
 * @returns {Node[]}
 */
export function explain({ frame, drivers, accuracy }, payload, table) {
  if (!drivers.length) {
    return [
      element(
        "p",
        {},
        "No column or linear combination sets the selection apart by more than chance would.",
      ),
    ];
  }
  const items = drivers
    .slice(0, MAX_NAMED)
    .map((driver) =>
      element(
        "li",
        {},
        element("b", {}, payload.axes[driver.axis]),
        ` (${percent(driver.share)}): ${difference(driver)}`,
      ),
    );
  if (drivers.length > MAX_NAMED)
    items.push(element("li", {}, `and ${drivers.length - MAX_NAMED} more`));
  const verdict =
    accuracy < CLEAR_ACCURACY
      ? "The selection overlaps the rest even in this view. What differs most"
      : "What sets the selection apart";
  const quality =
    `In this view an ellipse for each side sorts ${percent(accuracy)} of these rows correctly; ` +
    "guessing gets 50%. The selection was drawn from the same rows, so this is no test.";
  return [
    element("p", {}, `${verdict}, with each one's part in the separation:`),
    element("ul", {}, ...items),
    ...(payload.reduced ? [inOwnColumns(frame, payload, table)] : []),
    element("p", { className: "aside" }, quality),
  ];
}

/** @param {Separation["drivers"][number]} driver */
function difference({ shift, spread }) {
  const ways = [];
  if (Math.abs(shift) >= CLEAR_SHIFT)
    ways.push(`${Math.abs(shift).toFixed(1)} σ ${shift > 0 ? "above" : "below"} the rest`);
  if (spread >= CLEAR_RATIO) ways.push(`${spread.toFixed(1)} times as wide`);
  if (spread <= 1 / CLEAR_RATIO) ways.push(`${(1 / spread).toFixed(1)} times narrower`);
  return ways.join(", ") || "differs little by itself";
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
    .map((part, at) => ({ name: coordinates[at].name, share: part / sum(parts) }))
    .sort((a, b) => b.share - a.share);
  const leading = ranked.slice(0, MAX_NAMED).filter(({ share }) => share >= ranked[0].share / 4);
  const named = leading.flatMap(({ name, share }, at) => [
    at ? ", " : "",
    element("b", {}, name),
    ` (${percent(share)})`,
  ]);
  return element(
    "p",
    {},
    "In the table's own columns, the horizontal axis is mostly ",
    ...named,
    ".",
  );
}
