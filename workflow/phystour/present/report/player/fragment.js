/**
 * A player's state in the URL's fragment. A link may be older than the report, so nothing in it is
 * trusted.
 */
/** @import {Player} from "player/player.js" */
import { clamp, eigenpairs, gram, range } from "player/matrix.js";

/** @param {Player} player */
export function writeState({ root, motion, marking, chosen, table, thickness, zoom, showsEdges }) {
  const short = (/** @type {number} */ value) => String(Number(value.toPrecision(8)));
  const state = new URLSearchParams({
    dataset: root.dataset.name ?? "",
    tour: motion.tour.name,
    at: short(motion.at),
  });
  if (chosen.length < table.width) state.set("columns", chosen.join("_"));
  if (!motion.onTour)
    state.set("frame", [motion.reach, ...motion.frame.flat()].map(short).join("_"));
  if (marking.colourKey !== marking.firstKey) state.set("colour", marking.colourKey);
  if (marking.hidden.codes.size) state.set("hide", [...marking.hidden.codes].join("_"));
  if (marking.hidden.codes.size) state.set("of", marking.hidden.key);
  if (thickness !== null || motion.tour.slice) state.set("slice", short(thickness ?? 0));
  if (zoom !== 1) state.set("zoom", short(zoom));
  if (motion.speed !== 1) state.set("speed", short(motion.speed));
  if (!showsEdges) state.set("edges", "off");
  return state;
}

/** @param {Player} player @param {URLSearchParams} state */
export function readState(player, state) {
  const { motion, marking, table } = player;
  const numbers = (/** @type {string} */ key) =>
    (state.get(key)?.split("_") ?? []).map(Number).filter(Number.isFinite);
  const view = state.get("view");
  if (view) {
    motion.pause();
    player.jumpTo(view);
    return player.update();
  }
  const chosen = range(table.width).filter((axis) => numbers("columns").includes(axis));
  player.chooseColumns(chosen.length > 1 ? chosen : range(table.width));
  player.thickness = null;
  player.chooseTour(state.get("tour") ?? player.payload.tours[0]?.name);
  motion.seek(numbers("at")[0] ?? 0);
  const [reach, ...parts] = numbers("frame");
  const frame = range(table.width).map((axis) => parts.slice(2 * axis, 2 * axis + 2));
  if (reach > 0 && parts.length === 2 * table.width && eigenpairs(gram(frame))[1].value > 0)
    motion.hold(frame, reach);
  if (!state.has("at")) motion.play();

  marking.colour(state.get("colour") ?? marking.firstKey);
  marking.hide(state.get("of") ?? "", numbers("hide"));
  if (state.has("slice")) player.thickness = Math.abs(numbers("slice")[0]) || null;
  player.zoom = clamp(numbers("zoom")[0] ?? 1, 1 / 16, 16);
  motion.speed = clamp(numbers("speed")[0] ?? 1, 1 / 8, 8);
  player.showsEdges = state.get("edges") !== "off";
  player.update();
}
