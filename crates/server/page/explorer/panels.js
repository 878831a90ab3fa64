// The explorer's elements, and how a position and its verdicts fill them.

import { button, card, field, fill, h, headline, note, select } from "../dom.js";
import { Task } from "../task.js";
import { namesOf, signed } from "../words.js";
import { Board } from "./board.js";
import { grounds, mark, outcomeOf, positionWords, resultWords, SIGN } from "./marks.js";
import { badges, MoveList, typedMove } from "./moves.js";
import { networkPicture } from "./network.js";
import { recordList, valueChart } from "./record.js";
import { Review } from "./review.js";

/** @import { NetworkNode, Shown } from "../types.js" */
/** @import { Extra } from "./moves.js" */

/** @typedef {(why: string) => unknown} Refuse shows an error beside its field */

/**
 * @typedef {object} Actions
 * @property {(moves: string[], refuse?: Refuse) => Promise<boolean>} play
 * @property {(plies: number) => unknown} step
 * @property {(record: string, refuse: Refuse) => unknown} review
 * @property {(ply: number) => unknown} jump
 * @property {(kind: "prove" | "map") => unknown} prove
 * @property {(kind: string) => unknown} inspect
 */

const EXTRAS = {
  "": "Values only",
  proper: "Proper probabilities",
  poorman: "Bids, paid to the bank",
  richman: "Bids, paid to the opponent",
};

/** @type {Record<string, string | undefined>} */
const ARROW_KEYS = { ArrowLeft: "U", ArrowRight: "R" };

export class Panels {
  tasks = { judge: new Task(), extra: new Task(), network: new Task(), chart: new Task() };
  #headline = headline();
  #grounds = note();
  #record = h("div");
  #chart = h("div");
  #network = h("div", { class: "scroll", tabindex: -1 });
  #chartTitle = h("h2");
  /** @type {Shown | null} */
  #shown = null;
  #actions;
  #board;
  #moves;
  #buttons;

