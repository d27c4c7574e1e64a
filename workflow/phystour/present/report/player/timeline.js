/** The scrubber, over the curve of the tour's index. */
/** @import {Motion} from "player/motion.js" */
/** @import {Tour} from "player/types.js" */
import { find, set } from "player/dom.js";

export class Timeline {
  /** @type {Tour | null} */
  #tour = null;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.scrubber = find(root, "[name=at]", HTMLInputElement);
    this.curve = find(root, ".timeline polyline", SVGPolylineElement);
    this.readout = find(root, ".readout", HTMLElement);
  }

  /** @param {Motion} motion */
  draw({ tour, at, onTour, route }) {
    if (tour !== this.#tour) this.#trace((this.#tour = tour).indexValues);
    this.scrubber.value = String(at);
    this.scrubber.disabled = route.path.length === 0;
    // The curve is from fewer rows than the report's value, so it gives no numbers of its own.
    const progress = (at === 1 && tour.score) || `${Math.round(100 * at)}%`;
    const text = onTour ? progress : "off the tour";
    if (this.readout.textContent !== text) this.readout.textContent = text;
  }

  /** @param {Float32Array} values */
  #trace(values) {
    const known = [...values.entries()].filter(([, value]) => Number.isFinite(value));
    const [low, high] = [Math.min, Math.max].map((extreme) =>
      extreme(...known.map(([, value]) => value)),
    );
    const points = known.map(([at, value]) => [
      at / (values.length - 1 || 1),
      (high - value) / (high - low || 1),
    ]);
    set(this.curve, { points: points.join(" ") });
  }
}
