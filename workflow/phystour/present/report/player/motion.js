/** Where the camera is: on a tour, flying to a view, or wherever the reader left it. */
/** @import {Matrix, Tour} from "player/types.js" */
/** @import {Path} from "player/geodesic.js" */
/** @import {Table} from "player/table.js" */
import { flight } from "player/frames.js";
import { pathThrough } from "player/geodesic.js";
import { clamp, multiply, range, scale } from "player/matrix.js";

const RADIANS_PER_SECOND = 0.45;
const SHORTEST_TOUR_SECONDS = 4;
const FRAMES_MEASURED = 12;
export const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Motion {
  playing = false;
  speed = 1;
  /** The share of the tour that lies behind. */
  at = 0;
  onTour = true;
  /** @type {Matrix} */
  frame = [];
  reach = 1;
  /** @type {{path: Path, progress: number, land: () => void} | null} */
  flight = null;
  /** The name of the view that it flies to or rests at, if it has one. */
  goal = "";

  /** @param {Table} table @param {Tour} tour */
  constructor(table, tour) {
    this.table = table;
    this.route = this.#plan(tour);
    this.seek(0);
  }

  get tour() {
    return this.route.tour;
  }

  get moving() {
    return this.playing || this.flight !== null;
  }

  /**
   * Leaves the picture as it is.
   * @param {Tour} tour
   */
  choose(tour) {
    this.route = this.#plan(tour);
    this.at = 0;
    this.playing = this.onTour = false;
    this.goal = "";
  }

  /** @param {number} at */
  seek(at) {
    this.at = clamp(at, 0, 1);
    this.frame = multiply(this.tour.space, this.route.path.at(this.at));
    this.reach = this.route.reach;
    this.onTour = true;
    this.flight = null;
    this.goal = "";
  }

  /** @param {number} at */
  scrub(at) {
    this.pause();
    this.seek(at);
  }

  /** @param {Matrix} frame @param {number} reach */
  hold(frame, reach) {
    this.pause();
    this.frame = frame;
    this.reach = reach;
    this.onTour = false;
    this.goal = "";
  }

  play() {
    this.playing = this.route.path.length > 0;
    if (this.at === 1) this.rejoin(0);
    else if (!this.onTour) this.rejoin(this.at);
  }

  pause() {
    if (this.flight) this.goal = "";
    this.playing = false;
    this.flight = null;
  }

  /**
   * Flies to a point of the tour.
   * @param {number} at
   */
  rejoin(at, goal = "") {
    this.at = at;
    const frame = multiply(this.tour.space, this.route.path.at(at));
    this.#fly(frame, this.route.reach, goal, () => this.seek(at));
  }

  /**
   * Flies to any frame, and stays.
   * @param {Matrix} frame
   * @param {number} reach
   */
  visit(frame, reach, goal = "") {
    this.playing = false;
    this.#fly(frame, reach, goal, () => this.hold(frame, reach));
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (this.flight) {
      const { path, land } = this.flight;
      const progress = (this.flight.progress += seconds / clamp(path.length, 0.5, 1.8));
      if (progress >= 1) land();
      else this.frame = path.at(progress * progress * (3 - 2 * progress));
    } else if (this.playing) {
      const duration = Math.max(this.route.path.length / RADIANS_PER_SECOND, SHORTEST_TOUR_SECONDS);
      this.seek(this.at + (this.speed * seconds) / duration);
      if (this.at === 1 && this.tour.endsOnView) this.pause();
      else if (this.at === 1) this.rejoin(0);
    }
  }

  /**
   * @param {Matrix} frame
   * @param {number} reach
   * @param {string} goal
   * @param {() => void} settle
   */
  #fly(frame, reach, goal, settle) {
    const land = () => {
      settle();
      this.goal = goal;
    };
    this.goal = goal;
    if (prefersStillness.matches) return land();
    const path = flight(this.frame, scale(frame, this.reach / reach), this.table.covariance);
    this.flight = { path, progress: 0, land };
    this.onTour = false;
  }

  /**
   * One scale for a whole tour, so that a change of size is the data's.
   * @param {Tour} tour
   */
  #plan(tour) {
    const path = pathThrough(tour.planes);
    const frames = range(FRAMES_MEASURED).map((at) =>
      multiply(tour.space, path.at(at / (FRAMES_MEASURED - 1))),
    );
    return { tour, path, reach: Math.max(...frames.map((frame) => this.table.reach(frame))) };
  }
}
