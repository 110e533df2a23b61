// The form that changes one wish. The answer follows each move, and Apply keeps it.

import { controls } from "./controls.js";
import { button, counted, fill, h } from "./dom.js";

/**
 * @param {Wish} wish @param {string} others The rest of the query.
 * @param {object} actions
 * @param {(clause: string, report: (outcome: Details | Error) => void) => unknown} actions.tryOut
 * @param {(clause: string) => void} actions.apply @param {() => void} actions.cancel
 */
export function editor(wish, others, { tryOut, apply, cancel }) {
  const form = h("form", { class: "editor control", "aria-label": `Change ${wish.text}` });
  const { fields, clause } = controls(wish, others, form);
  const outcome = h("p", { class: "outcome", role: "status" }, "The answer follows as you change this.");
  const report = (/** @type {Details | Error} */ found) => {
    outcome.classList.toggle("refused", found instanceof Error);
    if (found instanceof Error) return fill(outcome, found.message);
    const [count, best] = [found.match_count ?? 0, found.cities?.[0]?.name];
    fill(
      outcome,
      h("b", {}, best ? counted(count, "city fits", "cities fit") : "No city fits"),
      best && ` · ${best} leads`,
    );
  };
  const tryIt = () => form.isConnected && clause() && tryOut(clause(), report);
  form.addEventListener("input", tryIt);
  if (!wish.clause) setTimeout(tryIt); // once it is open
  form.onsubmit = (event) => {
    event.preventDefault();
    const typing = /** @type {HTMLInputElement | null} */ (form.querySelector(".picker input"));
    if (typing?.value.trim()) typing.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    else if (clause()) apply(clause());
    else report(new Error("Name at least one, or remove the chip."));
  };
  fill(
    form,
    !wish.clause && h("b", { class: "sentence" }, wish.text),
    fields,
    outcome,
    h(
      "div",
      { class: "buttons" },
      h("button", { class: "primary" }, "Apply"),
      button({ onclick: cancel }, "Cancel"),
    ),
  );
  return form;
}
