/** Brings a player's markup to life, in the report and in a notebook alike. */
import { attachControls } from "player/controls.js";
import { find } from "player/dom.js";
import { attachKeys } from "player/keys.js";
import { attachLegend } from "player/legend.js";
import { prefersStillness } from "player/motion.js";
import { unpack } from "player/payload.js";
import { Player } from "player/player.js";
import { attachPointing } from "player/pointing.js";
import { attachSelecting } from "player/selecting.js";
import { attachStatus } from "player/status.js";

/**
 * @param {HTMLElement} root
 * @param {(player: Player) => void} keepState Ties the player to where its state is kept.
 */
export async function start(root, keepState) {
  const player = new Player(root, await unpack(find(root, "script", HTMLScriptElement).text));
  for (const attach of [
    attachControls,
    attachKeys,
    attachLegend,
    attachPointing,
    attachSelecting,
    attachStatus,
  ])
    attach(player);
  if (!prefersStillness.matches) player.motion.play();
  keepState(player);
  player.addEventListener("change", () => (root.ariaBusy = "false"), { once: true });
  return player;
}
