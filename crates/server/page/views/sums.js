// What the views of combinatorial games share.

import { h, select } from "../dom.js";

/** @param {() => unknown} onchange */
export function komasterChoice(onchange, [left, right] = ["Left", "Right"]) {
  return select({ "": "Not named", left, right }, { onchange });
}

/**
 * A part of a sum, with its board if it has one.
 * @param {string} text
 * @param {string | null} drawing
 */
export function part(text, drawing) {
  return [h("code", {}, text), drawing && h("pre", { class: "drawing" }, drawing)];
}
