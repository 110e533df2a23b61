// The figures, side by side.

import { badge, button, h } from "./dom.js";

/** Where a figure comes from, and what it covers. @param {Figures} figures */
export function credit({ source, year, level = "city", stand_in }) {
  const area = level === "city" || stand_in.includes(level) ? "" : `by ${level}`;
  return [`${source}, ${year}`, area, stand_in].filter(Boolean).join(" · ");
}

/** @param {Marked[]} cities @param {Figures[]} figures @param {boolean} hasPick @param {(name: string) => void} open */
export function table(cities, figures, hasPick, open) {
  if (!figures.length || !cities.length) return null;
  const rows = figures.map((row) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("div", {}, h("span", { class: "sentence" }, row.label), h("small", {}, credit(row))),
      ),
      row.values.map((value, index) => h("td", { class: cities[index]?.colour }, value)),
    ),
  );
  const names = cities.map((city) =>
    h(
      "th",
      { scope: "col" },
      badge(city),
      button({ class: "city-name", onclick: () => open(city.name) }, city.name),
    ),
  );
  const head = h("tr", {}, h("th", { scope: "col" }, h("div", {}, "Side by side")), names);
  return h(
    "div",
    {
      class: hasPick ? "figures panel has-pick" : "figures panel",
      tabindex: 0,
      role: "group",
      "aria-label": "The figures, side by side",
    },
    h("table", { "--cities": cities.length }, h("thead", {}, head), h("tbody", {}, rows)),
  );
}
