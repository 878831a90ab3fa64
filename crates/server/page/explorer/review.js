// A pasted record, and the mistakes in the game on the board.

import { button, card, field, fill, flag, form, h, note, submit, table, unflag } from "../dom.js";
import { Task } from "../task.js";
import { counted, signed, toNumber } from "../words.js";

/** @import { GameReview, Mistake, Pair, Player, Score } from "../types.js" */

/** @param {Score} score */
const result = (score) => ["a loss", "a draw", "a win"][Math.sign(toNumber(score)) + 1];

/** @param {Mistake} mistake */
function harm({ before, after, blunder }) {
  if (blunder) return `turns ${result(before)} into ${result(after)}`;
  return h("em", {}, `lowers the score from ${signed(before)} to ${signed(after)}`);
}

/**
 * @param {Mistake[]} mistakes
 * @param {Player} player
 * @param {Pair<string>} names
 */
function tally(mistakes, player, names) {
  const own = mistakes.filter((mistake) => mistake.mover === player);
  if (own.length === 0) return `${names[player]} made none.`;
  const blunders = own.filter((mistake) => mistake.blunder).length;
  return `${names[player]} made ${own.length}, of which ${blunders || "none"} changed the outcome.`;
}

export class Review {
  task = new Task();
  #text = h("textarea", { class: "code", rows: 2, spellcheck: "false" });
  #found = h("div", { class: "stack tight mistakes" });
  /** @type {{moves: string[], mistakes: Mistake[]}} */
  #graded = { moves: [], mistakes: [] };

  /** @param {(record: string, refuse: (why: string) => unknown) => unknown} review */
  constructor(review) {
    const send = () => {
      unflag(this.element);
      review(this.#text.value.trim(), (why) => flag(this.#text, why));
    };
    this.#text.placeholder = "Moves, PGN or PDN. Leave it empty for the game on the board.";
    const fields = form(
      send,
      field("Paste a record", this.#text, "whole"),
      submit("Find the mistakes"),
    );
    /** @type {HTMLElement} */
    this.element = card("Mistakes", fields, this.task.element, this.#found);
  }

  clear() {
    this.task.cancel();
    this.#graded = { moves: [], mistakes: [] };
    fill(this.#found);
  }

  /**
   * The plies of the mistakes. They are forgotten once the record is another game.
   * @param {string[]} moves
   */
  plies(moves) {
    if (this.#graded.moves.some((move, n) => moves[n] !== move)) this.clear();
    return new Set(this.#graded.mistakes.map((mistake) => mistake.ply));
  }

  /**
   * @param {string[]} moves
   * @param {GameReview} review
   * @param {Pair<string>} names
   * @param {(ply: number) => unknown} jump
   */
  show(moves, { mistakes, graded, ungraded }, names, jump) {
    this.#graded = { moves, mistakes };
    const rows = mistakes.map((mistake) => [
      mistake.ply,
      names[mistake.mover],
      button(`${mistake.move}?`, () => jump(mistake.ply - 1), { class: "move" }),
      harm(mistake),
      h("code", {}, mistake.best),
    ]);
    const found = mistakes.length > 0 ? counted(mistakes.length, "mistake") : "No mistake";
    fill(
      this.#found,
      graded > 0 && h("p", { role: "status" }, `${found} in ${counted(graded, "graded move")}.`),
      rows.length > 0 &&
        note(tally(mistakes, "first", names), " ", tally(mistakes, "second", names)),
      rows.length > 0 && table(["Ply", "Player", "Played", "It", "Best"], rows),
      ungraded > 0 &&
        note(`Not graded, for want of a proof in time: the first ${counted(ungraded, "move")}.`),
    );
  }
}
