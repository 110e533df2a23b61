// The list of conversations, with the date and the pick of each.

import * as api from "./api.js";
import { byId, h, iconButton, reasonOf } from "./dom.js";
import { questionsIn } from "./questions.js";

const PAGE = 50;
const drawer = /** @type {HTMLDialogElement} */ (byId("history"));
const [list, older] = [byId("threads"), byId("older")];
let [offset, current] = [0, ""];

// A thread's state is large, so it is read only for the lines that come into sight.
const inSight = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    inSight.unobserve(target);
    target.dispatchEvent(new Event("seen"));
  }
});

/** @param {unknown} error */
function report(error) {
  byId("history-problem").textContent = reasonOf(error);
}

/** @param {Date} date */
function dated(date) {
  const now = new Date();
  if (date.toDateString() === now.toDateString())
    return `Today, ${date.toLocaleTimeString("en-US", { timeStyle: "short" })}`;
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en-US", { month: "short", day: "numeric", year });
}

/** @param {Thread} thread */
function item({ thread_id: id, updated_at, metadata }) {
  const [title, pick] = [h("span", { class: "title" }, metadata.title || "Untitled"), h("b")];
  async function describe() {
    const questions = questionsIn(await api.readValues(id), []);
    const { details } = questions.findLast(({ result }) => result?.details.headline) ?? {};
    if (!metadata.title && questions.length) title.textContent = questions[0].text.slice(0, 120);
    remover.ariaLabel = `Delete ${title.textContent}`;
    if (details) pick.textContent = details.cities?.[0]?.name ?? "No match";
  }
  async function remove() {
    if (!confirm(`Delete “${title.textContent}”?`)) return;
    await api.deleteThread(id);
    line.remove();
    offset -= 1;
    const tabs = new BroadcastChannel("thinkact");
    if (id === current) location.hash = "";
    setTimeout(() => tabs.postMessage(id)); // once this tab has left it
  }
  const remover = iconButton("delete", `Delete ${title.textContent}`, () => remove().catch(report));
  const line = h(
    "li",
    { "data-thread": id, onseen: () => describe().catch(report) },
    h(
      "a",
      { href: `#${id}`, "aria-current": id === current && "page", onclick: () => drawer.close() },
      title,
      h("small", {}, h("time", { datetime: updated_at }, dated(new Date(updated_at))), pick),
    ),
    remover,
  );
  inSight.observe(line);
  return line;
}

async function addPage() {
  older.hidden = true;
  const threads = await api.listThreads(offset, PAGE + 1);
  const listed = new Set([...list.querySelectorAll("li")].map((line) => line.dataset.thread));
  const lines = threads
    .slice(0, PAGE)
    .filter(({ thread_id, metadata }) => !listed.has(thread_id) && (metadata.graph_id ?? "agent") === "agent")
    .map(item);
  list.append(...lines);
  offset += Math.min(threads.length, PAGE);
  older.hidden = threads.length <= PAGE;
  return lines[0];
}

/** @param {string} open The conversation that is on the page. */
export async function showHistory(open) {
  [offset, current] = [0, open];
  inSight.disconnect();
  list.replaceChildren();
  byId("history-problem").textContent = "";
  try {
    await addPage();
  } catch (error) {
    if (api.statusOf(error) === 401) return;
    report(error);
  }
  drawer.showModal();
}

older.addEventListener("click", () =>
  addPage().then(
    (first) => first?.querySelector("a")?.focus(),
    (error) => {
      older.hidden = false;
      report(error);
    },
  ),
);
