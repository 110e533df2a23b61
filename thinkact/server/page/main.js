// Wires the page together. The address's fragment names the open conversation.

import * as api from "./api.js";
import { Conversation } from "./conversation.js";
import { byId, h, icon } from "./dom.js";
import { country } from "./map.js";

const question = /** @type {HTMLTextAreaElement} */ (byId("question"));
const signIn = /** @type {HTMLDialogElement} */ (byId("sign-in"));
const drawer = /** @type {HTMLDialogElement} */ (byId("history"));

/** @type {import("./conversation.js").Listener} */
const listener = {
  busy(isBusy) {
    const lostFocus = [document.body, byId("send"), byId("stop")].some(
      (one) => one === document.activeElement,
    );
    byId("send").hidden = isBusy;
    byId("stop").hidden = !isBusy;
    document.body.classList.toggle("busy", isBusy);
    if (lostFocus) focusQuestion();
  },
  created(id) {
    history.pushState(null, "", `#${id}`);
  },
  answered({ element }) {
    byId("announcer").textContent = `Answered. ${element.querySelector(".verdict, .prose")?.textContent}`;
    element.scrollIntoView();
  },
  grew() {
    const isNearTheEnd = document.body.scrollHeight - scrollY - innerHeight < 400;
    if (isNearTheEnd) scrollTo(0, document.body.scrollHeight);
  },
  failed(error) {
    if (!(error instanceof api.ApiError && error.status === 401) || signIn.open) return;
    byId("refused").hidden = !api.token.get();
    signIn.showModal();
  },
};

let conversation = new Conversation("", listener);

function focusQuestion() {
  // On a phone, focus would bring up the keyboard over the answer.
  if (matchMedia("(pointer: fine)").matches) question.focus({ preventScroll: true });
}

/** @param {boolean} isEmpty */
function setEmpty(isEmpty) {
  document.body.classList.toggle("empty", isEmpty);
  question.placeholder = isEmpty
    ? "Your budget, the weather you like, who you want to be near…"
    : "Ask a follow-up…";
}

/** @param {unknown} error */
function report(error) {
  listener.failed(error);
  const { status, message } = /** @type {api.ApiError} */ (error);
  const isGone = status === 404 || status === 422;
  byId("problem").textContent =
    status === 401 ? "" : isGone ? "That conversation is no longer here." : message;
}

async function open() {
  const id = /^#[\da-f-]{36}$/.test(location.hash) ? location.hash.slice(1) : "";
  conversation.close();
  const opened = new Conversation(id, listener);
  conversation = opened;
  byId("conversation").replaceChildren(opened.element);
  byId("problem").textContent = "";
  drawer.close();
  setEmpty(!id);
  listener.busy(false);
  try {
    await (id ? opened.load() : api.listThreads()); // either one finds out whether a token is needed
    opened.element.lastElementChild?.scrollIntoView();
  } catch (error) {
    if (opened !== conversation) return;
    opened.id = "";
    setEmpty(true);
    report(error);
  }
}

/** @param {string} text */
function ask(text) {
  byId("problem").textContent = "";
  setEmpty(false);
  conversation.ask(text);
  focusQuestion();
}

/** @param {Thread} thread */
function historyItem({ thread_id: id, metadata: { title = "Untitled" } }) {
  async function remove() {
    if (!confirm(`Delete “${title}”?`)) return;
    await api.deleteThread(id).catch(report);
    if (id === conversation.id) location.hash = "";
    else await showHistory();
  }
  return h(
    "li",
    {},
    h(
      "a",
      { href: `#${id}`, "aria-current": id === conversation.id && "page", onclick: () => drawer.close() },
      title,
    ),
    h(
      "button",
      { type: "button", class: "quiet", "aria-label": `Delete ${title}`, onclick: remove },
      icon("delete"),
    ),
  );
}

async function showHistory() {
  byId("threads").replaceChildren(...(await api.listThreads()).map(historyItem));
  byId("sign-out").hidden = !api.token.get();
  drawer.showModal();
}

function submit() {
  const text = question.value.trim();
  if (!text || conversation.isBusy) return;
  question.value = "";
  ask(text);
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
question.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  submit();
});
for (const example of byId("examples").querySelectorAll("button")) {
  example.addEventListener("click", () => ask(example.querySelector("span")?.textContent ?? ""));
}
byId("stop").addEventListener("click", () => conversation.stop().catch(report));
byId("show-history").addEventListener("click", () => showHistory().catch(report));
drawer.addEventListener("click", (event) => event.target === drawer && drawer.close());
signIn.addEventListener("submit", () => {
  api.token.set(/** @type {HTMLInputElement} */ (byId("token")).value.trim());
  open();
});
byId("sign-out").addEventListener("click", () => {
  api.token.forget();
  location.replace(location.pathname);
});
byId("new").addEventListener("click", () => location.hash || open());
addEventListener("hashchange", open);

country().then((outline) => byId("country").append(outline));
open();
