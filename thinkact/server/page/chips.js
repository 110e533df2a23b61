// What was understood, as chips. A change is sent as `Cities[clause; ...]`, which any model takes exactly.

import { h, icon } from "./dom.js";

const COMPARISONS = { "<=": "at most", "<": "under", ">=": "at least", ">": "over" };
const WEIGHTS = { " x0.5": "matters a little", "": "matters", " x2": "matters a lot" };

/** @param {Details} details */
function wishesOf({ limits = [], preferences = [], other_wishes = [] }) {
  return [...limits, ...preferences, ...other_wishes];
}

/** A question as the person should see it: a change to the chips is put in words.
 * @param {string} question @param {Details} before @param {Details} [after] */
export function inWords(question, before, after = {}) {
  const clauses = question.match(/^Cities\[(.*)\]$/s)?.[1].split("; ");
  const earlier = wishesOf(before);
  const gone = earlier.filter(({ clause }) => !clauses?.includes(clause));
  if (!clauses || gone.length !== 1) return question;
  const [{ text }] = gone;
  const added = clauses.find((sent) => sent !== "any" && !earlier.some(({ clause }) => clause === sent));
  if (!added) return `Leave out “${text}”`;
  const now = wishesOf(after).find((wish) => !earlier.some(({ clause }) => clause === wish.clause));
  return `Change “${text}”${now ? ` to “${caption(now)}”` : ""}`;
}

/** @param {Wish} wish */
function weightOf({ direction, clause }) {
  return (direction && clause.match(/ x[\d.]+$/)?.[0]) || "";
}

/** @param {Wish} wish */
function caption(wish) {
  const weight = Number(weightOf(wish).slice(2) || 1);
  return wish.text + (weight > 1 ? " (matters a lot)" : weight < 1 ? " (matters a little)" : "");
}

/** @param {string} label @param {Record<string, string>} choices @param {string | undefined} chosen */
function select(label, choices, chosen) {
  const options = Object.entries(choices).map(([value, words]) =>
    h("option", { value, selected: value === chosen }, words),
  );
  return h("select", { "aria-label": label }, options);
}

/** The controls that correct a wish, and the clause that they now spell. Null if it can only be removed.
 * @param {Wish} wish @returns {{fields: HTMLElement[], clause: () => string} | null} */
function controls(wish) {
  const { measure, op, value, direction } = wish;
  if (direction) {
    const way = select(
      "Direction",
      { high: "the higher the better", low: "the lower the better" },
      direction,
    );
    const weight = select("Importance", { [weightOf(wish)]: "as it is", ...WEIGHTS }, weightOf(wish));
    return { fields: [way, weight], clause: () => `${way.value} ${measure}${weight.value}` };
  }
  if (typeof value === "number") {
    const comparison = select("Comparison", COMPARISONS, op);
    const amount = h("input", { type: "number", step: "any", required: true, value, "aria-label": "Amount" });
    return {
      fields: [comparison, amount],
      clause: () => `${measure} ${comparison.value} ${amount.valueAsNumber}`,
    };
  }
  if (Array.isArray(value)) {
    const side = select("Comparison", { in: "is one of", "not in": "is none of" }, op);
    const names = h("input", {
      required: true,
      pattern: "[^;\\[\\]]+",
      value: value.join(" or "),
      "aria-label": "Names",
    });
    return {
      fields: [side, names],
      clause: () => `${measure} ${side.value} ${names.value.trim().replaceAll(" or ", " | ")}`,
    };
  }
  return null;
}

/** @param {Details} details @param {(question: string) => void} ask */
export function chips(details, ask) {
  const wishes = wishesOf(details);
  if (!wishes.length) return null;
  const editing = h("div");

  /** @param {Wish} wish @param {string} clause Empty to remove it. */
  function change(wish, clause) {
    const clauses = wishes.map((other) => (other === wish ? clause : other.clause)).filter(Boolean);
    ask(`Cities[${clauses.join("; ") || "any"}]`);
  }

  /** @param {Wish} wish @param {HTMLElement} opener */
  function edit(wish, opener) {
    const { fields, clause } = /** @type {NonNullable<ReturnType<typeof controls>>} */ (controls(wish));
    const unchanged = clause();
    const label = details.table?.find(({ measure }) => measure === wish.measure)?.label;
    const close = () => {
      form.remove();
      opener.focus();
    };
    const form = h(
      "form",
      { class: "editor", "aria-label": `Change ${wish.text}` },
      h("b", { class: "sentence" }, label ?? wish.measure?.replaceAll("_", " ")),
      fields,
      h("button", { class: "primary" }, "Apply"),
      h("button", { type: "button", onclick: close }, "Cancel"),
    );
    form.onkeydown = ({ key }) => void (key === "Escape" && close());
    form.onsubmit = (event) => {
      event.preventDefault();
      close();
      if (clause() !== unchanged) change(wish, clause());
    };
    editing.replaceChildren(form);
    (form.querySelector("input") ?? fields[0]).focus();
  }

  /** @param {Wish} wish */
  function chip(wish) {
    const button = (
      /** @type {string} */ verb,
      /** @type {string} */ symbol,
      /** @type {() => void} */ onclick,
    ) =>
      h(
        "button",
        { type: "button", "aria-label": `${verb} ${wish.text}`, title: verb, onclick },
        icon(symbol),
      );
    const opener = button("Change", "edit", () => edit(wish, opener));
    return h(
      "li",
      { class: details.limits?.includes(wish) ? "chip limit" : "chip" },
      h("span", { class: "sentence" }, caption(wish)),
      controls(wish) && opener,
      button("Remove", "close", () => change(wish, "")),
    );
  }

  const group = (/** @type {string} */ name, /** @type {Wish[]} */ members = []) =>
    members.length > 0 && h("div", {}, h("h3", {}, name), h("ul", {}, members.map(chip)));
  return h(
    "div",
    { class: "wishes" },
    group("Must have", details.limits),
    group("Would like", details.preferences),
    group("Also", details.other_wishes),
    editing,
  );
}
