// The map: Census outlines, with the shortlist and the places to be near.

import { colour, fitted, h, svg } from "./dom.js";

const [WIDTH, HEIGHT] = [975, 610];
const CLOSEST_VIEW = 220;
const WEST_COAST = -129;
const RADIANS = Math.PI / 180;

/** @type {Promise<State[]>} */
const outlines = fetch(new URL("states.json", import.meta.url))
  .then((response) => response.json())
  .catch(() => []);

// The three Albers projections that us-atlas drew the outlines with.
const LOWER_48 = {
  parallels: [29.5, 45.5],
  meridian: -96,
  centre: [-0.6, 38.7],
  scale: 1300,
  at: [487.5, 305],
};
const ALASKA = { parallels: [55, 65], meridian: -154, centre: [-2, 58.5], scale: 455, at: [88.4, 566.3] };
const HAWAII = { parallels: [8, 18], meridian: -157, centre: [-3, 19.9], scale: 1300, at: [221, 580.6] };

/** @param {Place} place */
function project({ latitude, longitude }) {
  const { parallels, meridian, centre, scale, at } =
    longitude > WEST_COAST ? LOWER_48 : latitude > 50 ? ALASKA : HAWAII;
  const [south, north] = parallels.map((degrees) => Math.sin(degrees * RADIANS));
  const n = (south + north) / 2;
  const conic = (/** @type {number} */ east, /** @type {number} */ up) => {
    const radius = Math.sqrt(1 + south * north - 2 * n * Math.sin(up * RADIANS)) / n;
    return [radius * Math.sin(east * n * RADIANS), radius * Math.cos(east * n * RADIANS)];
  };
  const [point, origin] = [conic(longitude - meridian, latitude), conic(centre[0], centre[1])];
  return { x: at[0] + scale * (point[0] - origin[0]), y: at[1] + scale * (point[1] - origin[1]) };
}

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */

/** What to show: the whole country, or the part that holds the points if they are close.
 * @param {Place[]} places @param {number} width @param {number} height */
function view(places, width, height) {
  const points = places.map(project);
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const whole = Math.min(width / (WIDTH + 20), height / (HEIGHT + 20));
  const close = Math.min(width / CLOSEST_VIEW, width / (right - left) / 1.7, height / (bottom - top) / 1.5);
  // Close up, Alaska and Hawaii would seem to lie where they are drawn, beside Arizona.
  const isClose = close > whole * 1.4 && places.every(({ longitude }) => longitude > WEST_COAST);
  const [zoom, x, y] = isClose
    ? [close, (left + right) / 2, (top + bottom) / 2]
    : [whole, WIDTH / 2, HEIGHT / 2];
  return {
    isClose,
    zoom,
    x: x - width / zoom / 2,
    y: y - height / zoom / 2,
    width: width / zoom,
    height: height / zoom,
  };
}

/** A small country in the corner, with the view marked on it. @param {State[]} states @param {Box} seen */
function locator(states, { x, y, width, height }) {
  return svg(
    "svg",
    { class: "locator", x: 8, y: 8, width: 76, height: 50, viewBox: `-40 -40 ${WIDTH + 80} ${HEIGHT + 80}` },
    svg("rect", { x: -40, y: -40, width: "100%", height: "100%", rx: 90 }),
    svg("path", { d: states.map(({ d }) => d).join("") }),
    svg("rect", { class: "seen", x, y, width, height }),
  );
}

/** Finds room on the map: of the boxes offered, the first that covers least. @param {number} width @param {number} height */
function layout(width, height) {
  /** @type {Box[]} */
  const taken = [];
  const overlap = (/** @type {Box} */ a, /** @type {Box} */ b) =>
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
  const cost = (/** @type {Box} */ box) =>
    taken.filter((other) => overlap(box, other)).length +
    3 * +(Math.abs(box.x - width / 2) > (width - box.width) / 2) +
    3 * +(Math.abs(box.y - height / 2) > (height - box.height) / 2);
  /** @param {Point} near @param {number[][]} offsets @param {number} width @param {number} height */
  return (near, offsets, width, height) => {
    const boxes = offsets.map(([dx, dy]) => ({ x: near.x + dx, y: near.y + dy, width, height }));
    const best = boxes.reduce((a, b) => (cost(b) < cost(a) ? b : a));
    const isClear = cost(best) === 0;
    taken.push(best);
    return { ...best, isClear };
  };
}

