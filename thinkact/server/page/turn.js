// One question on the page, with the changes made to its chips: what was said, or why there is no answer.

import { Answer, choices, sources } from "./answer.js";
import { button, h, icon, refill } from "./dom.js";
import { markdown } from "./markdown.js";
import { changedBy, isUnderWay, usesModel } from "./questions.js";
import { Trace } from "./trace.js";
import { changeInWords, removedIn } from "./wishes.js";

/** @type {Record<string, string>} */
const CUT_SHORT = {
  step_limit: "The run reached its limit, so this is the best answer from what it had found.",
  stuck: "The model got stuck, so this is the best answer from what it had found.",
};
/** @type {Record<string, string>} */
const DOING = { Search: "Searching the web…", Cities: "Comparing cities…", Finish: "Checking the answer…" };

const CUT_OFF = "The connection is lost. The run goes on, and the page keeps trying…";

/** @typedef {import("./conversation.js").Conversation} Conversation */
/** @typedef {{isLive: boolean, isLast: boolean, quotes: Map<string, string>}} Standing */

/** @param {Question} question */
export const hasShortlist = (question) =>
  !!question.details?.headline && (!!question.result || isUnderWay(question) || !changedBy(question));

export class Turn {
  #trace = new Trace();
  #said = h("div", { class: "said" });
  #ending = h("div", { class: "ending" });
  #doing = h("p", { class: "activity", role: "status" });
  #writing = h("div", { class: "writing" });
  #story = h("div", { class: "story" }, this.#ending, this.#said, this.#doing, this.#writing);
  /** @type {Answer | null} */
  #answer = null;
  #shown = "";

  /** @param {Question} first @param {Conversation} conversation */
  constructor({ id, text }, conversation) {
    this.id = id;
    this.conversation = conversation;
    this.element = h("article", { class: "turn" }, h("p", { class: "question" }, text), this.#trace.element);
    this.element.append(this.#story);
  }

  /** @param {Question[]} questions The question, and then its changes. @param {Standing} standing */
  show(questions, { isLive, isLast, quotes }) {
    const [first, last] = [questions[0], questions[questions.length - 1]];
    const versions = questions.filter(hasShortlist);
    const shown = versions.at(-1) ?? first;
    const canAsk = !this.conversation.isBusy;
    // This runs for each word that arrives, and a long thread has many turns that are over.
    const over = JSON.stringify([last.id, last.state, last.error, isLast, canAsk, this.conversation.pinned]);
    if (!isLive && !isUnderWay(last) && over === this.#shown) return;
    this.#shown = isLive ? "" : over;
    this.element.dataset.state = last.state;
    this.#trace.show(questions.findLast(usesModel) ?? first);
    this.#showProgress(last);
    refill(this.#ending, [last.id, last.state, last.error, canAsk], () => [this.#notice(last, canAsk)]);
    const key = [versions.map(({ id, result }) => [id, !!result]), !!first.result, isLast && canAsk];
    refill(this.#said, key, () => [
      shown !== first && changes(first, versions),
      shown.result && this.#words(shown.result, isLast && canAsk),
    ]);
    if (!shown.details?.headline) {
      this.#answer?.element.replaceWith(this.#story);
      this.#answer = null;
      return;
    }
    this.#answer ??= new Answer(this.#story, this.conversation, this.id, isLive);
    if (!this.#answer.element.parentNode) this.element.append(this.#answer.element);
    const all = versions.map(({ details }) => details ?? {});
    this.#answer.show({
      details: shown.details,
      sources: shown.result?.sources ?? [],
      isSettled: !!shown.result || shown !== first,
      isLive,
      quotes,
      removed: removedIn(all),
      background: all.findLast((details) => details.background?.length)?.background ?? [],
    });
  }

  /** @param {Question} question */
  #showProgress(question) {
    const { steps, thought, words, details, activity } = question;
    const doing = this.conversation.isCutOff ? CUT_OFF : (activity ?? activityOf(question));
    const isGoing = isUnderWay(question);
    refill(this.#doing, [isGoing, doing], () => [isGoing && doing]);
    // Beside a shortlist the steps are folded, so the latest Thought stays in sight.
    const latest =
      thought ?? (details?.headline && steps.findLast(({ type }) => type === "Thought")?.content);
    refill(this.#writing, [isGoing, latest, words], () => [
      isGoing && latest && h("p", { class: "thinking" }, h("b", {}, "Thought "), latest),
      isGoing && words && !details?.headline && markdown(words),
    ]);
  }

  /** @param {Result} result @param {boolean} canChoose */
  #words({ answer, status, details, sources: cited }, canChoose) {
    if (status === "refused") return [];
    if (details.headline) return modelsWords(details);
    const ask = (/** @type {string} */ reply) => this.conversation.ask(reply);
    const offered = details.outcome === "clarify" && canChoose && choices(details.choices, ask);
    return [markdown((offered && details.words) || answer), offered, sources(cited)];
  }

  /** @param {Question} question @param {boolean} canAsk */
  #notice(question, canAsk) {
    const { state, error, result, text, details } = question;
    const isChange = changedBy(question);
    const retry = () => this.conversation.ask(text, isChange, isChange ? details : undefined);
    /** @param {string} kind @param {string} lead @param {string} [rest] */
    const notice = (kind, lead, rest) =>
      h(
        "div",
        { class: `notice ${kind}`, role: "alert" },
        h("p", {}, h("b", {}, lead), " ", rest),
        canAsk && button({ class: "control", onclick: retry }, "Try again"),
      );
    if (isUnderWay(question)) return null;
    if (result?.status === "refused") return notice("error", "No answer.", result.answer);
    if (result) return CUT_SHORT[result.status] && notice("", "Cut short.", CUT_SHORT[result.status]);
    if (isChange) return notice("error", "Your change was not kept.", state === "failed" ? error : "");
    if (state === "failed") return notice("error", "That did not work.", error ?? "The run failed.");
    return state === "stopped"
      ? notice(
          "",
          "Stopped.",
          details?.headline ? "This is what the table had found." : "There is no answer.",
        )
      : notice("", "This question has no answer.");
  }
}

/** @param {Question} question */
function activityOf(question) {
  if (changedBy(question) && !usesModel(question)) return "Keeping your change…";
  const last = question.steps.at(-1);
  return last ? (DOING[last.name ?? ""] ?? "Thinking…") : "Reading your request…";
}

/** @param {Details} details */
function modelsWords({ words = "", opinions = [] }) {
  const marked = opinions.reduce((text, opinion) => text.replace(opinion, () => `${opinion}†`), words);
  const note = h("small", {}, "† The model's own opinion: no source here supports it.");
  return [words && markdown(marked), marked !== words && note];
}

/** The latest change in words. It unfolds to the others, and to what was said before them.
 * @param {Question} first @param {Question[]} versions */
function changes(first, versions) {
  const steps = versions.flatMap((version, index) =>
    version === first ? [] : [changeInWords(versions[index - 1]?.details, version.details ?? {})],
  );
  const before = first.result?.details ?? {};
  return h(
    "details",
    { class: "changes" },
    h("summary", {}, icon("fold"), h("span", {}, steps.at(-1))),
    steps.length > 1 &&
      h(
        "ol",
        {},
        steps.map((step) => h("li", {}, step)),
      ),
    before.headline && h("p", {}, h("b", {}, "Before your changes: "), before.headline),
    modelsWords(before),
    sources(before.findings ?? []),
  );
}
