// The standard LangGraph server API, and thinkact's own read-only routes.

const ROOT = new URL("..", import.meta.url);
export const TOKEN = "thinkact-token";

/** A server's own words are for programmers. Only a 400 from our routes is written for the person. */
const REFUSALS = /** @type {Record<number, string>} */ ({
  0: "The server cannot be reached. Check your connection, and that it is still running.",
  401: "Sign in first.",
  403: "The server does not allow that from here.",
  404: "That conversation is no longer here.",
  409: "This conversation was busy with another question, perhaps from another tab.",
  413: "That is too long for the server.",
  429: "The server is too busy just now.",
});

export class ApiError extends Error {
  /** @param {number} status 0 if the server was not reached @param {string} [reason] */
  constructor(status, reason) {
    super(reason ?? REFUSALS[status] ?? `The server could not do that (error ${status}).`);
    this.status = status;
  }
}

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof ApiError ? error.status : undefined);

/** @param {string} path @param {object} [body] */
async function request(path, body, method = body ? "POST" : "GET") {
  const headers = new Headers({ "Content-Type": "application/json" });
  const token = localStorage.getItem(TOKEN);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(new URL(path, ROOT), { method, headers, body: JSON.stringify(body) }).catch(
    () => Promise.reject(new ApiError(0)),
  );
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("unauthorized"));
  const isOurs = response.status === 400 && path.startsWith("app/");
  throw new ApiError(response.status, isOurs ? (await response.json()).detail : undefined);
}

/** @param {string} path @param {object} [body] */
async function json(path, body) {
  return (await request(path, body)).json().catch(() => Promise.reject(new ApiError(0)));
}

/** @returns {Promise<boolean>} */
export const isModelLoaded = async () => (await json("app/status")).model_loaded;

/** @returns {Promise<string | null>} Null on a server without tokens. */
export const userName = async () => (await json("app/user")).name;

/** @returns {Promise<Measure[]>} */
export const measures = () => json("app/cities/measures");

/** @param {string} query @returns {Promise<Details>} */
export const ranking = (query) => json("app/cities/ranking", { query });

/** @param {string} query @returns {Promise<Place[]>} The best first. */
export const matches = (query) => json("app/cities/matches", { query });

/** @param {string} query @param {string[]} names @returns {Promise<CityReport>} */
export const report = (query, names) => json("app/cities/report", { query, names });

/** @param {string} query @param {string} measure @returns {Promise<Spread>} */
export const spread = (query, measure) => json("app/cities/spread", { query, measure });

/** @param {string} kind @param {string} text @returns {Promise<{exact: string | null, close: string[]}>} */
export const names = (kind, text) => json("app/cities/names", { kind, text });

/** @param {number} offset @param {number} limit @returns {Promise<Thread[]>} */
export function listThreads(offset, limit) {
  const page = { offset, limit, sort_by: "updated_at", sort_order: "desc" };
  // LangGraph's server sends every thread's whole state unless given `select`, which Aegra refuses.
  return json("threads/search", { ...page, select: ["thread_id", "updated_at", "metadata"] }).catch(
    (error) => (statusOf(error) === 422 ? json("threads/search", page) : Promise.reject(error)),
  );
}

/** @param {string} title @returns {Promise<Thread>} */
export const createThread = (title) => json("threads", { metadata: { from: "page", title } });

/** @param {string} thread @returns {Promise<Thread>} */
export const readThread = (thread) => json(`threads/${thread}`);

/** @param {string} thread @param {Thread["metadata"]} metadata */
export const noteOnThread = (thread, metadata) => request(`threads/${thread}`, { metadata }, "PATCH");

/** @param {string} thread */
export const deleteThread = (thread) => request(`threads/${thread}`, undefined, "DELETE");

/** @param {string} thread @returns {Promise<Values>} */
export const readValues = async (thread) => (await json(`threads/${thread}/state`)).values ?? {};

/** @param {string} thread @returns {Promise<Run[]>} The newest first. */
export const latestRuns = (thread) => json(`threads/${thread}/runs?limit=20`);

/** @param {string} thread @param {string} run */
export const cancelRun = (thread, run) => request(`threads/${thread}/runs/${run}/cancel?wait=1`, {});

/** Starts a run, which goes on if the page is closed, and yields its events until it ends or the line breaks.
 * @param {string} thread @param {Message[]} messages @returns {AsyncGenerator<{event: string, data: any}>} */
export async function* streamRun(thread, messages) {
  const { body, headers } = await request(`threads/${thread}/runs/stream`, {
    assistant_id: "agent",
    input: { messages },
    stream_mode: ["updates", "custom", "messages-tuple"],
    multitask_strategy: "reject",
    on_disconnect: "continue",
  });
  // The server's own first event comes only when the run leaves the queue, and it can be stopped sooner.
  const run_id = headers.get("content-location")?.split("/").at(-1);
  if (run_id) yield { event: "metadata", data: { run_id } };
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const next = () => reader.read().catch(() => ({ value: undefined }));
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