/** Right, left, above, below and the corners, at these distances. @param {number} x @param {number} y */
function around(x, y) {
  const sides = [x, -x].map((dx) => [dx, 0]);
  return [...sides, ...[0, x, -x].flatMap((dx) => [-y, y].map((dy) => [dx, dy]))];
}

/** @param {City[]} cities @param {Place[]} places @param {number} width @param {number} height */
async function draw(cities, places, width, height) {
  const all = [...cities, ...places];
  const { zoom, isClose, ...seen } = view(all, width, height);
  const onScreen = (/** @type {Point} */ { x, y }) => ({ x: (x - seen.x) * zoom, y: (y - seen.y) * zoom });
  const fit = layout(width, height);
  if (isClose) fit({ x: 46, y: 33 }, [[0, 0]], 76, 50); // the locator

  const points = all.map((place) => onScreen(project(place)));
  // A marker that would hide another steps aside, and a line joins it to its true place.
  const markers = points.map((point) => fit(point, [[0, 0], ...around(24, 24), ...around(48, 48)], 22, 22));
  const labels = all.map(({ name }, index) => {
    const text = name.replace(/, [A-Z]{2}$/, "");
    const length = text.length * 7;
    const { x, y, isClear } = fit(markers[index], around(length / 2 + 15, 20), length, 15);
    const kind = index < cities.length ? "label" : "label near";
    return (isClear || index >= cities.length) && svg("text", { x, y, class: kind }, text);
  });
  const pins = markers.map(({ x, y }, index) =>
    svg(
      "g",
      { class: index < cities.length ? `pin ${colour(index)}` : "pin near" },
      svg("line", { x1: points[index].x, y1: points[index].y, x2: x, y2: y }),
      svg("circle", { cx: points[index].x, cy: points[index].y, r: 2.5, class: "spot" }),
      index < cities.length
        ? [svg("circle", { cx: x, cy: y, r: 11 }), svg("text", { x, y }, `${index + 1}`)]
        : svg("path", { d: `M${x} ${y - 8}l8 8-8 8-8-8z` }),
    ),
  );
  const states = (await outlines).filter(({ name }) => !isClose || !["Alaska", "Hawaii"].includes(name));
  const names = states.map(({ name, at: [x, y] }) => {
    const box = fit(onScreen({ x, y }), [[0, 0]], name.length * 7, 14);
    return isClose && box.isClear && svg("text", { x: box.x, y: box.y, class: "state-name" }, name);
  });
  const chosen = cities.map(({ geoid }) => geoid.slice(0, 2));
  return svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Map of ${all.map((p) => p.name).join("; ")}`,
    },
    svg(
      "g",
      { class: "states", transform: `scale(${zoom}) translate(${-seen.x} ${-seen.y})` },
      states.map(({ id, d }) => svg("path", { d, class: chosen.includes(id) && "chosen", "data-state": id })),
    ),
    names,
    isClose && locator(states, seen),
    pins.reverse(),
    labels,
  );
}

/** @param {City[]} cities @param {Place[]} places */
export function map(cities, places) {
  const shown = places.filter((place) => {
    const { x, y } = project(place);
    return x > 0 && x < WIDTH && y > 0 && y < HEIGHT;
  });
  const near = places.map((place) => place.name + (shown.includes(place) ? "" : " (off the map)")).join("; ");
  return h(
    "figure",
    { class: "map" },
    fitted((width, height) => draw(cities, shown, width, height)),
    near && h("figcaption", {}, h("span", { "aria-hidden": "true" }, "◆ "), `To be near: ${near}`),
  );
}

/** The country alone, for the empty page. */
export async function country() {
  const paths = (await outlines).map(({ d }) => svg("path", { d }));
  return svg("svg", { viewBox: `-10 0 ${WIDTH + 10} ${HEIGHT}`, class: "states" }, paths);
}
