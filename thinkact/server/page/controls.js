// The fields for each kind of wish, and the clause that they spell.

import * as api from "./api.js";
import { button, fill, focusUnlessTouch, h, icon } from "./dom.js";
import { picker } from "./picker.js";

const COMPARISONS = { "<=": "at most", "<": "under", ">=": "at least", ">": "over" };
const SALARY = /^earns (\d+)(.*)/;
const WEIGHTS = { 0.5: "A little", 1: "Some", 2: "A lot" };

/** @typedef {{fields: HTMLElement[], clause: () => string}} Controls The clause is empty until they spell one. */

/** @param {Wish} wish */
export function isEditable({ measure, direction, value, clause }) {
  if (SALARY.test(clause)) return true;
  return !!measure && (!!direction || Array.isArray(value) || ["number", "boolean"].includes(typeof value));
}

/** A row of choices. @param {string} label @param {[string, string][]} choices @param {string} chosen */
function segments(label, choices, chosen) {
  const inputs = choices.map(([value]) =>
    h("input", { type: "radio", name: label, value, checked: value === chosen }),
  );
  const labels = choices.map(([, words], index) => h("label", {}, inputs[index], words));
  return {
    element: h("div", { class: "segments", role: "radiogroup", "aria-label": label }, labels),
    get: () => inputs.find((input) => input.checked)?.value ?? chosen,
  };
}

/** A slider over a histogram of the cities that meet the other limits.
 * @param {Spread} spread @param {HTMLInputElement} amount @param {() => boolean} isMost */
function slider({ stops, counts }, amount, isMost) {
  const range = h("input", {
    type: "range",
    min: 0,
    max: stops.length - 1,
    "aria-label": "Slide the amount",
  });
  const bars = counts.map((count) => h("i", { "--share": Math.sqrt(count / Math.max(...counts, 1)) }));
  range.oninput = () => {
    amount.valueAsNumber = stops[range.valueAsNumber];
  };
  const follow = () => {
    const away = stops.map((stop) => Math.abs(stop - amount.valueAsNumber));
    const at = Math.max(away.indexOf(Math.min(...away)), 0);
    [range.valueAsNumber, range.ariaValueText] = [at, amount.value];
    for (const [index, bar] of bars.entries()) bar.classList.toggle("in", index < at === isMost());
  };
  return { element: h("div", { class: "slider" }, h("div", { "aria-hidden": "true" }, bars), range), follow };
}

/** A figure can be a must or a wish, and turns from one into the other.
 * @param {Wish} wish @param {string} others The rest of the query. @param {HTMLElement} form @returns {Controls} */
function figureControls({ measure = "", op, value, direction, weight = 1 }, others, form) {
  const kind = segments(
    "Kind",
    Object.entries({ must: "Must have", wish: "Would like" }),
    direction ? "wish" : "must",
  );
  const leaning = direction ?? (op?.startsWith("<") ? "low" : "high");
  const way = segments("Direction", Object.entries({ low: "Lower", high: "Higher" }), leaning);
  const weights = Object.entries(WEIGHTS).sort(([a], [b]) => +a - +b);
  const nearest = weight > 1 ? "2" : weight < 1 ? "0.5" : "1";
  const importance = segments("How much it matters", weights, nearest);
  const chosen = op ?? (leaning === "low" ? "<=" : ">=");
  const options = Object.entries(COMPARISONS).map(([value, words]) =>
    h("option", { value, selected: value === chosen }, words),
  );
  const comparison = h("select", { "aria-label": "Comparison" }, options);
  const amount = h("input", { type: "number", step: "any", "aria-label": "Amount", value: `${value ?? ""}` });
  amount.onfocus = () => amount.select();
  const unit = h("small");
  const must = h("div", {}, h("div", { class: "amount" }, comparison, amount), unit);
  const like = h("div", {}, way.element, h("small", {}, "How much it matters"), importance.element);

  let follow = () => {};
  const arrange = () => {
    const isMust = kind.get() === "must";
    [must.hidden, like.hidden, amount.required] = [!isMust, isMust, isMust];
    follow();
  };
  form.addEventListener("input", arrange);
  arrange();
  api.spread(others, measure).then(
    (spread) => {
      unit.textContent = spread.unit;
      if (spread.stops.length < 2) return;
      const made = slider(spread, amount, () => comparison.value.startsWith("<"));
      must.append(made.element);
      follow = made.follow;
      if (value === undefined && !amount.value) amount.value = `${spread.middle ?? spread.stops[0]}`;
      if (direction && kind.get() === "must") form.dispatchEvent(new Event("input"));
      follow();
    },
    () => {}, // an amount can be typed without the slider
  );
  const times = () => (importance.get() === nearest ? weight : +importance.get());
  return {
    fields: [kind.element, must, like],
    clause: () =>
      kind.get() === "wish"
        ? `${way.get()} ${measure}${times() === 1 ? "" : ` x${times()}`}`
        : amount.value && `${measure} ${comparison.value} ${amount.valueAsNumber}`,
  };
}

/** @param {Wish} wish @param {string[]} names @param {HTMLElement} form @returns {Controls} */
function listControls({ measure = "", op = "in" }, names, form) {
  const side = segments("Side", Object.entries({ in: "One of", "not in": "None of" }), op);
  const chosen = h("div", { class: "offers chosen" });
  const draw = () => {
    const drop = (/** @type {string} */ name) => () => {
      set(names.filter((other) => other !== name));
      focusUnlessTouch(field.querySelector("input") ?? field);
    };
    fill(
      chosen,
      names.map((name) => button({ "aria-label": `Drop ${name}`, onclick: drop(name) }, name, icon("close"))),
    );
  };
  const set = (/** @type {string[]} */ now) => {
    names = [...new Set(now)];
    draw();
    form.dispatchEvent(new Event("input"));
  };
  const label = `Add a ${measure.replaceAll("_", " ")}`;
  const kind = measure === "city" ? "place" : measure;
  const field = picker({ kind, label }, (name) => set([...names, ...name.split(" | ")]));
  const codes = names;
  draw();
  if (measure === "state" && codes.length)
    api.names(kind, codes.join("|")).then(
      ({ exact }) => exact && names === codes && set(exact.split(" | ")),
      () => {}, // the postal codes will do
    );
  return {
    fields: [side.element, chosen, field],
    clause: () => (names.length ? `${measure} ${side.get()} ${names.join(" | ")}` : ""),
  };
}

/** @param {string} value @param {string} where The city of a job offer. @returns {Controls} */
function salaryControls(value, where) {
  const amount = h("input", { type: "number", step: "any", required: true, "aria-label": "Amount", value });
  return {
    fields: [h("div", {}, amount, h("small", {}, "dollars a year"))],
    clause: () => amount.value && `earns ${amount.valueAsNumber}${where}`,
  };
}

/** @param {Wish} wish @param {string} others @param {HTMLElement} form */
export function controls(wish, others, form) {
  const salary = SALARY.exec(wish.clause);
  if (salary) return salaryControls(salary[1], salary[2]);
  if (Array.isArray(wish.value)) return listControls(wish, wish.value, form);
  return typeof wish.value === "boolean" ? yesNoControls(wish) : figureControls(wish, others, form);
}

/** @param {Wish} wish @returns {Controls} */
function yesNoControls({ measure, value }) {
  const answer = segments("Must it have one", Object.entries({ false: "None", true: "Has one" }), `${value}`);
  return { fields: [answer.element], clause: () => `${measure} = ${answer.get()}` };
}
