// Questions to the server, with their progress, a way to cancel, and their errors.

import { button, fill, h } from "./dom.js";
import { counted, signed } from "./words.js";

/** @import { Answers, Reply } from "./types.js" */

const JOBS = "/internal/jobs";
const QUEUE_POLL_MS = 300;

/** @type {Set<number>} */
const tickets = new Set();

/** @param {number} ticket */
function release(ticket) {
  if (!tickets.delete(ticket)) return;
  fetch(`${JOBS}/${ticket}`, { method: "DELETE", keepalive: true }).catch(() => null);
}

addEventListener("pagehide", () => tickets.forEach(release));

/**
 * @param {string} path
 * @param {string} [body]
 * @returns {Promise<Reply>}
 */
async function post(path, body) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body });
    return response.ok ? await response.json() : { error: await response.text() };
  } catch {
    return { error: "the server doesn't answer; is zermelo serve still running?" };
  }
}

/**
 * @param {Reply} reply
 * @param {number} seconds
 */
function describe({ waiting, progress }, seconds) {
  if (waiting) return "waiting for another job to end";
  const bounds = progress?.bounds;
  const parts = [
    progress && `${progress.phase.toLowerCase()}, ${counted(progress.nodes, "position")}`,
    bounds && `score from ${signed(bounds.lower)} to ${signed(bounds.upper)}`,
    seconds >= 1 && `${Math.floor(seconds)} s`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** One question at a time: a new one cancels the last. */
export class Task {
  element = h("div", { class: "task" });
  /** @type {{ticket?: number} | null} */
  #job = null;

  /**
   * The answer, or null if the question fails or is cancelled.
   * @template {keyof Answers} K
   * @param {string} doing such as "Proving"
   * @param {K} kind
   * @param {object | string} question
   * @param {(why: string) => unknown} [refuse] shows an error, if its place is elsewhere
   * @returns {Promise<Answers[K] | null>}
   */
  async ask(doing, kind, question, refuse = (why) => this.fail(why)) {
    this.cancel();
    const job = (this.#job = /** @type {{ticket?: number}} */ ({}));
    const [started, detail] = [performance.now(), h("span", { class: "detail" })];
    let reply = await post(JOBS, JSON.stringify({ [kind]: question }));
    job.ticket = reply.ticket;
    if (job.ticket !== undefined) {
      tickets.add(job.ticket);
      if (this.#job === job) this.#showProgress(doing, detail);
      while (reply.ticket !== undefined && this.#job === job) {
        detail.textContent = describe(reply, (performance.now() - started) / 1000);
        if (reply.waiting) await new Promise((resume) => setTimeout(resume, QUEUE_POLL_MS));
        reply = await post(`${JOBS}/${job.ticket}`);
      }
      if (reply.ticket === undefined) tickets.delete(job.ticket);
      else release(job.ticket);
    }
    if (this.#job !== job) return null;
    this.cancel();
    if (reply.error !== undefined) refuse(reply.error);
    return /** @type {Answers[K] | undefined} */ (reply.answer) ?? null;
  }

  /**
   * @param {string} doing
   * @param {HTMLElement} detail
   */
  #showProgress(doing, detail) {
    const cancel = button("Cancel", () => {
      this.cancel();
      const word = h("p", { class: "note", role: "status", tabindex: -1 }, "Cancelled.");
      fill(this.element, word);
      word.focus({ preventScroll: true });
    });
    const text = h("p", {}, h("b", { role: "status" }, `${doing}… `), detail);
    fill(this.element, h("div", { class: "progress" }, h("i", { class: "spinner" }), text, cancel));
  }

  cancel() {
    if (this.#job?.ticket !== undefined) release(this.#job.ticket);
    this.#job = null;
    fill(this.element);
  }

  /** @param {string} message */
  fail(message) {
    this.cancel();
    const alert = h("p", { class: "error", role: "alert" }, h("b", {}, "Error: "), message);
    alert.classList.toggle("pointed", message.trim().includes("\n"));
    fill(this.element, alert);
  }
}
