/** What the colours mean. A category can be hidden or selected here. */
/** @import {Colouring} from "player/colouring.js" */
import { element, set } from "player/dom.js";

/**
 * @param {Colouring} colouring @param {Set<number>} hidden
 * @param {(code: number) => void} onToggle @param {(code: number, adding: boolean) => void} onSelect
 * @returns {Node[]}
 */
export function legendOf({ colours, names, ticks }, hidden, onToggle, onSelect) {
  if (ticks) {
    const ramp = element("div", { className: "ramp" });
    ramp.style.background = `linear-gradient(${colours.toReversed()})`;
    const values = element("div", {}, ...ticks.toReversed().map((tick) => element("span", {}, tick)));
    return [element("div", { className: "scale", title: "Coloured by rank: highest, median, lowest" }, ramp, values)];
  }
  return (names ?? []).map((name, code) => {
    const box = element("input", { type: "checkbox", checked: !hidden.has(code), onchange: () => onToggle(code) });
    box.style.color = colours[code];
    const select = element("button", { type: "button" }, "select");
    select.addEventListener("click", (event) => onSelect(code, event.shiftKey));
    const label = element("label", { title: name }, box, element("span", {}, name));
    return element("div", { className: "category" }, label, set(select, { "aria-label": `Select ${name}` }));
  });
}
