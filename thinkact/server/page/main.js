// Wires the page together. The address's fragment names the open conversation.

import { checkAccount } from "./account.js";
import * as api from "./api.js";
import { Conversation } from "./conversation.js";
import { byId, focusUnlessTouch, reasonOf } from "./dom.js";
import { showHistory } from "./history.js";
import { country } from "./map.js";
import { changedBy, isUnderWay } from "./questions.js";
import { hasShortlist, Turn } from "./turn.js";
import { wishesOf } from "./wishes.js";

const composer = /** @type {HTMLTextAreaElement} */ (byId("question"));
/** @type {Map<string, Turn>} */
const turns = new Map();
let awaited = "";

/** @type {import("./conversation.js").Listener} */
const listener = {
  changed: draw,
  created: (id) => history.pushState(null, "", `#${id}`),
  returned(text) {
    composer.value = [text, composer.value].filter(Boolean).join("\n");
  },
  lost(error) {
    const status = api.statusOf(error);
    const isGone = status === 404 || status === 422;
    if (isGone || !conversation.questions.length) begin("");
    if (status !== 401) byId("problem").textContent = reasonOf(isGone ? new api.ApiError(404) : error);
  },
};
let conversation = new Conversation("", listener);

/** Each question with its changes. One that got no answer gives way when it is tried again.
 * @param {Question[]} questions */
function grouped(questions) {
  /** @type {Map<string, Question[]>} */
  const groups = new Map();
  for (const question of questions) {
    const changed = groups.get(changedBy(question) ?? "");
    if (changed) changed.push(question);
    else groups.set(question.id, [question]);
  }
  const all = [...groups.values()];
  return all.filter(([{ text, result, state }, change], index) => {
    const isOver = result ? result.status === "refused" : state !== "running";
    return change || !isOver || !all.slice(index + 1).some(([later]) => later.text === text);
  });
}

function draw() {
  const { questions, isBusy, id } = conversation;
  const isEmpty = !id && !questions.length;
  const lostFocus = document.activeElement === byId(isBusy ? "send" : "stop");
  document.body.classList.toggle("empty", isEmpty);
  composer.placeholder = isEmpty
    ? "Your budget, the weather you like, who you want to be near…"
    : "Ask a follow-up…";
  [byId("send").hidden, byId("stop").hidden] = [isBusy, !isBusy];
  if (lostFocus) focusUnlessTouch(composer);

  const groups = grouped(questions);
  const live = questions.findLast((one) => hasShortlist(one) || isUnderWay(one));
  const wishes = questions.flatMap(({ details }) => wishesOf(details ?? {}));
  const quotes = new Map(wishes.flatMap(({ clause, quote }) => (quote ? [[clause, quote]] : [])));
  for (const [key, turn] of turns)
    if (!groups.some(([first]) => first.id === key) && turns.delete(key)) turn.element.remove();
  const list = byId("conversation");
  for (const [index, group] of groups.entries()) {
    const isNew = !turns.has(group[0].id);
    const turn = turns.get(group[0].id) ?? new Turn(group[0], conversation);
    const isLast = index === groups.length - 1;
    turns.set(turn.id, turn);
    if (list.children[index] !== turn.element) list.insertBefore(turn.element, list.children[index] ?? null);
    turn.show(group, { isLive: !!live && group.includes(live), isLast, quotes });
    if (isNew && isLast) turn.element.scrollIntoView();
  }
  announce(questions);
}

/** @param {Question[]} questions */
function announce(questions) {
  const { result } = questions.find(({ id }) => id === awaited) ?? {};
  if (result) byId("announcer").textContent = `Answered. ${result.details.headline || result.answer}`;
  awaited = questions.findLast(isUnderWay)?.id ?? "";
}

/** @param {string} id */
function begin(id) {
  conversation.close();
  conversation = new Conversation(id, listener);
  byId("problem").textContent = "";
  draw();
}

function open() {
  begin(/^#[\da-f-]{36}$/.test(location.hash) ? location.hash.slice(1) : "");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  focusUnlessTouch(composer);
  checkAccount();
  conversation.sync();
}

/** @param {string} text */
function ask(text) {
  byId("problem").textContent = "";
  conversation.ask(text);
  focusUnlessTouch(composer);
}

/** @param {Event} event */
function submit(event) {
  event.preventDefault();
  const text = composer.value.trim();
  if (!text || conversation.isBusy) return;
  composer.value = "";
  ask(text);
}

byId("composer").addEventListener("submit", submit);
composer.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
});
for (const example of byId("examples").querySelectorAll("button"))
  example.addEventListener("click", () => ask(example.querySelector("span")?.textContent ?? ""));
byId("stop").addEventListener("click", () => conversation.stop());
byId("show-history").addEventListener("click", () => showHistory(conversation.id));
byId("new").addEventListener("click", () => location.hash || open());
for (const dialog of document.querySelectorAll("dialog.sheet"))
  dialog.addEventListener("click", ({ target }) => target instanceof HTMLDialogElement && target.close());
addEventListener("hashchange", open);
addEventListener("signedin", open);
addEventListener("online", () => conversation.sync());
addEventListener("visibilitychange", () => document.hidden || conversation.sync());
addEventListener("beforeunload", (event) => {
  if (conversation.questions.some((one) => isUnderWay(one) && one.reached === "page")) event.preventDefault();
});

country().then((outline) => byId("country").append(outline));
open();
