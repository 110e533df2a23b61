// Every element is built here, and strings only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {(Child | Child[])[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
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

/** A drawing that is made again to fit its frame, so that its text keeps its size.
 * @param {(width: number, height: number) => SVGElement | Promise<SVGElement>} draw */
export function fitted(draw) {
  const frame = h("div", { class: "drawing" });
  new ResizeObserver(async () => {
    if (frame.clientWidth) frame.replaceChildren(await draw(frame.clientWidth, frame.clientHeight));
  }).observe(frame);
  return frame;
}

/** The number and colour that a city has in its card, the map, the table and the chart. @param {number} index */
export function badge(index) {
  return h("span", { class: `badge ${colour(index)}`, "aria-hidden": "true" }, `${index + 1}`);
}

/** @param {number} index */
export function colour(index) {
  return `city-${index % 6}`;
}
