/** Long names made short, so that they still differ. */
import { range } from "player/matrix.js";

/**
 * Each keeps the words in which it parts from the others, then its start, then what is near them.
 * @param {string[]} names
 * @param {number} length
 */
export function distinctlyShortened(names, length) {
  const spelt = names.map((name) => [...name]);
  return spelt.map((letters) => {
    if (letters.length <= length) return letters.join("");
    const forks = new Set(
      spelt
        .filter((other) => other !== letters)
        .map((other) => letters.findIndex((letter, at) => letter !== other[at]))
        .map((fork) => (fork < 0 ? letters.length - 1 : fork)),
    );
    /** @param {number} at @param {number} fork */
    const remoteness = (at, fork) => {
      const between = letters.slice(Math.min(at, fork), Math.max(at, fork) + 1).join("");
      return between.length * (/[\s_./-]/.test(between) ? 2 : 0.25) * (at < fork ? 1.5 : 1);
    };
    const costs = letters.map((_, at) =>
      forks.has(at) ? 0 : Math.min(2 + at, ...[...forks].map((fork) => remoteness(at, fork))),
    );
    const byCost = range(letters.length).sort((a, b) => costs[a] - costs[b]);
    for (let count = length - 1; ; count--) {
      const kept = new Set(byCost.slice(0, count));
      const text = letters.map((letter, at) => (kept.has(at) ? letter : "…")).join("");
      const short = text.replace(/…+/g, "…");
      if ([...short].length <= length || count <= 1) return short;
    }
  });
}
