// Shows the view that the address names. A view that is left keeps its state and its jobs.

import { Address } from "./address.js";
import { h } from "./dom.js";
import { Explorer } from "./explorer/explorer.js";
import { Economist } from "./views/economist.js";
import { GoEndgame } from "./views/go.js";
import { Payola } from "./views/payola.js";
import { Toyola } from "./views/toyola.js";
import { Values } from "./views/values.js";

/** @typedef {{element: HTMLElement, show(): unknown}} View */

/** @type {[string, string, new (address: Address) => View][]} */
const VIEWS = [
  ["explore", "Explorer", Explorer],
  ["values", "Values", Values],
  ["go", "Go endgame", GoEndgame],
  ["economist", "Economist", Economist],
  ["toyola", "Toyola", Toyola],
  ["payola", "Payola", Payola],
];

const pages = VIEWS.map(([name, title, Kind]) => {
  const link = h("a", { href: `#${name}` }, title);
  document.querySelector("nav")?.append(link);
  return { title, Kind, address: new Address(name, link), view: /** @type {View?} */ (null) };
});

function route() {
  const [name, query = ""] = location.hash.slice(1).split(/\?(.*)/s);
  const page = pages.find((page) => page.address.name === name) ?? pages[0];
  for (const other of pages) {
    other.address.link.ariaCurrent = other === page ? "page" : null;
  }
  const isNew = page.address.read(query) || !page.view;
  page.view ??= new page.Kind(page.address);
  document.title = `${page.title} · Zermelo`;
  const main = document.querySelector("main");
  if (main?.firstChild !== page.view.element) main?.replaceChildren(page.view.element);
  if (isNew) page.view.show();
}

addEventListener("hashchange", route);
route();
