/** Starts each player when it first comes near the screen, or when a link names it. */
/** @import {Player} from "player/player.js" */
import { find } from "player/dom.js";
import { readState, writeState } from "player/fragment.js";
import { attachPage } from "player/page.js";
import { start } from "player/start.js";

// Safari refuses more than 100 changes of the address in 30 s.
const ADDRESS_INTERVAL_MS = 320;

const roots = [...document.querySelectorAll("figure")].filter((figure) =>
  figure.matches(".player"),
);
/** @type {Map<HTMLElement, Promise<Player>>} */
const players = new Map();

/** @param {HTMLElement} root */
export function playerIn(root) {
  const player = players.get(root) ?? start(root, keepInAddress);
  players.set(root, player);
  return player;
}

/**
 * A player owns the address from the reader's touch until something else changes it. That is read
 * from the address itself, because "hashchange" may come after the timer.
 * @param {Player} player
 */
function keepInAddress(player) {
  let [owned, timer] = ["", 0];
  for (const kind of ["pointerdown", "keydown", "input", "click"])
    player.root.addEventListener(kind, () => (owned = location.href));
  const write = () => {
    timer = 0;
    if (location.href !== owned) return;
    history.replaceState(null, "", `#${writeState(player)}`);
    owned = location.href;
  };
  for (const kind of ["change", "move"])
    player.addEventListener(kind, () => (timer ||= setTimeout(write, ADDRESS_INTERVAL_MS)));
  // The reader may have gone to copy it.
  addEventListener("blur", write);
}

async function followAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  const root = roots.find(({ dataset }) => dataset.name === state.get("dataset"));
  if (!root) return;
  find(root, ".menus", HTMLElement).scrollIntoView();
  readState(await playerIn(root), state);
  find(root, ".tour", HTMLElement).focus({ preventScroll: true });
}

attachPage();
for (const root of roots) {
  new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && playerIn(root),
    { rootMargin: "200px" },
  ).observe(root);
}
addEventListener("hashchange", followAddress);
// A link to the address that the page already has sends no event.
addEventListener(
  "click",
  ({ target }) =>
    target instanceof HTMLAnchorElement && target.href === location.href && followAddress(),
);
followAddress();
