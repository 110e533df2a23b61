// An answer: the pick, the map, the figures and what they rest on.

import { chart } from "./chart.js";
import { chips } from "./chips.js";
import { badge, h, link } from "./dom.js";
import { map } from "./map.js";
import { markdown } from "./markdown.js";

/** @type {Record<string, string>} */
const CUT_SHORT = {
  step_limit: "The run reached its limit, so this is the best answer from what it had found.",
  stuck: "The model got stuck, so this is the best answer from what it had found.",
};

/** The headline, with the pick's name set large. @param {string} headline @param {string} [pick] */
function verdict(headline, pick) {
  if (!pick || !headline.includes(pick)) return h("h2", { class: "verdict plain" }, headline);
  const [before, after] = headline.split(pick).map((words) => words.replace(/^,|\.$/g, ""));
  return h("h2", { class: "verdict" }, h("span", {}, before), h("b", {}, pick), " ", h("span", {}, after));
}

/** @param {City[]} cities @param {Details["reasons"]} reasons */
function shortlist(cities, reasons = []) {
  const cards = cities.map(({ name, population }, index) => {
    const { fits, drawback } = reasons.find((reason) => reason.name === name) ?? {};
    return h(
      "li",
      {},
      h(
        "h3",
        {},
        badge(index),
        name,
        !!population && h("small", {}, `${population.toLocaleString("en-US")} people`),
      ),
      fits && h("p", { class: "sentence" }, fits.replaceAll("; ", " · ")),
      drawback && h("p", { class: "drawback" }, h("b", {}, "Drawback "), drawback),
    );
  });
  return h("ol", { class: "shortlist" }, cards);
}

/** @param {City[]} cities @param {boolean} hasPick @param {Figures[]} figures */
function table(cities, hasPick, figures = []) {
  if (!figures.length) return null;
  const rows = figures.map(({ label, source, year, stand_in, values }) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("span", { class: "sentence" }, label),
        h("small", {}, `${source}, ${year}`, stand_in && ` · ${stand_in}`),
      ),
      values.map((value) => h("td", {}, value)),
    ),
  );
  const names = cities.map(({ name }, index) => h("th", { scope: "col" }, badge(index), name));
  const head = h("tr", {}, h("th", { scope: "col" }, "Side by side"), names);
  return h(
    "div",
    {
      class: hasPick ? "figures panel has-pick" : "figures panel",
      tabindex: 0,
      role: "group",
      "aria-label": "The figures, side by side",
    },
    h("table", {}, h("thead", {}, head), h("tbody", {}, rows)),
  );
}

/** @param {string} title @param {(Node | string)[]} items */
function section(title, items = []) {
  const entries = items.map((item) => h("li", {}, item));
  return items.length > 0 && h("div", { class: "aside" }, h("h3", {}, title), h("ul", {}, entries));
}

/** A note is plain text, but may name a command in backticks. @param {string} note */
function withCommands(note) {
  return h(
    "p",
    {},
    note.split(/`(.+?)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part)),
  );
}

/** @param {Source} source */
function cited({ title, url }) {
  return link(url, title || url);
}

/** @param {Result} result @param {(question: string) => void} ask */
export function answer({ answer: text, status, sources, details }, ask) {
  const { outcome, headline, words, findings = [] } = details;
  const cutShort = CUT_SHORT[status] && h("p", { class: "notice" }, CUT_SHORT[status]);
  if (!headline) {
    return h("div", { class: "answer" }, cutShort, markdown(text), section("Sources", sources.map(cited)));
  }
  const isMatch = outcome !== "no match";
  const cities = (isMatch ? details.cities : details.near_misses) ?? [];
  const notes = (details.notes ?? []).map(withCommands);
  const quotes = findings.map((found) => h("blockquote", {}, h("p", {}, found.text), cited(found)));
  const others = sources.filter(({ url }) => !findings.some((found) => found.url === url));
  return h(
    "div",
    { class: "answer" },
    cutShort,
    verdict(headline, isMatch ? cities[0]?.name : undefined),
    isMatch ? words && markdown(words) : h("div", { class: "advice" }, notes),
    chips(details, ask),
    cities.length > 0 && [
      !isMatch && h("h3", {}, "These come closest"),
      h(
        "div",
        { class: "overview panel" },
        map(cities, details.places ?? []),
        shortlist(cities, details.reasons),
      ),
      table(cities, isMatch, details.table),
      chart(cities),
    ],
    section("From the web", quotes),
    h(
      "div",
      { class: "small-print" },
      isMatch && section("Good to know", notes),
      section("Sources", others.map(cited)),
    ),
  );
}
