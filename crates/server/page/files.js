// Users' files. The browser reads them and keeps them; the server gets their bytes, never a path.

import { button, h } from "./dom.js";

/** @import { Address } from "./address.js" */
/** @import { Task } from "./task.js" */

const MAX_FILE = 2 << 20;
const MAX_KEPT = 20;

/** @type {Record<string, Map<string, string>>} by kind, the files that this page has loaded */
const loaded = {};

/** @param {Uint8Array} bytes */
function base64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * A text as the server takes a file.
 * @param {string} text
 */
export function encoded(text) {
  return base64(new TextEncoder().encode(text));
}

/**
 * A file's own name, without the number that tells it from another of that name.
 * @param {string} name
 */
export function ownName(name) {
  return name.replace(/ \(\d+\)$/, "");
}

/**
 * The text of an example rule file, or null after saying that there is none.
 * @param {string} name
 * @param {Task} task
 */
export async function example(name, task) {
  const response = await fetch(`/examples/${encodeURIComponent(name)}`).catch(() => null);
  if (!response?.ok) task.fail(`can't get the example "${name}"`);
  return response?.ok ? response.text() : null;
}

/**
 * A user's file in Base64, or null after saying why not.
 * @param {File} file
 * @param {Task} task
 */
export async function read(file, task) {
  const isLarge = file.size > MAX_FILE;
  const buffer = isLarge ? null : await file.arrayBuffer().catch(() => null);
  if (isLarge) task.fail(`"${file.name}" is larger than ${MAX_FILE >> 20}M; use the command`);
  else if (!buffer) task.fail(`can't read "${file.name}"`);
  return buffer && base64(new Uint8Array(buffer));
}

/**
 * A button that asks for a file.
 * @param {string} label
 * @param {(file: File) => unknown} load
 */
export function chooser(label, load) {
  const onchange = async () => {
    if (field.files?.[0]) await load(field.files[0]);
    field.value = "";
  };
  const field = h("input", { type: "file", hidden: true, onchange });
  return [button(label, () => field.click()), field];
}

/**
 * Has the browser save a text.
 * @param {string} name
 * @param {string} text
 */
export function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The files of one kind, each in Base64 under a name of its own. */
export class Files {
  #kind;
  #loaded;

  /** @param {string} kind */
  constructor(kind) {
    this.#kind = kind;
    this.#loaded = loaded[kind] ??= new Map();
  }

  /** @returns {Map<string, string>} those that outlast the page, the oldest first */
  #kept() {
    try {
      return new Map(JSON.parse(localStorage.getItem(this.#kind) ?? "[]"));
    } catch {
      // Storage may be turned off.
      return new Map();
    }
  }

  #all() {
    return new Map([...this.#kept(), ...this.#loaded]);
  }

  names() {
    return [...this.#kept().keys()].sort();
  }

  /**
   * A file, or null after saying that it must be loaded again.
   * @param {string} name
   * @param {Task} task
   */
  get(name, task) {
    const data = this.#loaded.get(name) ?? this.#kept().get(name) ?? null;
    if (data === null) task.fail(`this browser doesn't hold "${name}"; load the file again`);
    return data;
  }

  /**
   * Holds a file for as long as the page lasts, and gives its name. It replaces no other file.
   * @param {string} name
   * @param {string} data
   */
  add(name, data) {
    const all = this.#all();
    let free = name;
    for (let n = 2; all.has(free) && all.get(free) !== data; n++) free = `${name} (${n})`;
    this.#loaded.set(free, data);
    return free;
  }

  /**
   * Reads a file and names it in the address. If the address was waiting for it, nothing else
   * there changes.
   * @param {File} file
   * @param {Task} task
   * @param {Address} address
   * @param {string[]} cleared the keys that a new file takes from the address
   */
  async load(file, task, address, cleared) {
    const [data, wanted] = [await read(file, task), address.get("file")];
    if (data === null) return false;
    if (wanted !== null && ownName(wanted) === ownName(file.name) && !this.#all().has(wanted)) {
      this.#loaded.set(wanted, data);
    } else {
      const unset = Object.fromEntries(cleared.map((key) => [key, null]));
      address.set({ ...unset, file: this.add(file.name, data) });
    }
    return true;
  }

  /**
   * Makes a file outlast the page, once it is known to be good. The oldest make room for it.
   * @param {string} name
   */
  keep(name) {
    const data = this.#loaded.get(name);
    const others = [...this.#kept()].filter(([other]) => other !== name).slice(1 - MAX_KEPT);
    for (let dropped = 0; data !== undefined && dropped <= others.length; dropped++) {
      try {
        localStorage.setItem(this.#kind, JSON.stringify([...others.slice(dropped), [name, data]]));
        return;
      } catch {
        // Storage is full.
      }
    }
  }
}
