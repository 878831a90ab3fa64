// Berlekamp's game, in which the players bid for the right to move.

import { listed } from "../address.js";
import { button, card, examples, field, figures, fill, form, h, headline } from "../dom.js";
import { input, note, select, single, submit, table, view } from "../dom.js";
import { Task } from "../task.js";
import { minus, SIDE, signed, toNumber } from "../words.js";
import { komasterChoice, part } from "./sums.js";

/** @import { Address } from "../address.js" */
/** @import { Answers, Ledger, LedgerEntry, RefereeQuestion } from "../types.js" */

const EXAMPLES = {
  "Three switches": "{3|{2|1}} + {{10|2}|0} + {5|-1}",
  "Two threats": "{{50|{{40|10}|0}}|8} + {{16|0}|-2}",
  "A ko": "G = {1|H}; H = {G|0}; H + {2|0}",
  Domineering: 'domineering("#..#/##../....") + {2|-1}',
};

const PLAYERS = {
  human: "You",
  sentestrat: "Sentestrat",
  hotstrat: "Hotstrat",
  thermostrat: "Thermostrat",
};

const RULES = {
  "": "Bids and taxes",
  left: "By turns, Left first",
  right: "By turns, Right first",
};

const USUAL = {
  expression: EXAMPLES["Three switches"],
  left: "human",
  right: "sentestrat",
  alternate: "",
  komaster: "",
};

/**
 * A move, with true minus signs. The hyphen between two squares stays.
 * @param {string} move
 */
function notation(move) {
  return move.replace(/(?<![\w+])-(?=\d)/g, "−");
}

/**
 * Who acts, what happens, the tax, and Left's wealth.
 * @param {LedgerEntry} entry
 */
function entryRow(entry) {
  const bids =
    "left_bid" in entry &&
    `Bids of ${minus(entry.left_bid ?? "none")} and ${minus(entry.right_bid ?? "none")}`;
  switch (entry.event) {
    case "role":
      return [SIDE[entry.buyer], `${bids}: buys the role of Left in part ${entry.part}`, "", ""];
    case "auction":
      return entry.mover
        ? [SIDE[entry.mover], h("b", {}, `${bids}: the tax is ${minus(entry.tax ?? 0)}`), "", ""]
        : ["", h("b", {}, "Nobody bids, and the game is counted"), "", ""];
    case "forecast":
      return [
        "",
        h(
          "em",
          {},
          `Without tax the board would end at ${minus(entry.forecast)} ± ${entry.error_bound}`,
        ),
        "",
        "",
      ];
    case "pass":
      return [SIDE[entry.player], "Passes", "", ""];
    case "move": {
      const where = ` in part ${entry.part}${entry.ko ? ", taking the ko" : ""}`;
      const words = [
        "Plays ",
        h("code", {}, notation(entry.move)),
        `${where}; its mean goes from ${minus(entry.mean_before)} to ${minus(entry.mean)}`,
      ];
      return [SIDE[entry.player], words, signed(entry.payment), minus(entry.wealth)];
    }
  }
}

/**
 * Who wins the kos, if there are any.
 * @param {Ledger} ledger
 */
function komasterWords({ komaster, hyperactive }) {
  const matters = hyperactive ? ", which affects the means" : "";
  return komaster ? ` ${SIDE[komaster]} is komaster${matters}.` : "";
}

/** @param {Ledger} ledger */
function outcome(ledger) {
  const { result, forecast, roles, ordinary } = ledger;
  const perfect = ordinary?.exact ? `; perfect play gives ${minus(ordinary.exact)}` : "";
  const measure = ordinary ? perfect : `; the economic value is ${minus(forecast)}`;
  const price = `${toNumber(roles) < 0 ? "paid" : "received"} ${roles.replace("-", "")}`;
  return [
    headline(`Left ends with ${minus(result ?? 0)}${measure}.${komasterWords(ledger)}`),
    roles !== "0" &&
      h("p", {}, `Left also ${price} for the roles, which is no part of that result.`),
    ledger.komaster && note("With ko, the bounds on the forecasts are not guaranteed."),
    ledger.barred && note("Moves that close a cycle longer than a ko were barred."),
  ];
}

/** @param {Ledger} ledger */
function ledgerCard({ forecast, taxes, roles, log, komaster }) {
  const rows = table(["Player", "What happens", "Tax", "Wealth"], log.map(entryRow));
  rows.classList.add("ledger");
  return card(
    `The ledger, from Left's side${komaster ? `, with ${SIDE[komaster]} as komaster` : ""}`,
    figures({
      "Sum of the means": minus(forecast),
      Taxes: minus(taxes),
      "Price of roles": minus(roles),
    }),
    log.length > 0 ? rows : note("Nothing has happened yet."),
  );
}

