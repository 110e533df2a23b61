// The map: every city that meets the limits, the shortlist, and the places to be near.

import { counted, fill, h, iconButton, svg } from "./dom.js";
import { around, framing, HEIGHT, insetOf, layout, project, WIDTH } from "./geometry.js";

const MAX_ZOOM = 32;
const BEST_SHARE = 0.1;

/** @type {Promise<State[]>} */
const outlines = fetch(new URL("states.json", import.meta.url))
  .then((response) => response.json())
  .catch(() => []);

export class CityMap {
  #frame = h("div", { class: "drawing" });
  #tip = h("span", { class: "tip control", hidden: true });
  #caption = h("figcaption");
  #zoomIn = iconButton("new", "Zoom in", () => this.#zoomBy(2));
  #zoomOut = iconButton("less", "Zoom out", () => this.#zoomBy(1 / 2));
  element = h(
    "figure",
    { class: "map" },
    h("div", { class: "window" }, this.#frame, this.#tip),
    h("div", { class: "zoom control" }, this.#zoomOut, this.#zoomIn),
    this.#caption,
  );
  /** @type {{states: State[], cities: Marked[], places: Place[], matches: Place[]} | null} */
  #data = null;
  /** @type {(Point & {name: string})[]} Where on the screen each city can be tapped. */
  #targets = [];
  #zoom = 1;
  #scale = 1;
  /** @type {Point | null} Null until the person zooms. */
  #centre = null;
  /** @type {Point | null} */
  #grip = null;

  /** @param {(name: string) => void} open */
  constructor(open) {
    const frame = this.#frame;
    new ResizeObserver(() => this.#draw()).observe(frame);
    frame.onpointerdown = ({ x, y, pointerId }) => {
      this.#grip = { x, y };
      frame.setPointerCapture(pointerId);
    };
    frame.onpointermove = (event) => {
      if (!this.#grip || !this.#centre) return this.#point(this.#cityAt(event));
      frame.style.setProperty("--drag", `${event.x - this.#grip.x}px ${event.y - this.#grip.y}px`);
    };
    frame.onpointerup = (event) => {
      const [dx, dy] = this.#grip ? [event.x - this.#grip.x, event.y - this.#grip.y] : [Infinity, 0];
      const city = this.#cityAt(event);
      if (Math.hypot(dx, dy) < 6) city && open(city.name);
      else if (this.#centre && this.#grip) this.#panBy(this.#centre, dx, dy);
    };
    frame.onlostpointercapture = () => {
      this.#grip = null;
      frame.style.removeProperty("--drag");
    };
    frame.onpointerleave = () => this.#point(undefined);
  }

  /** @param {Marked[]} cities @param {Place[]} near @param {Place[]} matches The best first. */
  async show(cities, near, matches) {
    const onMap = near.filter((place) => {
      const { x, y } = project(place);
      return x > 0 && x < WIDTH && y > 0 && y < HEIGHT;
    });
    const places = onMap.filter(({ name }) => !cities.some((city) => city.name === name));
    const names = near.map((place) => place.name + (onMap.includes(place) ? "" : " (off the map)"));
    const key = (/** @type {string} */ kind, /** @type {string} */ text) =>
      h("span", {}, h("i", { class: kind }), text);
    const hasBest = matches.length * BEST_SHARE > cities.length;
    fill(
      this.#caption,
      matches.length > 0 && key("match", counted(matches.length, "city fits", "cities fit")),
      hasBest && key("best", "The best tenth"),
      near.length > 0 && key(places.length ? "near" : "none", `Measured from ${names.join("; ")}`),
    );
    this.#data = { states: await outlines, cities, places, matches };
    [this.#zoom, this.#centre] = [1, null];
    this.#draw();
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    const [first] = this.#data?.cities ?? [];
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 1), MAX_ZOOM);
    const start = first ? project(first) : { x: WIDTH / 2, y: HEIGHT / 2 };
    this.#centre = this.#zoom > 1 ? (this.#centre ?? start) : null;
    this.#draw();
  }

  /** @param {Point} centre @param {number} dx @param {number} dy */
  #panBy(centre, dx, dy) {
    const within = (/** @type {number} */ at, /** @type {number} */ most) => Math.min(Math.max(at, 0), most);
    this.#centre = {
      x: within(centre.x - dx / this.#scale, WIDTH),
      y: within(centre.y - dy / this.#scale, HEIGHT),
    };
    this.#draw();
  }

  /** The nearest within a finger's reach. A marker comes before the dots under it. @param {PointerEvent} event */
  #cityAt({ x, y }) {
    const { left, top } = this.#frame.getBoundingClientRect();
    const away = (/** @type {Point} */ target) => Math.hypot(target.x + left - x, target.y + top - y);
    const marker = this.#targets.slice(0, this.#data?.cities.length).find((target) => away(target) < 13);
    return marker ?? this.#targets.filter((target) => away(target) < 16).sort((a, b) => away(a) - away(b))[0];
  }

  /** @param {(Point & {name: string}) | undefined} city */
  #point(city) {
    this.#tip.hidden = !city;
    this.#frame.classList.toggle("pointing", !!city);
    if (!city) return;
    this.#tip.textContent = city.name;
    const margin = this.#tip.offsetWidth / 2 + 4;
    this.#tip.style.left = `${Math.min(Math.max(city.x, margin), this.#frame.clientWidth - margin)}px`;
    this.#tip.style.top = `${city.y < 50 ? city.y + 54 : city.y}px`;
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#frame;
    if (!this.#data || !width) return;
    const { cities, places, matches } = this.#data;
    const marked = [...cities, ...places];
    const { isClose, scale: fitting, ...middle } = framing([...marked, ...matches], width, height);
    const [scale, centre] = [fitting * this.#zoom, this.#centre ?? middle];
    const [left, top] = [centre.x - width / scale / 2, centre.y - height / scale / 2];
    const onScreen = (/** @type {Point} */ { x, y }) => ({ x: (x - left) * scale, y: (y - top) * scale });
    const inset = isClose ? insetOf(marked[0] ?? matches[0]) : undefined;
    const states = this.#data.states.filter(
      ({ name }) => !isClose || (inset ? name === inset : !["Alaska", "Hawaii"].includes(name)),
    );
    const fit = layout(width, height);
    const { markers, drawn } = pins(marked, onScreen, fit);
    const names = states.map(({ name, at: [x, y] }) => {
      const box = fit(onScreen({ x, y }), [[0, 0]], name.length * 7, 14);
      return scale > 0.8 && box.isClear && svg("text", { x: box.x, y: box.y, class: "state-name" }, name);
    });
    const others = matches
      .map((place, rank) => ({ ...onScreen(project(place)), name: place.name, rank }))
      .filter(({ name }) => !cities.some((city) => city.name === name));
    const best = matches.length * BEST_SHARE > cities.length ? matches.length * BEST_SHARE : 0;
    const size = Math.min(
      Math.max(Math.sqrt((width * height * this.#zoom) / (matches.length + 1)) / 4.5, 2.2),
      7,
    );
    // One path for thousands of dots: each is a line of no length, with round ends.
    const dots = (/** @type {string} */ kind, /** @type {Point[]} */ points) =>
      svg("path", {
        class: `dots ${kind}`,
        "stroke-width": size,
        d: points.map(({ x, y }) => `M${x.toFixed(1)} ${y.toFixed(1)}h0`).join(""),
      });
    this.#targets = [...cities.map(({ name }, index) => ({ ...markers[index], name })), ...others];
    this.#scale = scale;
    this.#frame.classList.toggle("zoomed", this.#zoom > 1);
    this.#zoomOut.ariaDisabled = `${this.#zoom === 1}`;
    this.#zoomIn.ariaDisabled = `${this.#zoom === MAX_ZOOM}`;
    const label = `Map of ${[...marked.map(({ name }) => name), counted(others.length, "other city", "other cities")].join("; ")}`;
    const land = states.map(({ id, d }) => svg("path", { d, "data-state": id }));
    this.#frame.replaceChildren(
      svg(
        "svg",
        { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
        svg("g", { class: "states", transform: `scale(${scale}) translate(${-left} ${-top})` }, land),
        dots(
          "match",
          others.filter(({ rank }) => rank >= best),
        ),
        dots(
          "best",
          others.filter(({ rank }) => rank < best),
        ),
        names,
        drawn,
      ),
    );
  }
}

/** @param {string} label */
function widthOf(label) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  pen.font = "650 13px Figtree, system-ui, sans-serif";
  return pen.measureText(label).width + 6;
}

/** A marker that would hide another steps aside, and a line joins it to its true place.
 * @param {(Place & Partial<Marked>)[]} places @param {(point: Point) => Point} onScreen
 * @param {ReturnType<typeof layout>} fit */
function pins(places, onScreen, fit) {
  const points = places.map((place) => onScreen(project(place)));
  const markers = points.map((point) => fit(point, [[0, 0], ...around(24, 24), ...around(48, 48)], 22, 22));
  const labels = places.map((place, index) => {
    const text = place.name.replace(/, [A-Z]{2}$/, "");
    const length = widthOf(text);
    // Beside Alaska and Hawaii lie other states, and below them there is only sea.
    const below = [20, 36].flatMap((dy) => [0, length / 4, -length / 4].map((dx) => [dx, dy]));
    const { x, y, isClear } = fit(
      markers[index],
      insetOf(place) ? below : around(length / 2 + 12, 20),
      length,
      15,
    );
    return (
      (isClear || !place.mark) && svg("text", { x, y, class: place.mark ? "label" : "label near" }, text)
    );
  });
  const shapes = markers.map(({ x, y }, index) => {
    const [{ mark, colour }, spot] = [places[index], points[index]];
    return svg(
      "g",
      { class: `pin ${colour ?? "near"}` },
      svg("line", { x1: spot.x, y1: spot.y, x2: x, y2: y }),
      svg("circle", { cx: spot.x, cy: spot.y, r: 2.5, class: "spot" }),
      mark
        ? [svg("circle", { cx: x, cy: y, r: 11 }), svg("text", { x, y }, mark)]
        : svg("path", { d: `M${x} ${y - 8}l8 8-8 8-8-8z` }),
    );
  });
  return { markers, drawn: [...shapes.reverse(), ...labels] };
}

/** The country alone, for the empty page. */
export async function country() {
  const paths = (await outlines).map(({ d }) => svg("path", { d }));
  return svg("svg", { viewBox: `-10 0 ${WIDTH + 10} ${HEIGHT}`, class: "states" }, paths);
}
