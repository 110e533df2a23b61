// One question on the page: its steps as they arrive, and then its answer or why there is none.

import { answer } from "./answer.js";
import { inWords } from "./chips.js";
import { h, icon } from "./dom.js";

/** @param {Step} step */
function stepItem({ type, content, name, argument }) {
  const body = name
    ? h("p", {}, h("b", {}, name), `[${argument}]`)
    : h("p", { tabindex: type === "Observation" && content.length > 150 && 0 }, content);
  return h("li", { class: `step ${type.toLowerCase()}` }, h("span", { class: "kind" }, type), body);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export class Turn {
  #summary = h("span");
  #steps = h("ol");
  #trace = h(
    "details",
    { class: "trace", open: true },
    h("summary", {}, icon("fold"), this.#summary),
    this.#steps,
  );
  #activity = h("p", { class: "activity", role: "status" });
  #asked = h("p", { class: "question" });
  element = h("article", { class: "turn" }, this.#asked, this.#trace, this.#activity);

  /** @param {string} question @param {Details} before The details that the chips last showed. */
  constructor(question, before) {
    this.question = question;
    this.before = before;
    this.#asked.textContent = inWords(question, before);
    this.#trace.hidden = true;
  }

  get stepCount() {
    return this.#steps.childElementCount;
  }

  /** @param {string} text */
  say(text) {
    if (this.#activity.textContent !== text) this.#activity.textContent = text;
  }

  /** @param {Step[]} steps */
  add(steps) {
    if (!steps.length) return;
    this.#steps.append(...steps.map(stepItem));
    this.#summary.textContent = counted(this.stepCount, "step");
    this.#trace.hidden = false;
    const { name } = steps[steps.length - 1];
    this.say(
      name === "Search" ? "Searching the web…" : name === "Cities" ? "Comparing cities…" : "Thinking…",
    );
  }

  /** @param {Result} result @param {(question: string) => void} ask */
  finish(result, ask) {
    const { model_calls, seconds } = result.usage;
    this.add(result.trajectory.slice(this.stepCount));
    this.#summary.textContent = [
      counted(this.stepCount, "step"),
      counted(model_calls, "model call"),
      `${seconds.toFixed(1)} s`,
    ].join(" · ");
    this.#trace.open = false;
    this.#asked.textContent = inWords(this.question, this.before, result.details);
    this.#activity.replaceWith(answer(result, ask));
  }

  /** @param {string | null} error Null if the person stopped the run. @param {() => void} retry */
  fail(error, retry) {
    const words = h(
      "p",
      {},
      h("b", {}, error ? "That did not work. " : "Stopped. "),
      error ?? "There is no answer yet.",
    );
    const again = h("button", { type: "button", onclick: retry }, "Try again");
    this.#activity.replaceWith(
      h("div", { class: error ? "notice error" : "notice", role: "alert" }, words, again),
    );
  }
}
