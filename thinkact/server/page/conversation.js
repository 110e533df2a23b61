// One thread: sends its questions one at a time, and keeps them in step with the server.

import * as api from "./api.js";
import { newestOnly, reasonOf } from "./dom.js";
import {
  causeOf,
  changedBy,
  hear,
  isInFlight,
  isUnderWay,
  newQuestion,
  questionsIn,
  usesModel,
} from "./questions.js";

const LOADING = "Loading the model. The first time, it is downloaded, which can take a few minutes…";
const MAX_PINNED = 12;
const POLL_MS = 1000;

/**
 * @typedef {object} Listener
 * @property {() => void} changed
 * @property {(id: string) => void} created
 * @property {(text: string) => void} returned A question that needs a sign-in first.
 * @property {(error: unknown) => void} lost The thread cannot be read.
 */

export class Conversation {
  /** @type {Question[]} */
  questions = [];
  /** @type {string[]} The cities that were added to the comparison. */
  pinned = [];
  isCutOff = false;
  /** @type {Question | null} The one whose events are arriving. */
  #streaming = null;
  /** @type {Set<string>} */
  #stopping = new Set();
  #isOpen = true;
  #timer = 0;
  #tabs = new BroadcastChannel("thinkact");

  /** @param {string} id Empty until the first question. @param {Listener} listener */
  constructor(id, listener) {
    this.id = id;
    this.listener = listener;
    this.#tabs.onmessage = ({ data }) => data === this.id && this.sync();
  }

  /** A change to the chips is kept in a moment, and holds nothing up. */
  get isBusy() {
    return this.questions.some((one) => isUnderWay(one) && (!changedBy(one) || usesModel(one)));
  }

  /** A run goes on at the server, and a change that still waits is sent. */
  close() {
    this.#isOpen = false;
    this.#tabs.onmessage = null;
  }

  /** @param {string} text @param {string} [changes] @param {Details} [details] */
  ask(text, changes, details) {
    if (changes) {
      // The newest change holds all before it, and the model's words would be about the old wishes.
      this.questions = this.questions.filter((one) => one.state !== "waiting");
      if (this.isBusy) this.stop();
    }
    this.questions.push({ ...newQuestion(text, changes), details });
    this.#next();
  }

  stop() {
    for (const question of this.questions.filter(isUnderWay)) {
      if (question.state === "waiting") question.state = "stopped";
      else if (question.run) this.#cancel(question.run);
      else this.#stopping.add(question.id);
    }
    this.#show();
  }

  /** @param {string} name */
  async togglePin(name) {
    const others = this.pinned.filter((other) => other !== name);
    const pinned = others.length < this.pinned.length ? others : [...others, name];
    if (pinned.length > MAX_PINNED)
      throw new Error(`Up to ${MAX_PINNED} cities can be pinned. Unpin one first.`);
    await api.noteOnThread(this.id, { pinned });
    this.pinned = pinned;
    this.#tabs.postMessage(this.id);
    this.#show();
  }

  /** Reads the thread, and goes on reading it while a run that is not streaming here is under way. */
  sync = () => this.#sync(undefined);

