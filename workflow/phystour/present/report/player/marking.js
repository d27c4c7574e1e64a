/**
 * Which rows are shown, selected and in what colour: the state that all of a player's plots share.
 */
/** @import {Colouring} from "player/colouring.js" */
/** @import {Payload, Style} from "player/types.js" */
import { NO_COLOUR, colourBy, colourChoices, styleOf } from "player/colouring.js";
import { interleaved } from "player/table.js";

const MAX_RINGED = 5;
const MAX_UNDONE = 20;

export class Marking {
  /** @type {Set<number>} */
  selection = new Set();
  /**
   * A colouring's key → its hidden codes. They stay hidden under any other colouring.
   * @type {Map<string, Set<number>>}
   */
  hidden = new Map();
  /** @type {Set<number>[]} */
  earlierSelections = [];
  /**
   * Rows that are shown while they stay selected, though their category is hidden.
   * @type {Set<number>}
   */
  #revealed = new Set();
  /** @type {Map<string, Colouring>} */
  #colourings = new Map();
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
  }

  get colouring() {
    return this.colouringOf(this.colourKey);
  }

  get style() {
    return (this.#style ??= styleOf(this.payload, this.colouring, this.shown, this.selection));
  }

  /**
   * The hidden codes of the present colouring.
   * @returns {Set<number>}
   */
  get hiddenHere() {
    return this.hidden.get(this.colourKey) ?? new Set();
  }

  /** So few selected rows would be hard to spot. */
  get ringed() {
    return this.selection.size <= MAX_RINGED ? [...this.selection] : [];
  }

  /** @param {string} key */
  colouringOf(key) {
    const colouring = this.#colourings.get(key) ?? colourBy(this.choices.get(key), this.payload);
    this.#colourings.set(key, colouring);
    return colouring;
  }

  /** @param {string} key */
  colour(key) {
    this.colourKey = this.choices.has(key) ? key : NO_COLOUR;
    this.#style = null;
  }

  /**
   * These and no others.
   * @param {[string, Iterable<number>][]} hidden
   */
  hide(hidden) {
    const sets = hidden.map(([key, codes]) => /** @type {const} */ ([key, new Set(codes)]));
    this.hidden = new Map(sets.filter(([key, codes]) => this.choices.has(key) && codes.size));
    this.#show([]);
    this.#mark(this.#shownAmong(this.selection));
  }

  /** @param {number} code Of the present colouring. */
  toggle(code) {
    const codes = new Set(this.hiddenHere);
    if (!codes.delete(code)) codes.add(code);
    this.hide([...this.hidden, [this.colourKey, codes]]);
  }

  /** @param {Iterable<number>} rows Among those shown. */
  select(rows, adding = false) {
    const [before, now] = [this.selection, new Set([...(adding ? this.selection : []), ...rows])];
    if (now.size !== before.size || [...now].some((row) => !before.has(row)))
      this.earlierSelections = [...this.earlierSelections, before].slice(-MAX_UNDONE);
    this.#mark(now);
  }

  /** @param {number} code Of the present colouring. */
  selectCategory(code, adding = false) {
    const { codes } = this.colouring;
    this.select(
      this.shown.filter((row) => codes[row] === code),
      adding,
    );
  }

  /**
   * Selects rows even if they are hidden. The rest of their categories stays so.
   * @param {number[]} rows
   */
  reveal(rows) {
    this.#show(rows);
    this.select(rows);
  }

  undo() {
    this.#mark(this.#shownAmong(this.earlierSelections.pop() ?? this.selection));
  }

  /** @param {Set<number>} rows */
  #shownAmong(rows) {
    return new Set(this.shown.filter((row) => rows.has(row)));
  }

  /** @param {Set<number>} selection */
  #mark(selection) {
    this.selection = selection;
    if (this.#revealed.size) this.#show([...this.#revealed].filter((row) => selection.has(row)));
    this.#style = null;
  }

  /** @param {number[]} revealed */
  #show(revealed) {
    this.#revealed = new Set(revealed);
    this.shown = this.everyRow;
    for (const [key, hidden] of this.hidden) {
      const { codes } = this.colouringOf(key);
      this.shown = this.shown.filter((row) => !hidden.has(codes[row]) || this.#revealed.has(row));
    }
  }
}
