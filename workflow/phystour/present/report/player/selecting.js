/** What a selection holds, and what can be done with it. */
/** @import {Player} from "player/player.js" */
import { allColumns } from "player/columns.js";
import { counted, element, find, percent } from "player/dom.js";
import { explain } from "player/explanation.js";
import { asCsv, download } from "player/exports.js";
import { separate } from "player/separation.js";

/** @param {Player} player */
export function attachSelecting(player) {
  const { root, payload, table, marking } = player;
  const explanation = find(root, ".explanation", HTMLElement);
  const [explainButton, csvButton, clearButton, undoButton] = [
    "explain",
    "csv",
    "clear",
    "undo",
  ].map((name) => find(root, `[name=${name}]`, HTMLButtonElement));

  let explained = marking.selection;
  explainButton.addEventListener("click", () => {
    explained = marking.selection;
    explanation.replaceChildren(...showSeparation(player));
    // The tour goes last: where the screen cannot hold both, it is the one to watch.
    for (const part of [explanation, player.plot.surface])
      part.scrollIntoView({ block: "nearest" });
  });
  csvButton.addEventListener("click", () => {
    const name = table.rows < payload.ofRows ? "selection-in-subsample" : "selection";
    download(asCsv(allColumns(payload), marking.selection), `${root.dataset.file}-${name}.csv`);
  });
  clearButton.addEventListener("click", () => {
    marking.select([]);
    player.update();
  });
  undoButton.addEventListener("click", () => {
    marking.undo();
    player.update();
  });

  const summary = find(root, ".selected", HTMLElement);
  const invitation = summary.textContent;
  player.addEventListener("change", () => {
    const { size } = marking.selection;
    const text = size ? contents(player) : invitation;
    if (summary.textContent !== text) summary.textContent = text;
    for (const button of [explainButton, csvButton, clearButton]) button.disabled = !size;
    undoButton.disabled = !marking.earlierSelections.length;
    if (explained !== marking.selection) explanation.replaceChildren();
  });
}

/** @param {Player} player */
function contents({ marking, table, payload }) {
  const selected = `${counted(marking.selection.size, "row")} selected`;
  if (table.rows === payload.ofRows) return selected;
  const share = table.weightOf(marking.selection) / table.weightOf(marking.everyRow);
  const [shown, all] = [table.rows, payload.ofRows].map((count) => count.toLocaleString("en"));
  return (
    `${selected} in a subsample of ${shown}. ` +
    `They stand for about ${percent(share)} of the table's ${all} rows, by weight.`
  );
}

/**
 * Flies to the view that sets the selection apart, and returns the words for it.
 * @param {Player} player
 */
function showSeparation(player) {
  const { payload, table, marking, motion } = player;
  const [selected, rest] = [true, false].map((side) =>
    marking.shown.filter((row) => marking.selection.has(row) === side),
  );
  if (!rest.length)
    return [element("p", {}, "Every row is selected, so there is nothing to compare with.")];
  const separation = separate(table, selected, rest, player.chosen);
  const { frame, drivers } = separation;
  if (drivers.length) {
    player.zoom = 1;
    player.thickness = null;
    motion.visit(frame, Math.max(table.reach(frame), table.reach(frame, selected)));
    player.update();
  }
  return explain(separation, payload, table);
}
