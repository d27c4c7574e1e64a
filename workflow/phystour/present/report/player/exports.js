/** What a reader takes away: the selection as CSV, and a plane as config. */
/** @import {Column, Matrix, Payload} from "player/types.js" */
import { cellText } from "player/columns.js";
import { element } from "player/dom.js";
import { multiply } from "player/matrix.js";

/** @param {Blob} content @param {string} name */
export function download(content, name) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * Quoted. A spreadsheet would run text that starts like a formula, but a negative number is none.
 * @param {string} text
 */
function inert(text) {
  const runs = /^\s*[=+\-@]|^[\t\r]/.test(text) && !/^-[\d.]+$/.test(text);
  return `"${runs ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** @param {Column[]} columns @param {Iterable<number>} rows */
export function asCsv(columns, rows) {
  const lines = [...rows]
    .sort((a, b) => a - b)
    .map((row) =>
      columns.map((column) =>
        "codes" in column ? inert(cellText(column, row)) : cellText(column, row),
      ),
    );
  const header = columns.map(({ name }) => inert(name));
  return new Blob(
    [header, ...lines].map((cells) => `${cells.join(",")}\r\n`),
    { type: "text/csv" },
  );
}

/**
 * JSON's strings are YAML's, but for a few characters that YAML forbids or reads as line breaks.
 * @param {string} text
 */
function yamlText(text) {
  const escaped = (/** @type {string} */ letter) =>
    `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}

/**
 * In the user's columns and units. It is a key of its own at the config's top level, named after
 * its numbers, so it fits the end of any config and clashes with no other plane.
 * @param {Payload} payload
 * @param {Matrix} frame
 * @param {string} dataset
 */
export function asConfig({ toColumns, coordinates }, frame, dataset) {
  const largest = Math.max(...frame.flat().map(Math.abs));
  const withoutResidues = frame.map((row) =>
    row.map((part) => (Math.abs(part) < 1e-12 * largest ? 0 : part)),
  );
  const lines = multiply(toColumns, withoutResidues).flatMap((pair, at) => {
    // YAML 1.1 needs the point and the exponent's sign.
    const numbers = pair.map((part) => part.toExponential(9)).join(", ");
    return pair.some(Boolean) ? [`    ${yamlText(coordinates[at].name)}: [${numbers}]`] : [];
  });
  const body = [`  dataset: ${yamlText(dataset)}`, "  columns:", ...lines].join("\n");
  const hash = [...body].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 2147483647, 0);
  // The config's last line may have no end.
  return `\nplane view-${(hash % 36 ** 5).toString(36).padStart(5, "0")}:\n${body}\n`;
}
