// What was understood, as chips, each with the words that it came from. They can be changed, added and restored.

import { catalogue } from "./catalogue.js";
import { isEditable } from "./controls.js";
import { button, h, icon, iconButton, refill } from "./dom.js";
import { editor } from "./editor.js";
import { caption, withClause } from "./wishes.js";

/**
 * @typedef {object} Ranker
 * @property {() => string} query
 * @property {(query: string) => Promise<void>} change Ranks by it, and keeps it in the thread.
 * @property {(query: string, report: (outcome: Details | Error) => void) => unknown} tryOut Only ranks by it.
 * @property {() => unknown} endTrial
 */

export class Chips {
  element = h("div", { class: "wishes", role: "group", "aria-label": "Your wishes" });
  /** @type {import("./answer.js").View | undefined} */
  #view;
  /** @type {HTMLElement | null} The editor or the catalogue. */
  #panel = null;
  /** The measure whose chip should have the focus once the chips are drawn again. */
  #focused = "";

  /** @param {Ranker} ranker */
  constructor(ranker) {
    this.ranker = ranker;
  }

  /** Where it is on the screen, if the person is working in it. */
  get top() {
    return this.element.matches(":focus-within, :hover") ? this.element.getBoundingClientRect().top : null;
  }

  /** @param {import("./answer.js").View} view */
  show(view) {
    this.#view = view;
    const { details, isLive, quotes, removed, background } = view;
    if (this.#panel && isLive) return;
    this.#panel = null;
    const groups = [details.limits, details.preferences, details.other_wishes].map((wishes = []) =>
      wishes.map((wish) => ({ ...wish, quote: wish.quote || quotes.get(wish.clause) })),
    );
    const clauses = groups.flat().map(({ clause }) => clause);
    const unused = background.filter((one) => !one.clauses.some(({ clause }) => clauses.includes(clause)));
    const key = groups.map((wishes) => wishes.map(({ clause, text, quote }) => [clause, text, quote]));
    const hadFocus = this.element.contains(document.activeElement);
    refill(this.element, [key, isLive, removed.map(({ clause }) => clause), unused], () =>
      [
        ["Must have", "Would like", "Also"].map((name, index) =>
          group(
            name,
            index ? "" : "limits",
            groups[index].map((wish) => this.#chip(wish, isLive)),
          ),
        ),
        isLive && this.#adder(),
        isLive &&
          group(
            "Removed",
            "control",
            removed.map((wish) => this.#removed(wish)),
          ),
        group(
          "Taken as background",
          "",
          unused.map((one) => this.#background(one, isLive)),
        ),
      ].flat(),
    );
    if (!hadFocus || this.element.contains(document.activeElement)) return;
    const same = [...this.element.querySelectorAll("button")].find(
      (one) => one.dataset.measure === this.#focused,
    );
    (same ?? this.element.querySelector("button.add"))?.focus({ preventScroll: true });
  }

  /** @param {string} old @param {string} now */
  #change(old, now) {
    this.#close();
    this.ranker.change(withClause(this.ranker.query(), old, now));
  }

  /** @param {Wish} wish @param {boolean} isLive */
  #chip(wish, isLive) {
    const words = h(
      "span",
      {},
      h("span", { class: "sentence" }, caption(wish)),
      wish.quote && h("q", { title: wish.quote }, wish.quote),
    );
    const opener = button(
      { class: "words", "data-measure": wish.measure, "aria-expanded": "false" },
      h("span", { class: "unseen" }, "Change "),
      words,
      icon("edit"),
    );
    opener.onclick = () => this.#toggle(opener, () => this.#editor(wish));
    const remove = () => {
      this.#focused = "";
      this.#change(wish.clause, "");
    };
    return h(
      "li",
      {},
      h(
        "div",
        { class: "chip" },
        isLive && isEditable(wish) ? opener : h("span", { class: "words" }, words),
        isLive && iconButton("close", `Remove ${wish.text}`, remove),
      ),
    );
  }

  /** @param {Wish} wish */
  #removed({ text, clause }) {
    const onclick = () => this.#change("", clause);
    const words = [
      h("span", { class: "unseen" }, "Restore "),
      h("span", { class: "sentence" }, text),
      icon("undo"),
    ];
    return h("li", {}, h("div", { class: "chip out" }, button({ class: "words", onclick }, words)));
  }

  /** @param {Background} background @param {boolean} isLive */
  #background({ text, role, quote, clauses }, isLive) {
    const limits = clauses.map(({ text, clause }) =>
      button(
        {
          class: "control",
          "aria-label": `Make it a limit: ${text}`,
          onclick: () => this.#change("", clause),
        },
        icon("new"),
        h("span", { class: "sentence" }, text),
      ),
    );
    const words = h("span", {}, h("b", {}, text), ` · ${role}`, quote && h("q", { title: quote }, quote));
    return h("li", { class: "background" }, words, isLive && h("div", { class: "offers" }, limits));
  }

  #adder() {
    const opener = button({ class: "add", "aria-expanded": "false" }, icon("new"), "Add a wish");
    const choose = (/** @type {Wish | string} */ chosen) =>
      typeof chosen === "string" ? this.#change("", chosen) : this.#open(opener, this.#editor(chosen));
    opener.onclick = () => this.#toggle(opener, () => catalogue(choose));
    return h("div", { class: "control" }, opener);
  }

  /** @param {Wish} wish */
  #editor(wish) {
    const query = (/** @type {string} */ clause) => withClause(this.ranker.query(), wish.clause, clause);
    this.#focused = wish.measure ?? "";
    return editor(wish, query(""), {
      tryOut: (clause, report) => this.ranker.tryOut(query(clause), report),
      apply: (clause) => this.#change(wish.clause, clause),
      cancel: () => this.#cancel(),
    });
  }

  /** @param {HTMLElement} opener @param {() => HTMLElement} build */
  #toggle(opener, build) {
    if (opener.ariaExpanded === "true") this.#cancel();
    else this.#open(opener, build());
  }

  /** @param {HTMLElement} opener @param {HTMLElement} panel */
  #open(opener, panel) {
    this.#close();
    this.#panel = panel;
    this.ranker.endTrial();
    opener.ariaExpanded = "true";
    (opener.closest("li") ?? opener.parentElement)?.append(panel);
    panel.addEventListener("keydown", ({ key }) => key === "Escape" && this.#cancel());
    const field =
      panel.querySelector("input[type=number]") ?? panel.querySelector(".picker input, :checked, input");
    if (field instanceof HTMLInputElement) {
      field.focus({ preventScroll: true });
      field.select();
    }
    panel.scrollIntoView({ block: "nearest" });
  }

  #close() {
    const opener = /** @type {HTMLElement | null} */ (this.element.querySelector("[aria-expanded=true]"));
    opener?.setAttribute("aria-expanded", "false");
    opener?.focus({ preventScroll: true });
    this.#panel?.remove();
    this.#panel = null;
  }

  #cancel() {
    this.#close();
    this.ranker.endTrial();
    if (this.#view) this.show(this.#view);
  }
}

/** @param {string} name @param {string} kind @param {HTMLElement[]} items */
function group(name, kind, items) {
  return items.length > 0 && h("div", { class: kind }, h("h3", {}, name), h("ul", {}, items));
}
