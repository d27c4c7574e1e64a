/** One dataset's tour with its linked plots. It draws only while it is on the screen. */
/** @import {Payload, Shot, Tour} from "player/types.js" */
import { CanvasRenderer } from "player/canvas_renderer.js";
import { Dial } from "player/dial.js";
import { find } from "player/dom.js";
import { OWN_TOUR, ownTour, steer } from "player/frames.js";
import { Marking } from "player/marking.js";
import { identity, range } from "player/matrix.js";
import { Motion } from "player/motion.js";
import { Parallel } from "player/parallel.js";
import { Scatter } from "player/scatter.js";
import { Slicer } from "player/slicer.js";
import { Table, projectRow } from "player/table.js";
import { Timeline } from "player/timeline.js";
import { webglRenderer } from "player/webgl_renderer.js";

const LONGEST_STEP_SECONDS = 0.25;
/** @type {Shot} */
const FLAT = { frame: identity(2), reach: 1.2, slice: null };

/** Sends "change" once its plots show a new state, and "move" for each frame of a movement. */
export class Player extends EventTarget {
  zoom = 1;
  /**
   * The slice's, or null for all rows.
   * @type {number | null}
   */
  thickness = null;
  showsEdges = true;
  /** @type {number | null} */
  hovered = null;
  /**
   * Pairs of rows that are joined now.
   * @type {number[]}
   */
  edges = [];
  shot = FLAT;
  /** The plots and controls do not show the state yet. */
  stale = true;
  #visible = false;
  #request = 0;
  #lastTime = 0;

  /** @param {HTMLElement} root @param {Payload} payload */
  constructor(root, payload) {
    super();
    this.root = root;
    this.payload = payload;
    const table = (this.table = new Table(payload));
    this.marking = new Marking(payload);
    this.slicer = new Slicer(table);
    this.chosen = range(table.width);
    this.ownTour = ownTour(table.width, this.chosen);
    this.motion = new Motion(table, payload.tours[0] ?? this.ownTour);
    this.#sliceLike(this.motion.tour);

    this.plot = new Scatter(find(root, ".tour", HTMLElement), table);
    this.embeddings = payload.embeddings.map((values, at) => {
      const surface = find(root, `[data-embedding="${at}"]`, HTMLElement);
      return new Scatter(surface, { values, rows: table.rows, width: 2 });
    });
    this.parallel = new Parallel(
      find(root, ".parallel", HTMLElement),
      find(root, ".axis-names", HTMLElement),
      table,
      payload.axisLabels,
    );
    this.timeline = new Timeline(root);
    const sheet = find(root, ".dial", SVGSVGElement);
    const pause = () => {
      this.motion.pause();
      this.update();
    };
    this.dial = new Dial(sheet, payload.axisLabels, this.motion, pause, (from, axis, tip) => {
      this.motion.hold(steer(from, axis, tip, this.chosen, table.covariance), this.motion.reach);
      this.update();
    });
    this.useRenderer("fastest");

    new ResizeObserver(() => this.redraw()).observe(root);
    new IntersectionObserver((entries) => {
      this.#visible = entries[entries.length - 1].isIntersecting;
      this.redraw();
    }).observe(root);
  }

  /** @param {string} kind "canvas", "webgl" or "fastest". Without WebGL all are the canvas. */
  useRenderer(kind) {
    const accelerated = kind === "canvas" ? null : webglRenderer(this.table, kind === "webgl");
    // Browsers keep only so many contexts, and a report may have more players.
    accelerated?.canvas.addEventListener("webglcontextlost", () => {
      if (this.plot.renderer === accelerated) this.useRenderer("canvas");
    });
    this.plot.use(accelerated ?? new CanvasRenderer(this.table));
    this.update();
  }

  /**
   * Any stored tour uses all the axes.
   * @param {string} name
   */
  chooseTour(name) {
    const stored = this.payload.tours.find((tour) => tour.name === name);
    if (stored) this.#chooseAxes(range(this.table.width));
    if (stored?.slice || this.motion.tour.slice) this.#sliceLike(stored ?? this.ownTour);
    this.motion.choose(stored ?? this.ownTour);
  }

  /** @param {number[]} chosen At least two. */
  chooseColumns(chosen) {
    this.#chooseAxes(chosen);
    this.chooseTour(OWN_TOUR);
    this.motion.seek(0);
  }

  /** @param {string} name */
  jumpTo(name) {
    const { table, motion, marking, payload } = this;
    const view = payload.views.find((one) => one.name === name);
    if (!view) return;
    const guided = payload.tours.find((tour) => tour.name === `guided-${name}`);
    this.zoom = 1;
    if (guided) {
      this.chooseTour(guided.name);
      return motion.rejoin(1, name);
    }
    if (this.chosen.length < table.width) {
      this.#chooseAxes(range(table.width));
      this.chooseTour(OWN_TOUR);
    }
    const marked = view.row === null ? [] : projectRow(table, view.row, view.frame);
    motion.visit(
      view.frame,
      Math.max(table.reach(view.frame), ...marked.map((part) => 1.1 * Math.abs(part))),
      name,
    );
    if (view.row !== null) marking.reveal([view.row]);
  }

  /** @param {number} thickness */
  sliceAt(thickness) {
    const { onTour, tour, frame } = this.motion;
    return this.slicer.slice(thickness, tour.space, onTour ? null : frame);
  }

  /** To be called after any change of state. */
  update() {
    this.stale = true;
    this.redraw();
  }

  redraw() {
    if (this.#visible) this.#request ||= requestAnimationFrame((time) => this.#tick(time));
  }

  /** @param {number} time */
  #tick(time) {
    const { motion } = this;
    const wasMoving = motion.moving;
    if (this.#lastTime)
      motion.advance(Math.min((time - this.#lastTime) / 1000, LONGEST_STEP_SECONDS));
    this.#request = 0;
    this.#lastTime = motion.moving && this.#visible ? time : 0;
    const changed = this.stale || wasMoving !== motion.moving;
    this.stale = false;
    if (changed) this.edges = this.#edgesShown();
    if (changed || wasMoving) {
      const slice = this.thickness === null ? null : this.sliceAt(this.thickness);
      this.shot = { frame: motion.frame, reach: motion.reach / this.zoom, slice };
    }
    this.#draw();
    if (changed) this.dispatchEvent(new Event("change"));
    else if (wasMoving) this.dispatchEvent(new Event("move"));
    if (motion.moving) this.redraw();
  }

  #draw() {
    const { style, selection, ringed } = this.marking;
    this.plot.draw(this.shot, style);
    for (const embedding of this.embeddings) embedding.draw(FLAT, style);
    this.parallel.draw(this.chosen, style, selection);
    for (const scatter of [this.plot, ...this.embeddings]) {
      const rings = this.hovered === null ? ringed : [...ringed, this.hovered];
      scatter.annotate(scatter === this.plot ? this.edges : [], rings, this.payload.palette.ink);
    }
    this.dial.draw();
    this.timeline.draw(this.motion);
  }

  #edgesShown() {
    const ends = this.showsEdges ? [...this.payload.edges] : [];
    const shown = new Set(ends.length ? this.marking.shown : []);
    return ends.filter((row, at) => shown.has(row) && shown.has(ends[at ^ 1]));
  }

  /** @param {number[]} chosen */
  #chooseAxes(chosen) {
    this.chosen = chosen;
    this.dial.offer(chosen);
    this.ownTour = ownTour(this.table.width, chosen);
  }

  /** @param {Tour} tour */
  #sliceLike({ slice, space }) {
    this.thickness = slice === null ? null : slice / this.slicer.measure(space).radius;
  }
}
