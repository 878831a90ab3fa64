// Bids for theatres that the player writes.

import { button, card, field, figures, fill, flag, form, h } from "../dom.js";
import { input, note, picture, submit, table, unflag } from "../dom.js";
import { Task } from "../task.js";
import { about } from "../words.js";
import { PAUSE_MS, seedOf, sheetCard } from "./sheet.js";
import { blame, theatreFields, toToml } from "./theatres.js";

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
    const split = units.map((one) => `${one.unit} ${one.secret ? "up to " : ""}${about(one.bid)}`);
    const secret = units.some((one) => one.secret) ? ", in secret" : "";
    const season = after.length > 0 ? `if ${after.join(", ")}` : "now";
    return [season, tally, h("b", {}, about(bid)), units.length > 1 && split.join(", ") + secret];
  });
  return card(
    `${name}: ${kind}${opponent && ` against ${opponent}`}`,
    figures({
      Cost: cost && about(cost),
      "Stake ratio that takes it": stake_ratio && about(stake_ratio),
    }),
    no_break_even && note(`No bid for ${no_break_even} breaks even.`),
    rows.length > 0 && table(["Season", "Control", "Bid", "Split"], rows),
  );
}

/** @param {Answers["payola"]} answer */
function describe({ report, svg }) {
  const chart = svg && picture(svg, { class: "plot", role: "img" });
  return [sheetCard(report), ...report.theatres.map(theatreCard), chart && card("", chart)];
}

export class WrittenTheatres {
  #task = new Task();
  #balance = input({ name: "balance", placeholder: "no limit" });
  #list = h("div", { class: "stack whole" });
  #file = h("pre", { class: "sheet" });
  #advice = h("div", { class: "stack" });
  /** @type {Theatre[]} */
  #theatres = [];
  #timer = 0;
  #form;
  #address;

  /** @param {Address} address */
  constructor(address) {
    const add = () => {
      this.#theatres.push({});
      this.#drawForm();
      this.#change();
      this.#list.lastElementChild?.querySelector("input")?.focus();
    };
    this.#form = form(
      () => this.#advise(),
      this.#list,
      field("Your silver", this.#balance, "narrow"),
      button("Add a theatre", add),
      submit("Find the bids"),
    );
    this.#form.addEventListener("input", () => this.#change({ replace: true }));
    const file = h("details", {}, h("summary", {}, "As a file for zermelo payola"), this.#file);
    this.#address = address;
    const left = h("div", { class: "stack" }, this.#form, this.#task.element, file);
    this.element = h("div", { class: "columns" }, left, this.#advice);
  }

  /** Drops the question that is on its way, so that its answer can't change the address. */
  hide() {
    clearTimeout(this.#timer);
    this.#task.cancel();
  }

  #drawForm() {
    const fields = this.#theatres.map((theatre, n) =>
      theatreFields(theatre, () => {
        this.#theatres.splice(n, 1);
        this.#drawForm();
        this.#change();
        this.#balance.focus();
      }),
    );
    fill(this.#list, fields);
  }

  show() {
    this.#balance.value = this.#address.get("balance") ?? "";
    this.#theatres = readTheatres(this.#address.get("theatres"));
    this.#drawForm();
    fill(this.#advice);
    return this.#advise();
  }

  /**
   * Takes away the sheet, and asks for a new one. Its secret splits are drawn afresh, since an
   * opponent who has seen the old ones could guess them.
   * @param {{replace?: boolean}} [history]
   */
  #change(history) {
    this.#task.cancel();
    this.#advice.querySelector(".card:has(.headline)")?.remove();
    this.#advice.classList.add("stale");
    clearTimeout(this.#timer);
    const state = { balance: this.#balance.value, theatres: JSON.stringify(this.#theatres) };
    this.#address.set({ ...state, seed: null }, history);
    this.#timer = setTimeout(() => this.#advise(), PAUSE_MS);
  }

  async #advise() {
    const toml = toToml(this.#balance.value, this.#theatres);
    clearTimeout(this.#timer);
    fill(this.#file, toml);
    const refuse = (/** @type {string} */ error) => {
      const { theatre = -1, key = "", why = error } = blame(toml, error) ?? {};
      const control = (this.#list.children[theatre] ?? this.#form).querySelector(`[name="${key}"]`);
      unflag(this.#form);
      fill(this.#advice);
      if (control) flag(control, why);
      else this.#task.fail(why);
    };
    if (this.#theatres.length === 0) {
      fill(this.#advice, note("Add a theatre to get its offers.")).classList.remove("stale");
      return;
    }
    const question = { toml, sweep: SWEEP, seed: seedOf(this.#address) };
    const answer = await this.#task.ask("Pricing", "payola", question, refuse);
    if (!answer) return;
    unflag(this.#form);
    this.#address.set({ seed: answer.report.seed }, { replace: true });
    fill(this.#advice, describe(answer)).classList.remove("stale");
  }
}