export class Economist {
  #task = new Task();
  #fields = {
    expression: input({ class: "code", required: true }),
    left: select(PLAYERS, { onchange: () => this.#begin() }),
    right: select(PLAYERS, { onchange: () => this.#begin() }),
    alternate: select(RULES, { onchange: () => this.#begin() }),
    komaster: komasterChoice(() => this.#begin()),
  };
  #game = h("div", { class: "columns" });
  #isUnderWay = false;
  #address;

  /** @param {Address} address */
  constructor(address) {
    const { expression, left, right, alternate, komaster } = this.#fields;
    this.#address = address;
    this.element = view(
      "The Economist's game",
      "Bid for the right to move in a sum of games. Sound play secures the sum of the means.",
      form(
        () => this.#begin(),
        field("Sum", expression, "whole"),
        field("Left", left),
        field("Right", right),
        field("Rules", alternate),
        field("Komaster", komaster),
        submit("New game"),
      ),
      examples(EXAMPLES, (text) => {
        expression.value = text;
        this.#begin();
      }),
      this.#task.element,
      this.#game,
    );
  }

  #begin() {
    if (this.#isUnderWay && !confirm("Give up this game, and start a new one?")) {
      this.#address.fill(this.#fields, USUAL);
      return;
    }
    this.#address.setFrom(this.#fields, { answers: null });
    this.show();
  }

  show() {
    this.#address.fill(this.#fields, USUAL);
    this.#isUnderWay = false;
    fill(this.#game);
    return this.#replay(this.#address.list("answers"));
  }

  /**
   * An answer that is refused leaves the game as it was.
   * @param {string[]} answers
   */
  async #replay(answers) {
    const terms = this.#address.values(USUAL);
    const [alternate, komaster] = [terms.alternate || null, terms.komaster || null];
    const question = { ...terms, alternate, komaster, answers };
    const answer = await this.#task.ask("Playing", "economist", question);
    if (!answer) return;
    const hadFocus = this.#game.contains(document.activeElement);
    this.#address.set({ answers: listed(answers) }, { replace: !hadFocus });
    this.#isUnderWay = answers.length > 0 && answer.question !== null;
    this.#draw(answer, answers);
    const first = this.#game.querySelector("input, button");
    if (hadFocus && first instanceof HTMLElement) first.focus({ preventScroll: true });
  }

  /**
   * @param {Answers["economist"]} answer
   * @param {string[]} answers
   */
  #draw({ ledger, question, drawings }, answers) {
    const give = (/** @type {string} */ answer) => this.#replay([...answers, answer]);
    const controls = h(
      "div",
      { class: "fields" },
      question &&
        button(
          "Do as Sentestrat would",
          single(() => give("auto")),
        ),
      question &&
        button(
          "Let it finish",
          single(() => give("finish")),
        ),
      answers.length > 0 &&
        button(
          "Undo",
          single(() => this.#replay(answers.slice(0, -1))),
        ),
    );
    const parts = (question ?? ledger).parts.map((one, n) => {
      return [
        n + 1,
        part(notation(one.game), drawings[n]),
        minus(one.mean),
        minus(one.temperature),
        SIDE[one.left],
      ];
    });
    const ledgers = [ledger, ledger.right_komaster ?? []].flat();
    const asked = question && [
      ...this.#ask(question, give),
      ledger.komaster && note(komasterWords(ledger)),
    ];
    fill(
      this.#game,
      h(
        "div",
        { class: "stack" },
        card("", asked ?? ledgers.flatMap(outcome), controls),
        card(
          `The parts${question ? "" : " at the start"}${ledgers.length > 1 ? ", with Left as komaster" : ""}`,
          table(["Part", "Game", "Mean", "Temperature", "Plays Left"], parts),
        ),
      ),
      h("div", { class: "stack" }, ledgers.map(ledgerCard)),
    );
    this.#game.querySelectorAll(".ledger").forEach((log) => (log.scrollTop = log.scrollHeight));
  }

  /**
   * @param {RefereeQuestion} question
   * @param {(answer: string) => unknown} give
   */
  #ask({ player, topic }, give) {
    const pass = button(
      "Pass",
      single(() => give("pass")),
    );
    if (topic.about === "move") {
      const moves = topic.moves.map(([label, { part, move }]) =>
        button(
          `${notation(move)} in part ${part}`,
          single(() => give(label)),
          { class: "move" },
        ),
      );
      return [
        headline(`${SIDE[player]} to move${topic.tax ? `, at a tax of ${minus(topic.tax)}` : ""}.`),
        h("div", { class: "fields offered" }, moves, topic.may_pass && pass),
      ];
    }
    const bid = input({ class: "code", required: true, placeholder: "3, -1/2 or 0.75" });
    const what =
      topic.about === "role"
        ? `the role of Left in part ${topic.part}`
        : `the tax${topic.below ? `, below ${minus(topic.below)}` : ""}`;
    const send = () => give(bid.value.trim());
    return [
      headline(`${SIDE[player]} bids for ${what}.`),
      form(send, field("Your bid", bid), submit("Bid"), topic.about === "tax" && pass),
    ];
  }
}
