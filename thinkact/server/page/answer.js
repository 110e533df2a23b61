// An answer with cities: the pick, the wishes as chips, and the results, which follow the chips at once.

import * as api from "./api.js";
import { Chips } from "./chips.js";
import { button, fill, h, icon, link, newestOnly, reasonOf, refill } from "./dom.js";
import { Results } from "./results.js";
import { print, save } from "./save.js";

/**
 * @typedef {object} View
 * @property {Details} details
 * @property {Source[]} sources
 * @property {boolean} isSettled False while the model may yet pick another city.
 * @property {boolean} isLive Only the thread's latest wishes can be changed.
 * @property {Map<string, string>} quotes The words that each clause came from.
 * @property {Wish[]} removed
 * @property {Background[]} background
 */

export class Answer {
  #verdict = h("div", { class: "pick" });
  #choices = h("div", { class: "control" });
  #findings = h("div");
  #smallPrint = h("div", { class: "small-print" });
  #problem = h("p", { class: "notice error control", role: "alert" });
  /** @type {View | undefined} */
  #view;
  /** @type {Details | null} What an open editor would give. */
  #trial = null;
  /** @type {string | null} A change that is being ranked. The next builds on it. */
  #pending = null;

  /** @param {HTMLElement} story What was said beside the pick.
   * @param {import("./conversation.js").Conversation} conversation @param {string} question Its id.
   * @param {boolean} isOpen Earlier answers are folded when a conversation is opened. */
  constructor(story, conversation, question, isOpen) {
    this.conversation = conversation;
    this.question = question;
    this.chips = new Chips({
      query: () => this.#pending ?? this.#view?.details.query ?? "any",
      change: (query) => this.#change(query),
      tryOut: (query, report) => this.#rank({ query, report }),
      endTrial: () => this.#rank({}),
    });
    this.results = new Results(conversation, (error) => fill(this.#problem, reasonOf(error)));
    const unfold = button({ class: "unfold control" }, "Show the map and figures");
    unfold.onclick = () => this.#unfold();
    const turn = () => /** @type {HTMLElement} */ (story.closest(".turn"));
    const keep = (/** @type {typeof save} */ how) => () =>
      this.#unfold()
        .then(() => how(turn()))
        .catch((error) => fill(this.#problem, reasonOf(error)));
    const tools = h(
      "div",
      { class: "tools control" },
      button({ class: "quiet", onclick: keep(save) }, icon("save"), "Save"),
      button({ class: "quiet", onclick: keep(print) }, icon("print"), "Print"),
    );
    this.element = h(
      "div",
      { class: isOpen ? "answer" : "answer folded" },
      h("div", { class: "lead" }, tools, this.#verdict, story, this.#choices, this.#problem, unfold),
      this.chips.element,
      h("div", { class: "results" }, this.results.element, this.#findings, this.#smallPrint),
    );
  }

  /** @param {View} view */
  show(view) {
    this.#view = view;
    if (view.isLive) this.element.classList.remove("folded");
    else this.#trial = null;
    const details = this.#trial ?? view.details;
    const { outcome, headline = "", cities = [], warnings = [], findings = [], notes = [] } = details;
    const isSettled = view.isSettled || !!this.#trial;
    const isMatch = outcome !== "no match";
    const offered = view.isLive && !this.#trial && !isMatch ? details.choices : [];
    const cited = this.#trial
      ? []
      : view.sources.filter(({ url }) => !findings.some((one) => one.url === url));

    const top = this.chips.top;
    this.element.classList.toggle("trying", !!this.#trial);
    refill(this.#verdict, [headline, isSettled, warnings, !isMatch && notes], () => [
      verdict(
        isSettled || !isMatch ? headline : `The best match so far is ${cities[0]?.name}`,
        cities[0]?.name,
      ),
      advice([...new Set([...warnings, ...(isMatch ? [] : notes)])]),
    ]);
    refill(this.#choices, offered, () => [choices(offered, (reply) => this.#choose(reply))]);
    refill(this.#findings, findings, () => [section("From the web", findings.map(quoted))]);
    const asides = isMatch ? notes.filter((note) => !warnings.includes(note)) : [];
    refill(this.#smallPrint, [asides, cited], () => [
      section("Good to know", asides.map(withCommands)),
      sources(cited),
    ]);
    this.chips.show(view);
    // What is above the chips changes with them, and they should stay under the finger.
    if (top !== null && this.chips.top !== null) scrollBy(0, this.chips.top - top);
    return this.element.classList.contains("folded") ? undefined : this.results.show(details);
  }

  async #unfold() {
    this.element.classList.remove("folded");
    await this.#redraw();
  }

  #redraw() {
    return this.#view && this.show(this.#view);
  }

  /** @param {string} reply */
  #choose(reply) {
    const query = reply.match(/^Cities\[(.*)\]$/s)?.[1];
    if (query) this.#change(query);
    else if (!this.conversation.isBusy) this.conversation.ask(reply);
  }

  /** @param {string} query */
  #change(query) {
    this.#pending = query;
    return this.#rank({});
  }

  /** Ranks a pending change and has the thread keep it, and then any query that is only being tried. */
  #rank = newestOnly(
    /** @param {{query?: string, report?: (outcome: Details | Error) => void}} trial */
    async ({ query, report }, isNewest) => {
      fill(this.#problem);
      const change = this.#pending;
      if (change) {
        const details = await api.ranking(change).catch((error) => fill(this.#problem, reasonOf(error)));
        if (change !== this.#pending) return;
        this.#pending = this.#trial = null;
        const isNew = details && details.query !== this.#view?.details.query;
        if (isNew) this.conversation.ask(`Cities[${details.query}]`, this.question, details);
      }
      const outcome = query ? await api.ranking(query).catch((error) => error) : null;
      this.#trial = outcome instanceof Error ? null : outcome;
      if (outcome && isNewest()) report?.(outcome);
      this.#redraw();
    },
  );
}

/** The headline, with the pick's name set large. @param {string} headline @param {string} [pick] */
function verdict(headline, pick) {
  if (!pick || !headline.includes(pick)) return h("h2", { class: "verdict plain" }, headline);
  const at = headline.indexOf(pick);
  const after = headline.slice(at + pick.length).replace(/^[,.]|\.$/g, "");
  return h(
    "h2",
    { class: "verdict" },
    h("span", {}, headline.slice(0, at)),
    h("b", {}, pick),
    h("span", {}, after),
  );
}

/** @param {string[]} sentences */
function advice(sentences) {
  return sentences.length > 0 && h("div", { class: "advice" }, sentences.map(withCommands));
}

/** @param {Choice[] | undefined} offered @param {(reply: string) => void} choose */
export function choices(offered = [], choose) {
  const buttons = offered.map(({ text, reply }) => button({ onclick: () => choose(reply) }, text));
  return (
    buttons.length > 0 &&
    h("div", { class: "choices control", role: "group", "aria-label": "Choices" }, buttons)
  );
}

/** @param {Source[]} cited */
export function sources(cited) {
  return section(
    "Sources",
    cited.map(({ title, url }) => link(url, title || url)),
  );
}

/** @param {Source & {text: string}} finding */
function quoted({ text, title, url }) {
  return h("blockquote", {}, h("p", {}, text), link(url, title || url));
}

/** @param {string} title @param {(Node | string)[]} items */
function section(title, items) {
  const entries = items.map((item) => h("li", {}, item));
  return items.length > 0 && h("div", { class: "aside" }, h("h3", {}, title), h("ul", {}, entries));
}

/** A note is plain text, but may name a command in backticks. @param {string} note */
function withCommands(note) {
  const parts = note.split(/`(.+?)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
  return h("p", {}, parts);
}
