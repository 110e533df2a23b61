// Where a year's pay goes in each city.

import { badge, h } from "./dom.js";

/** @param {number} amount */
function dollars(amount) {
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 0 });
}

/** @param {CityBudget} budget */
export function sum({ pay, state_tax, rent, left, left_at_local_prices: local }) {
  const worked = `${dollars(pay)} pay − ${dollars(state_tax)} state tax − ${dollars(rent)} rent = ${dollars(left)}`;
  return local === null ? worked : `${worked}, or ${dollars(local)} at local prices`;
}

/** @param {Marked[]} cities @param {Budget} budget */
export function budgetChart(cities, { basis, cities: budgets }) {
  const widest = Math.max(...budgets.flatMap(({ pay, state_tax, rent }) => [pay, state_tax + rent]));
  const part = (/** @type {string} */ kind, /** @type {number} */ amount) =>
    amount > 0 && h("span", { class: kind, "--share": amount / widest });
  const rows = cities.map((city) => {
    const own = budgets.find(({ name }) => name === city.name);
    const name = h("span", { class: "name" }, badge(city), city.name);
    if (!own) return h("li", {}, name, h("small", {}, "Its pay or rent is unknown."));
    const { left, rent, state_tax } = own;
    return h(
      "li",
      { class: city.colour },
      name,
      h(
        "div",
        { class: "stack", "aria-hidden": "true" },
        part("left", left),
        part("rent", rent),
        part("tax", state_tax),
      ),
      h("b", { class: left < 0 && "short" }, left < 0 ? `${dollars(-left)} short` : `${dollars(left)} left`),
      h("small", {}, sum(own)),
    );
  });
  const key = Object.entries({ left: "Left", rent: "Rent", tax: "State tax" }).map(([kind, label]) =>
    h("span", {}, h("i", { class: kind }), label),
  );
  return h(
    "figure",
    { class: "chart budget panel" },
    h("figcaption", {}, h("h3", {}, "Your budget for a year"), h("small", { class: "key" }, key)),
    h("ul", {}, rows),
    h("small", {}, basis),
  );
}
