// Each view keeps its state in the address, after the `#`.

/** @typedef {Record<string, {value: string}>} Controls by their keys in the address */

export class Address {
  #params = new URLSearchParams();

  /**
   * @param {string} name the view's
   * @param {HTMLAnchorElement} link its link, which leads back to the latest state
   */
  constructor(name, link) {
    this.name = name;
    this.link = link;
  }

  /**
   * Takes the state from the browser's address, and says whether it has changed.
   * @param {string} query
   */
  read(query) {
    const before = this.#params.toString();
    this.#params = new URLSearchParams(query);
    this.#relink();
    return this.#params.toString() !== before;
  }

  /** @param {string} key */
  get(key) {
    return this.#params.get(key);
  }

  /**
   * A list that {@link listed} wrote, or that a person typed with spaces.
   * @param {string} key
   */
  list(key) {
    const restore = (/** @type {string} */ code) => (code === "%20" ? " " : "%");
    const words = (this.get(key) ?? "").split(" ").filter(Boolean);
    return words.map((word) => (word === "%" ? "" : word.replace(/%2[05]/g, restore)));
  }

  /**
   * Changes some of the state, as a step that the Back button undoes. Empty values are left out.
   * @param {Record<string, string | number | null>} changes
   * @param {{replace?: boolean}} [options]
   */
  set(changes, { replace = false } = {}) {
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || value === "") this.#params.delete(key);
      else this.#params.set(key, String(value));
    }
    this.#relink();
    if (this.link.ariaCurrent && this.link.href !== location.href) {
      history[replace ? "replaceState" : "pushState"](null, "", this.link.href);
    }
  }

  /**
   * The state under some keys.
   * @template {string} K
   * @param {Record<K, string>} usual what each is if the address doesn't say
   */
  values(usual) {
    const pairs = Object.entries(usual).map(([key, value]) => [key, this.get(key) ?? value]);
    return /** @type {Record<K, string>} */ (Object.fromEntries(pairs));
  }

  /**
   * Puts the state in a form.
   * @param {Controls} controls
   * @param {Record<string, string>} [usual]
   */
  fill(controls, usual = {}) {
    for (const [key, control] of Object.entries(controls)) {
      control.value = this.get(key) ?? usual[key] ?? "";
    }
  }

  /**
   * Takes the state from a form.
   * @param {Controls} controls
   * @param {Record<string, null>} [cleared]
   */
  setFrom(controls, cleared = {}) {
    const pairs = Object.entries(controls).map(([key, { value }]) => [key, value.trim()]);
    this.set({ ...Object.fromEntries(pairs), ...cleared });
  }

  #relink() {
    const query = this.#params.toString().replace(/%3A|%2C|%2F/g, decodeURIComponent);
    this.link.href = query ? `#${this.name}?${query}` : `#${this.name}`;
  }
}

/**
 * Any texts, as one value of the address.
 * @param {string[]} items
 */
export function listed(items) {
  return items.map((item) => item.replace(/[% ]/g, encodeURIComponent) || "%").join(" ");
}
