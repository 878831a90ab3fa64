// A game against the computer. Nothing here tells what a move is worth.

import { listed } from "../address.js";
import { button, card, field, fill, h, headline, select } from "../dom.js";
import { Board } from "../explorer/board.js";
import { resultWords } from "../explorer/marks.js";
import { typedMove } from "../explorer/moves.js";
import { Picker } from "../explorer/picker.js";
import { Task } from "../task.js";
import { namesOf, signed, toNumber } from "../words.js";

/** @import { Address } from "../address.js" */
/** @import { Player, Shown, Source } from "../types.js" */

const USUAL = { you: "first", strength: "casual" };

const STRENGTHS = {
  beginner: "Beginner",
  casual: "Casual",
  strong: "Strong",
  best: "Its best",
};

export class Play {
  #task = new Task();
  #thinking = new Task();
  #fields = {
    you: select({ first: "X", second: "O" }, { onchange: () => this.#change() }),
    strength: select(STRENGTHS, { onchange: () => this.#change() }),
  };
  #board = new Board((move) => this.#play(move));
  #headline = headline();
  #record = h("ol", { class: "record", "aria-label": "Moves played" });
  #controls = h("div", { class: "controls" });
  #typed = typedMove((move, refuse) => this.#play(move, refuse));
  /** @type {Source | null} */
  #game = null;
  /** @type {Shown | null} */
  #shown = null;
  #address;
  #picker;
  #table;

  /** @param {Address} address */
  constructor(address) {
    const { you, strength } = this.#fields;
    this.#address = address;
    this.#picker = new Picker(address, this.#task, () => this.show());
    const terms = [field("You play", you), field("The computer's strength", strength)];
    this.#table = h(
      "div",
      { class: "table", hidden: true },
      h("div", { class: "card position" }, this.#board.element),
      h("div", { class: "card status" }, this.#headline, this.#controls, this.#thinking.element),
      h(
        "div",
        { class: "stack side" },
        card("", h("div", { class: "fields" }, terms), this.#picker.about),
        card("Moves played", this.#record, this.#typed),
      ),
    );
    const title = h("h1", { class: "unseen" }, "Play against the computer");
    const parts = [title, this.#picker.element, this.#task.element, this.#table];
    this.element = h("div", { class: "stack tight" }, parts);
  }

  /** @param {File} file */
  load(file) {
    return this.#picker.load(file);
  }

  /** @returns {Player} */
  #you() {
    return this.#address.get("you") === "second" ? "second" : "first";
  }

  #moves() {
    return this.#shown?.plies.slice(1).map((ply) => ply.move) ?? [];
  }

  /** The game goes on under the new terms. */
  #change() {
    this.#address.setFrom(this.#fields);
    this.#visit(this.#moves(), { replace: true });
  }

  async show() {
    this.#address.fill(this.#fields, USUAL);
    [this.#task, this.#thinking].forEach((task) => task.cancel());
    this.#table.hidden = true;
    this.#game = await this.#picker.source();
    await this.#visit(this.#address.list("moves"), { replace: true, lenient: true });
  }

  /**
   * @param {string} move
   * @param {(why: string) => unknown} [refuse]
   */
  async #play(move, refuse) {
    if (this.#shown?.plies.at(-1)?.mover !== this.#you()) return false;
    return this.#visit([...this.#moves(), move], { refuse });
  }

  /**
   * Shows a game, and has the computer move if it is its turn.
   * @param {string[]} moves
   * @param {{replace?: boolean, lenient?: boolean, refuse?: (why: string) => unknown}} [options]
   */
  async #visit(moves, { replace, lenient, refuse } = {}) {
    const [game, start] = [this.#game, this.#address.get("position")];
    const record = { game, start, moves, lenient, from_first: this.#you() === "first" };
    this.#thinking.cancel();
    const shown = game && (await this.#task.ask("Setting up", "position", record, refuse));
    if (!shown) return false;
    this.#shown = shown;
    if (lenient) this.#picker.confirm(shown);
    if (shown.refusal) this.#task.fail(shown.refusal);
    else this.#address.set({ moves: listed(this.#moves()) }, { replace });
    const { mover, position } = shown.plies[shown.ply];
    const isWaiting = shown.result === null && mover !== this.#you();
    this.#draw(shown, isWaiting);
    if (isWaiting && !shown.refusal) this.#reply(position);
    return true;
  }

  /** @param {string} position */
  async #reply(position) {
    const [shown, strength] = [this.#shown, this.#fields.strength.value || USUAL.strength];
    const place = { game: this.#game, position };
    const move = await this.#thinking.ask("Thinking", "reply", { place, strength });
    if (shown !== this.#shown) return;
    if (move !== null) this.#visit([...this.#moves(), move], { replace: true });
    else this.#controls.append(button("Let it move", () => this.#change()));
  }

  /**
   * @param {Shown} shown
   * @param {boolean} isWaiting for the computer
   */
  #draw(shown, isWaiting) {
    const [{ plies, result }, names, you] = [shown, namesOf(shown), this.#you()];
    const moves = this.#moves();
    this.#table.hidden = false;
    this.#board.show(shown, isWaiting ? [] : (shown.moves ?? []));
    this.#typed.hidden = result !== null;
    [names.first, names.second].forEach((name, n) => (this.#fields.you.options[n].text = name));
    if (result === null) {
      fill(this.#headline, isWaiting ? "The computer is to move." : `Your move, as ${names[you]}.`);
    } else {
      const lead = (you === "first" ? 1 : -1) * toNumber(result);
      const who = lead !== 0 && (lead > 0 ? " You win!" : " The computer wins.");
      const score = Math.abs(lead) > 1 && ` Your score is ${signed(lead)}.`;
      fill(this.#headline, resultWords(result, names), who, score);
    }
    fill(this.#record, ...moves.map((move) => h("li", {}, h("code", {}, move))));
    this.#record.scrollTop = this.#record.scrollHeight;
    const own = plies.slice(0, -1).findLastIndex((ply) => ply.mover === you);
    const href = this.#picker.link("explore", { moves: listed(moves), review: "1" });
    const hadFocus = this.#controls.contains(document.activeElement);
    fill(
      this.#controls,
      button("New game", () => this.#visit([]), { class: result === null ? null : "primary" }),
      button("Take back", () => this.#visit(moves.slice(0, own)), { disabled: own < 0 }),
      moves.length > 0 && h("a", { class: "button", href }, "See the mistakes"),
    );
    if (hadFocus) this.#board.focus();
  }
}