  /**
   * @param {Actions} actions
   * @param {HTMLElement} about what the game is
   */
  constructor(actions, about) {
    const play = (/** @type {string} */ name) => actions.play([name]);
    const best = () => {
      const name = this.#shown?.solution?.best ?? null;
      if (name !== null) play(name);
    };
    const key = (/** @type {string} */ key) => ({ "aria-keyshortcuts": key, title: `Key: ${key}` });
    this.#actions = actions;
    this.#board = new Board(play);
    this.#moves = new MoveList(play);
    this.#buttons = {
      start: button("Start", () => actions.jump(0), key("S")),
      undo: button("Undo", () => actions.step(-1), key("U")),
      redo: button("Redo", () => actions.step(1), key("R")),
      best: button("Play best", best, key("B")),
      prove: button("Prove", () => actions.prove("prove"), { class: "primary" }),
      map: button("Map from here", () => actions.prove("map")),
    };
    this.extra = select(EXTRAS, { onchange: () => actions.inspect(this.extra.value) });
    this.review = new Review(actions.review);
    this.element = this.#arrange(about);
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {HTMLElement} about */
  #arrange(about) {
    const { start, undo, redo, best, prove, map } = this.#buttons;
    const board = h("div", { class: "card position" }, this.#board.element);
    const controls = h("div", { class: "controls" }, start, undo, redo, best);
    const status = h("div", { class: "card status" }, this.#headline, controls, this.#record);
    const moves = card(
      "",
      h(
        "div",
        { class: "grounds" },
        this.#grounds,
        h("div", { class: "fields" }, prove, map),
        this.tasks.judge.element,
      ),
      this.#moves.element,
      this.tasks.extra.element,
      h(
        "div",
        { class: "pair" },
        field("Show", this.extra),
        typedMove((move, refuse) => this.#actions.play([move], refuse)),
      ),
      about,
    );
    const chart = card(
      "",
      this.#chartTitle,
      this.#chart,
      note("Solid points are proved, and hollow ones are estimates."),
      this.tasks.chart.element,
    );
    const legend = note(
      mark("win", `${SIGN.win} wins`),
      mark("draw", `${SIGN.draw} draws`),
      mark("loss", `${SIGN.loss} loses`),
      mark("unknown", `${SIGN.unknown} not proved`),
      h("span", { class: "mark looping" }, "↺ on a loop"),
      " Each is for the player who moves. Rotations and reflections count as one position, and +N is the moves left out.",
    );
    legend.classList.add("legend");
    const network = card(
      "The network from here",
      this.#network,
      this.tasks.network.element,
      legend,
    );
    return h(
      "div",
      { class: "stack" },
      h("div", { class: "table" }, board, status, h("div", { class: "stack side" }, moves)),
      h("div", { class: "columns" }, chart, this.review.element),
      network,
    );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isTyping =
      event.target instanceof Element && event.target.matches("input, select, textarea");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    // The board has the arrows while it has the focus, and so has the network, which scrolls.
    const isFree =
      !event.defaultPrevented &&
      !(event.target instanceof Node && this.#network.contains(event.target));
    const shortcut = (isFree && ARROW_KEYS[event.key]) || event.key.toUpperCase();
    const pressed = Object.values(this.#buttons).find((b) => b.ariaKeyShortcuts === shortcut);
    // Undo and Redo count from the ply that is on its way, so they work while they look disabled.
    const by = { U: -1, R: 1 }[shortcut];
    if (!pressed?.isConnected) return;
    if (by) this.#actions.step(by);
    else pressed.click();
  }

  /** Takes away the last game. */
  clear() {
    this.element.hidden = true;
    fill(this.#network);
    this.review.clear();
  }

  /** @param {Shown} shown */
  showPosition(shown) {
    this.#shown = shown;
    this.#board.show(shown, shown.moves ?? []);
    this.#network.classList.add("stale");
  }

  /** @param {Extra | null} extra */
  showVerdicts(extra) {
    if (!this.#shown) return;
    const { plies, ply, result, solution, mapped, moves } = this.#shown;
    const [{ mover }, isOver, names] = [plies[ply], result !== null, namesOf(this.#shown)];
    const isProved = solution?.exact && Object.values(solution.moves ?? {}).every((m) => m.exact);
    if (result !== null) {
      fill(this.#headline, resultWords(result, names));
      fill(this.#grounds, `The score is ${signed(result)} for ${names.first}.`);
    } else {
      const words = solution && `${positionWords(solution, mover, names)}.`;
      const verdict = h(solution && outcomeOf(solution) !== "unknown" ? "span" : "em", {}, words);
      fill(this.#headline, h("span", { class: "turn" }, `${names[mover]} to move. `), verdict);
      fill(this.#grounds, solution && grounds(solution, names[mover], mapped));
    }
    this.#board.mark(badges(solution));
    this.#moves.show(moves, solution, extra);

    const focused = document.activeElement;
    const { start, undo, redo, best, prove, map } = this.#buttons;
    start.disabled = undo.disabled = ply === 0;
    redo.disabled = ply === plies.length - 1;
    best.ariaDisabled = String((solution?.best ?? null) === null);
    best.textContent = solution && !solution.exact ? "Play a guess" : "Play best";
    prove.hidden = isOver || Boolean(isProved);
    map.hidden = isOver || mapped !== null;
    if (focused?.matches("button:disabled, [hidden]")) this.#board.focus();
    this.showRecord();
  }

  showRecord() {
    if (!this.#shown) return;
    const [{ plies, ply }, { jump }] = [this.#shown, this.#actions];
    const hadFocus = this.#record.contains(document.activeElement);
    const names = namesOf(this.#shown);
    const mistakes = this.review.plies(plies.slice(1).map((ply) => ply.move));
    fill(this.#record, recordList(plies, ply, jump, names, mistakes));
    fill(this.#chartTitle, `${names.first}'s score through the game`);
    fill(this.#chart, valueChart(plies, ply, jump, names));
    const current = this.#record.querySelector("[aria-current]");
    if (!(current instanceof HTMLElement)) return;
    current.closest("ol")?.scrollTo(0, current.offsetTop - current.offsetHeight);
    if (hadFocus) current.focus({ preventScroll: true });
  }

  /** @param {NetworkNode[]} nodes */
  showNetwork(nodes) {
    if (!this.#shown) return;
    const play = (/** @type {string[]} */ line) => {
      this.#network.focus({ preventScroll: true });
      this.#actions.play(line);
    };
    fill(this.#network, networkPicture(nodes, namesOf(this.#shown), play)).classList.remove(
      "stale",
    );
  }
}
