// Elements. Text always becomes a text node, so nothing that a user names is read as markup.

const SVG = "http://www.w3.org/2000/svg";

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * Replaces what an element holds.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...present.map((one) => (one instanceof Node ? one : String(one))));
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes `onclick` and the like are listeners
 */
function dress(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return element;
}

/**
 * An HTML element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(dress(document.createElement(tag), attributes), ...children);
}

/**
 * An SVG element.
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function s(tag, attributes = {}, ...children) {
  return fill(dress(document.createElementNS(SVG, tag), attributes), ...children);
}

/**
 * A picture that the server drew.
 * @param {string} svg
 * @param {Attributes} [attributes]
 */
export function picture(svg, attributes = {}) {
  const root = new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("svg");
  return dress(root ? document.adoptNode(root) : s("svg"), attributes);
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * An action that the second click of a double click doesn't repeat, on whatever has come under it.
 * @param {() => unknown} action
 */
export function single(action) {
  return (/** @type {MouseEvent} */ event) => event.detail > 1 || action();
}

/**
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const copy = async () => {
    const isCopied = await navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
    fill(element, isCopied ? "Copied" : "The browser won't copy it");
  };
  const element = button(label, copy, { "aria-live": "polite" });
  return element;
}

/** @param {string} label */
export function submit(label) {
  return h("button", { class: "primary" }, label);
}

/** @param {Attributes} [attributes] */
export function input(attributes = {}) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h("input", { type: "text", ...plain, ...attributes });
}

/**
 * @param {Record<string, string>} options the label of each value
 * @param {Attributes} [attributes]
 */
export function select(options, attributes = {}) {
  const option = (/** @type {string[]} */ [value, label]) => h("option", { value }, label);
  return h("select", attributes, Object.entries(options).map(option));
}

/**
 * A control with its label.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {"" | "narrow" | "wide" | "whole" | "tick"} [shape]
 */
export function field(label, control, shape = "") {
  return h("label", { class: `field ${shape}` }, h("span", {}, label), control);
}

/**
 * Says under a control what is wrong with it.
 * @param {Element} control
 * @param {string} why
 */
export function flag(control, why) {
  const words = h("small", { class: "flaw", role: "alert" }, why);
  control.ariaInvalid = "true";
  control.closest(".field")?.after(words);
  if (control.matches(":focus")) words.scrollIntoView({ block: "nearest" });
}

/** @param {Element} within */
export function unflag(within) {
  within.querySelectorAll(".flaw").forEach((words) => words.remove());
  within.querySelectorAll("[aria-invalid]").forEach((control) => (control.ariaInvalid = null));
}

/**
 * A way to set a control later, which does nothing if it has been typed in since.
 * @param {{value: string}} control
 */
export function unlessEdited(control) {
  const before = control.value;
  return (/** @type {string} */ value) => {
    if (control.value === before) control.value = value;
  };
}

/**
 * A row of fields, which Enter sends.
 * @param {() => unknown} send
 * @param {(Child | Child[])[]} children
 */
export function form(send, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    send();
  };
  return h("form", { class: "fields", onsubmit }, ...children);
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function card(title, ...children) {
  return h("section", { class: "card" }, title && h("h2", {}, title), ...children);
}

/**
 * A whole view.
 * @param {string} title
 * @param {string} lead what it is for
 * @param {(Child | Child[])[]} children
 */
export function view(title, lead, ...children) {
  const heading = h("hgroup", {}, h("h1", {}, title), h("p", {}, lead));
  return h("div", { class: "stack" }, heading, ...children);
}

/**
 * @param {Child[]} headings
 * @param {(Child | Child[])[][]} rows
 */
export function table(headings, rows) {
  const head = h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)));
  const body = rows.map((row) => h("tr", {}, ...row.map((cell) => h("td", {}, cell))));
  const whole = h("table", {}, h("thead", {}, head), h("tbody", {}, body));
  return h("div", { class: "scroll" }, whole);
}

/**
 * Named numbers, side by side. Those that are null are left out.
 * @param {Record<string, string | number | null | undefined>} named
 */
export function figures(named) {
  const known = Object.entries(named).filter(([, value]) => value !== null && value !== undefined);
  const pairs = known.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
  return h("dl", { class: "figures" }, pairs);
}

/** @param {(Child | Child[])[]} children */
export function note(...children) {
  return h("p", { class: "note" }, ...children);
}

/**
 * The sentence that leads an answer.
 * @param {(Child | Child[])[]} children
 */
export function headline(...children) {
  return h("p", { class: "headline", "aria-live": "polite" }, ...children);
}

/**
 * Buttons that each try an example.
 * @param {Record<string, string>} texts by name
 * @param {(text: string) => unknown} use
 */
export function examples(texts, use) {
  const buttons = Object.entries(texts).map(([name, text]) => button(name, () => use(text)));
  return h("div", { class: "examples" }, h("span", {}, "Try"), buttons);
}
