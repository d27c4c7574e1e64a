/** The keys that work while one of a player's plots has the focus. */
/** @import {Player} from "player/player.js" */
import { find } from "player/dom.js";

const SCRUB_STEP = 0.01;
/**
 * The control that a key works, and for a slider the way.
 * @type {Record<string, [string, number?]>}
 */
const KEYS = {
  " ": ["play"],
  s: ["slice"],
  e: ["explain"],
  Escape: ["clear"],
  u: ["undo"],
  "+": ["zoom", 5],
  "=": ["zoom", 5],
  "-": ["zoom", -5],
  "]": ["speed", 5],
  "[": ["speed", -5],
};

/** @param {Player} player */
export function attachKeys(player) {
  const { root, motion } = player;
  root.addEventListener("keydown", (event) => {
    const onPlot = event.target instanceof Element && event.target.matches(".plot");
    const key = event.ctrlKey || event.metaKey ? { z: "u" }[event.key] : event.key;
    if (!onPlot || !key) return;
    /** @type {Record<string, number>} */
    const places = {
      ArrowLeft: motion.at - SCRUB_STEP,
      ArrowRight: motion.at + SCRUB_STEP,
      Home: 0,
      End: 1,
    };
    if (key in places && !event.altKey) motion.scrub(places[key]);
    else if (key in KEYS) work(root, ...KEYS[key]);
    else return;
    event.preventDefault();
    player.update();
  });
}

/** @param {HTMLElement} root @param {string} name @param {number} [steps] */
function work(root, name, steps) {
  if (!steps) return find(root, `[name=${name}]`, HTMLElement).click();
  const slider = find(root, `[name=${name}]`, HTMLInputElement);
  slider.stepUp(steps);
  slider.dispatchEvent(new Event("input"));
}
