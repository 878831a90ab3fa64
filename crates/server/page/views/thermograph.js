// Thermographs, with a slider for the tax.

import { card, field, figures, fill, form, h, input, note, picture, s } from "../dom.js";
import { Task } from "../task.js";
import { SIDE, toNumber } from "../words.js";

/** @import { Address } from "../address.js" */
/** @import { Answers, Exact, LineMove, Thermograph } from "../types.js" */

/** The slider's steps divide 1 into the first of these that gives at most this many. */
const DENOMINATORS = [48, 24, 12, 6, 2, 1];
const MOST_STEPS = 160;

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
  return {
    element: s("svg", looks, group, overlay),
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

/** @param {LineMove[]} line */
function lineWords(line) {
  const moves = line.map(({ side, move, ko }) => `${SIDE[side]} ${move}${ko ? " (ko)" : ""}`);
  return moves.join(", ") || "pass";
}

export class Thermographs {
  #task = new Task();
  #pictures = h("div", { class: "plots" });
  #slider = input({ type: "range", oninput: () => this.#slide() });
  #tax = input({ class: "code" });
  #atTax = h("div", { class: "stack tight" });
  element = card(
    "Thermograph",
    this.#pictures,
    form(
      () => this.#price(this.#tax.value.trim() || "0"),
      field("Tax on each move", this.#slider, "wide"),
      field("Exactly", this.#tax, "narrow"),
    ),
    this.#atTax,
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
    [this.#pictures, this.#atTax].forEach((element) => fill(element));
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
    const cases = [report, ...(report.parts ?? [])]
      .flatMap((one) => [one, one.right_komaster ?? []].flat())
      .filter((one) => one.left_wall);
    const { width, height } = whole.viewBox.baseVal;
    const size = `${width / Math.min(groups.length, 2)} ${height / Math.ceil(groups.length / 2)}`;
    this.#panels = groups.map((group, n) => panel(group, cases[n], `0 0 ${size}`));
    fill(this.#pictures, ...this.#panels.map((panel) => panel.element));

    const highest = Math.max(0, ...this.#panels.map((panel) => panel.highest));
    this.#denominator = DENOMINATORS.find((n) => n * (highest + 1) <= MOST_STEPS) ?? 1;
    this.#slider.min = String(-this.#denominator);
    this.#slider.max = String(Math.floor(highest * this.#denominator));
  }

  /** @param {string} tax */
  async #price(tax) {
    const answer = await this.#task.ask("Cooling", "thermograph", { ...this.#question, tax });
    if (!answer) return;
    if (this.#panels.length === 0) this.#draw(answer);
    const at = answer.report.at_tax;
    const exact = at?.tax ?? answer.report.parts?.[0].at_tax?.tax ?? tax;
    this.#address.set({ tax: exact === "0" ? null : exact }, { replace: true });
    this.#tax.value = this.#slider.ariaValueText = exact;
    this.#slider.value = String(toNumber(exact) * this.#denominator);
    this.#panels.forEach((panel) => panel.mark(toNumber(exact)));
    if (!at) return;
    const state = at.active ? "active" : "dormant";
    fill(
      this.#atTax,
      figures({ "Left starts": at.left, "Right starts": at.right, "The game is": state }),
      note(`Left's line: ${lineWords(at.left_line)}. Right's line: ${lineWords(at.right_line)}.`),
    );
  }
}
