// Who is signed in, on a server with tokens. Every tab follows a sign-in or a sign-out.

import * as api from "./api.js";
import { byId } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("sign-in"));
const field = /** @type {HTMLInputElement} */ (byId("token"));

export async function checkAccount() {
  const name = await api.userName().catch(() => null);
  if (!name) return;
  byId("user-name").textContent = byId("signed-in-as").textContent = name;
  [byId("user").hidden, byId("show-sign-in").hidden] = [false, true];
}

function askForToken() {
  [byId("user").hidden, byId("show-sign-in").hidden] = [true, false];
  byId("refused").hidden = !localStorage.getItem(api.TOKEN);
  localStorage.removeItem(api.TOKEN);
  dialog.showModal();
}

/** A new page, so that nothing of theirs is left on it. */
function leave() {
  location.replace(location.pathname);
}

addEventListener("unauthorized", () => dialog.open || askForToken());
byId("show-sign-in").addEventListener("click", askForToken);
byId("cancel-sign-in").addEventListener("click", () => dialog.close());
dialog.addEventListener("submit", () => {
  localStorage.setItem(api.TOKEN, field.value.trim());
  field.value = "";
  dispatchEvent(new Event("signedin"));
});
byId("sign-out").addEventListener("click", () => {
  localStorage.removeItem(api.TOKEN);
  leave();
});
addEventListener("storage", ({ key, newValue }) => {
  if (key !== api.TOKEN && key !== null) return;
  if (newValue) dispatchEvent(new Event("signedin"));
  else if (!byId("user").hidden) leave();
});
