// The standard LangGraph server API.

const ROOT = new URL("..", import.meta.url);
const TOKEN = "thinkact-token";

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if the server was not reached */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => localStorage.getItem(TOKEN),
  set: (/** @type {string} */ value) => localStorage.setItem(TOKEN, value),
  forget: () => localStorage.removeItem(TOKEN),
};

/** @param {string} path @param {object} [body] */
async function request(path, body, method = body ? "POST" : "GET") {
  const headers = new Headers({ "Content-Type": "application/json" });
  if (token.get()) headers.set("Authorization", `Bearer ${token.get()}`);
  const response = await fetch(new URL(path, ROOT), { method, headers, body: JSON.stringify(body) }).catch(
    () => {
      throw new ApiError("The server cannot be reached. Check that it is still running.", 0);
    },
  );
  if (response.ok) return response;
  const { detail, message } = await response.json().catch(() => ({}));
  const reason = [detail, message].find((text) => typeof text === "string");
  throw new ApiError(reason ?? `The server answered with error ${response.status}.`, response.status);
}

/** @param {string} path @param {object} [body] */
async function json(path, body) {
  return (await request(path, body)).json();
}

/** @returns {Promise<boolean>} */
export const isModelLoaded = async () => (await json("app/status")).model_loaded;

/** @returns {Promise<Thread[]>} */
export const listThreads = () => json("threads/search", { metadata: { from: "page" }, limit: 200 });

/** @param {string} title @returns {Promise<Thread>} */
export const createThread = (title) => json("threads", { metadata: { from: "page", title } });

/** @param {string} thread */
export const deleteThread = (thread) => request(`threads/${thread}`, undefined, "DELETE");

/** @param {string} thread @returns {Promise<Values>} */
export const readValues = async (thread) => (await json(`threads/${thread}/state`)).values ?? {};

/** @param {string} thread @returns {Promise<{run_id: string, status: string, error_message?: string} | undefined>} */
export const latestRun = async (thread) => (await json(`threads/${thread}/runs?limit=1`))[0];

/** @param {string} thread @param {string} run */
export const cancelRun = (thread, run) => request(`threads/${thread}/runs/${run}/cancel?wait=1`, {});

/** Starts a run, which goes on if the page is closed, and yields its events.
 * @param {string} thread @param {string} question @returns {AsyncGenerator<{event: string, data: any}>} */
export async function* streamRun(thread, question) {
  const { body } = await request(`threads/${thread}/runs/stream`, {
    assistant_id: "agent",
    input: { question },
    stream_mode: ["updates"],
    multitask_strategy: "reject",
    on_disconnect: "continue",
  });
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const next = () => reader.read().catch(() => ({ value: undefined })); // the caller then polls
  let [rest, event] = ["", ""];
  try {
    for (let { value } = await next(); value !== undefined; { value } = await next()) {
      const lines = (rest + value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("event:")) event = line.slice(6).trim();
        if (line.startsWith("data:")) yield { event, data: JSON.parse(line.slice(5)) };
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
