// Shows the view that the address names. A view that is left keeps its state and its jobs.

import { Address } from "./address.js";
import { Bench } from "./design/bench.js";
import { h } from "./dom.js";
import { Explorer } from "./explorer/explorer.js";
import { Payola } from "./payola/payola.js";
import { Economist } from "./views/economist.js";
import { Gallery } from "./views/gallery.js";
import { GoEndgame } from "./views/go.js";
import { Play } from "./views/play.js";
import { Toyola } from "./views/toyola.js";
import { Values } from "./views/values.js";

/** @typedef {{element: HTMLElement, show(): unknown, load?(file: File): unknown}} View */

/** @type {[string, string, new (address: Address) => View][]} */
const VIEWS = [
  ["games", "Games", Gallery],
  ["play", "Play", Play],
  ["explore", "Explorer", Explorer],
  ["design", "Design", Bench],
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
  if (main?.firstChild !== page.view.element) {
    main?.replaceChildren(page.view.element);
    scrollTo(0, 0);
  }
  if (isNew) page.view.show();
  return page.view;
}

/**
 * A record of Go goes to its view. Any other file goes to the explorer, unless this view takes files.
 * @param {File} file
 */
function drop(file) {
  const name = /\.sgf$/i.test(file.name) ? "go" : route().load ? null : "explore";
  const link = pages.find((page) => page.address.name === name)?.address.link;
  if (link && !link.ariaCurrent) history.pushState(null, "", link.href);
  route().load?.(file);
}

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop" && event.dataTransfer.files[0]) drop(event.dataTransfer.files[0]);
  });
}
addEventListener("hashchange", route);
route();
