// The explorer: which position is shown, and what is asked about it.

import { listed } from "../address.js";
import { fill, h } from "../dom.js";
import { Files } from "../files.js";
import { Task } from "../task.js";
import { bidColumn, properColumn, ranked } from "./moves.js";
import { Panels } from "./panels.js";
import { Picker } from "./picker.js";

/** @import { Address } from "../address.js" */
/** @import { Judged, Shown, Source, Verdict } from "../types.js" */
/** @import { Extra } from "./moves.js" */
/** @import { Choice } from "./picker.js" */

const FIRST_GAME = "tictactoe";

export class Explorer {
  element = h("div", { class: "stack" });
  #task = new Task();
  #files = new Files("game", this.#task, (file) =>
    this.#choose({ game: null, file, parameters: null, position: null }),
  );
  #panels = new Panels({
    play: (moves) => this.#play(moves),
    jump: (ply) => this.#visit(this.#moves(), ply),
    prove: (kind) => this.#judge(kind),
    inspect: (kind) => {
      this.#address.set({ show: kind }, { replace: true });
      this.#inspect();
    },
  });
  /** @type {Picker | null} */
  #picker = null;
  /** @type {Source | null} */
  #game = null;
  /** @type {Shown | null} */
  #shown = null;
  /** @type {Extra | null} */
  #extra = null;
  /** @type {Map<string, Verdict>} the best verdict so far on each position of this game */
  #verdicts = new Map();
  /** @type {Map<string, Judged>} the positions whose moves are all proved */
  #proofs = new Map();
  #address;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#files.acceptDrops(this.element);
    this.#panels.element.hidden = true;
    fill(this.element, this.#task.element);
  }

  async show() {
    if (!this.#picker) {
      const games = await this.#task.ask("Starting", "games", {});
      if (!games) return;
      const chooser = this.#files.chooser("Load a file…");
      this.#picker = new Picker(games, chooser, (choice) => this.#choose(choice));
      const title = h("h1", { class: "unseen" }, "Explorer");
      fill(this.element, title, this.#picker.element, this.#task.element, this.#panels.element);
    }
    const address = this.#address;
    const [file, name] = [address.get("file"), address.get("game") ?? FIRST_GAME];
    const parameters = address.get("parameters") ?? "";
    this.#picker.show({ game: name, file, parameters, position: address.get("position") });
    this.#panels.extra.value = address.get("show") ?? "";
    this.#panels.extra.value ||= "";
    this.#cancel();

    const data = file === null ? null : this.#files.get(file);
    /** @type {Source | null} */
    let game = file === null ? { name } : null;
    if (data !== null) game = { file: [data, parameters] };
    if (JSON.stringify(game) !== JSON.stringify(this.#game)) {
      this.#verdicts.clear();
      this.#proofs.clear();
      this.#panels.clear();
    }
    [this.#game, this.#shown] = [game, null];
    const ply = /^\d{1,6}$/.test(address.get("at") ?? "") ? Number(address.get("at")) : null;
    const isShown = await this.#visit(address.list("moves"), ply, { replace: true });
    if (!isShown && this.#task.element.querySelector(".error")) this.#panels.element.hidden = true;
  }

  /** @param {Choice} choice */
  #choose(choice) {
    this.#address.set({ ...choice, moves: null, at: null });
    this.show();
  }

  #cancel() {
    Object.values(this.#panels.tasks).forEach((task) => task.cancel());
  }

  #moves() {
    return this.#shown?.plies.slice(1).map((ply) => ply.move) ?? [];
  }

  #place() {
    return { game: this.#game, position: this.#shown?.plies[this.#shown.ply].position };
  }

  /** @param {string[]} names */
  #play(names) {
    const [moves, ply] = [this.#moves(), this.#shown?.ply ?? 0];
    const follows = names.every((name, n) => moves[ply + n] === name);
    if (follows) return this.#visit(moves, ply + names.length);
    return this.#visit([...moves.slice(0, ply), ...names], null);
  }

  /**
   * Shows a position of a record, and says whether it could.
   * @param {string[]} moves
   * @param {number | null} ply null for the last
   * @param {{replace?: boolean}} [history]
   */
  async #visit(moves, ply, history) {
    const record = { game: this.#game, start: this.#address.get("position"), moves, ply };
    const shown = this.#game && (await this.#task.ask("Setting up", "position", record));
    if (!shown) return false;
    this.#cancel();
    [this.#shown, this.#extra] = [shown, null];
    const at = shown.ply === shown.plies.length - 1 ? null : shown.ply;
    this.#address.set({ moves: listed(this.#moves()), at }, history);
    this.#panels.element.hidden = false;
    this.#panels.showPosition(shown);
    const known = shown.solution ? shown : this.#proofs.get(shown.plies[shown.ply].position);
    this.#learn(known ?? shown);
    if (known) this.#survey();
    else this.#judge("judge");
    this.#inspect();
    return true;
  }

  /** @param {Judged} judged of the position that is shown */
  #learn({ solution, mapped }) {
    if (!this.#shown) return;
    const here = this.#shown.plies[this.#shown.ply];
    Object.assign(this.#shown, { solution, mapped });
    here.verdict = solution;
    if (solution?.exact && Object.values(solution.moves ?? {}).every((move) => move.exact)) {
      this.#proofs.set(here.position, { solution, mapped });
    }
    this.#pool();
    this.#panels.showVerdicts(this.#extra);
  }

  /** Keeps the record's verdicts, and gives it those that are kept. No guess replaces a proof. */
  #pool() {
    for (const ply of this.#shown?.plies ?? []) {
      const kept = this.#verdicts.get(ply.position) ?? null;
      ply.verdict = kept?.exact && !ply.verdict?.exact ? kept : (ply.verdict ?? kept);
      if (ply.verdict) this.#verdicts.set(ply.position, ply.verdict);
    }
  }

  /** @param {"judge" | "prove" | "map"} kind */
  async #judge(kind) {
    const doing = { judge: "Searching", prove: "Proving", map: "Mapping" }[kind];
    const [shown, place] = [this.#shown, this.#place()];
    const question = kind === "judge" ? { place, start: shown?.plies[0].position } : place;
    const judged = await this.#panels.tasks.judge.ask(doing, kind, question);
    if (shown !== this.#shown) return;
    if (judged) this.#learn(judged);
    this.#survey();
  }

  /** Draws the network, and then fills the gaps in the chart. */
  async #survey() {
    const [shown, { network, chart }] = [this.#shown, this.#panels.tasks];
    if (!shown) return;
    const first = ranked(shown.moves ?? [], shown.solution).slice(0, 40);
    const line = shown.solution?.line ?? [];
    const nodes = await network.ask("Drawing", "around", { place: this.#place(), first, line });
    if (nodes) this.#panels.showNetwork(nodes);

    const gaps = shown.plies.filter((ply) => !ply.verdict);
    if (gaps.length === 0 || shown !== this.#shown) return;
    const positions = gaps.map((ply) => ply.position);
    const verdicts = await chart.ask("Charting", "verdicts", { game: this.#game, positions });
    verdicts?.forEach((verdict, n) => (gaps[n].verdict = verdict));
    this.#pool();
    this.#panels.showRecord();
  }

  /** Finds the proper probabilities or the bids, if either is asked for. */
  async #inspect() {
    const [kind, task, place] = [this.#panels.extra.value, this.#panels.tasks.extra, this.#place()];
    task.cancel();
    if (this.#extra) this.#panels.showVerdicts((this.#extra = null));
    if (!kind || this.#shown?.result !== null) return;
    const column = await (kind === "proper"
      ? task.ask("Mixing", "proper", place).then((answer) => answer && properColumn(answer))
      : task
          .ask("Pricing", "bid", { place, rule: kind })
          .then((answer) => answer && bidColumn(answer)));
    if (column) this.#panels.showVerdicts((this.#extra = column));
  }
}
