// Numbers and players in words.

/** @import { Player, Score, Role } from "./types.js" */

/** @type {Record<Player, string>} */
export const LETTER = { first: "X", second: "O" };

/** @type {Record<Role, string>} */
export const SIDE = { left: "Left", right: "Right" };

/** @param {Player} player */
export function other(player) {
  return player === "first" ? "second" : "first";
}

/**
 * The nearest float to an integer or to a fraction such as `-5/2`.
 * @param {Score} exact
 */
export function toNumber(exact) {
  const [above, below = 1] = String(exact).split("/").map(Number);
  return above / below;
}

/** @param {Score} exact */
export function signed(exact) {
  return toNumber(exact) > 0 ? `+${exact}` : String(exact).replace("-", "−");
}

/** @param {number} part */
export function percent(part) {
  return `${Number((100 * part).toFixed(1))}%`;
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
