/** Figures fill the screen when they are tapped, and link only to files that are there. */
import { element, find } from "player/dom.js";

export function attachFigures() {
  const viewer = find(document, ".enlarged", HTMLDialogElement);
  const large = find(viewer, "img", HTMLImageElement);
  viewer.addEventListener("click", () => viewer.close());
  for (const button of document.querySelectorAll("button.enlarge")) {
    const small = find(button, "img", HTMLImageElement);
    button.addEventListener("click", (event) => {
      const original = document.getElementById(small.dataset.figure ?? "") ?? button;
      const full = find(original, "img", HTMLImageElement);
      const { clientX, clientY, detail } = /** @type {MouseEvent} */ (event);
      const { left, top, width, height } = small.getBoundingClientRect();
      for (const name of ["src", "alt", "width", "height"])
        large.setAttribute(name, full.getAttribute(name) ?? "");
      large.style.setProperty("--width", `${full.getAttribute("width")}px`);
      viewer.showModal();
      // What was tapped comes to the middle.
      const [x, y] = detail ? [(clientX - left) / width, (clientY - top) / height] : [0, 0];
      viewer.scrollTo(
        x * large.width - viewer.clientWidth / 2,
        y * large.height - viewer.clientHeight / 2,
      );
    });
  }

  const nearing = new IntersectionObserver(
    (entries) => {
      for (const { isIntersecting, target } of entries) {
        if (!isIntersecting) continue;
        nearing.unobserve(target);
        offerFiles(target);
      }
    },
    { rootMargin: "200px" },
  );
  for (const figure of document.querySelectorAll("figure:has(.beside)")) nearing.observe(figure);
}

/** @type {Map<Element | null, Promise<boolean>>} */
const hasFolder = new Map();

/**
 * A page that was opened from disk cannot read the files beside it, but it can load a picture.
 * @param {Element} figure
 */
async function offerFiles(figure) {
  const [files, chapter] = [find(figure, ".beside", HTMLElement), figure.closest(".chapter")];
  const picture = files.querySelector("a[href$='.png'], a[href$='.gif']")?.getAttribute("href");
  if (picture && !hasFolder.has(chapter)) hasFolder.set(chapter, loads(picture));
  if (!(await hasFolder.get(chapter))) {
    const href = figure.querySelector("img")?.src;
    const download = picture?.replace(/.*\//, "").replace(/png$/, "webp");
    files.replaceChildren(href ? element("a", { href, download }, "Save") : "");
  }
  files.hidden = false;
}

/** @param {string} src @returns {Promise<boolean>} */
const loads = (src) =>
  new Promise((settle) =>
    element("img", { onload: () => settle(true), onerror: () => settle(false), src }),
  );
