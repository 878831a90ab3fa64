// The choice of a game, its size and options, and the position to start from.

import { button, field, fill, form, h, input, note } from "../dom.js";

/** @import { GameInfo } from "../types.js" */

/** @typedef {Record<"game" | "file" | "parameters" | "position", string | null>} Choice */

export class Picker {
  #games;
  /** @type {HTMLSelectElement} */
  #name = h("select", { onchange: () => this.#pick("", "") });
  #size = input();
  #options = input();
  #position = input({ class: "code", placeholder: "the start" });
  #about = note();
  /** @type {string | null} */
  #file = null;
  #choose;

  /**
   * @param {GameInfo[]} games
   * @param {HTMLElement[]} chooser the way to load a file
   * @param {(choice: Choice) => unknown} choose
   */
  constructor(games, chooser, choose) {
    this.#games = games;
    this.#choose = choose;
    const fields = form(
      () => this.#send(),
      field("Game", this.#name),
      field("Size", this.#size, "narrow"),
      field("Options", this.#options),
      field("Position", this.#position, "wide"),
      button("Set up", () => null, { type: "submit" }),
      chooser,
    );
    this.element = h("div", { class: "picker" }, fields, this.#about);
  }

  /**
   * @param {string} suffix such as `:4x4,k=3`
   * @param {string} position
   */
  #pick(suffix, position) {
    const name = this.#name.value;
    const choice = name
      ? { game: name + suffix, file: null, parameters: null }
      : { game: null, file: this.#file, parameters: suffix };
    this.#choose({ ...choice, position: position.trim() });
  }

  #send() {
    const [size, options] = [this.#size, this.#options].map(({ value }) => value.trim());
    const suffix = `${size && `:${size}`}${options && `,${options.replace(/[\s,]+/g, ",")}`}`;
    this.#pick(suffix, this.#position.value);
  }

  /** @param {Choice} choice */
  show({ game, file, parameters, position }) {
    const [, name = "", size = "", options = ""] =
      /^([^:,]*)(?::([^,]*))?,?(.*)$/s.exec((file ? parameters : game) ?? "") ?? [];
    const info = this.#games.find((info) => info.name === name);
    this.#file = file ?? this.#file;
    fill(
      this.#name,
      this.#file !== null && h("option", { value: "" }, this.#file),
      this.#games.map(({ name }) => h("option", { value: name }, name)),
    );
    this.#name.value = name;
    [this.#size.value, this.#options.value, this.#position.value] = [size, options, position ?? ""];
    this.#size.placeholder = info?.default_size ?? "";
    this.#size.title = info?.sizes ?? "";

    this.#options.placeholder = info?.options.map((o) => `${o.key}=${o.default}`).join(",") ?? "";
    this.#options.title = info?.options.map((o) => `${o.key}: ${o.meaning}`).join("\n") ?? "";
    this.#options.disabled = info?.options.length === 0;
    this.#position.title = info?.positions ?? "";
    fill(this.#about, file ? `Your game, from ${file}.` : info?.summary);
  }
}
