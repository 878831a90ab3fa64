// What the bench says of a game: whether it is fair, and how random play goes.

import { figures, h, headline, note } from "../dom.js";
import { grounds, outcomeOf, positionWords } from "../explorer/marks.js";
import { counted, LETTER, percent } from "../words.js";

/** @import { Check, Judged, Player } from "../types.js" */

/**
 * @param {Judged} judged the start
 * @param {Player} mover
 */
export function fairness({ solution, mapped }, mover) {
  if (!solution) return [];
  const verdict = {
    unknown: "Fairness is not proved.",
    draw: "Fair: best play draws.",
    win: null,
    loss: null,
  }[outcomeOf(solution)];
  return [
    headline(verdict ?? `Not fair: ${positionWords(solution, mover, LETTER)}.`),
    note(grounds(solution, LETTER[mover], mapped)),
  ];
}

/** @param {Check} check */
export function randomPlay(check) {
  const { games, first_wins, second_wins, draws, unfinished, shortest, longest } = check;
  const part = (/** @type {number} */ count) => percent(count / Math.max(1, games));
  return [
    figures({
      "X wins": part(first_wins),
      "O wins": part(second_wins),
      Draws: part(draws),
      Unfinished: unfinished > 0 ? part(unfinished) : null,
      Plies: shortest === null ? null : `${shortest} to ${longest}`,
      Choices: check.branching.toFixed(1),
    }),
    note(`In ${counted(games, "random game")}, which say little about best play.`),
    ...check.warnings.map(({ line, message }) =>
      h("p", { class: "caution" }, line !== null && `Line ${line}: `, message),
    ),
  ];
}
