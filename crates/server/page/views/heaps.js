// The nimbers of a game on heaps, with their period and their plot.

import { card, examples, field, fill, form, h, headline, input } from "../dom.js";
import { note, picture, submit } from "../dom.js";
import { Task } from "../task.js";

/** @import { Address } from "../address.js" */

const EXAMPLES = { Kayles: "0.77", "Dawson's Chess": "0.137", "Take 2, 5 or 7": "{2,5,7}" };

export class HeapGames {
  #task = new Task();
  #code = input({ class: "code", required: true, placeholder: "0.77" });
  #last = input({ type: "number", min: 0 });
  #answer = h("div", { class: "stack" });
  #address;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.element = card(
      "Games on heaps",
      h(
        "div",
        { class: "stack" },
        form(
          () => this.#send(),
          field("Octal code or subtraction set", this.#code),
          field("Largest heap", this.#last),
          submit("Find the nimbers"),
        ),
        examples(EXAMPLES, (code) => this.#send(code)),
        this.#task.element,
        this.#answer,
      ),
    );
  }

  #send(code = this.#code.value) {
    this.#address.set({ code, to: this.#last.value || null });
    this.show();
  }

  async show() {
    const [code, to] = [this.#address.get("code"), this.#address.get("to")];
    [this.#code.value, this.#last.value] = [code ?? "", to ?? ""];
    fill(this.#answer);
    if (code === null) return this.#task.cancel();
    const question = { code, to: to === null ? null : Number(to) };
    const answer = await this.#task.ask("Finding the nimbers", "heaps", question);
    if (!answer) return;
    const { report, summary, count, svg } = answer;
    const more = report.values.length < count ? " …" : "";
    fill(
      this.#answer,
      headline(summary),
      picture(svg, { role: "img", "aria-label": summary, class: "plot" }),
      note(`From heap 0: ${report.values.join(" ")}${more}`),
    );
  }
}
