// Tic-Tac-Toyola against the computer, which bids without seeing the person's bid.

import { listed } from "../address.js";
import { button, card, field, fill, form, h, headline, input, note } from "../dom.js";
import { select, submit, table, view } from "../dom.js";
import { Board } from "../explorer/board.js";
import { Task } from "../task.js";
import { counted, LETTER, other, percent } from "../words.js";

/** @import { Address } from "../address.js" */
/** @import { Answers, Player } from "../types.js" */

const GAME = { name: "tictactoe" };
const USUAL = { you: "first", x: "100", o: "100", rule: "poorman" };

const coins = () => input({ type: "number", min: 0, max: 1_000_000, required: true });

/**
 * @param {Answers["toyola"]} game
 * @param {Player} you
 */
function hint({ hint: { decided, high, money }, plan }, you) {
  const advice = `${plan?.[0]}, to choose ${plan?.[1]}.`;
  const words = note(
    decided
      ? `${decided === "first" ? "X wins" : "O wins or draws"}, whatever is bid. `
      : `X needs more than ${percent(high)} of all the money. `,
    money?.exact && money.prevails === you
      ? `You can force a win: bid ${advice}`
      : `No bid is proved to win for you. A fair one is ${advice}`,
  );
  return h("details", {}, h("summary", {}, "Hint"), words);
}

export class Toyola {
  #task = new Task();
  #fields = {
    you: select({ first: "X, who must win", second: "O, to stop X" }),
    x: coins(),
    o: coins(),
    rule: select({ poorman: "The bank", richman: "The opponent" }),
  };
  #board = new Board((move) => this.#answer(move));
  #headline = headline();
  #purses = h("div", { class: "purses" });
  #turn = h("div", { class: "stack tight" });
  #log = h("div");
  #address;

  /** @param {Address} address */
  constructor(address) {
    const { you, x, o, rule } = this.#fields;
    const begin = () => {
      address.setFrom(this.#fields, { answers: null });
      this.show();
    };
    this.#address = address;
    this.element = view(
      "Tic-Tac-Toyola",
      "X and O are entered in turn, but the higher sealed bid says where. A draw counts for O.",
      form(
        begin,
        field("You play", you),
        field("X's coins", x, "narrow"),
        field("O's coins", o, "narrow"),
        field("The winning bid goes to", rule),
        button("New game", () => null, { type: "submit" }),
      ),
      h(
        "div",
        { class: "columns toyola" },
        card("", this.#headline, this.#board.element),
        h(
          "div",
          { class: "stack" },
          card("", this.#purses, this.#turn, this.#task.element),
          card("Auctions", this.#log),
        ),
      ),
    );
  }

  /** @param {string} answer a bid or a move */
  async #answer(answer) {
    // The form stays, in case the question fails.
    this.#turn.inert = true;
    await this.#replay([...this.#address.list("answers"), answer]);
    this.#turn.inert = false;
    (this.#turn.querySelector("input") ?? this.#board).focus();
  }

  async show() {
    this.#address.fill(this.#fields, USUAL);
    const again = button("Try again", () => this.show());
    fill(this.#turn);
    await this.#replay(this.#address.list("answers"), { replace: true });
    if (this.#task.element.querySelector(".error")) fill(this.#turn, again);
  }

  /**
   * @param {string[]} answers
   * @param {{replace?: boolean}} [history]
   */
  async #replay(answers, history) {
    const terms = this.#address.values(USUAL);
    const you = terms.you === "second" ? "second" : "first";
    const game = await this.#task.ask("Bidding", "toyola", {
      game: GAME,
      person_is_first: you === "first",
      money: `${terms.x}:${terms.o}`,
      rule: terms.rule,
      answers,
    });
    const record = { game: GAME, moves: game?.sheet.moves };
    const shown = game && (await this.#task.ask("Setting up", "position", record));
    if (!game || !shown) return;
    this.#address.set({ answers: listed(answers) }, history);

    const { moves, mover, over, winner, money } = game.sheet;
    const isChoosing = moves.length < game.auctions.length;
    this.#board.show(shown, isChoosing ? (shown.moves ?? []) : []);
    this.#drawMoney(game, you);
    fill(this.#turn);
    if (over) {
      const how = winner === "first" ? "X has three in a row" : "X is stopped";
      const who = (winner ?? "second") === you ? "You win!" : "The computer wins.";
      fill(this.#headline, `${how}. ${who}`);
    } else if (isChoosing) {
      fill(this.#headline, `You won the auction. Place an ${LETTER[mover]}.`);
    } else {
      const bid = input({ type: "number", min: 0, max: money[you], required: true });
      const open = () => this.#answer(String(bid.valueAsNumber));
      fill(this.#headline, `Bid to place the next ${LETTER[mover]}.`);
      fill(
        this.#turn,
        form(open, field("Your sealed bid", bid), submit("Open the bids")),
        note("The computer bids without seeing yours."),
        hint(game, you),
      );
    }
  }

  /**
   * @param {Answers["toyola"]} game
   * @param {Player} you
   */
  #drawMoney({ sheet: { money, moves }, auctions }, you) {
    const who = (/** @type {Player} */ player) => (player === you ? "You" : "The computer");
    const purse = (/** @type {Player} */ player) =>
      h(
        "div",
        { class: "purse" },
        h("span", {}, `${who(player)}, ${LETTER[player]}`),
        h("b", {}, counted(money[player], "coin")),
        h("small", {}, player === money.marker ? "● wins a tie" : "\u00a0"),
      );
    fill(this.#purses, purse(you), purse(other(you)));
    const rows = auctions.map(({ bids, winner }, n) => {
      const tie = bids.first === bids.second ? ", on a tie" : "";
      const played = moves[n] && `${"XO"[n % 2]} at ${moves[n]}`;
      return [bids[you], bids[other(you)], who(winner) + tie, played];
    });
    const headings = ["Your bid", "Its bid", "Won by", "Move"];
    fill(this.#log, rows.length > 0 ? table(headings, rows) : note("None has been held."));
  }
}
