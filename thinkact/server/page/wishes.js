// Queries and the wishes in them: how to change one, and what changed between two.

/** @param {Details} details */
export function wishesOf({ limits = [], preferences = [], other_wishes = [] }) {
  return [...limits, ...preferences, ...other_wishes];
}

/** @param {string} query @param {string} old Empty to add a clause. @param {string} now Empty to remove one. */
export function withClause(query, old, now) {
  const clauses = query.split("; ").map((clause) => (clause === old ? now : clause));
  return [...new Set([...clauses, now])].filter((clause) => clause && clause !== "any").join("; ") || "any";
}

/** @param {Wish} wish */
export function caption({ text, weight = 1 }) {
  return text + (weight > 1 ? " (matters a lot)" : weight < 1 ? " (matters a little)" : "");
}

/** @param {Wish} wish */
const subject = ({ measure, clause }) => measure ?? (/^(earns|compare) /.exec(clause)?.[1] || clause);

/** @param {Details} before @param {Details} after */
function differences(before, after) {
  const missing = (/** @type {Details} */ from, /** @type {Details} */ other) =>
    wishesOf(from).filter((wish) => !wishesOf(other).some(({ clause }) => clause === wish.clause));
  const [gone, come] = [missing(before, after), missing(after, before)];
  const successor = (/** @type {Wish} */ wish) => come.find((other) => subject(other) === subject(wish));
  return {
    removed: gone.filter((wish) => !successor(wish)),
    changed: gone.flatMap((wish) => [successor(wish)].flatMap((now) => (now ? [[wish, now]] : []))),
    added: come.filter((wish) => !gone.some((old) => successor(old) === wish)),
  };
}

/** @param {Details | undefined} before @param {Details} after */
export function changeInWords(before, after) {
  const { removed, changed, added } = differences(before ?? after, after);
  const parts = [
    ...changed.map(([old, now]) => `changed “${caption(old)}” to “${caption(now)}”`),
    ...removed.map(({ text }) => `left out “${text}”`),
    ...added.map((wish) => `added “${caption(wish)}”`),
  ];
  return `You ${new Intl.ListFormat("en").format(parts) || "changed your wishes"}`;
}

/** What was taken out on the way to the last version, and has not come back. @param {Details[]} versions */
export function removedIn(versions) {
  /** @type {Wish[]} */
  let out = [];
  for (const [index, after] of versions.slice(1).entries()) {
    const { removed, added } = differences(versions[index], after);
    out = [...out.filter((wish) => !added.some((back) => subject(back) === subject(wish))), ...removed];
  }
  return out;
}
