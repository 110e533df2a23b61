// Each city's mean temperature through the year.

import { badge, h, svg } from "./dom.js";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [220, 40, 14, 10, 28];

/** @typedef {Marked & {means: number[]}} Line */

/** @param {Line[]} lines @param {string} unit @param {number} width @param {(month: number | null) => void} onMonth */
function draw(lines, unit, width, onMonth) {
  const all = lines.flatMap(({ means }) => means);
  const step = [5, 10].find((size) => Math.max(...all) - Math.min(...all) <= 5.5 * size) ?? 20;
  const low = Math.floor(Math.min(...all) / step) * step;
  const high = Math.floor(Math.max(...all) / step + 1) * step;
  const gap = (width - LEFT - RIGHT) / 11;
  const x = (/** @type {number} */ month) => LEFT + gap * month;
  const y = (/** @type {number} */ degrees) =>
    TOP + ((high - degrees) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const ticks = Array.from({ length: (high - low) / step + 1 }, (_, tick) => low + tick * step);
  const summary = lines.map(({ name, means }) => `${name}: ${range(means, unit)}`).join("; ");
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
    lines.toReversed().map(({ colour, means }) => {
      const points = means.map((degrees, month) => `${x(month)},${y(degrees)}`).join(" ");
      return svg("polyline", { class: colour, points });
    }),
    MONTHS.map((name, month) =>
      svg(
        "g",
        { class: "month", onpointerenter: () => onMonth(month) },
        svg("rect", { x: x(month - 0.5), width: gap, height: HEIGHT, rx: 6 }),
        svg("text", { x: x(month), y: HEIGHT - 8 }, gap < 34 ? name[0] : name),
        lines.map(({ colour, means }) =>
          svg("circle", { class: colour, cx: x(month), cy: y(means[month]), r: 4 }),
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

/** @param {number[]} means @param {string} unit */
function range(means, unit) {
  return `${whole(Math.min(...means))} to ${whole(Math.max(...means))}${unit}`;
}

/** @param {Marked[]} cities @param {boolean} isMetric */
export function climateChart(cities, isMetric) {
  const unit = isMetric ? "°C" : "°F";
  const converted = (/** @type {number} */ degrees) => (isMetric ? (degrees - 32) / 1.8 : degrees);
  const lines = cities.flatMap((city) =>
    city.monthly_mean_f ? [{ ...city, means: city.monthly_mean_f.map(converted) }] : [],
  );
  if (!lines.length) return null;
  const readings = lines.map(({ means }) => h("span", { class: "reading" }, range(means, unit)));
  const onMonth = (/** @type {number | null} */ month) => {
    lines.forEach(({ means }, line) => {
      readings[line].textContent =
        month === null ? range(means, unit) : `${whole(means[month])}${unit} in ${MONTHS[month]}`;
    });
  };
  // It is drawn again to fit its frame, so that its text keeps its size.
  const frame = h("div", { class: "drawing" }, draw(lines, unit, 700, onMonth));
  new ResizeObserver(() => {
    if (frame.clientWidth) frame.replaceChildren(draw(lines, unit, frame.clientWidth, onMonth));
  }).observe(frame);
  return h(
    "figure",
    { class: "chart climate panel" },
    h(
      "figcaption",
      {},
      h("h3", {}, "Temperature through the year"),
      h("small", {}, `Mean of day and night, ${unit}`),
    ),
    frame,
    h(
      "ul",
      { class: "legend" },
      lines.map((city, line) => h("li", {}, badge(city), city.name, readings[line])),
    ),
  );
}
