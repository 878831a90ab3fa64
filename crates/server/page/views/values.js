// The calculator for combinatorial values.

import { card, examples, field, figures, fill, form, h, headline, input } from "../dom.js";
import { note, submit, table, view } from "../dom.js";
import { Task } from "../task.js";
import { SIDE } from "../words.js";
import { komasterChoice, part } from "./sums.js";
import { Thermographs } from "./thermograph.js";

/** @import { Address } from "../address.js" */
/** @import { Answers, ValueFigures, Role, WinningMove } from "../types.js" */

const EXAMPLES = {
  "A switch": "{3||2|1}",
  Sente: "{{10|2}|0}",
  "A ko": "G = {1|H}; H = {G|0}; G",
  Domineering: "domineering(2,3) + domineering(3,3)",
  "A comparison": "{0|^} == ^^*",
};

const OUTCOMES = {
  left: "Left wins, whoever starts.",
  right: "Right wins, whoever starts.",
  first: "Whoever starts wins.",
  second: "Whoever starts loses.",
};

const RELATIONS = {
  "==": "equal to",
  "<": "less than",
  ">": "greater than",
  "<>": "confused with",
};

/** @param {ValueFigures} game */
function numbers({ mean, temperature, left_stop, right_stop }) {
  const stops = { "Left stop": left_stop, "Right stop": right_stop };
  return figures({ Mean: mean, Temperature: temperature, ...stops });
}

/**
 * @param {Role} side
 * @param {WinningMove | null} winning
 */
function winningWords(side, winning) {
  if (!winning) return null;
  const move = winning.move ?? `moving to ${winning.after}`;
  return note(`${SIDE[side]} wins by ${move} in part ${winning.part + 1}.`);
}

/** @param {Answers["value"]} answer */
function describe({ report, drawings }) {
  const value = (/** @type {string} */ text) => h("p", { class: "value" }, text);
  if ("result" in report) {
    const words = `The first game is ${RELATIONS[report.relation]} the second.`;
    return [value(String(report.result)), headline(words)];
  }
  if ("incentives" in report) return [value(report.incentives.join(", ") || "none")];
  const rows = report.parts.map((one, n) => {
    return [
      n + 1,
      part(one.expression, drawings[n]),
      one.value ?? "a loop",
      one.mean,
      one.temperature,
    ];
  });
  return [
    report.value !== null && value(report.value),
    headline(report.outcome ? OUTCOMES[report.outcome] : "It has a loop, so no canonical form."),
    report.komaster && note(`With ${SIDE[report.komaster]} as komaster:`),
    numbers(report),
    report.right_komaster && note("With Right as komaster:"),
    report.right_komaster && numbers(report.right_komaster),
    rows.length > 0 && table(["Part", "Game", "Value", "Mean", "Temperature"], rows),
    winningWords("left", report.left_move),
    winningWords("right", report.right_move),
  ];
}

export class Values {
  #task = new Task();
  #expression = input({ class: "code", required: true });
  #komaster = komasterChoice(() => this.#send());
  #scaffolds = input({ type: "checkbox", onchange: () => this.#send() });
  #answer = h("div", { class: "stack" });
  #thermographs;
  #address;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#thermographs = new Thermographs(address);
    this.element = view(
      "Values",
      "What a combinatorial game is worth. Left is ahead where a value is positive.",
      form(
        () => this.#send(),
        field("Expression", this.#expression, "wide"),
        submit("Evaluate"),
        field("Komaster", this.#komaster),
        field("Scaffolds", this.#scaffolds, "tick"),
      ),
      examples(EXAMPLES, (text) => this.#send(text)),
      this.#task.element,
      h("div", { class: "columns reversed" }, this.#answer, this.#thermographs.element),
    );
  }

  #send(expression = this.#expression.value) {
    const scaffolds = this.#scaffolds.checked ? 1 : null;
    this.#address.set({ expression, komaster: this.#komaster.value, scaffolds, tax: null });
    this.show();
  }

  async show() {
    this.#expression.value = this.#address.get("expression") ?? EXAMPLES["A switch"];
    this.#komaster.value = this.#address.get("komaster") ?? "";
    this.#scaffolds.checked = this.#address.get("scaffolds") !== null;
    const question = { expression: this.#expression.value, komaster: this.#komaster.value || null };
    this.#thermographs.hide();
    fill(this.#answer);
    const answer = await this.#task.ask("Evaluating", "value", question);
    if (!answer) return;
    fill(this.#answer, card("Value", describe(answer)));
    if ("mean" in answer.report) {
      this.#thermographs.show({ ...question, scaffolds: this.#scaffolds.checked });
    }
  }
}
