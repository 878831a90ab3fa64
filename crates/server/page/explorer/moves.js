// The list of the legal moves, with what is known of each.

import { button, field, fill, flag, form, h, input, note, single, table } from "../dom.js";
import { unflag, unlessEdited } from "../dom.js";
import { counted, percent, signed, toNumber } from "../words.js";
import { brief, byMerit, guess, mark, moveWords, outcomeOf, SIGN } from "./marks.js";

/** @import { Answers, Move, Pair, Player, Solution } from "../types.js" */
/** @import { Badge } from "./board.js" */

const MAX_LISTED = 200;

/**
 * A further column of the list.
 * @typedef {{heading: string, cells: Map<string, string>, words: string}} Extra
 */

/** @param {Answers["proper"]} proper */
export function properColumn({ strategy }) {
  const chance = (/** @type {string} */ p) => {
    if (p === "*") return "any mix";
    return p.length > 11 ? percent(toNumber(p)) : `${p} · ${percent(toNumber(p))}`;
  };
  return {
    heading: "Proper",
    cells: new Map(Object.entries(strategy).map(([name, p]) => [name, chance(p)])),
    words: "Proper play mixes the perfect moves so as to gain most from the opponent's mistakes.",
  };
}

/**
 * A share of the money, as a range if its bounds are that far apart.
 * @param {number} low
 * @param {number} high
 */
function share(low, high) {
  return percent(low) === percent(high) ? percent(low) : `${percent(low)} to ${percent(high)}`;
}

/**
 * @param {Answers["bid"]} answer
 * @param {Pair<string>} names
 */
export function bidColumn({ report, shares }, names) {
  const cells = new Map(shares.map(([name, bounds]) => [name, share(...bounds)]));
  const result = {
    first: `${names.first} wins ${report.loops ? "with any money at all" : "whatever is bid"}`,
    second: `${names.second} wins or draws whatever is bid`,
    open: `${names.first} wins with more than ${share(report.low, report.high)} of all the money`,
  }[report.decided ?? "open"];
  let words = `If each move is auctioned, ${result}. A draw counts for ${names.second}.`;
  for (const player of /** @type {Player[]} */ (["first", "second"])) {
    const name = report.moves?.[player].move ?? "";
    if (report.bids && cells.has(name)) {
      const bid = `${names[player]} bids ${report.rough ? "about " : ""}${percent(report.bids[player])}`;
      cells.set(name, `${cells.get(name)} · ${bid}`);
      words += ` ${bid} of its own purse, to choose ${name}.`;
    }
  }
  return { heading: `${names.first} then needs`, cells, words };
}

/**
 * The verdict on each move, by name.
 * @param {Solution | null} solution
 */
function verdictsOf(solution) {
  return new Map(Object.entries(solution?.moves ?? {}));
}

/**
 * The names of the moves, the best first.
 * @param {Move[]} moves
 * @param {Solution | null} solution
 */
export function ranked(moves, solution) {
  const verdicts = verdictsOf(solution);
  const isBest = (/** @type {string} */ name) => Number(name === solution?.best);
  return moves
    .map((move) => move.name)
    .sort((a, b) => byMerit(verdicts.get(a), verdicts.get(b)) || isBest(b) - isBest(a));
}

/**
 * Marks each cell with the best move through it. It is a loss or a draw only if no move there is
 * unproved. Of unproved moves, only the best guess is marked.
 * @param {Solution | null} solution
 * @returns {Badge}
 */
export function badges(solution) {
  const verdicts = verdictsOf(solution);
  return (names) => {
    const all = names.flatMap((name) => verdicts.get(name) ?? []).sort(byMerit);
    const open = all.find((one) => outcomeOf(one) === "unknown");
    const best = all[0] && outcomeOf(all[0]) === "win" ? all[0] : (open ?? all[0]);
    if (!best) return null;
    const isMarked = best !== open || names.includes(solution?.best ?? "");
    return { mark: isMarked ? mark(outcomeOf(best), brief(best)) : null, words: moveWords(best) };
  };
}

/**
 * A field for a move, with any objection beside it.
 * @param {(move: string, refuse: (why: string) => unknown) => Promise<boolean>} play
 */
export function typedMove(play) {
  const typed = input({ class: "code" });
  const send = async () => {
    const [move, set] = [typed.value.trim(), unlessEdited(typed)];
    unflag(element);
    if (move && (await play(move, (why) => flag(typed, why)))) set("");
  };
  const element = form(send, field("Type a move", typed, "wide"));
  return element;
}

export class MoveList {
  element = h("div", { class: "moves" });
  #play;

  /** @param {(name: string) => unknown} play */
  constructor(play) {
    this.#play = play;
  }

  /**
   * @param {Move[] | null} moves
   * @param {Solution | null} solution
   * @param {Extra | null} extra
   */
  show(moves, solution, extra) {
    const focused = this.element.querySelector("button:focus")?.textContent;
    if (!moves?.length) {
      fill(this.element, note(moves ? "The game is over." : "The moves are too many to list."));
      return;
    }
    const [verdicts, names] = [verdictsOf(solution), ranked(moves, solution)];
    const listed = names.slice(0, MAX_LISTED);
    const buttons = listed.map((name) =>
      button(
        name,
        single(() => this.#play(name)),
        { class: "move" },
      ),
    );
    const rows = listed.map((name, index) => {
      const verdict = verdicts.get(name);
      const unproved = name === solution?.best ? "best guess" : "not proved";
      const outcome = verdict ? outcomeOf(verdict) : "unknown";
      const words = verdict && outcome !== "unknown" ? moveWords(verdict) : unproved;
      const score = verdict?.score ?? null;
      return [
        buttons[index],
        verdict && mark(outcome, `${SIGN[outcome]} ${words}`),
        score === null ? verdict && h("em", {}, guess(verdict)) : signed(score),
        ...(extra ? [extra.cells.get(name) ?? "–"] : []),
      ];
    });
    const unlisted = names.length - listed.length;
    fill(
      this.element,
      extra && note(extra.words),
      table(["Move", "Result", "Score", ...(extra ? [extra.heading] : [])], rows),
      unlisted > 0 && note(`Click or type any of ${counted(unlisted, "more move")}.`),
    );
    if (focused !== undefined) {
      buttons[Math.max(0, listed.indexOf(focused ?? ""))].focus({ preventScroll: true });
    }
  }
}
