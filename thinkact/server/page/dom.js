// Every element is built here, and strings only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes} attributes @param {(Child | Child[])[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (name.startsWith("--")) element.style.setProperty(name, `${value}`);
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function button(attributes, ...children) {
  return h("button", { type: "button", ...attributes }, ...children);
}

/** @param {string} symbol @param {string} label @param {() => unknown} onclick */
export function iconButton(symbol, label, onclick) {
  return button({ class: "round quiet control", "aria-label": label, title: label, onclick }, icon(symbol));
}

/** One of the symbols in index.html. @param {string} name */
export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#icon-${name}` }));
}

/** A link if the address is http(s), and else only its text. @param {string} url @param {string} text */
export function link(url, text) {
  return /^https?:\/\/\S+$/i.test(url)
    ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, text)
    : text;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {HTMLElement} element @param {(Child | Child[])[]} children */
export function fill(element, ...children) {
  element.replaceChildren();
  filled(element, {}, children);
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/** Fills the element again only if its data have changed, so that focus, folds and selections last.
 * @param {HTMLElement} element @param {unknown} data @param {() => (Child | Child[])[]} build */
export function refill(element, data, build) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  fill(element, ...build());
}

/** Wraps slow work so that one call is under way at a time, and only the newest waits its turn.
 * @template T @param {(value: T, isNewest: () => boolean) => Promise<void>} work */
export function newestOnly(work) {
  let [calls, queue] = [0, Promise.resolve()];
  return (/** @type {T} */ value) => {
    const call = ++calls;
    const isNewest = () => call === calls;
    queue = queue.then(() => (isNewest() ? work(value, isNewest) : undefined)).catch(reportError);
    return queue;
  };
}

/** On a phone, focus would bring up the keyboard over the answer. @param {HTMLElement} field */
export function focusUnlessTouch(field) {
  if (matchMedia("(pointer: fine)").matches) field.focus({ preventScroll: true });
}

/** @param {Marked} city */
export function badge({ mark, colour }) {
  return h("span", { class: `badge ${colour}`, "aria-hidden": "true" }, mark);
}

/** @param {number} count @param {string} one */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en-US")} ${count === 1 ? one : many}`;
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}
