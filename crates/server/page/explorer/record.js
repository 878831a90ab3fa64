// The game so far: its moves, and a chart of its value.

import { button, h, note, s } from "../dom.js";
import { signed } from "../words.js";
import { guess, positionWords, worth } from "./marks.js";

/** @import { Pair, Ply, Verdict } from "../types.js" */

const [WIDTH, HEIGHT] = [440, 124];
const [LEFT, RIGHT, TOP, BOTTOM] = [36, 428, 12, 96];

/**
 * X's score, or the guess at it.
 * @param {Ply} ply
 * @param {Verdict} verdict
 */
function forFirst({ mover }, verdict) {
  return mover === "first" ? worth(verdict) : -worth(verdict);
}

/**
 * The moves played. One that is proved to give up value has a question mark.
 * @param {Ply[]} plies
 * @param {number} current
 * @param {(ply: number) => unknown} jump
 * @param {Pair<string>} names
 * @param {Set<number>} mistakes the plies at which a review has found one
 */
export function recordList(plies, current, jump, names, mistakes) {
  if (plies.length === 1) return note("No move has been played.");
  const items = plies.slice(1).map((ply, index) => {
    const before = plies[index];
    const isMistake =
      mistakes.has(index + 1) ||
      (before.verdict?.exact &&
        ply.verdict?.exact &&
        forFirst(before, before.verdict) !== forFirst(ply, ply.verdict));
    const link = button(ply.move, () => jump(index + 1), {
      class: "move",
      "aria-current": index + 1 === current ? "step" : null,
      "aria-label": `${names[before.mover]} ${ply.move}${isMistake ? ", a mistake" : ""}`,
    });
    if (isMistake) link.append(h("b", { class: "mistake", title: "It gives up value" }, "?"));
    return h("li", { class: index < current ? null : "ahead" }, link);
  });
  return h("ol", { class: "record", "aria-label": "Moves played" }, items);
}

/**
 * @param {Ply[]} plies
 * @param {number} current
 * @param {(ply: number) => unknown} jump
 * @param {Pair<string>} names
 */
export function valueChart(plies, current, jump, names) {
  const points = plies.flatMap((ply, n) => {
    const { verdict, mover } = ply;
    return verdict ? [{ n, verdict, mover, value: forFirst(ply, verdict) }] : [];
  });
  const reach = Math.ceil(Math.max(1, ...points.map(({ value }) => Math.abs(value))));
  const last = Math.max(8, plies.length - 1);
  const x = (/** @type {number} */ n) => LEFT + ((RIGHT - LEFT) * n) / last;
  const y = (/** @type {number} */ value) =>
    ((TOP - BOTTOM) * value) / reach / 2 + (TOP + BOTTOM) / 2;

  const rules = [reach, 0, -reach].flatMap((value) => [
    s("path", { class: "rule", d: `M${LEFT} ${y(value)}H${RIGHT}` }),
    s("text", { x: LEFT - 10, y: y(value) + 4, "text-anchor": "end" }, signed(value)),
  ]);
  const step = Math.ceil(last / 10);
  const ticks = Array.from({ length: Math.floor(last / step) + 1 }, (_, tick) =>
    s("text", { x: x(tick * step), y: HEIGHT - 6, "text-anchor": "middle" }, tick * step),
  );
  const lines = points.slice(1).map((to, index) => {
    const from = points[index];
    const d = `M${x(from.n)} ${y(from.value)}L${x(to.n)} ${y(to.value)}`;
    return s("path", { class: from.verdict.exact && to.verdict.exact ? "proved" : "guessed", d });
  });
  const dots = points.map(({ n, verdict, mover, value }) => {
    const words = verdict.exact ? "" : `, ${guess(verdict)} for ${names[mover]}`;
    return s(
      "circle",
      {
        class: verdict.exact ? "proved" : "guessed",
        cx: x(n),
        cy: y(value),
        r: last > 40 ? 2.5 : 4,
        onclick: () => jump(n),
      },
      s("title", {}, `Ply ${n}: ${positionWords(verdict, mover, names)}${words}`),
    );
  });
  const label = `${names.first}'s score at each ply`;
  return s(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    s("rect", { class: "now", x: x(current) - 8, y: 2, width: 16, height: BOTTOM + 8, rx: 8 }),
    rules,
    ticks,
    lines,
    dots,
  );
}
