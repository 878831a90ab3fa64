// Bids from a position, which is pasted or set up on the map.

import { button, card, examples, field, fill, flag, form, h, headline, input } from "../dom.js";
import { note, picture, select, unflag } from "../dom.js";
import { Task } from "../task.js";
import { consultantCards } from "./consultant.js";
import { EXAMPLES, POWERS, cycleUnit, toListing, toToml, toggleCentre } from "./listing.js";
import { PAUSE_MS, seedOf, sheetCard } from "./sheet.js";
import { blame } from "./theatres.js";

/** @import { Address } from "../address.js" */
/** @import { DiplomacyPower } from "../types.js" */

const POSTURES = { "": "War", peace: "Peace", alliance: "Allied" };
const USUAL = { power: "Italy", position: EXAMPLES["A full board"] };

/** A longer text, such as a saved game, is kept only as the position that it ends in. */
const MAX_KEPT = 4000;

/** @param {string[]} names */
const choices = (names) => Object.fromEntries(names.map((name) => [name, name]));

export class FromPosition {
  #task = new Task();
  #fields = {
    power: select(choices(POWERS)),
    stake: input({ name: "stake", placeholder: "20" }),
    stakes: input({ name: "stakes", placeholder: "Tun 30, Mar 0" }),
    balance: input({ name: "balance", placeholder: "no limit" }),
  };
  #postures = Object.fromEntries(POWERS.map((name) => [name, select(POSTURES)]));
  #text = h("textarea", { class: "code", rows: 8, spellcheck: "false" });
  #season = select({ spring: "Spring", fall: "Fall", winter: "Winter" });
  #painter = select(choices(POWERS), { "aria-label": "The power that a click sets" });
  #setsCentres = false;
  #map = h("div", { class: "europe" });
  #sheet = h("div", { class: "stack" });
  #cards = h("div", { class: "fights" });
  #file = h("pre", { class: "sheet" });
  /** @type {DiplomacyPower[] | null} null while the text is unread, or can't be read */
  #powers = null;
  #timer = 0;
  #address;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#map.addEventListener("click", (event) => this.#click(event));
    this.#season.addEventListener("input", () => this.#powers && this.#setUp(this.#powers));
    this.#text.addEventListener("input", () => {
      this.#powers = null;
      this.#change({ replace: true });
    });
    for (const control of Object.values({ ...this.#fields, ...this.#postures })) {
      control.addEventListener("input", () => this.#change({ replace: true }));
    }
    const load = (/** @type {string} */ text) => {
      [this.#text.value, this.#powers] = [text, null];
      this.#change();
    };
    const listing = card(
      "",
      field("The position: paste a judge's listing, or JSON", this.#text),
      examples(EXAMPLES, load),
    );
    const file = h("details", {}, h("summary", {}, "As a file for zermelo payola"), this.#file);
    const board = h("div", { class: "stack tight" }, this.#map, this.#tools());
    const side = h("div", { class: "stack" }, this.#settings(), this.#task.element, this.#sheet);
    this.element = h(
      "div",
      { class: "stack" },
      h("div", { class: "columns diplomacy" }, board, side, listing),
      this.#cards,
      file,
    );
  }

  #tools() {
    const kinds = ["units", "centres"].map((kind) => {
      const choose = () => {
        this.#setsCentres = kind === "centres";
        kinds.forEach((one) => (one.ariaPressed = String(one === tool)));
      };
      const tool = button(kind, choose, { "aria-pressed": String(kind === "units") });
      return tool;
    });
    const hint = note("Click again for a fleet, or to clear.");
    return h("div", { class: "chips" }, "Click the map to set", kinds, "of", this.#painter, hint);
  }

  #settings() {
    const { power, stake, stakes, balance } = this.#fields;
    const postures = POWERS.map((name) => field(name, this.#postures[name], "narrow"));
    const more = h(
      "details",
      { class: "whole" },
      h("summary", {}, "Stakes and alliances"),
      h(
        "div",
        { class: "fields" },
        field("Centres with their own stakes", stakes, "whole"),
        postures,
      ),
    );
    const settings = form(
      () => this.#advise(),
      field("You play", power, "narrow"),
      field("Season", this.#season, "narrow"),
      field("A centre's stake", stake, "narrow"),
      field("Your silver", balance, "narrow"),
      more,
    );
    settings.classList.add("card", "theatre");
    return settings;
  }

  get #controls() {
    return { ...this.#fields, ...this.#postures, position: this.#text };
  }

  show() {
    this.#address.fill(this.#controls, USUAL);
    this.#fields.power.value ||= USUAL.power;
    this.#painter.value = this.#fields.power.value;
    this.#powers = null;
    fill(this.#sheet);
    return this.#advise();
  }

  /** Drops the question that is on its way, so that its answer can't change the address. */
  hide() {
    clearTimeout(this.#timer);
    this.#task.cancel();
  }

  /** @param {MouseEvent} event */
  #click({ target }) {
    if (!(target instanceof SVGElement) || !this.#powers) return;
    const [{ place, pieces, centre }, name] = [target.dataset, this.#painter.value];
    if (!place || !pieces) return;
    if (!this.#setsCentres) this.#setUp(cycleUnit(this.#powers, name, pieces.split(",")));
    else if (centre === "true") this.#setUp(toggleCentre(this.#powers, name, place));
  }

  /** @param {DiplomacyPower[]} powers */
  #setUp(powers) {
    [this.#text.value, this.#powers] = [toListing(this.#season.value, powers), powers];
    this.#change({}, 0);
  }

  /**
   * Takes away the sheet, and asks for a new one with fresh secrets.
   * @param {{replace?: boolean}} [history]
   */
  #change(history, pause = PAUSE_MS) {
    this.hide();
    fill(this.#sheet);
    this.#cards.classList.add("stale");
    const values = this.#values();
    const position =
      this.#text.value.length > MAX_KEPT ? this.#address.get("position") : values.position || "\n";
    this.#address.set({ ...values, position, seed: null }, history);
    this.#timer = setTimeout(() => this.#advise(), pause);
  }

  /** @returns {Record<string, string>} */
  #values() {
    return Object.fromEntries(Object.entries(this.#controls).map(([key, one]) => [key, one.value]));
  }

  /** @param {string} svg */
  #draw(svg) {
    fill(this.#map, picture(svg)).classList.remove("stale");
  }

  /** Draws the text's position, and gives its listing; or null if there is none to price. */
  async #read() {
    const text = this.#text.value;
    const answer = await this.#task.ask("Reading", "diplomacy", { text }, (why) => {
      this.#map.classList.add("stale");
      fill(this.#cards);
      flag(this.#text, why);
      fill(this.#sheet, card("", note("Mend the position to get its offers.")));
    });
    if (!answer) return null;
    const { season, powers } = answer.position;
    [this.#season.value, this.#powers] = [season ?? this.#season.value, powers];
    this.#draw(answer.map);
    const listing = toListing(this.#season.value, powers);
    if (text.length > MAX_KEPT) this.#address.set({ position: listing }, { replace: true });
    if (season === "winter" || powers.some((power) => power.units.length > 0)) return listing;
    fill(this.#cards);
    fill(this.#sheet, card("", headline("Click the map to set the units, or paste a position.")));
    return null;
  }

  async #advise() {
    clearTimeout(this.#timer);
    unflag(this.element);
    const values = this.#values();
    for (const name of POWERS) this.#postures[name].disabled = name === values.power;
    const listing = await this.#read();
    if (listing === null) return;
    const toml = toToml(listing, values);
    fill(this.#file, toml);
    const refuse = (/** @type {string} */ error) => {
      const { key = "", why = error } = blame(toml, error) ?? {};
      const control = this.element.querySelector(`[name="${key}"]`);
      fill(this.#cards);
      control?.closest("details")?.setAttribute("open", "");
      if (control) flag(control, why);
      else this.#task.fail(why);
    };
    const question = { toml, seed: seedOf(this.#address) };
    const answer = await this.#task.ask("Finding the theatres", "payola", question, refuse);
    if (!answer?.map) return;
    // With no centres listed, each power has its home centres.
    this.#powers = answer.report.position?.powers ?? this.#powers;
    this.#address.set({ seed: answer.report.seed }, { replace: true });
    this.#draw(answer.map);
    fill(this.#sheet, sheetCard(answer.report));
    fill(this.#cards, consultantCards(answer.report)).classList.remove("stale");
  }
}
