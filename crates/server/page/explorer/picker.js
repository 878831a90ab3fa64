// The choice of a game, its size and options, and the position to start from.

import { button, field, fill, form, h, input, note } from "../dom.js";
import { chooser, encoded, example, Files, ownName } from "../files.js";
import { Task } from "../task.js";
import { titleOf } from "../words.js";

/** @import { Address } from "../address.js" */
/** @import { GameInfo, Shown, Source } from "../types.js" */

const FIRST_GAME = "tictactoe";

/** The keys of the address that say which game it is, and where it starts. */
const GAME_KEYS = ["game", "file", "example", "parameters", "position"];

/** What `Game::name` calls the game of any rule file. */
const RULE_FILE = "rules";

/**
 * The name, the size and the options in a text such as `mnk:4x4,k=3`.
 * @param {string} text
 */
function parts(text) {
  const [, name = "", size = "", options = ""] = /^([^:,]*)(?::([^,]*))?,?(.*)$/s.exec(text) ?? [];
  return { name, size, options };
}

export class Picker {
  #files = new Files("game");
  #listing = new Task();
  /** @type {GameInfo[]} */
  #games = [];
  /** @type {HTMLSelectElement} */
  #name = h("select", { onchange: () => this.#pick("", "") });
  #size = input();
  #options = input();
  #position = input({ class: "code", placeholder: "the start" });
  /** What the game is, in a sentence. */
  about = note();
  #address;
  #task;
  #changed;

  /**
   * @param {Address} address
   * @param {Task} task where errors show
   * @param {() => unknown} changed is called when the address names another game
   */
  constructor(address, task, changed) {
    this.#address = address;
    this.#task = task;
    this.#changed = changed;
    const fields = form(
      () => this.#send(),
      field("Game", this.#name),
      field("Size", this.#size, "narrow"),
      field("Options", this.#options),
      field("Position", this.#position, "wide"),
      button("Set up", () => null, { type: "submit" }),
      chooser("Load a file…", (file) => this.load(file)),
    );
    this.element = h("div", { class: "picker" }, fields, this.#listing.element);
  }

  /** @param {File} file */
  async load(file) {
    const cleared = [...GAME_KEYS, "moves", "at"];
    if (await this.#files.load(file, this.#task, this.#address, cleared)) this.#changed();
  }

  /**
   * @param {string} suffix such as `:4x4,k=3`
   * @param {string} position
   */
  #pick(suffix, position) {
    const [, kind, name] = /^(file|example):(.*)$/s.exec(this.#name.value) ?? [];
    const choice = { [kind ?? "game"]: name ?? this.#name.value + suffix };
    const unset = Object.fromEntries([...GAME_KEYS, "moves", "at"].map((key) => [key, null]));
    const parameters = kind ? suffix : null;
    this.#address.set({ ...unset, ...choice, parameters, position: position.trim() });
    this.#changed();
  }

  #send() {
    const [size, options] = [this.#size, this.#options].map(({ value }) => value.trim());
    const suffix = `${size && `:${size}`}${options && `,${options.replace(/[\s,]+/g, ",")}`}`;
    this.#pick(suffix, this.#position.value);
  }

  /**
   * The address of this game in another view.
   * @param {string} view
   * @param {Record<string, string>} more
   */
  link(view, more) {
    const pairs = GAME_KEYS.map((key) => [key, this.#address.get(key) ?? ""]);
    const given = [...pairs, ...Object.entries(more)].filter(([, value]) => value);
    return `#${view}?${new URLSearchParams(given)}`;
  }

  /**
   * Fills the form from the address, and gives the game, or null after saying what is missing.
   * @returns {Promise<Source | null>}
   */
  async source() {
    if (this.#games.length === 0) {
      this.#games = (await this.#listing.ask("Starting", "games", {})) ?? [];
    }
    const [game, file, sample, parameters, position] = GAME_KEYS.map((key) =>
      this.#address.get(key),
    );
    const path = file ?? sample;
    const { name, size, options } = parts(
      (path === null ? (game ?? FIRST_GAME) : parameters) ?? "",
    );
    const info = this.#games.find((info) => path === null && info.name === name);
    this.#list(path === null ? name : `${file === null ? "example" : "file"}:${path}`);
    [this.#size.value, this.#options.value, this.#position.value] = [size, options, position ?? ""];
    this.#hint(info?.default_size, info?.options.map((o) => `${o.key}=${o.default}`).join(","));
    this.#size.title = info?.sizes ?? "";
    this.#options.title = info?.options.map((o) => `${o.key}: ${o.meaning}`).join("\n") ?? "";
    this.#position.title = info?.positions ?? "";
    const origin = file === null ? `The example ${sample}.` : `Your game, from ${file}.`;
    fill(this.about, path === null ? info?.summary : origin);
    if (path === null) return { name: game ?? FIRST_GAME };

    const text = file === null ? await example(path, this.#task) : null;
    const data = file === null ? text && encoded(text) : this.#files.get(file, this.#task);
    return data === null ? null : { file: [data, parameters ?? "", ownName(path)] };
  }

  /**
   * Takes in that the game is good: its file is kept, and a rule file's parameters are hinted.
   * @param {Shown} shown
   */
  confirm({ game }) {
    const file = this.#address.get("file");
    if (file === null && this.#address.get("example") === null) return;
    const { name, size, options } = parts(game);
    this.#hint(name === RULE_FILE ? size : "", options);
    this.#size.disabled = name !== RULE_FILE;
    if (name === RULE_FILE) {
      this.about.append(" ", h("a", { href: this.link("design", {}) }, "Edit its rules"));
    }
    if (file !== null) this.#files.keep(file);
    this.#list(this.#name.value);
  }

  /**
   * A field is off if the game is known to have nothing for it.
   * @param {string | undefined} size
   * @param {string | undefined} options
   */
  #hint(size, options) {
    [this.#size.placeholder, this.#options.placeholder] = [size ?? "", options ?? ""];
    this.#size.disabled = false;
    this.#options.disabled = options === "" && this.#options.value === "";
  }

  /** @param {string} chosen */
  #list(chosen) {
    const option = (/** @type {string} */ value) =>
      h("option", { value }, /^(?:file|example):(.*)/s.exec(value)?.[1] ?? titleOf(value));
    const files = new Set(this.#files.names().map((name) => `file:${name}`));
    if (chosen.includes(":")) files.add(chosen);
    fill(
      this.#name,
      files.size > 0 && h("optgroup", { label: "Files" }, [...files].map(option)),
      h("optgroup", { label: "Built in" }, ...this.#games.map(({ name }) => option(name))),
    );
    this.#name.value = chosen;
  }
}
