// Payola theatres as a form, and the form as a theatre file.

import { button, field, h, input, select } from "../dom.js";

/** @typedef {Record<string, string | undefined>} Theatre the text of each field */

const NUMBERS = ["stake", "their_stake", "satisfaction", "overbid"];
const TEXTS = ["name", "opponent", "kind", "plan"];

/** @param {string} text */
const quoted = (text) => JSON.stringify(text);

/**
 * @param {string} key
 * @param {string | undefined} text
 * @param {boolean} isNumber
 */
function setting(key, text, isNumber) {
  const value = text?.trim();
  if (!value) return [];
  return [`${key} = ${isNumber && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value) ? value : quoted(value)}`];
}

/**
 * The unit of an offer such as `: F Pie - Tus` is the two words after its sign.
 * @param {string} offer
 */
function unitOf(offer) {
  return offer
    .replace(/^\W+/, "")
    .split(/[\s-]+/, 2)
    .join(" ");
}

/**
 * @param {string} balance
 * @param {Theatre[]} theatres
 */
export function toToml(balance, theatres) {
  const tables = theatres.map((theatre) => {
    const offers = (theatre.offers ?? "").split("\n").filter((offer) => offer.trim());
    const pairs = offers.map((offer) => `${quoted(unitOf(offer))} = ${quoted(offer.trim())}`);
    return [
      "[[theatre]]",
      ...TEXTS.flatMap((key) => setting(key, theatre[key], false)),
      ...NUMBERS.flatMap((key) => setting(key, theatre[key], true)),
      ...(pairs.length > 0 ? [`offers = { ${pairs.join(", ")} }`] : []),
    ].join("\n");
  });
  return `${[...setting("balance", balance, true), ...tables].join("\n\n")}\n`;
}

/**
 * The fields of one theatre, which keep it up to date.
 * @param {Theatre} theatre
 * @param {() => unknown} remove
 */
export function theatreFields(theatre, remove) {
  /**
   * @param {string} key
   * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} control
   */
  const bound = (key, control = input()) => {
    control.value = theatre[key] ?? control.value;
    control.addEventListener("input", () => (theatre[key] = control.value));
    return control;
  };
  const plan = input({
    class: "code",
    required: true,
    placeholder: "if F Pie then win else F Mar",
  });
  const offers = h("textarea", { class: "code", rows: 2, placeholder: ": F Pie - Tus" });
  offers.rows = Math.max(2, (theatre.offers ?? "").split("\n").length);
  return h(
    "div",
    { class: "card fields theatre", role: "group", "aria-label": "Theatre" },
    field("Theatre", bound("name")),
    field("Opponent", bound("opponent")),
    field("Kind", bound("kind", select({ defence: "Defence", attack: "Attack" }))),
    field("Plan", bound("plan", plan), "whole"),
    field("Your stake", bound("stake", input({ required: true })), "narrow"),
    field("Their stake", bound("their_stake", input({ placeholder: "the same" })), "narrow"),
    field("Satisfaction α", bound("satisfaction", input({ placeholder: "1" })), "narrow"),
    field("Overbid β", bound("overbid", input({ placeholder: "1" })), "narrow"),
    field("Offers, one a line, without amounts", bound("offers", offers), "whole"),
    button("Remove", remove),
  );
}
