// The calculator for combinatorial values.

import {
  card,
  copyButton,
  examples,
  field,
  figures,
  fill,
  form,
  h,
  headline,
  input,
} from "../dom.js";
import { note, submit, table, view } from "../dom.js";
import { Task } from "../task.js";
import { SIDE } from "../words.js";
import { HeapGames } from "./heaps.js";
import { komasterChoice, part } from "./sums.js";
import { Thermographs } from "./thermograph.js";

/** @import { Address } from "../address.js" */
/** @import { Answers, ValueFigures, ValueOutcome, Role, WinningMove } from "../types.js" */

const EXAMPLES = {
  "A switch": "{3||2|1}",
  Sente: "{{10|2}|0}",
  "A ko": "G = {1|H}; H = {G|0}; G",
  Domineering: "domineering(2,3) + domineering(3,3)",
  "A comparison": "{0|^} == ^^*",
  Hackenbush: 'hackenbush("L(R;LL)") + hackenbush("ERR")',
  "A loopy game": "{0|pass} + upon",
  "A misère game": "misere(kayles(8))",
};

const OUTCOMES = {
  left: "Left wins, whoever starts.",
  right: "Right wins, whoever starts.",
  first: "Whoever starts wins.",
  second: "Whoever starts loses.",
  draw: "It is a draw, whoever starts.",
  "left-or-draw": "Left wins",
  "right-or-draw": "Right wins",
};

/** The options that are boxes to tick, with their labels. */
const TICKS = { outcome: "Outcome only", misere: "Misère", latex: "LaTeX", scaffolds: "Scaffolds" };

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

/** @param {ValueOutcome} game */
function winner({ outcome, left_starts }) {
  if (!outcome.endsWith("-or-draw")) return OUTCOMES[outcome];
  const [decided, drawn] = left_starts === "draw" ? ["Right", "Left"] : ["Left", "Right"];
  return `${OUTCOMES[outcome]} if ${decided} starts; if ${drawn} starts it is a draw.`;
}

/** @param {string | null} text */
function value(text) {
  return text !== null && h("p", { class: "value" }, text);
}

/** @param {{latex?: string | null}} game */
function latexOf({ latex }) {
  return latex ? h("p", {}, h("code", {}, latex), " ", copyButton("Copy", latex)) : null;
}

/** @param {Answers["table"]} answer */
function tabulate({ headings, rows }) {
  const cells = rows.map(({ cells, error }) => [...cells.slice(0, -1), error ?? cells.at(-1)]);
  return table(headings, cells);
}

/** @param {Answers["value"]} answer */
function describe({ report, drawings }) {
  if ("result" in report) {
    const words =
      "relation" in report && `The first game is ${RELATIONS[report.relation]} the second.`;
    return [value(String(report.result)), words && headline(words)];
  }
  if ("incentives" in report) return [value(report.incentives.join(", ") || "none")];
  if ("list" in report) return [value(report.list.join(", ") || "none")];
  if ("text" in report) return [value(report.text)];
  if ("genus" in report) {
    const words = `In misère play: ${winner(report)}`;
    return [
      value(report.value),
      latexOf(report),
      headline(words),
      figures({ Genus: report.genus }),
    ];
  }
  if ("onside" in report) {
    const sides =
      report.onside !== report.offside &&
      figures({ Onside: report.onside, Offside: report.offside });
    return [value(report.value), latexOf(report), headline(winner(report)), sides];
  }
  if ("left_starts" in report) return [headline(winner(report))];
  const rows = report.parts.map((one, n) => {
    return [
      n + 1,
      part(one.expression, drawings[n]),
      one.notation ?? "a loop",
      one.mean,
      one.temperature,
    ];
  });
  return [
    value(report.notation),
    latexOf(report),
    headline(report.outcome ? OUTCOMES[report.outcome] : "It has a ko."),
    report.komaster && note(`With ${SIDE[report.komaster]} as komaster:`),
    numbers(report),
    report.right_komaster && note("With Right as komaster:"),
    report.right_komaster && numbers(report.right_komaster),
    report.loopy && note(`With no ko rule it is the loopy game ${report.loopy.value}.`),
    rows.length > 0 && table(["Part", "Game", "Value", "Mean", "Temperature"], rows),
    winningWords("left", report.left_move),
    winningWords("right", report.right_move),
  ];
}

export class Values {
  #task = new Task();
  #expression = input({ class: "code", required: true });
  #komaster = komasterChoice(() => this.#send());
  #ranges = input({ class: "code", placeholder: "n=1..10" });
  #ticks = Object.entries(TICKS).map(([name, label]) => {
    return { name, label, box: input({ type: "checkbox", onchange: () => this.#send() }) };
  });
  #answer = h("div", { class: "stack" });
  #thermographs;
  #heaps;
  #address;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#thermographs = new Thermographs(address);
    this.#heaps = new HeapGames(address);
    this.element = view(
      "Values",
      "What a combinatorial game is worth. Left is ahead where a value is positive.",
      form(
        () => this.#send(),
        field("Expression", this.#expression, "wide"),
        submit("Evaluate"),
        field("Table for", this.#ranges),
        field("Komaster", this.#komaster),
        this.#ticks.map(({ label, box }) => field(label, box, "tick")),
      ),
      examples(EXAMPLES, (text) => this.#try(text)),
      this.#task.element,
      h("div", { class: "columns reversed" }, this.#answer, this.#thermographs.element),
      this.#heaps.element,
    );
  }

  /** @param {string} example */
  #try(example) {
    this.#ranges.value = "";
    this.#ticks.forEach(({ name, box }) => (box.checked &&= name !== "misere"));
    this.#send(example);
  }

  #send(expression = this.#expression.value) {
    const ticks = Object.fromEntries(
      this.#ticks.map(({ name, box }) => [name, box.checked ? 1 : null]),
    );
    const place = {
      expression,
      for: this.#ranges.value.trim() || null,
      komaster: this.#komaster.value,
    };
    this.#address.set({ ...place, ...ticks, tax: null });
    this.#evaluate();
  }

  async show() {
    await Promise.all([this.#evaluate(), this.#heaps.show()]);
  }

  async #evaluate() {
    const ticked = (/** @type {string} */ name) => this.#address.get(name) !== null;
    this.#expression.value = this.#address.get("expression") ?? EXAMPLES["A switch"];
    this.#ranges.value = this.#address.get("for") ?? "";
    this.#komaster.value = this.#address.get("komaster") ?? "";
    this.#ticks.forEach(({ name, box }) => (box.checked = ticked(name)));
    const game = { expression: this.#expression.value, komaster: this.#komaster.value || null };
    const sum = {
      ...game,
      outcome: ticked("outcome"),
      misere: ticked("misere"),
      latex: ticked("latex"),
    };
    this.#thermographs.hide();
    fill(this.#answer);
    if (this.#ranges.value) {
      // A new range begins at each name.
      const ranges = this.#ranges.value.split(/[\s,;]+(?=[^\s,;=]+\s*=)/);
      const rows = await this.#task.ask("Evaluating", "table", { sum, ranges });
      if (rows) fill(this.#answer, card("Table", tabulate(rows)));
      return;
    }
    const answer = await this.#task.ask("Evaluating", "value", sum);
    if (!answer) return;
    fill(this.#answer, card("Value", describe(answer)));
    if ("mean" in answer.report)
      this.#thermographs.show({ ...game, scaffolds: ticked("scaffolds") });
  }
}
