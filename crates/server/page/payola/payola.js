// Bids for Payola Diplomacy: from a position, or from theatres that the player writes.

import { button, fill, h, view } from "../dom.js";
import { FromPosition } from "./position.js";
import { WrittenTheatres } from "./written.js";

/** @import { Address } from "../address.js" */

export class Payola {
  #body = h("div");
  #tabs = [
    button("From a position", () => this.#turn(null)),
    button("From written theatres", () => this.#turn("theatres")),
  ];
  #address;
  #forms;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#forms = /** @type {const} */ ([new FromPosition(address), new WrittenTheatres(address)]);
    this.element = view(
      "Payola",
      "In Payola Diplomacy each unit obeys whoever pays it most. Give the position, and get the offers.",
      h("div", { class: "chips" }, this.#tabs),
      this.#body,
    );
  }

  /** @param {"theatres" | null} from */
  #turn(from) {
    const hasTheatres = this.#address.get("theatres") !== null;
    this.#address.set({ from: from ?? (hasTheatres ? "position" : null), seed: null });
    return this.show();
  }

  show() {
    const usual = this.#address.get("theatres") === null ? "position" : "theatres";
    const shown = Number((this.#address.get("from") ?? usual) === "theatres");
    this.#tabs.forEach((tab, n) => (tab.ariaPressed = String(n === shown)));
    this.#forms[1 - shown].hide();
    fill(this.#body, this.#forms[shown].element);
    return this.#forms[shown].show();
  }
}
