// A Go endgame, with each region's value on the board.

import { button, card, field, figures, fill, form, h, headline, input, note } from "../dom.js";
import { picture, s, select, submit, table, view } from "../dom.js";
import { Files } from "../files.js";
import { Task } from "../task.js";
import { signed, toNumber } from "../words.js";
import { komasterChoice } from "./sums.js";

/** @import { Address } from "../address.js" */
/** @import { GoAnswer } from "../types.js" */

const EXAMPLE = `(;FF[4]GM[1]SZ[9]KM[6.5]
AB[db][eb][bc][dc][cd][dd][ce][cf][df][ef][bg][dg][dh][eh][di][he]
AW[fb][gb][ec][fc][hc][fd][be][de][fe][ff][gf][eg][gg][fh][gh])`;

/**
 * The server's picture, with a value in the place of each region's letter.
 * @param {GoAnswer} answer
 * @param {"mean" | "temperature"} figure
 */
function board({ svg, summary, report }, figure) {
  const drawn = picture(svg, { class: "goban", role: "img", "aria-label": summary });
  drawn.style.setProperty("--width", `${drawn.viewBox.baseVal.width}px`);
  for (const { label, [figure]: exact } of report.regions) {
    const spot = drawn.querySelector(`[data-region="${label}"]`);
    if (!(spot instanceof SVGCircleElement)) continue;
    const value = exact.length > 6 ? `≈${toNumber(exact).toFixed(2)}` : exact;
    const width = Math.max(24, 6.4 * value.length + 8);
    const transform = `translate(${spot.cx.baseVal.value} ${spot.cy.baseVal.value})`;
    const tag = s(
      "g",
      { class: "tag", transform },
      s("rect", { x: -width / 2, y: -12, width, height: 24, rx: 6 }),
      s("text", { y: -3, class: "letter" }, label),
      s("text", { y: 8.5 }, value),
    );
    spot.nextElementSibling?.replaceWith(tag);
    spot.remove();
  }
  return drawn;
}

/** @param {GoAnswer} answer */
function regions({ report, words }) {
  const rows = report.regions.flatMap((region, n) => {
    const both = (/** @type {"mean" | "temperature"} */ figure) =>
      [region[figure], region.white_komaster?.[figure]]
        .filter(Boolean)
        .join(" or ")
        .replaceAll("-", "−");
    const row = [h("b", {}, region.label), both("mean"), both("temperature"), words[n].kind];
    return region.label ? [[...row, ...words[n].lines]] : [];
  });
  const leftOut = report.left_out.map(({ label }) => [
    h("b", {}, label),
    "",
    "",
    "too large",
    "",
    "",
  ]);
  const headings = ["", "Count", "Miai value", "Kind", "Black plays", "White plays"];
  return [
    rows.length + leftOut.length > 0
      ? table(headings, [...rows, ...leftOut])
      : note("No play is left that gains a point."),
    report.regions.some((region) => region.white_komaster) &&
      note(
        "Where there are two figures, Black wins the kos in the first, and White in the second.",
      ),
  ];
}

export class GoEndgame {
  #task = new Task();
  #files = new Files("go", this.#task, (file) => {
    const unset = Object.fromEntries(Object.keys(this.#fields).map((key) => [key, null]));
    this.#address.set({ ...unset, file });
    this.show();
  });
  #fields = {
    move: input({ type: "number", min: 0, onchange: () => this.#send() }),
    komi: input({ placeholder: "the file's" }),
    komaster: komasterChoice(() => this.#send(), ["Black", "White"]),
    safe: input({ placeholder: "A1, C3:D5" }),
    dead: input(),
    marks: select({ "": "Use them", ignore: "Ignore them" }, { onchange: () => this.#send() }),
  };
  #figure = select(
    { temperature: "Miai values", mean: "Counts" },
    { onchange: () => this.#draw() },
  );
  #name = h("span", {});
  #board = h("div");
  #result = h("div", { class: "columns go" });
  /** @type {GoAnswer | null} */
  #answer = null;
  #form;
  #address;

  /** @param {Address} address */
  constructor(address) {
    const { move, komi, komaster, safe, dead, marks } = this.#fields;
    const example = () => this.#files.load(new File([EXAMPLE], "example.sgf"));
    this.#address = address;
    this.#form = form(
      () => this.#send(),
      field("After move", move, "narrow"),
      field("Komi", komi, "narrow"),
      field("Komaster", komaster),
      field("Safe stones", safe),
      field("Dead stones", dead),
      field("The file's marks", marks),
      submit("Count"),
    );
    this.element = view(
      "Go endgame",
      "The value of each play on a real board, by territory scoring. Black's points are positive.",
      h(
        "div",
        { class: "drop" },
        this.#name,
        this.#files.chooser("Choose a file…"),
        button("Try an example", example),
      ),
      this.#form,
      this.#task.element,
      this.#result,
    );
    this.#files.acceptDrops(this.element);
  }

  #send() {
    this.#address.setFrom(this.#fields);
    this.show();
  }

  #draw() {
    const figure = this.#figure.value === "mean" ? "mean" : "temperature";
    fill(this.#board, this.#answer && board(this.#answer, figure));
  }

  async show() {
    const { move, komi, komaster, safe, dead, marks } = this.#fields;
    this.#address.fill(this.#fields);
    this.#task.cancel();
    const name = this.#address.get("file");
    const file = name === null ? null : this.#files.get(name);
    fill(this.#name, file === null ? "Drop an SGF file or a text diagram here." : h("b", {}, name));
    this.#form.hidden = this.#result.hidden = file === null;
    if (file === null) return;
    this.#result.classList.add("stale");
    const answer = await this.#task.ask("Counting", "go", {
      file,
      move: move.value ? Math.max(0, Math.floor(move.valueAsNumber)) : null,
      komi: komi.value || null,
      komaster: komaster.value || null,
      safe: [safe.value].filter(Boolean),
      dead: [dead.value].filter(Boolean),
      ignore_marks: marks.value === "ignore",
    });
    if (!answer) return;
    const { report, summary } = (this.#answer = answer);
    [move.max, move.value] = [String(answer.moves), String(report.moves)];
    this.#draw();
    const legend = note(
      "Squares are territory, and the ring is the move to play. Faded stones are dead; dotted ones are presumed safe.",
    );
    const count = figures({
      Settled: signed(report.settled),
      "In regions": signed(report.in_regions),
      "The move": signed(report.turn),
      "Less komi": report.komi,
      Forecast: signed(report.forecast),
    });
    fill(
      this.#result,
      card("", this.#board, legend, field("On the board", this.#figure)),
      card("", headline(summary), count, regions(answer)),
    ).classList.remove("stale");
  }
}
