// A user's file. The browser reads it and keeps it; the server gets its bytes, never its path.

import { button, h } from "./dom.js";

/** @import { Task } from "./task.js" */

const LARGEST_FILE = 2 << 20;

export class Files {
  /** @type {Map<string, string>} each file in Base64, by name */
  #kept = new Map();
  #kind;
  #task;
  #loaded;

  /**
   * @param {string} kind the last file of each kind outlasts the page
   * @param {Task} task where errors show
   * @param {(name: string) => unknown} loaded
   */
  constructor(kind, task, loaded) {
    this.#kind = kind;
    this.#task = task;
    this.#loaded = loaded;
    try {
      this.#kept = new Map(JSON.parse(localStorage.getItem(kind) ?? "[]"));
    } catch {
      // Storage may be turned off.
    }
  }

  /**
   * The bytes of a file in Base64, or null after saying that it must be loaded again.
   * @param {string} name
   */
  get(name) {
    const data = this.#kept.get(name) ?? null;
    if (data === null) this.#task.fail(`this browser doesn't hold "${name}"; load the file again`);
    return data;
  }

  /** @param {File | undefined} file */
  async load(file) {
    if (!file) return;
    if (file.size > LARGEST_FILE) {
      this.#task.fail(`"${file.name}" is larger than ${LARGEST_FILE >> 20}M; use the command`);
      return;
    }
    const buffer = await file.arrayBuffer().catch(() => null);
    if (!buffer) {
      this.#task.fail(`can't read "${file.name}"`);
      return;
    }
    const data = btoa(Array.from(new Uint8Array(buffer), (b) => String.fromCharCode(b)).join(""));
    this.#kept.set(file.name, data);
    try {
      localStorage.setItem(this.#kind, JSON.stringify([[file.name, data]]));
    } catch {
      // Storage may be full, and then the file lasts as long as the page.
    }
    this.#loaded(file.name);
  }

  /**
   * A button that asks for a file.
   * @param {string} label
   */
  chooser(label) {
    const onchange = async () => {
      await this.load(chooser.files?.[0]);
      chooser.value = "";
    };
    const chooser = h("input", { type: "file", hidden: true, onchange });
    return [button(label, () => chooser.click()), chooser];
  }

  /**
   * Takes a file that is dropped on an element.
   * @param {HTMLElement} target
   */
  acceptDrops(target) {
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      target.addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        target.classList.toggle("dropping", type === "dragover");
        if (type === "drop") this.load(event.dataTransfer.files[0]);
      });
    }
  }
}