  #sync = newestOnly(async () => {
    if (!this.id) return;
    clearTimeout(this.#timer);
    try {
      await this.#read();
      this.isCutOff = false;
    } catch (error) {
      const status = api.statusOf(error);
      const mayMend = status === 0 || (status ?? 0) >= 500;
      if (!mayMend || !this.questions.length) return this.#isOpen ? this.listener.lost(error) : undefined;
      this.isCutOff = true;
    }
    this.#next();
    const isWatching = this.questions.some((one) => one.state === "running" && one !== this.#streaming);
    if (isWatching && this.#isOpen) this.#timer = setTimeout(this.sync, POLL_MS);
  });

  async #read() {
    const wasStreaming = this.#streaming;
    // The runs are read first: if one has ended, the state that is read after it is final.
    const runs = await api.latestRuns(this.id);
    const [values, thread] = await Promise.all([api.readValues(this.id), api.readThread(this.id)]);
    const { pinned = [], failures = {} } = thread.metadata;
    const known = new Map(this.questions.map((one) => [one.id, one]));
    const questions = questionsIn(values, runs).map((stored) => {
      const mine = known.get(stored.id);
      if (mine && (mine.result || [wasStreaming, this.#streaming].includes(mine)))
        return Object.assign(mine, { reached: stored.reached });
      if (stored.result) return stored;
      const latestCause = stored.run === runs[0]?.run_id && thread.error ? causeOf(thread.error) : undefined;
      const error = failures[stored.id] ?? stored.error ?? latestCause ?? (mine?.run && mine.error);
      const state = failures[stored.id] ? "failed" : stored.state;
      const steps = stored.steps.length ? stored.steps : (mine?.steps ?? []);
      return { ...stored, state, error, steps, details: stored.details ?? mine?.details };
    });
    // What never reached the server stays, ahead of whatever was asked here after it.
    let place = questions.length;
    for (const mine of this.questions.toReversed()) {
      const found = questions.findIndex(({ id }) => id === mine.id);
      if (found >= 0) {
        if (mine.run || mine.result) place = found;
        continue;
      }
      if (mine.state === "running" && ![wasStreaming, this.#streaming].includes(mine))
        mine.state = "unanswered";
      questions.splice(place, 0, mine);
    }
    [this.questions, this.pinned] = [questions, pinned];

    // The server keeps only its latest failure's cause.
    const fresh = questions.filter(
      (one) => one.state === "failed" && one.run && one.error && !failures[one.id],
    );
    const causes = Object.fromEntries(fresh.map(({ id, error }) => [id, `${error}`]));
    if (fresh.length)
      await api.noteOnThread(this.id, { failures: { ...failures, ...causes } }).catch(() => {});
  }

  #next() {
    const isFree = !this.#streaming && !this.questions.some(({ state }) => state === "running");
    const question = this.questions.find(({ state }) => state === "waiting");
    if (isFree && question) this.#send(question);
    this.#show();
  }

  /** @param {Question} question */
  async #send(question) {
    this.#streaming = Object.assign(question, { state: "running" });
    try {
      if (!this.id) {
        this.id = (await api.createThread(question.text.slice(0, 120))).thread_id;
        if (this.#isOpen) this.listener.created(this.id);
      } else if ((await api.latestRuns(this.id)).some(isInFlight)) {
        throw new api.ApiError(409); // Aegra would run both at once, and keep only one
      }
      if (!question.text.startsWith("Cities[")) this.#showLoading(question).catch(() => {});
      for await (const { event, data } of api.streamRun(this.id, this.#messagesFor(question))) {
        hear(question, event, data);
        if (event === "metadata") this.#tabs.postMessage(this.id);
        if (question.run && this.#stopping.delete(question.id)) this.#cancel(question.run);
        if (!this.#isOpen && !changedBy(question)) break; // a browser has few connections to spare
        this.#show();
      }
    } catch (error) {
      Object.assign(question, { state: "failed", error: reasonOf(error) });
      if (api.statusOf(error) === 401 && this.#isOpen && !changedBy(question)) {
        this.questions = this.questions.filter((other) => other !== question);
        this.listener.returned(question.text);
      }
    }
    this.#streaming = null;
    this.#show();
    await this.sync();
  }

  /** A question that was stopped before its run began goes along, since this one may build on it.
   * @param {Question} question */
  #messagesFor(question) {
    const before = this.questions.slice(0, this.questions.indexOf(question));
    const unheard = before
      .slice(before.findLastIndex(({ reached }) => reached === "thread") + 1)
      .filter((one) => one.state === "stopped" && !changedBy(one) && one.text !== question.text);
    return [...unheard, question].map(({ id, text }) => ({ id, type: "human", content: text }));
  }

  /** If it fails, the run has just ended or cannot be reached, and reading the thread shows which.
   * @param {string} run */
  #cancel(run) {
    api.cancelRun(this.id, run).then(this.sync, this.sync);
  }

  /** @param {Question} question */
  async #showLoading(question) {
    const isWaiting = () => this.#isOpen && this.#streaming === question && !usesModel(question);
    while (isWaiting() && !(await api.isModelLoaded())) {
      question.activity ??= LOADING;
      this.#show();
      await new Promise((wake) => setTimeout(wake, POLL_MS));
    }
    if (question.activity === LOADING) question.activity = undefined;
    this.#show();
  }

  #show() {
    if (this.#isOpen) this.listener.changed();
  }
}
