/** A row's labels and values beside the pointer. */
/** @import {Column} from "player/types.js" */
import { cellText, shownName } from "player/columns.js";
import { element } from "player/dom.js";
import { clamp } from "player/matrix.js";

const MAX_LABELS = 8;
const MAX_LINES = 20;
const GAP = 14;

/**
 * @param {HTMLElement} tooltip
 * @param {Column[]} columns
 * @param {Column[]} telling The coordinates, those that matter most to the view first.
 * @param {number} row
 * @param {number[]} beside In the window's pixels.
 */
export function showRow(tooltip, columns, telling, row, [clientX, clientY]) {
  const labels = columns.filter((column) => !telling.includes(column));
  const kept = new Set(
    [...labels.slice(0, MAX_LABELS), ...telling, ...labels.slice(MAX_LABELS)].slice(0, MAX_LINES),
  );
  const lines = columns
    .filter((column) => kept.has(column))
    .flatMap((column) => {
      const unit = "unit" in column && column.unit ? ` ${column.unit}` : "";
      return [
        element("dt", {}, shownName(column)),
        element("dd", {}, cellText(column, row) + unit),
      ];
    });
  if (kept.size < columns.length)
    lines.push(element("dt", {}, `and ${columns.length - kept.size} more`));
  tooltip.replaceChildren(...lines);
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const box = (tooltip.offsetParent ?? document.body).getBoundingClientRect();
  const left = clientX + GAP + width < box.right ? clientX + GAP : clientX - GAP - width;
  // On a narrow screen it cannot stand beside the row, and must not cover it.
  const above = left < box.left && clientY + GAP + height > innerHeight;
  const top = clamp(above ? clientY - GAP - height : clientY + GAP, 0, innerHeight - height - 4);
  tooltip.style.translate = `${Math.max(left - box.left, 0)}px ${top - box.top}px`;
}
