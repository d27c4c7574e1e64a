/** The page around the players: contents, theme, the findings' pictures and printing. */
import { find } from "player/dom.js";
import { attachFigures } from "player/figures.js";

export function attachPage() {
  attachFigures();
  attachContents(find(document, "nav details", HTMLDetailsElement));
  find(document, "[name=theme]", HTMLButtonElement).addEventListener("click", () => {
    const { dataset } = document.documentElement;
    const dark = dataset.theme
      ? dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
  });

  // The file holds each figure once; a finding borrows it when it comes near the screen.
  /** @param {Element} image */
  const borrow = (image) => {
    const original = document
      .getElementById(image.getAttribute("data-figure") ?? "")
      ?.querySelector("img");
    if (original && !image.hasAttribute("src")) image.setAttribute("src", original.src);
  };
  const borrowers = document.querySelectorAll("img[data-figure]");
  const nearing = new IntersectionObserver(
    (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && borrow(target)),
    { rootMargin: "100%" },
  );
  borrowers.forEach((image) => nearing.observe(image));

  addEventListener("beforeprint", () => {
    borrowers.forEach(borrow);
    const folded = document.querySelectorAll("main details:not([open])");
    folded.forEach((details) => details.toggleAttribute("open"));
    addEventListener(
      "afterprint",
      () => folded.forEach((details) => details.toggleAttribute("open")),
      { once: true },
    );
  });
}

/**
 * Beside the text where there is room, and else a menu. It marks the section being read.
 * @param {HTMLDetailsElement} contents
 */
function attachContents(contents) {
  const wide = matchMedia("(min-width: 75rem)");
  const settle = () => (contents.open = wide.matches);
  settle();
  wide.addEventListener("change", settle);
  const reading = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        find(contents, `a[href="#${target.id}"]`, HTMLAnchorElement).ariaCurrent = isIntersecting
          ? "location"
          : null;
      }
    },
    { rootMargin: "-25% 0px -74% 0px" },
  );
  for (const link of contents.querySelectorAll("a")) {
    link.addEventListener("click", settle);
    reading.observe(find(document, link.hash, HTMLElement));
  }
}
