// Payola theatres as a form, and the form as a theatre file.

import { button, field, h, input, select, single } from "../dom.js";

/** @typedef {Record<string, string | undefined>} Theatre the text of each field */

const NUMBERS = ["stake", "their_stake", "satisfaction", "overbid"];
const TEXTS = ["name", "opponent", "kind", "plan"];

/** @param {string} text */
export const quoted = (text) => JSON.stringify(text);

/**
 * A line of TOML, or none if the text is empty.
 * @param {string} key
 * @param {string | undefined} text
 * @param {boolean} isNumber
 */
export function setting(key, text, isNumber) {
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
    .replace(/^[\W\d]+/, "")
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
 * The field that an error in the file is about, and the error without its line.
 * @param {string} toml
 * @param {string} error
 * @returns {{theatre: number, key: string, why: string} | null} the theatre is −1 for the balance
 */
export function blame(toml, error) {
  const [, line, place, cause] = /^line (\d+)(?:, ([^:]*))?: (.*)/.exec(error) ?? [];
  if (!line) return null;
  const lines = toml.split("\n").slice(0, Number(line));
  const theatre = lines.filter((text) => text === "[[theatre]]").length - 1;
  const key = (/^(\w+) =/.exec(lines.at(-1) ?? "") ?? /has no (\w+)/.exec(cause))?.[1] ?? "name";
  const isRepeated = key === "offers" && cause.startsWith("duplicate key");
  const why = isRepeated ? "a unit has two offers" : cause.replace(`${key}: `, "");
  return { theatre, key, why: place ? `${place}: ${why}` : why };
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
    control.name = key;
    control.value = theatre[key] ?? control.value;
    control.addEventListener("input", () => (theatre[key] = control.value));
    return control;
  };
  const plan = input({
    class: "code",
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
    field("Your stake", bound("stake"), "narrow"),
    field("Their stake", bound("their_stake", input({ placeholder: "the same" })), "narrow"),
    field("Satisfaction α", bound("satisfaction", input({ placeholder: "1" })), "narrow"),
    field("Overbid β", bound("overbid", input({ placeholder: "1" })), "narrow"),
    field("Offers, one a line, without amounts", bound("offers", offers), "whole"),
    button("Remove", single(remove)),
  );
}
