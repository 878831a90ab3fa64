// The advice on a position beyond the sheet: each theatre, each centre, and each posture.

import { card, figures, h, note, table } from "../dom.js";
import { decimal, minus, toNumber } from "../words.js";

/** @import { AdjustmentAdvice, CentreAdvice, Exact, PayolaAdvice, TheatreAdvice } from "../types.js" */

/** The most ways to win a season that are shown. */
const MAX_SHOWN = 2;

/** The most units of a fall in outline that are named by their roles. */
const MAX_ROLES = 3;

/** @param {Exact | null} amount */
const silver = (amount) => (amount === null ? "none" : minus(decimal(amount)));

/** @param {TheatreAdvice["seasons"][number]} season */
function ways({ orders, units, tally }) {
  if (units.length === 0) return "wait";
  if (orders.length === 0) {
    return h("em", {}, units.length > MAX_ROLES ? `up to ${units.length} units nearby` : tally);
  }
  const line = (/** @type {string[]} */ way, /** @type {number} */ n) =>
    h(
      "div",
      {},
      n > 0 && h("em", {}, "or "),
      way.map((order) => h("code", {}, order)),
    );
  const lines = orders.map(line);
  if (lines.length <= MAX_SHOWN + 1) return lines;
  const more = h("summary", {}, `or ${lines.length - MAX_SHOWN} other ways`);
  return [...lines.slice(0, MAX_SHOWN), h("details", {}, more, lines.slice(MAX_SHOWN))];
}

/** @param {TheatreAdvice} theatre */
function theatreCard({ name, kind, opponent, stake, cost, low, exact, plan, seasons }) {
  const waits = seasons[0]?.units.length === 0;
  const rows = seasons.map((season) => {
    const when = season.after.length === 0 ? "now" : waits ? "fall" : `if ${season.after[0]}`;
    return [when, h("b", {}, silver(season.bid)), ways(season)];
  });
  const ending = plan === "win" ? "It is won without a bid." : "No bid was found that helps.";
  const element = card(
    `${name}: ${kind} against ${opponent}`,
    figures({
      Stake: silver(stake),
      Cost: silver(cost),
      "No plan costs under": exact || low === null ? null : Math.floor(100 * toNumber(low)) / 100,
    }),
    rows.length > 0
      ? table(["Season", "Bid", "Orders"], rows)
      : note(cost === null ? "No bid breaks even: agree on the orders with your ally." : ending),
  );
  element.classList.add("fight", kind);
  return element;
}

/** @param {AdjustmentAdvice} decision */
function decisionCard({ order, choices }) {
  const rows = choices.map((one) => [h("code", {}, one.order), silver(one.extra_cost)]);
  return choices.length > 1 && card(order, table(["Choice", "Costs more by"], rows));
}

/** @param {CentreAdvice} centre */
const isLeft = ({ kind, theatre }) => kind === "attack" && theatre === null;

/** @param {PayolaAdvice} report */
export function consultantCards({ theatres, adjustments, centres, opponents, postures }) {
  const targets = centres.map((centre) => {
    const { kind, name, stake, cost, bid } = centre;
    const aim = `${kind === "attack" ? "take" : "hold"} ${name}`;
    return [isLeft(centre) ? h("em", {}, aim) : aim, ...[stake, cost, bid].map(silver)];
  });
  const costs = postures.map(({ name, war, peace, alliance }, n) => [
    name,
    ...[opponents[n].cost, war, peace, alliance].map(silver),
  ]);
  return [
    ...theatres.map(theatreCard),
    ...adjustments.map(decisionCard),
    targets.length > 1 &&
      card(
        "Each centre, with all the units to itself",
        table(["To", "Stake", "Cost", "Bid now"], targets),
        centres.some(isLeft) &&
          note("An attack in italics is hopeless, or its units do better elsewhere."),
      ),
    costs.length > 0 &&
      card("What the plans cost", table(["Against", "Now", "At war", "At peace", "Allied"], costs)),
  ];
}
