// Thermographs, with a slider for the tax.

import { card, field, figures, fill, form, h, input, note, picture, s } from "../dom.js";
import { unlessEdited } from "../dom.js";
import { Task } from "../task.js";
import { minus, SIDE, toNumber } from "../words.js";

/** @import { Address } from "../address.js" */
/** @import { Answers, AtTax, Exact, LineMove, Thermograph } from "../types.js" */

/** The slider's steps divide 1 into the first of these that gives at most this many. */
const DENOMINATORS = [48, 24, 12, 6, 2, 1];
const MAX_STEPS = 160;

/**
 * @param {[Exact, Exact][]} wall
 * @param {number} tax
 */
function wallAt(wall, tax) {
  const corners = wall.map((corner) => corner.map(toNumber));
  const above = corners.findIndex(([corner]) => corner > tax);
  if (above < 1) return corners[above === 0 ? 0 : corners.length - 1][1];
  const [[t0, v0], [t1, v1]] = corners.slice(above - 1, above + 1);
  return v0 + ((v1 - v0) * (tax - t0)) / (t1 - t0);
}

/**
 * One thermograph of the server's picture as a picture of its own, so that several can wrap.
 * @param {SVGGElement} group
 * @param {Thermograph} report
 * @param {string} viewBox
 */
function panel(group, report, viewBox) {
  const plot = (group.dataset.plot ?? "").split(" ").map(Number);
  const [left, right, top, bottom, greatest, least, highest, lowest] = plot;
  const overlay = s("g", { class: "tax" });
  const label = [...group.querySelectorAll("text")].slice(0, 2).map((text) => text.textContent);
  const looks = { class: "plot", viewBox, role: "img", "aria-label": label.join(": ") };
  group.removeAttribute("transform");
  const caption = h("figcaption", { class: "stack tight" });
  return {
    element: h("figure", {}, s("svg", looks, group, overlay), caption),
    caption,
    highest,
    /** @param {number} tax */
    mark(tax) {
      const y = bottom + ((top - bottom) * (Math.min(tax, highest) - lowest)) / (highest - lowest);
      const dots = [report.left_wall, report.right_wall].map((wall) => {
        const x =
          left + ((right - left) * (greatest - wallAt(wall ?? [], tax))) / (greatest - least);
        return s("circle", { cx: x, cy: y, r: 5 });
      });
      fill(overlay, s("path", { d: `M${left} ${y}H${right}` }), dots);
    },
  };
}

/**
 * The thermographs in a report, in the order of its picture: the sum and then its parts, each for
 * one komaster or for both.
 * @param {Thermograph} report
 */
function casesOf(report) {
  return [report, ...(report.parts ?? [])]
    .flatMap((one) => [one, one.right_komaster ?? []].flat())
    .filter((one) => one.left_wall);
}

/**
 * One thermograph's numbers at the tax.
 * @param {Thermograph} report
 * @param {AtTax} at
 */
function atTax({ komaster, kind }, at) {
  // A sum with a ko has no lines, and no `kind`. So an empty line is not always a pass.
  const passes = at.left === at.right && (kind !== null || !at.active);
  const words = (/** @type {string} */ who, /** @type {LineMove[]} */ line) => {
    const moves = line.map(({ side, move, ko }) => `${SIDE[side]} ${move}${ko ? " (ko)" : ""}`);
    return (moves.length > 0 || passes) && `${who}'s line: ${moves.join(", ") || "pass"}. `;
  };
  const state = at.active ? "active" : "dormant";
  return [
    komaster && h("b", {}, `With ${SIDE[komaster]} as komaster`),
    figures({ "Left starts": minus(at.left), "Right starts": minus(at.right), "It is": state }),
    note(words("Left", at.left_line), words("Right", at.right_line)),
  ];
}

export class Thermographs {
  #task = new Task();
  #pictures = h("div", { class: "plots" });
  #slider = input({ type: "range", oninput: () => this.#slide() });
  #tax = input({ class: "code" });
  element = card(
    "Thermograph",
    form(
      () => this.#price(this.#tax.value.trim() || "0"),
      field("Tax on each move", this.#slider, "wide"),
      field("Exactly", this.#tax, "narrow"),
    ),
    this.#pictures,
    this.#task.element,
  );
  /** @type {ReturnType<typeof panel>[]} */
  #panels = [];
  #denominator = 1;
  #question = {};
  #address;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.hide();
  }

  hide() {
    this.#task.cancel();
    this.element.hidden = true;
  }

  /** @param {object} question */
  show(question) {
    [this.#question, this.#panels, this.element.hidden] = [question, [], false];
    fill(this.#pictures);
    return this.#price(this.#address.get("tax") ?? "0");
  }

  #slide() {
    const steps = this.#slider.valueAsNumber;
    this.#panels.forEach((panel) => panel.mark(steps / this.#denominator));
    this.#price(`${steps}/${this.#denominator}`);
  }

  /** @param {Answers["thermograph"]} answer */
  #draw({ svg, report }) {
    const whole = picture(svg);
    const groups = [...whole.querySelectorAll("g")].filter((group) => group.dataset.plot);
    const cases = casesOf(report);
    const { width, height } = whole.viewBox.baseVal;
    const size = `${width / Math.min(groups.length, 2)} ${height / Math.ceil(groups.length / 2)}`;
    this.#panels = groups.map((group, n) => panel(group, cases[n], `0 0 ${size}`));
    fill(this.#pictures, ...this.#panels.map((panel) => panel.element));

    const highest = Math.max(0, ...this.#panels.map((panel) => panel.highest));
    this.#denominator = DENOMINATORS.find((n) => n * (highest + 1) <= MAX_STEPS) ?? 1;
    this.#slider.min = String(-this.#denominator);
    this.#slider.max = String(Math.floor(highest * this.#denominator));
  }

  /** @param {string} tax */
  async #price(tax) {
    const setTax = unlessEdited(this.#tax);
    const answer = await this.#task.ask("Cooling", "thermograph", { ...this.#question, tax });
    if (!answer) return;
    if (this.#panels.length === 0) this.#draw(answer);
    const cases = casesOf(answer.report);
    const exact = cases[0]?.at_tax?.tax ?? tax;
    this.#address.set({ tax: exact === "0" ? null : exact }, { replace: true });
    setTax((this.#slider.ariaValueText = exact));
    this.#slider.value = String(toNumber(exact) * this.#denominator);
    this.#panels.forEach((panel, n) => {
      const at = cases[n]?.at_tax;
      panel.mark(toNumber(exact));
      fill(panel.caption, at && atTax(cases[n], at));
    });
  }
}
