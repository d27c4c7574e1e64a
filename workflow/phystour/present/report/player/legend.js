/** What the colours mean. A category can be hidden or selected here. */
/** @import {Colouring} from "player/colouring.js" */
/** @import {Player} from "player/player.js" */
import { element, find, set } from "player/dom.js";

/** @param {Player} player */
export function attachLegend(player) {
  const { root, marking } = player;
  const legend = find(root, ".legend", HTMLElement);
  /** @type {Colouring | null} */
  let shown = null;
  player.addEventListener("change", () => {
    if (shown !== marking.colouring) {
      const { colours, categories, ticks } = (shown = marking.colouring);
      legend.replaceChildren(
        ...(ticks ? [scale(colours, ticks)] : []),
        ...[...categories].map(([code, name]) => category(player, name, code)),
      );
    }
    for (const box of legend.querySelectorAll("input"))
      box.checked = !marking.hiddenHere.has(Number(box.value));
  });
}

/** @param {string[]} colours @param {string[]} ticks */
function scale(colours, ticks) {
  const ramp = element("div", { className: "ramp" });
  ramp.style.background = `linear-gradient(${colours.toReversed()})`;
  const values = element("div", {}, ...ticks.toReversed().map((tick) => element("span", {}, tick)));
  return element(
    "div",
    { className: "scale", title: "Coloured by rank: highest, median, lowest" },
    ramp,
    values,
  );
}

/** @param {Player} player @param {string} name @param {number} code */
function category(player, name, code) {
  const { marking } = player;
  const box = element("input", { type: "checkbox", value: code });
  box.style.color = marking.colouring.colours[code] ?? player.payload.palette.muted;
  box.addEventListener("change", () => {
    marking.toggle(code);
    player.update();
  });
  const select = set(element("button", { type: "button" }, "select"), {
    "aria-label": `Select ${name}`,
  });
  select.addEventListener("click", ({ shiftKey }) => {
    marking.selectCategory(code, shiftKey);
    player.update();
  });
  const label = element("label", { title: `Hide or show ${name}` }, box, element("span", {}, name));
  return element("div", { className: "category" }, label, select);
}
