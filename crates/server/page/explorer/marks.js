// Verdicts as signs and in words. A proof is a solid mark; an estimate is grey, dashed and has "≈".

import { h } from "../dom.js";
import { counted, LETTER, other, signed, toNumber } from "../words.js";

/** @import { Player, Score, Verdict } from "../types.js" */

export const SIGN = { win: "▲", draw: "=", loss: "▼", unknown: "?" };

/** @param {number} plies */
const inPlies = (plies) => ` in ${counted(plies, "ply", "plies")}`;

/**
 * The score, or else the guess at it.
 * @param {Verdict} verdict
 */
export function worth(verdict) {
  return toNumber(verdict.score ?? verdict.estimate ?? 0);
}

/**
 * Sorts the better move first: by score, and then the quickest win or the slowest loss.
 * @param {Verdict | undefined} a
 * @param {Verdict | undefined} b
 */
export function byMerit(a, b) {
  if (!a || !b) return 0;
  const rank = (/** @type {Verdict} */ { outcome }) => ({ win: 1, loss: -1 })[String(outcome)] ?? 0;
  const delay = (a.distance ?? 0) - (b.distance ?? 0);
  return rank(b) - rank(a) || worth(b) - worth(a) || rank(a) * delay;
}

/** @param {Verdict} verdict */
export function guess(verdict) {
  return `≈ ${signed(Number(worth(verdict).toFixed(2)))}`;
}

/**
 * What a move does for the player who makes it.
 * @param {Verdict} verdict
 */
export function moveWords(verdict) {
  if (verdict.outcome === "unknown") return `not proved, ${guess(verdict)}`;
  const verb = { win: "wins", draw: "draws", loss: "loses" }[verdict.outcome];
  return verdict.distance === null ? verb : `${verb} in ${verdict.distance}`;
}

/**
 * The sign, with the distance or else a score other than ±1.
 * @param {Verdict} verdict
 */
export function brief(verdict) {
  const size = Math.abs(worth(verdict));
  const score = verdict.score !== null && size !== 0 && size !== 1 ? signed(verdict.score) : "";
  return `${SIGN[verdict.outcome]}${verdict.distance ?? score}`;
}

/**
 * @param {Verdict["outcome"]} outcome
 * @param {string} text
 */
export function mark(outcome, text) {
  return h("span", { class: `mark ${outcome}` }, text);
}

/**
 * @param {Verdict} verdict
 * @param {Player} mover
 */
export function positionWords({ outcome, distance }, mover) {
  if (outcome === "unknown") return "Not proved";
  if (outcome === "draw") return "A draw";
  const winner = LETTER[outcome === "win" ? mover : other(mover)];
  return distance === 0
    ? `${winner} has won`
    : `${winner} wins${distance ? inPlies(distance) : ""}`;
}

/** @param {Score} score X's, at the end */
export function resultWords(score) {
  const sign = Math.sign(toNumber(score));
  return sign === 0 ? "The game is drawn." : `${sign > 0 ? "X" : "O"} has won.`;
}

/**
 * What a verdict rests on.
 * @param {Verdict} verdict
 * @param {Player} mover
 * @param {number | null} mapped
 */
export function grounds(verdict, mover, mapped) {
  if (verdict.score !== null) {
    const by = mapped ? `from a network of ${counted(mapped, "position")}` : "";
    return `Proved ${by}`.trim() + `. The score is ${signed(verdict.score)} for ${LETTER[mover]}.`;
  }
  const { bounds, playouts, depth } = verdict;
  const by = playouts
    ? counted(playouts, "random game")
    : `looking ${counted(depth ?? 0, "ply", "plies")} ahead`;
  const proved = `from ${signed(bounds.lower)} to ${signed(bounds.upper)}`;
  return `The estimate for ${LETTER[mover]} is ${guess(verdict)}, from ${by}. All that is proved is a score ${proved}.`;
}
