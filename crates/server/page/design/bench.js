// The designer's bench: a rule file beside its board, and what follows from each change.

import { button, card, field, fill, h, input, view } from "../dom.js";
import { Board } from "../explorer/board.js";
import { resultWords } from "../explorer/marks.js";
import { badges } from "../explorer/moves.js";
import { chooser, encoded, example, Files, ownName, read, save } from "../files.js";
import { Task } from "../task.js";
import { LETTER } from "../words.js";
import { Editor } from "./editor.js";
import { fairness, randomPlay } from "./findings.js";

/** @import { Address } from "../address.js" */
/** @import { Shown, Source } from "../types.js" */

const FIRST_EXAMPLE = "hexapawn.toml";

/** How long the typing must rest before the rules are read. */
const PAUSE_MS = 200;

/** The key under which the browser keeps the last text that was typed. */
const DRAFT = "draft";

/** @returns {{name?: string, rules?: string}} */
function draft() {
  try {
    return JSON.parse(localStorage.getItem(DRAFT) ?? "{}");
  } catch {
    return {};
  }
}

export class Bench {
  #tasks = { file: new Task(), board: new Task(), check: new Task(), judge: new Task() };
  #files = new Files("game");
  #editor = new Editor(() => this.#edit());
  #name = input({ oninput: () => this.#edit() });
  #board = new Board((move) => this.#visit([...this.#moves, move]));
  #turn = h("div", { class: "controls" });
  #fairness = h("div", { class: "stack tight" });
  #randomPlay = h("div", { class: "stack tight" });
  #report = h("a", { class: "button primary", target: "_blank" }, "Report");
  /** @type {string[]} the moves that are being tried on the board */
  #moves = [];
  /** @type {Shown | null} */
  #shown = null;
  #timer = 0;
  #results;
  #address;

  /** @param {Address} address */
  constructor(address) {
    const { file, board, check, judge } = this.#tasks;
    this.#address = address;
    this.#results = h(
      "div",
      { class: "stack tight" },
      card("", this.#fairness, judge.element, this.#board.element, this.#turn),
      card("Random play", this.#randomPlay, check.element),
    );
    const tools = h(
      "div",
      { class: "fields" },
      field("File name", this.#name),
      chooser("Open…", (file) => this.load(file)),
      button("Save", () => save(this.#fileName(), this.#editor.value)),
      button("Play", () => this.#leave("play")),
      button("Explore", () => this.#leave("explore")),
      this.#report,
    );
    this.element = view(
      "Design a game",
      "Change a rule, and see what it does. Each example under Games is a place to start.",
      file.element,
      h(
        "div",
        { class: "columns bench" },
        h("div", { class: "stack tight" }, tools, this.#editor.element),
        h("div", { class: "stack tight" }, board.element, this.#results),
      ),
    );
  }

  #fileName() {
    return `${this.#name.value.trim().replace(/\.toml$/i, "") || "game"}.toml`;
  }

  /** @returns {Source} */
  #game() {
    return { file: [encoded(this.#editor.value), "", this.#fileName()] };
  }

  /** @param {string} view */
  #leave(view) {
    const file = this.#files.add(this.#fileName(), encoded(this.#editor.value));
    location.hash = `${view}?${new URLSearchParams({ file })}`;
  }

  /** @param {string | null} data a file */
  async #text(data) {
    return data === null ? null : this.#tasks.file.ask("Reading", "text", data);
  }

  /** @param {File} file */
  async load(file) {
    const rules = await this.#text(await read(file, this.#tasks.file));
    if (rules === null) return;
    this.#address.set({ name: file.name, rules, file: null, example: null });
    this.show();
  }

  /** The rules are in the address, or in a file that it names; or else they are the last draft. */
  async show() {
    const [address, task] = [this.#address, this.#tasks.file];
    const [file, sample] = [address.get("file"), address.get("example")];
    clearTimeout(this.#timer);
    task.cancel();
    let [name, rules] = [address.get("name"), address.get("rules")];
    if (name !== null || rules !== null) {
      rules ??= "";
    } else if (file !== null) {
      [name, rules] = [ownName(file), await this.#text(this.#files.get(file, task))];
    } else if (sample === null && draft().rules) {
      ({ name = "", rules = "" } = draft());
    } else {
      name = sample ?? FIRST_EXAMPLE;
      rules = await example(name, task);
    }
    if (rules === null) return;
    [this.#name.value, this.#editor.value, this.#moves] = [name ?? "", rules, []];
    await this.#follow();
  }

  #edit() {
    const state = { name: this.#fileName(), rules: this.#editor.value };
    this.#tasks.board.cancel();
    this.#outdate();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#address.set({ ...state, file: null, example: null }, { replace: true });
      this.#follow();
    }, PAUSE_MS);
    try {
      localStorage.setItem(DRAFT, JSON.stringify(state));
    } catch {
      // Storage may be full or turned off. The address holds the rules too.
    }
  }

  #outdate() {
    [this.#tasks.check, this.#tasks.judge].forEach((task) => task.cancel());
    this.#results.classList.add("stale");
  }

  /** Reads the rules, plays them at random, and judges their start. */
  async #follow() {
    const [game, { check, judge }] = [this.#game(), this.#tasks];
    const terms = { name: this.#fileName(), rules: this.#editor.value };
    this.#report.href = `design/report.html#${new URLSearchParams(terms)}`;
    this.#outdate();
    const shown = await this.#visit(this.#moves);
    if (!shown) return;
    this.#editor.remark([]);
    [this.#fairness, this.#randomPlay].forEach((element) => fill(element));
    this.#results.classList.remove("stale");
    check.ask("Playing", "check", { game }).then((checked) => {
      if (!checked) return;
      fill(this.#randomPlay, randomPlay(checked));
      this.#editor.remark(checked.warnings.map((warning) => ({ ...warning, kind: "warning" })));
    });
    const { position, mover } = shown.plies[0];
    const judged = await judge.ask("Judging", "judge", {
      place: { game, position },
      start: position,
    });
    if (!judged) return;
    fill(this.#fairness, fairness(judged, mover));
    if (this.#shown?.ply === 0) this.#board.mark(badges(judged.solution));
  }

  /**
   * Shows the board after as many of the moves as the rules still allow.
   * @param {string[]} moves
   */
  async #visit(moves) {
    const refuse = (/** @type {string} */ why) => {
      const [, line, message = why] = /^line (\d+)[^:]*: (.*)/.exec(why) ?? [];
      this.#editor.remark([{ line: line ? Number(line) : null, message, kind: "fault" }]);
      this.#tasks.board.fail(why);
    };
    const record = { game: this.#game(), moves, lenient: true };
    const shown = await this.#tasks.board.ask("Reading", "position", record, refuse);
    if (!shown) return null;
    const played = shown.plies.slice(1).map((ply) => ply.move);
    [this.#shown, this.#moves] = [shown, played];
    this.#board.show(shown, shown.moves ?? []);
    this.#board.mark(badges(shown.solution));
    fill(
      this.#turn,
      shown.result !== null && h("b", {}, resultWords(shown.result, LETTER)),
      played.length > 0 && button("Undo", () => this.#visit(played.slice(0, -1))),
      played.length > 0 && button("Start", () => this.#visit([])),
    );
    return shown;
  }
}
