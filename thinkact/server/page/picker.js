// A field for the name of a city, a state or a job. It offers what a partial or mistyped name could be.

import * as api from "./api.js";
import { button, fill, focusUnlessTouch, h, newestOnly, reasonOf } from "./dom.js";

/** @param {{kind: string, label: string, hint?: string}} options @param {(name: string) => unknown} choose */
export function picker({ kind, label, hint = label }, choose) {
  const field = h("input", { "aria-label": label, placeholder: hint, autocomplete: "off", maxlength: 100 });
  const [status, offers] = [h("small", { role: "status" }), h("div", { class: "offers" })];

  /** @param {string} name */
  function take(name) {
    field.value = "";
    focusUnlessTouch(field);
    look(false);
    choose(name);
  }

  const look = newestOnly(async (/** @type {boolean} */ isEntered, isNewest) => {
    const text = field.value.trim();
    try {
      const { exact, close } = await api.names(kind, text);
      if (!isNewest()) return;
      if (isEntered && exact) return take(exact);
      const isSlip = text && !exact && !close.some((name) => name.toLowerCase().includes(text.toLowerCase()));
      fill(
        status,
        isSlip ? (close.length ? "Did you mean" : "Nothing is named like that.") : isEntered && "Which one?",
      );
      fill(
        offers,
        close.map((name) => button({ onclick: () => take(name) }, name)),
      );
    } catch (error) {
      fill(status, reasonOf(error));
    }
  });

  field.oninput = (event) => {
    event.stopPropagation(); // half a name changes no wish
    look(false);
  };
  field.onfocus = () => offers.childElementCount || field.value || look(false);
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || !field.value.trim()) return;
    event.preventDefault();
    look(true);
  };
  return h("div", { class: "picker" }, field, status, offers);
}
