// A board on which moves are clicked. The server says which cells make each move.

import { button, fill, h, picture, single } from "../dom.js";
import { LETTER } from "../words.js";

/** @import { Layout, Move, Player, Shown } from "../types.js" */

/**
 * What to show for the best of some moves.
 * @typedef {(names: string[]) => {mark: HTMLElement | null, words: string} | null} Badge
 */

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** With more cells than this to choose from, a cell has its dot only under the pointer. */
const MAX_DOTS = 30;

/**
 * A player's colour, name and letter.
 * @param {Shown} shown
 * @param {Player} player
 */
function nameplate({ players, plies, ply, result }, player) {
  const [{ name, colour }, piece] = [players[player], h("i")];
  const isMover = result === null && plies[ply].mover === player;
  piece.style.background = colour;
  const label = name === null ? [LETTER[player]] : [name, h("small", {}, ` (${LETTER[player]})`)];
  return h("p", { class: isMover ? "player mover" : "player" }, piece, h("span", {}, label));
}

export class Board {
  #picture = h("div");
  #last = h("div");
  #spots = h("div", { class: "spots", role: "group", "aria-label": "Moves on the board" });
  #frame = h("div", { class: "board" }, this.#picture, this.#last, this.#spots);
  #choices = h("div", { class: "choices" });
  #bar = h("div", { class: "bar" }, h("p"), this.#choices, h("p"));
  element = h("div", { class: "stage" }, this.#bar, this.#frame);
  /** @type {Layout | null} */
  #layout = null;
  /** @type {Move[]} */
  #moves = [];
  /** @type {Badge} */
  #badge = () => null;
  /** @type {number[]} the spots clicked so far */
  #path = [];
  /** @type {Map<number, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {(() => unknown)[]} each puts the latest mark on one button */
  #markers = [];
  /** The spot that the keyboard is on. */
  #cursor = 0;
  #play;

  /** @param {(name: string) => unknown} play */
  constructor(play) {
    this.#play = play;
    this.#spots.tabIndex = -1;
    this.element.addEventListener("keydown", (event) => this.#press(event));
  }

  /**
   * @param {Shown} shown
   * @param {Move[]} moves those that may be played
   */
  show(shown, moves) {
    const { svg, layout, last } = shown;
    this.#bar.firstChild?.replaceWith(nameplate(shown, "first"));
    this.#bar.lastChild?.replaceWith(nameplate(shown, "second"));
    const drawn = picture(svg);
    const { width, height } = drawn.viewBox.baseVal;
    this.#frame.style.setProperty("--width", `${width}px`);
    this.#frame.style.setProperty("--aspect", String(width / height));
    fill(this.#picture, drawn);
    [this.#layout, this.#moves, this.#path] = [layout, moves, []];
    fill(
      this.#last,
      last?.map((spot) => this.#place(h("div", { class: "spot last" }), spot)),
    );
    this.#badge = () => null;
    this.#draw();
  }

  /**
   * Marks may arrive in the middle of a click, which would be lost if its button were replaced.
   * @param {Badge} badge
   */
  mark(badge) {
    this.#badge = badge;
    this.#markers.forEach((marker) => marker());
  }

  focus() {
    (this.#buttons.get(this.#cursor) ?? this.#spots).focus({ preventScroll: true });
  }

  /** The moves that some clicks complete, and those that go on through each spot. */
  #options(clicks = this.#path) {
    /** @type {Map<number, string[]>} */
    const next = new Map();
    const complete = [];
    for (const { name, paths } of this.#moves) {
      for (const path of paths.filter((path) => clicks.every((at, n) => path[n] === at))) {
        const spot = path.at(clicks.length);
        if (spot === undefined) complete.push(name);
        else if (!next.get(spot)?.push(name)) next.set(spot, [name]);
      }
    }
    return { complete, next };
  }

  /** @param {number} spot */
  #click(spot) {
    this.#cursor = spot;
    if (this.#options().next.has(spot)) this.#path = [...this.#path, spot];
    // A click on the move's own cells puts its piece down, and one on another piece picks that up.
    else this.#path = this.#path.includes(spot) ? [] : [spot];
    const { complete, next } = this.#options();
    if (complete.length === 1 && next.size === 0) {
      this.#path = [];
      this.#play(complete[0]);
    } else {
      this.#draw();
      if (next.size === 0) this.#choices.querySelector("button")?.focus({ preventScroll: true });
    }
  }

  #reset() {
    this.#path = [];
    this.#draw();
  }

  #draw() {
    const hadFocus = this.element.contains(document.activeElement);
    const { complete, next } = this.#options();
    const firsts = this.#options([]).next.keys();
    const spots = [...new Set([...next.keys(), ...this.#path, ...firsts])].sort((a, b) => a - b);
    this.#spots.classList.toggle("crowded", next.size > MAX_DOTS && this.#path.length === 0);
    this.#markers = [];
    this.#buttons = new Map(spots.map((spot) => [spot, this.#button(spot, next.get(spot))]));
    const shortcuts = this.#moves.flatMap(({ name, shortcuts }) => {
      const shortcut = () => h("div", { class: "spot", onclick: () => this.#play(name) });
      return shortcuts.map((spot) => this.#place(shortcut(), spot));
    });
    fill(this.#spots, shortcuts, [...this.#buttons.values()]);
    this.#moveCursor(() => 0);

    // A move that has no cells, such as a pass, is always on offer.
    const unplaced = this.#moves.filter((move) => move.paths.length === 0);
    const names = this.#path.length > 0 ? complete : unplaced.map((move) => move.name);
    const choices = names.map((name) => {
      const choice = button(
        name,
        single(() => this.#play(name)),
        { class: "move" },
      );
      this.#markers.push(() => fill(choice, name, " ", this.#badge([name])?.mark));
      return choice;
    });
    this.mark(this.#badge);
    const prompt = next.size === 0 ? "Which move?" : "Where next?";
    const begun = this.#path.length > 0;
    const back = begun && button("Back", () => this.#reset());
    this.#choices.classList.toggle("over", begun && next.size === 0);
    this.#bar.classList.toggle("long", unplaced.length > 2);
    fill(this.#choices, begun && h("span", { role: "status" }, prompt), choices, back);
    if (hadFocus) this.focus();
    if (hadFocus && this.#buttons.size === 0) choices[0]?.focus({ preventScroll: true });
  }

  /**
   * @param {number} spot
   * @param {string[] | undefined} names the moves that go on through it
   */
  #button(spot, names) {
    const { name, holds } = this.#layout?.spots[spot] ?? {};
    const element = button("", () => this.#click(spot), {
      class: `spot ${holds === "empty" ? "empty" : "held"}`,
      "aria-pressed": this.#path.includes(spot) ? "true" : null,
    });
    this.#markers.push(() => {
      const badge = names && this.#badge(names);
      element.ariaLabel = `${name}, ${holds}${badge ? `: ${badge.words}` : ""}`;
      element.title = badge?.words ?? "";
      fill(element, names && (badge?.mark ?? h("i")));
    });
    return this.#place(element, spot);
  }

  /**
   * @template {HTMLElement} E
   * @param {E} element
   * @param {number} spot
   */
  #place(element, spot) {
    if (this.#layout) {
      const { width, height, pitch, spots } = this.#layout;
      element.style.left = `${(100 * spots[spot].x) / width}%`;
      element.style.top = `${(100 * spots[spot].y) / height}%`;
      element.style.width = `${(100 * pitch) / width}%`;
    }
    return element;
  }

  /**
   * Puts the one tab stop on the nearest button.
   * @param {(across: number, down: number) => number} penalty added to each one's distance
   */
  #moveCursor(penalty) {
    const spots = this.#layout?.spots ?? [];
    const from = spots[this.#cursor] ?? spots[0];
    let least = Infinity;
    for (const spot of this.#buttons.keys()) {
      const [across, down] = [spots[spot].x - from.x, spots[spot].y - from.y];
      const cost = Math.hypot(across, down) + penalty(across, down);
      if (cost < least) [least, this.#cursor] = [cost, spot];
    }
    this.#buttons.forEach((element, spot) => (element.tabIndex = spot === this.#cursor ? 0 : -1));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const arrow = ARROWS[event.key];
    if (event.key === "Escape") {
      this.#reset();
    } else if (arrow && !event.altKey && this.#spots.contains(document.activeElement)) {
      event.preventDefault();
      const [x, y] = arrow;
      this.#moveCursor((across, down) =>
        across * x + down * y > 0 ? 4 * Math.abs(across * y + down * x) : Infinity,
      );
      this.focus();
    }
  }
}
