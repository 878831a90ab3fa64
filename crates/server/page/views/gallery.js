// The games and the example rule files, with their pictures.

import { fill, h, picture, view } from "../dom.js";
import { Task } from "../task.js";
import { titleOf } from "../words.js";

/** @import { Card } from "../types.js" */

/**
 * @param {Card} card
 * @param {"game" | "example"} kind
 */
function tile({ name, title, summary, svg }, kind) {
  const heading = title ?? titleOf(name.split(":")[0]);
  const href = (/** @type {string} */ to) => `#${to}?${new URLSearchParams({ [kind]: name })}`;
  const link = (/** @type {string} */ to, /** @type {string} */ label) =>
    h("a", { href: href(to), class: "button", "aria-label": `${label} ${heading}` }, label);
  return h(
    "li",
    { class: "tile" },
    h("a", { href: href("explore"), tabindex: -1, "aria-hidden": "true" }, picture(svg)),
    h("h3", {}, heading),
    h("p", { class: "note", title: summary }, summary),
    h(
      "div",
      { class: "links" },
      link("play", "Play"),
      link("explore", "Explore"),
      kind === "example" && link("design", "Edit"),
    ),
  );
}

export class Gallery {
  #task = new Task();
  #games = h("ul", { class: "gallery" });
  #examples = h("ul", { class: "gallery" });
  element = view(
    "Who wins, and how?",
    "Play a game against the computer, explore the value of every move, or drop a file of your own.",
    this.#games,
    h("h2", {}, "From rule files, which you can edit"),
    this.#examples,
    this.#task.element,
  );

  async show() {
    const games = await this.#task.ask("Drawing", "gallery", {});
    if (!games) return;
    fill(this.#games, ...games.map((card) => tile(card, "game")));
    const examples = (await this.#task.ask("Drawing", "examples", {})) ?? [];
    fill(this.#examples, ...examples.map((card) => tile(card, "example")));
  }
}
