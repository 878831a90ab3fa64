// The labels of the network's moves: short, distinct, and clear of each other.

const MAX_LABEL = 14;
export const LABEL_HEIGHT = 18;

/** @typedef {{x: number, y: number}} Point */

/**
 * How many letters all of the texts begin with, in whole words if they have words.
 * @param {string[][]} texts
 */
function sharedStart([first, ...rest]) {
  const differs = first.findIndex((letter, n) => rest.some((text) => text[n] !== letter));
  const shared = first.slice(0, differs < 0 ? first.length : differs);
  return shared.includes(" ") ? shared.lastIndexOf(" ") + 1 : Math.max(0, shared.length - 3);
}

/**
 * A move's name. If it is long, what it shares with its nearest rival is cut first.
 * @param {string} name
 * @param {string[]} all the names of the moves from the same position
 */
export function shortName(name, all) {
  let letters = [...name];
  if (letters.length <= MAX_LABEL) return name;
  const rivals = all.filter((other) => other !== name).map((other) => [...other]);
  const shared = Math.max(0, ...rivals.map((rival) => sharedStart([letters, rival])));
  const cut = Math.min(shared, letters.length - MAX_LABEL + 1);
  if (cut > 0) letters = ["…", ...letters.slice(cut)];
  return letters.length > MAX_LABEL
    ? `${letters.slice(0, MAX_LABEL - 1).join("")}…`
    : letters.join("");
}

/** @param {string} text */
export function labelWidth(text) {
  return 6.4 * [...text].length + 10;
}

/** Finds room for labels, one after another. */
export class Room {
  /** @type {(Point & {width: number})[]} */
  #taken = [];

  /**
   * Takes the first of some places where a label covers no other.
   * @param {Point[]} places
   * @param {number} width
   */
  take(places, width) {
    const place = places.find(({ x, y }) =>
      this.#taken.every(
        (other) =>
          Math.abs(other.x - x) > (other.width + width) / 2 || Math.abs(other.y - y) > LABEL_HEIGHT,
      ),
    );
    if (place) this.#taken.push({ ...place, width });
    return place;
  }
}
