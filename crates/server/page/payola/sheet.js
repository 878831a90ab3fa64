// This season's offers, ready to copy.

import { card, copyButton, h, headline, note } from "../dom.js";
import { about } from "../words.js";

/** @import { Address } from "../address.js" */
/** @import { PayolaAdvice } from "../types.js" */

/** How long the typing must rest before the sheet follows it. */
export const PAUSE_MS = 300;

/**
 * The seed of the secret splits, if the address keeps one.
 * @param {Address} address
 */
export function seedOf(address) {
  const seed = /^\d{1,15}$/.exec(address.get("seed") ?? "");
  return seed && Number(seed[0]);
}

/** @param {PayolaAdvice} report */
function lead({ offered, cost, theatres, adjustments, position }) {
  if (adjustments.length > 0) return "No offers are made now. Send these orders.";
  if (position?.season === "winter" || position?.powers.some((one) => one.dislodged.length > 0)) {
    return "No offers are made now, and you have nothing to order.";
  }
  if (theatres.length === 0) return "Offer nothing: no centre is worth a fight this year.";
  const costs = cost === null ? "" : ` The plans cost ${about(cost)} AgP in all.`;
  return `Offer ${offered} AgP this season.${costs}`;
}

/** @param {PayolaAdvice} report */
export function sheetCard(report) {
  const { offers, budget, warnings, theatres, adjustments } = report;
  const bare = theatres.flatMap((theatre) => theatre.offers).filter((one) => !one.offer);
  const sheet = [
    ...offers,
    ...bare.map((one) => `${one.amount} to ${one.unit}`),
    ...adjustments.map((one) => one.order),
  ];
  const short = `The plans can spend ${about(budget.most_spent)}, so the sheet is cut to your balance.`;
  return card(
    "",
    headline(lead(report)),
    sheet.length > 0 && h("pre", { class: "sheet" }, sheet.join("\n")),
    sheet.length > 0 && h("div", {}, copyButton("Copy", `${sheet.join("\n")}\n`)),
    budget.short && note(short),
    warnings.map((text) => h("p", { class: "caution" }, `Note: ${text}.`)),
  );
}
