// The little Markdown that answers use: paragraphs, lists, headings, bold, code and links.

import { h, link } from "./dom.js";

const INLINE =
  /\\([!-/:-@[-`{-~])|\*\*([^*\n]{1,500})\*\*|`([^`\n]{1,500})`|\[((?:\\.|[^[\]\\\n]){1,300})\]\(((?:[^\s()]|\([^\s()]*\)){1,2000})\)|(https?:\/\/[^\s<>()]*[^\s<>().,;:!?'"\]])/g;

/** @param {string} text @returns {(Node | string)[]} */
function inline(text) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(INLINE)) {
    const [whole, escaped, bold, code, label, url, bare] = match;
    parts.push(text.slice(done, match.index));
    if (escaped) parts.push(escaped);
    else if (bold) parts.push(h("strong", {}, inline(bold)));
    else if (code) parts.push(h("code", {}, code));
    else parts.push(bare ? link(bare, bare) : link(url, label.replace(/\\(.)/g, "$1")));
    done = match.index + whole.length;
  }
  return [...parts, text.slice(done)];
}

/** @param {string} text */
export function markdown(text) {
  const prose = h("div", { class: "prose" });
  let open = /** @type {HTMLElement | null} */ (null);
  for (const line of text.split("\n")) {
    const [, mark, rest] = /** @type {string[]} */ (line.trim().match(/^(?:([-*]|\d+\.|#+) +)?(.*)/s));
    if (!rest) {
      open = null;
    } else if (mark?.startsWith("#")) {
      prose.append(h("p", {}, h("strong", {}, inline(rest))));
      open = null;
    } else if (mark) {
      const number = Number.parseInt(mark, 10) || undefined;
      const tag = number ? "ol" : "ul";
      if (open?.localName !== tag) open = prose.appendChild(h(tag));
      open?.append(h("li", { value: number }, inline(rest)));
    } else if (open?.localName === "p") {
      open.append(h("br"), ...inline(rest));
    } else {
      open = prose.appendChild(h("p", {}, inline(rest)));
    }
  }
  return prose;
}
