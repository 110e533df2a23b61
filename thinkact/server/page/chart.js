// Each city's mean temperature through the year.

import { badge, colour, fitted, h, svg } from "./dom.js";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [220, 40, 14, 10, 28];

/** @typedef {{name: string, index: number, means: number[]}} Line */

/** @param {Line[]} lines @param {number} width @param {(month: number | null) => void} onMonth */
function draw(lines, width, onMonth) {
  const all = lines.flatMap(({ means }) => means);
  const step = Math.max(...all) - Math.min(...all) > 55 ? 20 : 10;
  const low = Math.floor(Math.min(...all) / step) * step;
  const high = Math.floor(Math.max(...all) / step + 1) * step;
  const gap = (width - LEFT - RIGHT) / 11;
  const x = (/** @type {number} */ month) => LEFT + gap * month;
  const y = (/** @type {number} */ degrees) =>
    TOP + ((high - degrees) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const ticks = Array.from({ length: (high - low) / step + 1 }, (_, tick) => low + tick * step);
  const summary = lines.map(({ name, means }) => `${name}: ${range(means)}`).join("; ");
  return svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${HEIGHT}`,
      role: "img",
      "aria-label": summary,
      onpointerleave: () => onMonth(null),
    },
    ticks.flatMap((degrees) => [
      svg("line", { class: "rule", x1: LEFT, x2: width - RIGHT, y1: y(degrees), y2: y(degrees) }),
      svg("text", { class: "degrees", x: LEFT - 8, y: y(degrees) }, `${degrees}°`),
    ]),
    lines.toReversed().map(({ index, means }) => {
      const points = means.map((degrees, month) => `${x(month)},${y(degrees)}`).join(" ");
      return svg("polyline", { class: colour(index), points });
    }),
    MONTHS.map((name, month) =>
      svg(
        "g",
        { class: "month", onpointerenter: () => onMonth(month) },
        svg("rect", { x: x(month - 0.5), width: gap, height: HEIGHT, rx: 6 }),
        svg("text", { x: x(month), y: HEIGHT - 8 }, gap < 34 ? name[0] : name),
        lines.map(({ index, means }) =>
          svg("circle", { class: colour(index), cx: x(month), cy: y(means[month]), r: 4 }),
        ),
      ),
    ),
  );
}

/** Halves round as they do in the table. @param {number} degrees */
function whole(degrees) {
  return degrees.toLocaleString("en-US", {
    maximumFractionDigits: 0,
    roundingMode: "halfEven",
    signDisplay: "negative",
  });
}

/** @param {number[]} means */
function range(means) {
  return `${whole(Math.min(...means))} to ${whole(Math.max(...means))}°F`;
}

/** @param {City[]} cities */
export function chart(cities) {
  const lines = cities.flatMap(({ name, monthly_mean_f: means }, index) =>
    means ? [{ name, index, means }] : [],
  );
  if (!lines.length) return null;
  const readings = lines.map(({ means }) => h("span", { class: "reading" }, range(means)));
  const onMonth = (/** @type {number | null} */ month) => {
    lines.forEach(({ means }, line) => {
      readings[line].textContent =
        month === null ? range(means) : `${whole(means[month])}°F in ${MONTHS[month]}`;
    });
  };
  return h(
    "figure",
    { class: "chart panel" },
    h(
      "figcaption",
      {},
      h("h3", {}, "Temperature through the year"),
      h("small", {}, "Mean of day and night, °F"),
    ),
    fitted((width) => draw(lines, width, onMonth)),
    h(
      "ul",
      { class: "legend" },
      lines.map(({ name, index }, line) => h("li", {}, badge(index), name, readings[line])),
    ),
  );
}
