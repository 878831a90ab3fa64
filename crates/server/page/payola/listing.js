// A position of Diplomacy as a judge lists it, and as a Payola file.

import { quoted, setting } from "./theatres.js";

/** @import { DiplomacyPower } from "../types.js" */

export const POWERS = ["Austria", "England", "France", "Germany", "Italy", "Russia", "Turkey"];

/** α for each posture, as in the report's table of them. */
const SATISFACTION = /** @type {Record<string, string>} */ ({ peace: "0.25", alliance: "-0.25" });

/** @type {Record<string, string>} */
export const EXAMPLES = {
  "A full board": `Fall
Austria: A Bud, A Ser, A Tyr, F Alb
England: F NTH, F Nwy, F ENG, A Yor
France: F WES, F Spa/sc, A Pie, A Bur, A Pic, F Bre
Germany: A Mun, A Hol, A Sil, F Den, F BAL
Italy: A Ven, A Apu, F ION, F TYS
Russia: A War, A Ukr, A Fin, F Swe, F Rum, A Sev
Turkey: A Bul, A Arm, F AEG, F BLA, A Gre

Austria: Bud, Ser, Tri, Vie
England: Edi, Lvp, Lon, Nwy
France: Bel, Bre, Mar, Par, Por, Spa
Germany: Ber, Den, Hol, Kie, Mun
Italy: Nap, Rom, Tun, Ven
Russia: Mos, Rum, Sev, StP, Swe, War
Turkey: Ank, Bul, Con, Gre, Smy
`,
  "The opening": `Spring
Austria: A Vie, A Bud, F Tri
England: F Lon, F Edi, A Lvp
France: A Par, A Mar, F Bre
Germany: A Ber, A Mun, F Kie
Italy: A Rom, A Ven, F Nap
Russia: A Mos, A War, F Sev, F StP/sc
Turkey: A Con, A Smy, F Ank
`,
  Tunis: "Spring\nFrance: F NAf\n\nItaly: Tun\n",
  "An empty board": "Spring\n",
};

/**
 * @param {string} season
 * @param {DiplomacyPower[]} powers
 */
export function toListing(season, powers) {
  const lines = (/** @type {(power: DiplomacyPower) => string[]} */ items) =>
    powers.flatMap((power) =>
      items(power).flatMap((item) => (item ? `${power.name}: ${item}\n` : [])),
    );
  const units = lines((power) => [power.units.join(", "), ...power.dislodged]);
  const centres = lines((power) => [power.centres.join(", ")]);
  return [season[0].toUpperCase(), season.slice(1), "\n", ...units, "\n", ...centres].join("");
}

/**
 * Puts the power's next kind of unit in a province, or after the last takes it away.
 * @param {DiplomacyPower[]} powers
 * @param {string} name the power's
 * @param {string[]} pieces those that can stand there
 */
export function cycleUnit(powers, name, pieces) {
  return powers.map((power) => {
    const others = power.units.filter((unit) => !pieces.includes(unit));
    const next = pieces[pieces.findIndex((piece) => power.units.includes(piece)) + 1];
    return { ...power, units: power.name === name && next ? [...others, next] : others };
  });
}

/**
 * Gives the power a centre, or takes away one that it has.
 * @param {DiplomacyPower[]} powers
 * @param {string} name the power's
 * @param {string} centre
 */
export function toggleCentre(powers, name, centre) {
  return powers.map((power) => {
    const others = power.centres.filter((other) => other !== centre);
    const gains = power.name === name && !power.centres.includes(centre);
    return { ...power, centres: gains ? [...others, centre] : others };
  });
}

/**
 * @param {string} listing as {@link toListing} writes it
 * @param {Record<string, string>} values the text of each field, and the posture toward each power
 */
export function toToml(listing, values) {
  const stakes = values.stakes.split(/[,;]/).filter((one) => one.trim());
  const pairs = stakes.map((one) => {
    const [, centre, amount] = /^\s*(.*?)[\s=:]*([-\d./]*)\s*$/.exec(one) ?? [];
    return `${quoted(centre)} = ${/^[1-9]\d*$/.test(amount) ? amount : quoted(amount)}`;
  });
  const others = POWERS.filter((name) => name !== values.power && values[name] in SATISFACTION);
  const lines = [
    ...setting("power", values.power, false),
    ...setting("stake", values.stake.trim() || "20", true),
    ...(pairs.length > 0 ? [`stakes = { ${pairs.join(", ")} }`] : []),
    ...setting("balance", values.balance, true),
    ...others.map((name) => `opponent.${name}.satisfaction = ${SATISFACTION[values[name]]}`),
    `position = '''\n${listing}'''`,
  ];
  return `${lines.join("\n")}\n`;
}
