/**
 * Which rows are shown, selected and in what colour: the state that all of a player's plots share.
 */
/** @import {Payload, Style} from "player/types.js" */
import { NO_COLOUR, colourBy, colourChoices, styleOf } from "player/colouring.js";
import { interleaved } from "player/table.js";

const MAX_RINGED = 5;

export class Marking {
  /** @type {Set<number>} */
  selection = new Set();
  /** Hidden categories stay hidden under another colouring. */
  hidden = { key: NO_COLOUR, codes: /** @type {Set<number>} */ (new Set()) };
  /** @type {Style | null} */
  #style = null;

  /** @param {Payload} payload */
  constructor(payload) {
    this.payload = payload;
    this.choices = colourChoices(payload);
    this.shown = this.everyRow = interleaved(payload.rowNumbers.length);
    this.colourKey = this.firstKey = payload.groupings.length
      ? [...this.choices.keys()][0]
      : NO_COLOUR;
    this.colouring = colourBy(this.choices.get(this.colourKey), payload);
  }

  get style() {
    return (this.#style ??= styleOf(this.payload, this.colouring, this.shown, this.selection));
  }

  /**
   * The hidden codes of the present colouring.
   * @returns {Set<number>}
   */
  get hiddenHere() {
    return this.hidden.key === this.colourKey ? this.hidden.codes : new Set();
  }

  /** So few selected rows would be hard to spot. */
  get ringed() {
    return this.selection.size <= MAX_RINGED ? [...this.selection] : [];
  }

  /** @param {string} key */
  colour(key) {
    this.colourKey = this.choices.has(key) ? key : NO_COLOUR;
    this.colouring = colourBy(this.choices.get(key), this.payload);
    this.#style = null;
  }

  /** @param {string} key @param {Iterable<number>} codes */
  hide(key, codes) {
    this.hidden = { key, codes: new Set(this.choices.has(key) ? codes : []) };
    const categories = colourBy(this.choices.get(key), this.payload).codes;
    this.shown = this.everyRow.filter((row) => !this.hidden.codes.has(categories[row]));
    this.select(this.shown.filter((row) => this.selection.has(row)));
  }

  /** @param {number} code Of the present colouring. */
  toggle(code) {
    const codes = new Set(this.hiddenHere);
    if (!codes.delete(code)) codes.add(code);
    this.hide(this.colourKey, codes);
  }

  /** @param {Iterable<number>} rows */
  select(rows, adding = false) {
    this.selection = new Set([...(adding ? this.selection : []), ...rows]);
    this.#style = null;
  }
}
