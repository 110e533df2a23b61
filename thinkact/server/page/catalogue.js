// The list of all that can be wished for, from the server's catalogue.

import * as api from "./api.js";
import { button, fill, h, reasonOf } from "./dom.js";
import { picker } from "./picker.js";

/** The wish to start an editor from. It has no clause yet. @param {Measure} measure @param {string} key @returns {Wish} */
function blank({ form, label, direction }, key) {
  const wish = { measure: key, text: label, clause: "" };
  if (form === "list") return { ...wish, op: "in", value: [] };
  return form === "yes/no" ? { ...wish, op: "=", value: false } : { ...wish, direction: direction || "high" };
}

/** @param {(chosen: Wish | string) => void} choose Takes a wish to edit, or a finished clause. */
export function catalogue(choose) {
  const search = h("input", {
    type: "search",
    "aria-label": "Find a measure",
    placeholder: "Rent, snow, crime…",
  });
  const list = h("ul");
  const panel = h("div", { class: "editor catalogue" }, search, list);
  /** @type {Measure[] | undefined} */
  let measures;

  /** @param {Measure} measure */
  function take(measure) {
    const { key, label, form, names = "", about } = measure;
    if (form !== "name" && form !== "measure of") return choose(blank(measure, key));
    const named = (/** @type {string} */ name) =>
      choose(
        form === "name"
          ? `${key} ${name}`
          : blank({ ...measure, label: `${label}: ${name}` }, `${key}(${name})`),
      );
    fill(panel, h("b", { class: "sentence" }, label), picker({ kind: names, label, hint: about }, named));
    panel.querySelector("input")?.focus();
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const isIn = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    const found = (measures ?? [])
      .filter(({ key, label, about }) => isIn(`${key} ${label} ${about}`))
      .sort((a, b) => +isIn(b.label) - +isIn(a.label));
    const items = found.map((measure) => {
      const words = [
        h("span", { class: "sentence" }, measure.label),
        h("small", { class: "sentence" }, measure.about),
      ];
      return h("li", {}, button({ class: "quiet", onclick: () => take(measure) }, words));
    });
    const none = h(
      "li",
      { class: "none" },
      "No measure is named like that. Ask for it in your own words instead.",
    );
    fill(list, items.length || !measures ? items : none);
  }

  search.oninput = draw;
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    list.querySelector("button")?.click();
  };
  api.measures().then(
    (all) => {
      measures = all;
      draw();
    },
    (error) => fill(list, h("li", { class: "none" }, reasonOf(error))),
  );
  return panel;
}
