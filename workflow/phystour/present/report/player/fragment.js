/**
 * A player's state in the URL's fragment. A link may be older than the report, so nothing in it is
 * trusted.
 */
/** @import {Player} from "player/player.js" */
import { clamp, eigenpairs, gram, range } from "player/matrix.js";

const MAX_ROWS_IN_LINK = 200;

/** @param {string | null | undefined} text */
const numbersIn = (text) => (text?.split("_") ?? []).map(Number).filter(Number.isFinite);

/** @param {Player} player */
export function writeState(player) {
  const { root, payload, motion, marking, chosen, table, thickness, zoom, showsEdges } = player;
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
  for (const [key, codes] of marking.hidden) {
    state.append("hide", [...codes].join("_"));
    state.append("of", key);
  }
  if (marking.selection.size && marking.selection.size <= MAX_ROWS_IN_LINK)
    state.set("rows", [...marking.selection].map((row) => payload.rowNumbers[row]).join("_"));
  if (thickness !== null || motion.tour.slice) state.set("slice", short(thickness ?? 0));
  if (zoom !== 1) state.set("zoom", short(zoom));
  if (motion.speed !== 1) state.set("speed", short(motion.speed));
  if (!showsEdges) state.set("edges", "off");
  return state;
}

/**
 * A link names a `view`, or else gives the camera in full. Either kind may add a `colour`, and mark
 * `rows` by their numbers in the input or `pick` a category of that colouring by its name.
 * @param {Player} player
 * @param {URLSearchParams} state
 */
export function readState(player, state) {
  const { motion, marking, payload } = player;
  const view = state.get("view");
  marking.colour(state.get("colour") ?? marking.firstKey);
  if (!view) {
    const codes = state.getAll("hide");
    marking.hide(state.getAll("of").map((key, at) => [key, numbersIn(codes[at])]));
  }
  const numbers = new Set(numbersIn(state.get("rows")));
  const { categories, codes } = marking.colouring;
  const picked = [...categories].find(([, name]) => name === state.get("pick"))?.[0];
  marking.reveal(
    range(codes.length).filter(
      (row) => codes[row] === picked || numbers.has(payload.rowNumbers[row]),
    ),
  );
  motion.pause();
  if (view) player.jumpTo(view);
  else readCamera(player, state);
  player.update();
}

/** @param {Player} player @param {URLSearchParams} state */
function readCamera(player, state) {
  const { motion, table } = player;
  const numbers = (/** @type {string} */ key) => numbersIn(state.get(key));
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
  if (state.has("slice")) player.thickness = Math.abs(numbers("slice")[0]) || null;
  player.zoom = clamp(numbers("zoom")[0] ?? 1, 1 / 16, 16);
  motion.speed = clamp(numbers("speed")[0] ?? 1, 1 / 8, 8);
  player.showsEdges = state.get("edges") !== "off";
}
