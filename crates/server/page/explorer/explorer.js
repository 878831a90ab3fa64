// The explorer: which position is shown, and what is asked about it.

import { listed } from "../address.js";
import { h } from "../dom.js";
import { Task } from "../task.js";
import { namesOf } from "../words.js";
import { reconciled } from "./marks.js";
import { bidColumn, properColumn, ranked } from "./moves.js";
import { Panels } from "./panels.js";
import { Picker } from "./picker.js";

/** @import { Address } from "../address.js" */
/** @import { Judged, Shown, Source, Verdict } from "../types.js" */
/** @import { Extra } from "./moves.js" */
/** @import { Refuse } from "./panels.js" */

export class Explorer {
  #task = new Task();
  /** @type {{moves: string[], ply: number} | null} the position that is asked for, until it shows */
  #awaited = null;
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
  #picker;
  #panels;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#picker = new Picker(address, this.#task, () => this.show());
    /** @type {import("./panels.js").Actions} */
    const actions = {
      play: (moves, refuse) => this.#play(moves, refuse),
      jump: (ply) => this.#visit(this.#moves(), ply),
      step: (plies) => this.#step(plies),
      prove: (kind) => this.#judge(kind),
      review: (record, refuse) => this.#review(record, refuse),
      inspect: (kind) => {
        address.set({ show: kind }, { replace: true });
        this.#inspect();
      },
    };
    this.#panels = new Panels(actions, this.#picker.about);
    this.#panels.element.hidden = true;
    const title = h("h1", { class: "unseen" }, "Explorer");
    const parts = [title, this.#picker.element, this.#task.element, this.#panels.element];
    this.element = h("div", { class: "stack tight" }, parts);
  }

  /** @param {File} file */
  load(file) {
    return this.#picker.load(file);
  }

  async show() {
    const address = this.#address;
    this.#panels.extra.value = address.get("show") ?? "";
    this.#panels.extra.value ||= "";
    this.#cancel();
    this.#task.cancel();
    const game = await this.#picker.source();
    if (JSON.stringify(game) !== JSON.stringify(this.#game)) {
      this.#verdicts.clear();
      this.#proofs.clear();
      this.#panels.clear();
    }
    [this.#game, this.#shown] = [game, null];
    const ply = /^\d{1,6}$/.test(address.get("at") ?? "") ? Number(address.get("at")) : null;
    const shown = await this.#visit(address.list("moves"), ply, { isBookmark: true });
    if (shown) this.#picker.confirm(shown);
    else if (this.#task.element.querySelector(".error")) this.#panels.element.hidden = true;
    if (shown && address.get("review")) {
      address.set({ review: null }, { replace: true });
      this.#panels.review.element.scrollIntoView({ block: "nearest" });
      this.#review("", (why) => this.#task.fail(why));
    }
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

  /**
   * @param {string[]} names
   * @param {Refuse} [refuse]
   */
  async #play(names, refuse) {
    const [moves, ply] = [this.#moves(), this.#shown?.ply ?? 0];
    const follows = names.every((name, n) => moves[ply + n] === name);
    const line = follows ? moves : [...moves.slice(0, ply), ...names];
    return (await this.#visit(line, follows ? ply + names.length : null, { refuse })) !== null;
  }

  /** @param {number} plies */
  #step(plies) {
    const { moves, ply } = this.#awaited ?? { moves: this.#moves(), ply: this.#shown?.ply ?? 0 };
    if (ply + plies >= 0 && ply + plies <= moves.length) this.#visit(moves, ply + plies);
  }

  /**
   * Puts a record on the board, unless it is empty, and finds the mistakes of the game there.
   * @param {string} record
   * @param {Refuse} refuse
   */
  async #review(record, refuse) {
    const shown = record ? await this.#visit([record], null, { refuse }) : this.#shown;
    if (!shown) return;
    const [moves, { review }] = [this.#moves(), this.#panels];
    review.clear();
    if (moves.length === 0) return refuse("there are no moves: paste some, or play them");
    const place = { game: this.#game, position: shown.plies[0].position };
    const graded = await review.task.ask("Grading", "review", { place, moves });
    if (!graded) return;
    review.show(moves, graded, namesOf(shown), (ply) => {
      this.#visit(this.#moves(), ply);
      this.element.querySelector(".position")?.scrollIntoView({ block: "nearest" });
    });
    this.#panels.showRecord();
  }

  /**
   * Shows a position of a record, and gives it if it could. A bookmark is shown as far as its moves
   * are legal.
   * @param {string[]} moves
   * @param {number | null} ply null for the last
   * @param {{isBookmark?: boolean, refuse?: Refuse}} [options]
   */
  async #visit(moves, ply, { isBookmark = false, refuse } = {}) {
    const start = this.#address.get("position");
    const record = { game: this.#game, start, moves, ply, lenient: isBookmark };
    const awaited = (this.#awaited = { moves, ply: ply ?? moves.length });
    const shown = this.#game && (await this.#task.ask("Setting up", "position", record, refuse));
    if (this.#awaited === awaited) this.#awaited = null;
    if (!shown) return null;
    this.#cancel();
    // A record may name its own start.
    const [before, first] = [this.#shown, shown].map((game) => game?.plies[0].position);
    const position = before === undefined || before === first ? start : (first ?? null);
    [this.#shown, this.#extra] = [shown, null];
    const at = shown.ply === shown.plies.length - 1 ? null : shown.ply;
    if (shown.refusal) this.#task.fail(shown.refusal);
    else this.#address.set({ position, moves: listed(this.#moves()), at }, { replace: isBookmark });
    this.#panels.element.hidden = false;
    this.#panels.showPosition(shown);
    const known = shown.solution ? shown : this.#proofs.get(shown.plies[shown.ply].position);
    this.#learn(known ?? shown);
    if (known) this.#survey();
    else this.#judge("judge");
    this.#inspect();
    return shown;
  }

  /** @param {Judged} judged of the position that is shown */
  #learn(judged) {
    if (!this.#shown) return;
    const [solution, mapped] = [judged.solution && reconciled(judged.solution), judged.mapped];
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
    const names = namesOf(this.#shown);
    const column = await (kind === "proper"
      ? task.ask("Mixing", "proper", place).then((answer) => answer && properColumn(answer))
      : task
          .ask("Pricing", "bid", { place, rule: kind })
          .then((answer) => answer && bidColumn(answer, names)));
    if (column) this.#panels.showVerdicts((this.#extra = column));
  }
}
