// Asks for the report on the rules in the address, and becomes that report.

import { button } from "../dom.js";
import { encoded, save } from "../files.js";
import { Task } from "../task.js";

const terms = new URLSearchParams(location.hash.slice(1));
const [title, task] = [terms.get("name") ?? "game.toml", new Task()];
document.querySelector("main")?.append(task.element);

const game = { file: [encoded(terms.get("rules") ?? ""), "", title] };
const html = await task.ask("Proving and playing", "report", { game, title });
if (html !== null) {
  const report = new DOMParser().parseFromString(html, "text/html");
  const keep = () => save(`${title.replace(/\.toml$/i, "")}.html`, html);
  const style = "float: right; padding: 0.4rem 0.9rem; font: inherit";
  document.title = report.title;
  document.querySelector("link[rel=stylesheet]")?.replaceWith(...report.querySelectorAll("style"));
  document.body.replaceChildren(button("Save", keep, { style }), ...report.body.childNodes);
}
