// A run's steps, as they arrive.

import { counted, h, icon, refill } from "./dom.js";

/** @param {Step} step */
function stepItem({ type, content, name, argument }) {
  const body = name
    ? h("p", {}, h("b", {}, name), `[${argument}]`)
    : h("p", { tabindex: type === "Observation" && content.length > 150 && 0 }, content);
  return h("li", { class: `step ${type.toLowerCase()}` }, h("span", { class: "kind" }, type), body);
}

export class Trace {
  #summary = h("span");
  #steps = h("ol");
  #wasNeeded = false;
  element = h(
    "details",
    { class: "trace control" },
    h("summary", {}, icon("fold"), this.#summary),
    this.#steps,
  );

  /** It is open while there is nothing else to watch. @param {Question} question */
  show({ id, steps, result, details, state }) {
    const isNeeded = state === "running" && !details?.headline;
    if (isNeeded !== this.#wasNeeded) this.element.open = isNeeded;
    this.#wasNeeded = isNeeded;
    this.element.hidden = !steps.length;
    refill(this.#steps, [id, steps.length], () => steps.map(stepItem));
    const { model_calls: calls = 0, seconds = 0 } = result?.usage ?? {};
    const cost = calls ? [counted(calls, "model call"), `${seconds.toFixed(1)} s`] : ["no model call"];
    this.#summary.textContent = [counted(steps.length, "step"), ...(result ? cost : [])].join(" · ");
  }
}
