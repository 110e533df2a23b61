// What the server knows of each question. An answer belongs to a question by its id, never by its place.

/** @type {Record<string, Question["state"]>} */
const RUN_STATES = {
  pending: "running",
  running: "running",
  interrupted: "stopped",
  error: "failed",
  timeout: "failed",
};
const NOT_FOR_PEOPLE = /^(Key|Type|Value|Attribute|Runtime|Recursion|Graph|InvalidUpdate|EmptyInput|HTTP)/;

/** A change to the chips names, in its id, the question whose answer it changes.
 * @param {string} text @param {string} [changes] @returns {Question} */
export function newQuestion(text, changes) {
  // randomUUID needs HTTPS, which a server on a home network lacks.
  const random = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");
  const id = changes ? `${random}:changes:${changes}` : random;
  return { id, text, state: "waiting", reached: "page", steps: [] };
}

/** @param {Question} question @returns {string | undefined} */
export const changedBy = ({ id }) => id.split(":changes:")[1];

/** @param {Run} run */
export const isInFlight = ({ status }) => RUN_STATES[status] === "running";

/** @param {Question} question */
export const isUnderWay = ({ state }) => state === "waiting" || state === "running";

/** @param {Question} question */
export const usesModel = ({ steps, thought }) =>
  !!thought || steps.some(({ type }) => type !== "Observation");

/** @param {Message} message */
export function textOf({ content }) {
  return typeof content === "string" ? content : content.map((block) => block.text ?? "").join("");
}

/** thinkact's own errors are written for people. @param {Failure} failure */
export function causeOf({ error = "", message }) {
  return !message || NOT_FOR_PEOPLE.test(error) || message === "An internal error occurred"
    ? "Something went wrong on the server. Its log says what."
    : message;
}

/** @param {Values} values @param {Run[]} runs The newest first. @returns {Question[]} */
export function questionsIn(values, runs) {
  const { messages = [], results = [], trajectory = [], details } = values;
  const questions = new Map(
    messages.filter(({ type }) => type === "human").map((one) => [one.id, asked(one, "thread")]),
  );
  const last = [...questions.values()].at(-1);

  for (const run of runs.toReversed()) {
    const input = run.input ?? run.kwargs?.input;
    const message = input?.messages?.at?.(-1);
    // Another client's run may give no id. Only the newest can then be placed.
    const isLast = run === runs[0] && (input?.question?.trim() ?? last?.text) === last?.text;
    if (message?.id && !questions.has(message.id)) questions.set(message.id, asked(message, "queue"));
    const question = message?.id ? questions.get(message.id) : isLast && last;
    if (!question) continue;
    question.state = RUN_STATES[run.status] ?? "unanswered";
    question.run = run.run_id;
    question.error = run.error_message ? causeOf({ message: run.error_message }) : undefined;
  }

  const begun = questions.get(values.question_id ?? "");
  if (begun) Object.assign(begun, { steps: trajectory, details });

  const older = idsOfOlderQuestions(messages, results);
  for (const [index, result] of results.entries()) {
    const id = result.question_id ?? older.get(result) ?? `result-${index}`;
    const question = questions.get(id) ?? asked({ id, type: "human", content: result.question }, "thread");
    const { trajectory: steps, details } = result;
    const ending =
      result.status === "unfinished" ? {} : { state: /** @type {const} */ ("answered"), result, details };
    questions.set(id, { ...question, steps, ...ending });
  }
  return [...questions.values()];
}

/** @param {Message} message @param {Question["reached"]} reached @returns {Question} */
function asked(message, reached) {
  return { id: message.id, text: textOf(message), state: "unanswered", reached, steps: [] };
}

/** Results that version 0.1 stored have no id. Each answers the question before its own message.
 * @param {Message[]} messages @param {Result[]} results */
function idsOfOlderQuestions(messages, results) {
  const waiting = results.filter((result) => !result.question_id);
  /** @type {Map<Result, string>} */
  const ids = new Map();
  let question = "";
  for (const message of messages) {
    if (message.type === "human") question = message.id;
    else if (question && textOf(message) === waiting[ids.size]?.answer) ids.set(waiting[ids.size], question);
  }
  return ids;
}

/** Applies an event of its own run to a question.
 * @param {Question} question @param {string} event @param {any} data */
export function hear(question, event, data) {
  if (event === "metadata") Object.assign(question, { run: data.run_id, reached: "queue" });
  if (event === "error") question.error = causeOf(data);
  if (event === "custom" && data?.type === "Thought")
    question.thought = (question.thought ?? "") + data.delta;
  if (event === "messages" && data[0].type === "AIMessageChunk" && !data[0].tool_calls?.length)
    question.words = (question.words ?? "") + textOf(data[0]);
  if (event !== "updates") return;
  for (const [node, update] of Object.entries(data)) {
    // `start` overwrites the trajectory, and the other nodes add to it.
    const steps =
      node === "start" ? Object.values(update?.trajectory ?? {}).find(Array.isArray) : update?.trajectory;
    if (steps?.length) {
      question.steps = [...question.steps, ...steps];
      question.thought = question.activity = undefined;
    }
    // The answer itself is shown only once it is read back from the store.
    if (node !== "finish" && update?.details?.headline) question.details = update.details;
  }
}
