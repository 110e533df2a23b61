// The cities of an answer: on the map, as a list, side by side, and in charts. Pinned cities join them.

import * as api from "./api.js";
import { budgetChart } from "./budget.js";
import { openCity } from "./city.js";
import { climateChart } from "./climate.js";
import { badge, button, counted, fill, h, iconButton, newestOnly, refill } from "./dom.js";
import { CityMap } from "./map.js";
import { picker } from "./picker.js";
import { table } from "./table.js";

const MORE = 12;
const COLOURS = 8;

export class Results {
  #list = h("ol", { class: "shortlist" });
  #more = h("ul", { class: "more", "aria-label": "More matches" });
  #showMore = button({ onclick: () => this.#addMore().catch(this.report) });
  #figures = h("div", { class: "comparison" });
  #heading = h("h3", { hidden: true }, "These come closest");
  #query = "any";
  #key = "";
  #drawn = Promise.resolve();
  /** @type {string[]} The matches that are not listed yet, the best first. */
  #unlisted = [];

  /** @param {import("./conversation.js").Conversation} conversation @param {(error: unknown) => void} report */
  constructor(conversation, report) {
    this.conversation = conversation;
    this.report = report;
    this.map = new CityMap(this.#open);
    const search = picker(
      { kind: "city", label: "Look up any city", hint: "Why not… (any city)" },
      this.#open,
    );
    this.element = h(
      "div",
      { class: "cities" },
      this.#heading,
      h(
        "div",
        { class: "overview panel" },
        this.map.element,
        this.#list,
        this.#more,
        h("div", { class: "further control" }, this.#showMore, search),
      ),
      this.#figures,
    );
    this.#showMore.hidden = true;
  }

  /** Resolves when all of it is drawn. @param {Details} details */
  show(details) {
    const { query = "any", cities, near_misses, reasons, table, budget } = details;
    const names = [...(cities ?? []), ...(near_misses ?? [])].map(({ name }) => name);
    const pinned = this.conversation.pinned.filter((name) => !names.includes(name));
    const key = JSON.stringify([query, names, reasons, table, budget, pinned]);
    if (key === this.#key) return this.#drawn;
    [this.#key, this.#query] = [key, query];
    // The stored answer needs no server. The other matches and the pinned cities follow it.
    if (!pinned.length || !this.#list.childElementCount) this.#draw(details, null);
    this.#drawn = this.#complete({ details, pinned });
    return this.#drawn;
  }

  #complete = newestOnly(async (/** @type {{details: Details, pinned: string[]}} */ wanted, isNewest) => {
    const { details, pinned } = wanted;
    const [matches, report] = await Promise.all([
      api.matches(this.#query),
      pinned.length ? api.report(this.#query, pinned) : null,
    ]).catch((error) => {
      if (api.statusOf(error) !== 0) this.report(error);
      this.#key = ""; // tried again when the thread is next read
      return /** @type {[null, null]} */ ([null, null]);
    });
    if (!isNewest()) return;
    const cities = this.#draw(details, report);
    this.#unlisted = (matches ?? [])
      .map(({ name }) => name)
      .filter((name) => !cities.some((c) => c.name === name));
    fill(this.#more);
    this.#offerMore();
    await this.map.show(cities, details.places ?? [], matches ?? []);
  });

  /** @param {Details} details @param {CityReport | null} pins */
  #draw({ outcome, cities: matching, near_misses, reasons = [], table: figures = [], budget }, pins) {
    const isMatch = outcome !== "no match";
    const own = ((isMatch ? matching : near_misses) ?? []).map((city, index) => ({
      ...city,
      ...reasons.find(({ name }) => name === city.name),
      mark: `${index + 1}`,
    }));
    const added = (pins?.cities ?? []).map((city, index) => ({
      ...city,
      mark: String.fromCharCode(65 + index),
      isPinned: true,
    }));
    const cities = [...own, ...added].map((city, index) => ({ ...city, colour: `city-${index % COLOURS}` }));
    const rows = figures.map((row) => {
      const theirs = pins?.table.find(({ measure }) => measure === row.measure)?.values;
      return { ...row, values: [...row.values, ...(theirs ?? added.map(() => "unknown"))] };
    });
    const sums = budget && { ...budget, cities: [...budget.cities, ...(pins?.budget?.cities ?? [])] };
    const isMetric = this.#query.split("; ").includes("units metric");
    this.#heading.hidden = isMatch || !own.length;
    refill(this.#list, cities, () => cities.map((city) => this.#card(city)));
    refill(this.#figures, [cities, rows, sums, isMetric], () => [
      table(cities, rows, isMatch, this.#open),
      sums && budgetChart(cities, sums),
      climateChart(cities, isMetric),
    ]);
    return cities;
  }

  /** @param {City & Partial<Marked>} city */
  #card(city) {
    const { name, population, fits, drawback, misses, mark, isPinned } = city;
    return h(
      "li",
      {},
      h(
        "h3",
        {},
        mark && badge(/** @type {Marked} */ (city)),
        button({ class: "city-name", onclick: () => this.#open(name) }, name),
        !!population && h("small", {}, counted(population, "person", "people")),
        isPinned &&
          iconButton("close", `Unpin ${name}`, () => this.conversation.togglePin(name).catch(this.report)),
      ),
      fits && h("p", { class: "sentence" }, fits.replaceAll("; ", " · ")),
      drawback &&
        h(
          "p",
          { class: "drawback" },
          h("b", {}, misses?.length ? "Outside your limits: " : "Drawback "),
          drawback,
        ),
    );
  }

  #offerMore() {
    const left = this.#unlisted.length;
    this.#showMore.hidden = !left;
    this.#showMore.textContent =
      left > MORE ? `Show ${MORE} more of ${left.toLocaleString("en-US")}` : `Show ${left} more`;
  }

  async #addMore() {
    const unlisted = this.#unlisted;
    const { cities } = await api.report(this.#query, unlisted.slice(0, MORE));
    if (unlisted !== this.#unlisted) return; // the wishes have changed, or a second click came first
    const cards = cities.map((city) => this.#card(city));
    this.#unlisted = unlisted.slice(MORE);
    this.#more.append(...cards);
    this.#offerMore();
    cards[0].querySelector("button")?.focus({ preventScroll: true });
  }

  #open = (/** @type {string} */ name) => {
    const isListed = [...this.#list.querySelectorAll(".city-name")].some((one) => one.textContent === name);
    const isPinned = this.conversation.pinned.includes(name);
    const togglePin = isListed && !isPinned ? null : () => this.conversation.togglePin(name);
    return openCity(this.#query, name, isPinned, togglePin).catch(this.report);
  };
}
