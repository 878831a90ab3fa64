// The explorer's elements, and how a position and its verdicts fill them.

import { button, card, field, fill, form, h, headline, input, note, select } from "../dom.js";
import { Task } from "../task.js";
import { LETTER, signed } from "../words.js";
import { Board } from "./board.js";
import { grounds, mark, positionWords, resultWords, SIGN } from "./marks.js";
import { badges, MoveList } from "./moves.js";
import { networkPicture } from "./network.js";
import { recordList, valueChart } from "./record.js";

/** @import { NetworkNode, Shown } from "../types.js" */
/** @import { Extra } from "./moves.js" */

/**
 * @typedef {object} Actions
 * @property {(moves: string[]) => Promise<boolean>} play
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

export class Panels {
  tasks = { judge: new Task(), extra: new Task(), network: new Task(), chart: new Task() };
  #headline = headline();
  #grounds = note();
  #record = h("div");
  #chart = h("div");
  #network = h("div", { class: "scroll", tabindex: -1 });
  #typed = input({ class: "code" });
  /** @type {Shown | null} */
  #shown = null;
  #actions;
  #board;
  #moves;
  #buttons;

  /** @param {Actions} actions */
  constructor(actions) {
    const play = (/** @type {string} */ name) => actions.play([name]);
    const step = (/** @type {number} */ by) => actions.jump((this.#shown?.ply ?? 0) + by);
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
      undo: button("Undo", () => step(-1), key("U")),
      redo: button("Redo", () => step(1), key("R")),
      best: button("Play best", best, key("B")),
      prove: button("Prove", () => actions.prove("prove"), { class: "primary" }),
      map: button("Map from here", () => actions.prove("map")),
    };
    this.extra = select(EXTRAS, { onchange: () => actions.inspect(this.extra.value) });
    this.element = this.#arrange();
    addEventListener("keydown", (event) => this.#press(event));
  }

  #arrange() {
    const { start, undo, redo, best, prove, map } = this.#buttons;
    const type = async () => {
      if (await this.#actions.play([this.#typed.value.trim()])) this.#typed.value = "";
    };
    const board = card(
      "",
      this.#headline,
      this.#board.element,
      h("div", { class: "controls" }, start, undo, redo, best),
      this.#record,
    );
    const moves = card(
      "Moves",
      h(
        "div",
        { class: "grounds" },
        this.#grounds,
        h("div", { class: "fields" }, prove, map),
        this.tasks.judge.element,
      ),
      this.#moves.element,
      this.tasks.extra.element,
      form(type, field("Show", this.extra, "wide"), field("Type a move", this.#typed)),
    );
    const chart = card(
      "X's score through the game",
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
    const side = h("div", { class: "stack side" }, moves, chart);
    return h("div", { class: "stack" }, h("div", { class: "columns" }, board, side), network);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isTyping = event.target instanceof Element && event.target.matches("input, select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const shortcut = event.key.toUpperCase();
    const pressed = Object.values(this.#buttons).find((b) => b.ariaKeyShortcuts === shortcut);
    if (pressed?.isConnected) pressed.click();
  }

  /** Takes away the last game. */
  clear() {
    this.element.hidden = true;
    fill(this.#network);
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
    const [{ mover }, isOver] = [plies[ply], result !== null];
    const isProved = solution?.exact && Object.values(solution.moves ?? {}).every((m) => m.exact);
    if (result !== null) {
      fill(this.#headline, resultWords(result));
      fill(this.#grounds, `The score is ${signed(result)} for X.`);
    } else {
      const words = solution && `${positionWords(solution, mover)}.`;
      const verdict = h(solution?.exact ? "span" : "em", {}, words);
      fill(this.#headline, h("span", { class: "turn" }, `${LETTER[mover]} to move. `), verdict);
      fill(this.#grounds, solution && grounds(solution, mover, mapped));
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
    fill(this.#record, recordList(plies, ply, jump));
    fill(this.#chart, valueChart(plies, ply, jump));
    const current = this.#record.querySelector("[aria-current]");
    if (hadFocus && current instanceof HTMLElement) current.focus({ preventScroll: true });
  }

  /** @param {NetworkNode[]} nodes */
  showNetwork(nodes) {
    const play = (/** @type {string[]} */ line) => {
      this.#network.focus({ preventScroll: true });
      this.#actions.play(line);
    };
    fill(this.#network, networkPicture(nodes, play)).classList.remove("stale");
  }
}
