// Numbers and players in words.

/** @import { Exact, Pair, Player, Score, Shown, Role } from "./types.js" */

/** @type {Record<Player, string>} */
export const LETTER = { first: "X", second: "O" };

/** @type {Record<Role, string>} */
export const SIDE = { left: "Left", right: "Right" };

/** @type {Record<string, string | undefined>} where a capital letter isn't enough */
const TITLES = {
  tictactoe: "Tic-tac-toe",
  mnk: "m,n,k-games",
  connect4: "Connect Four",
  minimancala: "MiniMancala",
  glassbead: "The Glass Bead Game",
  morris: "Nine Men's Morris",
  toads: "Toads and Frogs",
};

/**
 * What people call a built-in game.
 * @param {string} name as the command takes it
 */
export function titleOf(name) {
  return TITLES[name] ?? name[0].toUpperCase() + name.slice(1);
}

/**
 * What a game calls its players.
 * @param {Shown} shown
 * @returns {Pair<string>}
 */
export function namesOf({ players: { first, second } }) {
  return { first: first.name ?? LETTER.first, second: second.name ?? LETTER.second };
}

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

/**
 * A number with a true minus sign.
 * @param {Score} exact
 */
export function minus(exact) {
  return String(exact).replace("-", "−");
}

/** @param {Score} exact */
export function signed(exact) {
  return toNumber(exact) > 0 ? `+${exact}` : minus(exact);
}

/**
 * To two places at most.
 * @param {Score} exact
 */
export function decimal(exact) {
  return Number(toNumber(exact).toFixed(2));
}

/**
 * The same, and marked if it is rounded.
 * @param {Exact} exact
 */
export function about(exact) {
  const below = exact.split("/")[1];
  if (below === undefined) return minus(exact);
  return `${100 % Number(below) === 0 ? "" : "about "}${minus(toNumber(exact).toFixed(2))}`;
}

/**
 * As Go books write a number, such as `−2 1/3`.
 * @param {Exact} exact
 */
export function mixed(exact) {
  const [above, below] = exact.split("/").map(BigInt);
  const size = above < 0 ? -above : above;
  return minus(below && size > below ? `${above / below}\u00a0${size % below}/${below}` : exact);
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
