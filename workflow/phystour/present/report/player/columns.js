/** A row's cells as text. */
/** @import {Column, Floats, Payload} from "player/types.js" */

/**
 * Everything known about the rows. The columns that the page adds give way to users' names.
 * @param {Payload} payload
 * @returns {Column[]}
 */
export function allColumns({ rowNumbers, groupings, labels, coordinates, weights }) {
  const taken = new Set([...labels, ...coordinates].map(({ name }) => name));
  /** @template {Column} T @param {T} column */
  const added = (column) => {
    let name = column.name;
    while (taken.has(name)) name += "_";
    taken.add(name);
    return { ...column, name };
  };
  const weighted = weights.some((weight) => weight !== 1);
  return [
    added({ name: "input_row", unit: null, values: new Float64Array(rowNumbers) }),
    ...groupings.map(added),
    ...labels,
    ...coordinates,
    ...(weighted ? [added({ name: "sample_weight", unit: null, values: weights })] : []),
  ];
}

/**
 * Files and configs keep the column's own name.
 * @param {Column} column
 */
export const shownName = ({ label, name }) => label ?? name;

/**
 * The shortest text that reads back as the stored number.
 * @param {Floats} values
 * @param {number} value
 */
export function numberText(values, value) {
  if (Number.isNaN(value)) return "";
  for (let digits = 6; values instanceof Float32Array && digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}

/** @param {Column} column @param {number} row */
export function cellText(column, row) {
  return "codes" in column
    ? (column.names[column.codes[row]] ?? "")
    : numberText(column.values, column.values[row]);
}

/**
 * With enough digits to show a change of `resolution`, even at 1.18e9 ± 0.01.
 * @param {number} value
 * @param {number} resolution
 */
export function rounded(value, resolution = Math.abs(value)) {
  const needed = Math.ceil(Math.log10(Math.abs(value) / resolution)) + 2;
  const digits = Number.isFinite(needed) ? Math.min(Math.max(needed, 3), 16) : 3;
  const short = Number(value.toPrecision(digits));
  const unwieldy =
    short !== 0 && (Math.abs(short) < 1e-3 || Math.abs(short) >= 10 ** Math.max(digits, 6));
  return (unwieldy ? short.toExponential() : String(short)).replaceAll("-", "−");
}
