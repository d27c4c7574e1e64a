/** The player's buttons, menus and sliders. */
/** @import {Player} from "player/player.js" */
import { NO_COLOUR } from "player/colouring.js";
import { shownName } from "player/columns.js";
import { element, find } from "player/dom.js";
import { asConfig, download } from "player/exports.js";
import { prefersStillness } from "player/motion.js";
import { snapshot } from "player/snapshot.js";

/** @param {Player} player */
export function attachControls(player) {
  const { root, payload, motion, marking } = player;
  const input = (/** @type {string} */ name) => find(root, `[name=${name}]`, HTMLInputElement);
  const menu = (/** @type {string} */ name) => find(root, `[name=${name}]`, HTMLSelectElement);
  const button = (/** @type {string} */ name) => find(root, `[name=${name}]`, HTMLButtonElement);
  /** @template {HTMLElement} T @param {T} control @param {(control: T) => void} act */
  const on = (control, act) =>
    control.addEventListener(control instanceof HTMLButtonElement ? "click" : "input", () => {
      act(control);
      player.update();
    });

  menu("tour").append(
    ...[...payload.tours, player.ownTour].map(({ title, name }) => new Option(title, name)),
  );
  menu("view").append(...payload.views.map(({ title, name }) => new Option(title, name)));
  menu("colour").append(
    new Option("nothing", NO_COLOUR),
    ...[...marking.choices].map(([key, column]) => new Option(shownName(column), key)),
  );
  const boxes = payload.axes.map(() => element("input", { type: "checkbox" }));
  find(root, ".columns", HTMLElement).append(
    ...boxes.map((box, axis) => {
      const [name, label] = [payload.axes[axis], payload.axisLabels[axis]];
      return element("label", {}, box, label === name ? name : `${label} (${name})`);
    }),
  );
  find(root, ".edges", HTMLElement).hidden = !payload.edges.length;

  on(button("play"), () => (motion.playing ? motion.pause() : motion.play()));
  on(input("at"), ({ valueAsNumber }) => motion.scrub(valueAsNumber));
  on(input("speed"), ({ valueAsNumber }) => (motion.speed = 2 ** valueAsNumber));
  on(input("zoom"), ({ valueAsNumber }) => (player.zoom = 2 ** valueAsNumber));
  on(input("edges"), ({ checked }) => (player.showsEdges = checked));
  on(input("thickness"), ({ valueAsNumber }) => (player.thickness = valueAsNumber));
  on(
    input("slice"),
    ({ checked }) =>
      (player.thickness = checked ? player.slicer.suggest(player.sliceAt(1), motion.frame) : null),
  );
  on(menu("colour"), ({ value }) => marking.colour(value));
  on(menu("renderer"), ({ value }) => player.useRenderer(value));
  on(menu("view"), ({ value }) => player.jumpTo(value));
  on(menu("tour"), ({ value }) => {
    player.chooseTour(value);
    motion.seek(0);
    if (!prefersStillness.matches) motion.play();
  });
  on(button("unhide"), () => marking.hide([]));
  for (const box of boxes) {
    on(box, () => {
      const chosen = boxes.flatMap(({ checked }, axis) => (checked ? [axis] : []));
      const { playing } = motion;
      if (chosen.length > 1) player.chooseColumns(chosen);
      if (playing) motion.play();
    });
  }
  on(button("png"), async () => {
    motion.pause();
    const image = await snapshot(player);
    if (image) download(image, `${root.dataset.file}-view.png`);
  });
  const snippet = find(root, ".snippet", HTMLElement);
  let copied = motion.frame;
  on(button("config"), () => {
    motion.pause();
    const text = find(snippet, "textarea", HTMLTextAreaElement);
    text.value = asConfig(payload, (copied = motion.frame), root.dataset.configured ?? "");
    snippet.hidden = false;
    // Where the clipboard is refused, the text is there to be copied by hand.
    navigator.clipboard?.writeText(text.value).catch(() => text.select());
  });

  player.addEventListener("change", () => {
    button("play").textContent = motion.playing ? "Pause" : "Play";
    button("play").disabled = motion.route.path.length === 0;
    button("unhide").hidden = marking.shown.length === player.table.rows;
    menu("tour").value = motion.tour.name;
    menu("view").value = motion.goal;
    if (motion.moving || motion.frame !== copied) snippet.hidden = true;
    menu("colour").value = marking.colourKey;
    menu("renderer").value = player.plot.renderer.kind;
    input("speed").valueAsNumber = Math.log2(motion.speed);
    input("zoom").valueAsNumber = Math.log2(player.zoom);
    input("edges").checked = player.showsEdges;
    input("slice").checked = player.thickness !== null;
    input("thickness").disabled = player.thickness === null;
    if (player.thickness !== null) input("thickness").valueAsNumber = player.thickness;
    boxes.forEach((box, axis) => (box.checked = player.chosen.includes(axis)));
  });
}
