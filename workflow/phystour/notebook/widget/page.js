/** Runs the player inside the widget's frame, and keeps it in step with display.js. */
/** @import {Player} from "player/player.js" */
/** @import {Matrix} from "player/types.js" */
import { find } from "player/dom.js";
import { range } from "player/matrix.js";
import { start } from "player/start.js";

// Steering and scrubbing change the plane in every frame.
const SENDING_INTERVAL_MS = 150;

addEventListener("message", function connect({ source, ports: [port] }) {
  if (source !== parent || !port) return;
  removeEventListener("message", connect);
  new ResizeObserver(() =>
    port.postMessage({ height: Math.ceil(document.body.getBoundingClientRect().height) }),
  ).observe(document.body);
  start(find(document, ".player", HTMLElement), (player) => keepInNotebook(player, port));
});

/** @param {Player} player @param {MessagePort} port */
function keepInNotebook(player, port) {
  const { marking, motion } = player;
  const restingFrame = () => (motion.moving ? null : motion.frame);
  // The player replaces these objects whenever it changes them.
  let [selection, frame] = [marking.selection, restingFrame()];
  let timer = 0;

  port.onmessage = ({ data }) => {
    if (data.theme) document.documentElement.dataset.theme = data.theme;
    if (data._marked) selection = mark(player, data._marked);
    if (data._frame) show(player, (frame = data._frame));
    player.update();
  };

  function send() {
    const changes = {
      ...(frame !== restingFrame() && { _frame: restingFrame() }),
      ...(selection !== marking.selection && {
        _marked: [...marking.selection].sort((a, b) => a - b),
      }),
    };
    [selection, frame, timer] = [marking.selection, restingFrame(), 0];
    port.postMessage(changes);
  }
  player.addEventListener("change", () => (timer ||= setTimeout(send, SENDING_INTERVAL_MS)));
}

/** @param {Player} player @param {number[]} rows */
function mark({ marking }, rows) {
  marking.reveal(rows);
  return marking.selection;
}

/** @param {Player} player @param {Matrix} frame */
function show(player, frame) {
  const { table, motion, chosen } = player;
  if (frame.some((pair, axis) => pair.some(Boolean) && !chosen.includes(axis)))
    player.chooseColumns(range(table.width));
  player.zoom = 1;
  motion.hold(frame, table.reach(frame));
}
