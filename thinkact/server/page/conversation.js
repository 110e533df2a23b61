// One thread on the page: its past turns, and the run in progress.

import * as api from "./api.js";
import { h } from "./dom.js";
import { Turn } from "./turn.js";

const LOADING = "Loading the model. The first time, it is downloaded, which can take a few minutes…";

/**
 * @typedef {object} Listener
 * @property {(isBusy: boolean) => void} busy
 * @property {(id: string) => void} created
 * @property {(turn: Turn) => void} answered
 * @property {() => void} grew
 * @property {(error: unknown) => void} failed
 */

export class Conversation {
  element = h("div", { class: "turns" });
  isBusy = false;
  #isOpen = true;
  #isStopping = false;
  /** @type {Result[]} */
  #results = [];

  /** @param {string} id Empty until the first question. @param {Listener} listener */
  constructor(id, listener) {
    this.id = id;
    this.listener = listener;
  }

  /** Shows what the server has, and follows a run that is still going. */
  async load() {
    const run = await api.latestRun(this.id);
    const { results = [], asked, status } = await api.readValues(this.id);
    const unanswered = !status && asked;
    if (run && isRunning(run) && !unanswered) {
      await pause(); // its question is not in the state yet
      if (this.#isOpen) await this.load();
      return;
    }
    for (const result of results) this.#finish(this.#begin(result.question), result);
    if (unanswered) this.#run(this.#begin(unanswered), async () => null);
  }

  /** The run, if there is one, goes on at the server. */
  close() {
    this.#isOpen = false;
  }

  /** @param {string} question */
  ask = async (question) => {
    if (this.isBusy) return;
    this.element.querySelector(".turn:not(:has(.answer))")?.remove();
    const turn = this.#begin(question);
    turn.element.scrollIntoView({ block: "nearest" });
    await this.#run(turn, () => this.#stream(turn));
  };

  async stop() {
    this.#isStopping = true; // if the run has not begun yet, its first event brings us back here
    const run = this.id && (await api.latestRun(this.id));
    if (run && isRunning(run)) await api.cancelRun(this.id, run.run_id).catch(() => {}); // it may just have ended
  }

  /** @param {string} question */
  #begin(question) {
    const turn = new Turn(question, this.#results.findLast(({ details }) => details.headline)?.details ?? {});
    this.element.append(turn.element);
    return turn;
  }

  /** @param {Turn} turn @param {Result} result */
  #finish(turn, result) {
    // Only the latest chips say what the thread now asks for.
    if (result.details.headline)
      for (const old of this.element.querySelectorAll(".wishes :is(button, form)")) old.remove();
    turn.finish(result, this.ask);
    this.#results.push(result);
  }

  /** @param {Turn} turn @param {() => Promise<string | null>} start Gives the run's error, if it has one. */
  async #run(turn, start) {
    this.#setBusy(true);
    turn.say("Thinking…");
    const retry = () => this.ask(turn.question);
    try {
      const ending = await this.#settle(turn, await start());
      if (ending === null || typeof ending === "string") turn.fail(ending, retry);
      else {
        this.#finish(turn, ending);
        if (this.#isOpen) this.listener.answered(turn);
      }
    } catch (error) {
      turn.fail(error instanceof Error ? error.message : `${error}`, retry);
      this.listener.failed(error);
    }
    this.#setBusy(false);
  }

  /** @param {Turn} turn */
  async #stream(turn) {
    if (!this.id) {
      this.id = (await api.createThread(turn.question.slice(0, 120))).thread_id;
      if (this.#isOpen) this.listener.created(this.id);
    }
    this.#showLoading(turn).catch(() => {});
    for await (const { event, data } of api.streamRun(this.id, turn.question)) {
      if (!this.#isOpen) break;
      if (event === "metadata" && this.#isStopping) this.stop();
      if (event === "error") return data.message || data.error;
      if (event !== "updates") continue;
      for (const update of Object.values(data))
        if (Array.isArray(update?.trajectory)) turn.add(update.trajectory);
      this.listener.grew();
    }
    return null;
  }

  /** Waits for the run to end, which it has unless the page was reloaded or the stream broke.
   * @param {Turn} turn @param {string | null} error What the stream said.
   * @returns {Promise<Result | string | null>} Its result or error, or null if it was stopped. */
  async #settle(turn, error) {
    while (this.#isOpen) {
      const run = await api.latestRun(this.id);
      const { results = [], trajectory = [], status } = await api.readValues(this.id);
      if (results.length > this.#results.length) return results[results.length - 1];
      if (!status && !error) turn.add(trajectory.slice(turn.stepCount));
      if (run?.status === "interrupted") return null;
      // Aegra gives the cause with the run, and LangGraph's server in the stream.
      if (!run || !isRunning(run)) return run?.error_message ?? error ?? "The run failed before its answer.";
      await pause();
    }
    return null;
  }

  /** @param {Turn} turn */
  async #showLoading(turn) {
    while (this.#isOpen && this.isBusy && !(await api.isModelLoaded()) && !turn.stepCount) {
      turn.say(LOADING);
      await pause();
    }
    if (!turn.stepCount) turn.say("Thinking…");
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    [this.isBusy, this.#isStopping] = [isBusy, false];
    if (this.#isOpen) this.listener.busy(isBusy);
  }
}

/** @param {{status: string}} run */
function isRunning({ status }) {
  return status === "pending" || status === "running";
}

function pause() {
  return new Promise((wake) => setTimeout(wake, 1000));
}
