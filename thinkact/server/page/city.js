// One city, opened: how it stands against the wishes, and all its figures.

import * as api from "./api.js";
import { sum } from "./budget.js";
import { button, byId, counted, fill, h, icon, iconButton, reasonOf } from "./dom.js";
import { credit } from "./table.js";

const ENDINGS = /** @type {Record<string, string>} */ ({ one: "st", two: "nd", few: "rd", other: "th" });

/** @param {number} rank */
function ordinal(rank) {
  return rank.toLocaleString("en-US") + ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)];
}

/** @param {CityReport} report */
function standing({ cities: [{ rank, misses, fits, drawback }], match_count }) {
  if (misses.length)
    return h(
      "div",
      { class: "standing out" },
      h("h3", {}, `It misses ${misses.length === 1 ? "one" : misses.length} of your limits`),
      misses.map(({ text, figure }) =>
        h("p", { class: "miss" }, h("span", { class: "sentence" }, text), h("b", {}, `Here: ${figure}`)),
      ),
    );
  const place = rank
    ? `It meets your limits, and ranks ${ordinal(rank)} of ${counted(match_count, "city", "cities")}`
    : "It meets your limits, but is not among the cities that you asked about";
  return h(
    "div",
    { class: "standing" },
    h("h3", {}, place),
    h("p", { class: "sentence" }, fits.replaceAll("; ", " · ")),
    h("p", { class: "drawback" }, h("b", {}, "Drawback "), drawback),
  );
}

/** @param {CityReport["table"][number]} row */
function figure(row) {
  const [share] = row.standings;
  const words = `Higher than ${Math.round((share ?? 0) * 100)}% of cities`;
  return h(
    "div",
    {},
    h("dt", {}, h("span", { class: "sentence" }, row.label), h("small", {}, credit(row))),
    h(
      "dd",
      {},
      row.values[0],
      share !== null &&
        h("span", { class: "scale", role: "img", "aria-label": words, title: words, "--share": share }),
    ),
  );
}

/** @param {string} query @param {string} name @param {boolean} isPinned
 * @param {(() => Promise<void>) | null} togglePin Null if it is in the comparison anyway. */
export async function openCity(query, name, isPinned, togglePin) {
  const report = await api.report(query, [name]);
  const dialog = /** @type {HTMLDialogElement} */ (byId("city"));
  const problem = h("p", { class: "notice error", role: "alert" });
  const onclick = () =>
    togglePin?.().then(
      () => dialog.close(),
      (error) => fill(problem, reasonOf(error)),
    );
  const [budget] = report.budget?.cities ?? [];
  fill(
    dialog,
    h(
      "div",
      {},
      h(
        "header",
        {},
        h("h2", { id: "city-title" }, name),
        iconButton("close", "Close", () => dialog.close()),
      ),
      standing(report),
      togglePin &&
        button(
          { class: !isPinned && "primary", onclick },
          icon("pin"),
          isPinned ? "Unpin" : "Pin to the comparison",
        ),
      problem,
      budget && h("p", {}, h("b", {}, "Your budget, as an estimate: "), sum(budget)),
      h(
        "h3",
        {},
        "All its figures ",
        h("small", {}, "The mark shows where it lies among all cities, low to high."),
      ),
      h("dl", {}, report.table.map(figure)),
    ),
  );
  dialog.showModal();
  dialog.scrollTop = 0;
}
