// The text of a rule file, with its lines numbered and remarks set on them. The typing goes to a
// clear textarea, over a copy of the text that wraps in the same way.

import { fill, h } from "../dom.js";

/** @typedef {{line: number | null, message: string, kind: "fault" | "warning"}} Remark */

/** A remark stands beside a line up to this long, and under a longer one. */
const MAX_BESIDE = 26;

/** @param {string} line */
function coloured(line) {
  const tokens = line.split(/("(?:[^"\\]|\\.)*"|#.*|^\s*\[+[\w.]+\]+)/);
  const kind = (/** @type {string} */ token) => ({ '"': "text", "#": "comment" })[token[0]];
  return tokens.map((token, n) =>
    n % 2 ? h("i", { class: kind(token) ?? "head" }, token) : token,
  );
}

export class Editor {
  #text = h("textarea", { "aria-label": "Rules", spellcheck: "false", autocapitalize: "off" });
  #lines = h("div", { class: "lines", "aria-hidden": "true" });
  element = h("div", { class: "editor" }, h("div", {}, this.#lines, this.#text));
  /** @type {Remark[]} */
  #remarks = [];

  /** @param {() => unknown} changed */
  constructor(changed) {
    this.#text.addEventListener("input", () => {
      // Remarks would be on the wrong lines.
      if (this.value.split("\n").length !== this.#lines.children.length) this.#remarks = [];
      this.#draw();
      changed();
    });
  }

  get value() {
    return this.#text.value;
  }

  set value(text) {
    this.#text.value = text;
    this.remark([]);
  }

  /** @param {Remark[]} remarks */
  remark(remarks) {
    this.#remarks = remarks;
    this.#text.ariaInvalid = String(remarks.some((remark) => remark.kind === "fault"));
    this.#draw();
  }

  #draw() {
    const lines = this.value.split("\n").map((line, n) => {
      const remark = this.#remarks.find((remark) => remark.line === n + 1);
      const place = line.length > MAX_BESIDE ? "under" : "beside";
      const words = remark && h("small", { class: place }, remark.message);
      return h("div", { class: remark?.kind }, coloured(line), words);
    });
    fill(this.#lines, lines);
  }
}
