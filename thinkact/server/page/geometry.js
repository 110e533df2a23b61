// Where things go on the map: the projection, the part to show, and room for markers and labels.

export const [WIDTH, HEIGHT] = [975, 610];
const CLOSEST_VIEW = 170;
const WEST_COAST = -129;
const RADIANS = Math.PI / 180;

// The three Albers projections that us-atlas drew the outlines with.
const LOWER_48 = {
  parallels: [29.5, 45.5],
  meridian: -96,
  centre: [-0.6, 38.7],
  scale: 1300,
  at: [487.5, 305],
};
const INSETS = {
  Alaska: { parallels: [55, 65], meridian: -154, centre: [-2, 58.5], scale: 455, at: [88.4, 566.3] },
  Hawaii: { parallels: [8, 18], meridian: -157, centre: [-3, 19.9], scale: 1300, at: [221, 580.6] },
};

/** The state, if it is drawn apart from the rest. @param {Place} place */
export function insetOf({ latitude, longitude }) {
  return longitude > WEST_COAST ? undefined : latitude > 50 ? "Alaska" : "Hawaii";
}

/** @param {Place} place @returns {Point} */
export function project(place) {
  const { latitude, longitude } = place;
  const inset = insetOf(place);
  const { parallels, meridian, centre, scale, at } = inset ? INSETS[inset] : LOWER_48;
  const [south, north] = parallels.map((degrees) => Math.sin(degrees * RADIANS));
  const n = (south + north) / 2;
  const conic = (/** @type {number} */ east, /** @type {number} */ up) => {
    const radius = Math.sqrt(1 + south * north - 2 * n * Math.sin(up * RADIANS)) / n;
    return [radius * Math.sin(east * n * RADIANS), radius * Math.cos(east * n * RADIANS)];
  };
  const [point, origin] = [conic(longitude - meridian, latitude), conic(centre[0], centre[1])];
  return { x: at[0] + scale * (point[0] - origin[0]), y: at[1] + scale * (point[1] - origin[1]) };
}

/** The centre and scale that show the whole country, or the part that holds the places if they are close.
 * @param {Place[]} places @param {number} width @param {number} height */
export function framing(places, width, height) {
  const points = places.map(project);
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  // The margin below has room for the labels of Alaska and Hawaii.
  const whole = Math.min(width / (WIDTH + 10), (height - 50) / HEIGHT);
  const close = Math.min(width / CLOSEST_VIEW, width / (right - left) / 1.3, height / (bottom - top) / 1.25);
  // Close up, Alaska and Hawaii would seem to lie where they are drawn, beside Arizona.
  const isClose = places.length > 0 && close > whole * 1.2 && new Set(places.map(insetOf)).size === 1;
  return isClose
    ? { isClose, scale: close, x: (left + right) / 2, y: (top + bottom) / 2 }
    : { isClose, scale: whole, x: WIDTH / 2 - 10, y: HEIGHT / 2 + 6 / whole };
}

/** Finds room on the map: of the boxes offered, the first that covers least. @param {number} width @param {number} height */
export function layout(width, height) {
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
export function around(x, y) {
  const sides = [x, -x].map((dx) => [dx, 0]);
  return [...sides, ...[0, x, -x].flatMap((dx) => [-y, y].map((dy) => [dx, dy]))];
}
