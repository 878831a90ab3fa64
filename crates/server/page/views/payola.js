// Bids for Payola Diplomacy.

import { button, card, field, figures, fill, form, h, headline, input, note } from "../dom.js";
import { picture, submit, table, view } from "../dom.js";
import { Task } from "../task.js";
import { theatreFields, toToml } from "./theatres.js";

/** @import { Address } from "../address.js" */
/** @import { Answers, TheatreAdvice } from "../types.js" */
/** @import { Theatre } from "./theatres.js" */

const SWEEP = "0..2:0.1";

/** @type {Theatre} */
const EXAMPLE = {
  name: "Piedmont",
  opponent: "France",
  stake: "24",
  plan: "if F Pie then (F Tus or A Nap) else F Mar",
  offers: ": F Pie - Tus\n: F Tus H\n: A Nap - Rom\n> F Mar - Lyo",
};

/**
 * @param {string | null} json from the address
 * @returns {Theatre[]}
 */
function readTheatres(json) {
  try {
    const texts = (/** @type {object} */ one) =>
      Object.entries(one).map(([k, v]) => [k, String(v)]);
    return JSON.parse(json ?? "").map((/** @type {object} */ one) =>
      Object.fromEntries(texts(one)),
    );
  } catch {
    return [{ ...EXAMPLE }];
  }
}

/** @param {TheatreAdvice} theatre */
function theatreCard({ name, kind, opponent, cost, stake_ratio, seasons, no_break_even }) {
  const rows = seasons.map(({ after, tally, bid, units }) => {
    const split = units.map((one) => `${one.unit} ${one.secret ? "up to " : ""}${one.bid}`);
    const secret = units.some((one) => one.secret) ? ", in secret" : "";
    const season = after.length > 0 ? `if ${after.join(", ")}` : "now";
    return [season, tally, h("b", {}, bid), units.length > 1 && split.join(", ") + secret];
  });
  return card(
    `${name}: ${kind}${opponent && ` against ${opponent}`}`,
    figures({ Cost: cost, "Stake ratio that takes it": stake_ratio }),
    no_break_even && note(`No bid for ${no_break_even} breaks even.`),
    rows.length > 0 && table(["Season", "Control", "Bid", "Split"], rows),
  );
}

/** @param {Answers["payola"]} answer */
function describe({ report, svg }) {
  const { offered, cost, offers, budget, warnings, theatres } = report;
  const bare = theatres.flatMap((theatre) => theatre.offers).filter((one) => !one.offer);
  const sheet = [...offers, ...bare.map((one) => `${one.amount} to ${one.unit}`)];
  const short = `The plans can spend ${budget.most_spent}, so the sheet is cut to your balance.`;
  const chart = svg && picture(svg, { class: "plot", role: "img" });
  return [
    card(
      "",
      headline(`Offer ${offered} AgP this season.`, cost && ` The plans cost ${cost} AgP in all.`),
      sheet.length > 0 && h("pre", { class: "sheet" }, sheet.join("\n")),
      budget.short && note(short),
      warnings.map((warning) => note(`⚠ ${warning}`)),
    ),
    ...theatres.map(theatreCard),
    chart && card("", chart),
  ];
}

export class Payola {
  #task = new Task();
  #balance = input({ placeholder: "no limit" });
  #list = h("div", { class: "stack whole" });
  #file = h("pre", { class: "sheet numbered" });
  #advice = h("div", { class: "stack" });
  /** @type {Theatre[]} */
  #theatres = [];
  #address;

  /** @param {Address} address */
  constructor(address) {
    const add = () => {
      this.#theatres.push({});
      this.#drawForm();
      this.#list.lastElementChild?.querySelector("input")?.focus();
    };
    const send = () => {
      address.set({ balance: this.#balance.value, theatres: JSON.stringify(this.#theatres) });
      this.#advise();
    };
    const fields = form(
      send,
      this.#list,
      field("Your silver", this.#balance, "narrow"),
      button("Add a theatre", add),
      submit("Find the bids"),
    );
    const file = h("details", {}, h("summary", {}, "As a file for zermelo payola"), this.#file);
    this.#address = address;
    this.element = view(
      "Payola",
      "In Payola Diplomacy each unit obeys whoever pays it most. Describe each fight, and get the offers.",
      h(
        "div",
        { class: "columns" },
        h("div", { class: "stack" }, fields, this.#task.element, file),
        this.#advice,
      ),
    );
  }

  #drawForm() {
    const fields = this.#theatres.map((theatre, n) =>
      theatreFields(theatre, () => {
        this.#theatres.splice(n, 1);
        this.#drawForm();
        this.#balance.focus();
      }),
    );
    fill(this.#list, fields);
  }

  show() {
    this.#balance.value = this.#address.get("balance") ?? "";
    this.#theatres = readTheatres(this.#address.get("theatres"));
    this.#drawForm();
    return this.#advise();
  }

  async #advise() {
    const toml = toToml(this.#balance.value, this.#theatres);
    const lines = toml.trimEnd().split("\n");
    fill(this.#file, ...lines.map((line) => h("span", {}, `${line}\n`)));
    fill(this.#advice);
    const answer = await this.#task.ask("Pricing", "payola", { toml, sweep: SWEEP });
    if (answer) fill(this.#advice, describe(answer));
    // An error names a line of the file.
    else this.#file.closest("details")?.setAttribute("open", "");
  }
}
