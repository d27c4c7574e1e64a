/** Making and finding elements. Text only ever enters the page as text nodes. */

/**
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(root, selector, kind) {
  const found = root.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${selector}.`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties).append(...children);
  return made;
}

/** @template {Element} T @param {T} target @param {Record<string, string | number>} attributes */
export function set(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
  return target;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 */
export const shape = (tag, attributes = {}) =>
  set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

/** @param {HTMLCanvasElement} canvas */
export function context2d(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

/**
 * From the element's top left corner, as shares of its sides.
 * @param {MouseEvent} event
 * @param {Element} target
 */
export function pointerIn(event, target) {
  const { left, top, width, height } = target.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

/**
 * In pixels: how far from a thing this pointer may land and still mean it.
 * @param {PointerEvent} event
 */
export const pickingRadius = ({ pointerType }) => (pointerType === "touch" ? 22 : 10);

/**
 * A share that is not quite none or all keeps the digits that show it.
 * @param {number} share
 */
export function percent(share) {
  const gap = 100 * Math.min(share, 1 - share);
  const decimals = gap > 1e-6 && gap < 1 ? Math.ceil(-Math.log10(gap)) : 0;
  return `${(100 * share).toFixed(decimals)}%`;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
