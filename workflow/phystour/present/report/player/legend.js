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
      const { colours, names, ticks } = (shown = marking.colouring);
      const categories = (names ?? []).map((name, code) => category(player, name, code));
      legend.replaceChildren(...(ticks ? [scale(colours, ticks)] : categories));
    }
    legend
      .querySelectorAll("input")
      .forEach((box, code) => (box.checked = !marking.hiddenHere.has(code)));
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
  const box = element("input", { type: "checkbox" });
  box.style.color = marking.colouring.colours[code];
  box.addEventListener("change", () => {
    marking.toggle(code);
    player.update();
  });
  const select = set(element("button", { type: "button" }, "select"), {
    "aria-label": `Select ${name}`,
  });
  select.addEventListener("click", ({ shiftKey }) => {
    marking.select(
      marking.shown.filter((row) => marking.colouring.codes[row] === code),
      shiftKey,
    );
    player.update();
  });
  const label = element("label", { title: name }, box, element("span", {}, name));
  return element("div", { className: "category" }, label, select);
}
