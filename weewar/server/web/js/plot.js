// Armies and income over a whole game.

/** @import {Seat, Side} from "./types.js" */
/** @import {Timeline} from "./timeline.js" */
import { el, emblem, fill, svg, unseen } from "./dom.js";

const [WIDTH, HEIGHT] = [300, 96];
const [LEFT, RIGHT, TOP, BOTTOM] = [40, WIDTH - 10, 8, HEIGHT - 18];

/** Every side's figures at the start of each turn, and at the end. @param {Timeline} timeline */
function samples(timeline) {
  const wanted = new Set([...timeline.turnStarts(), timeline.end]);
  /** @type {Map<Seat, Side>} */
  const sides = new Map();
  return [timeline.start, ...timeline.steps.map((step) => step.patch)].flatMap((patch, index) => {
    for (const side of patch.sides ?? []) sides.set(side.seat, side);
    const cursor = timeline.first + index;
    return wanted.has(cursor) ? [{ cursor, round: patch.round, sides: [...sides.values()] }] : [];
  });
}

/** The least round number whose half is round too, and that is no less than a value.
 * @param {number} value */
function roundUp(value) {
  const step = 2 * 10 ** Math.floor(Math.log10(Math.max(value, 2) / 2));
  return Math.max(Math.ceil(value / step), 1) * step;
}

/** A plot with a line for each side. It shows the values of the turn pointed at, or else
 * of the step on show. A click on it goes to that turn.
 * @param {string} title @param {"army" | "income"} field @param {Timeline} timeline
 * @param {(cursor: number) => void} seek */
export function plot(title, field, timeline, seek) {
  const points = samples(timeline);
  const last = points.length - 1;
  const most = roundUp(
    points.flatMap((it) => it.sides).reduce((top, side) => Math.max(top, side[field]), 0),
  );
  const x = (/** @type {number} */ index) => LEFT + ((RIGHT - LEFT) * index) / Math.max(last, 1);
  const y = (/** @type {number} */ value) => BOTTOM - ((BOTTOM - TOP) * value) / most;
  const short = new Intl.NumberFormat("en", { notation: "compact" });

  const grid = [0, most / 2, most].flatMap((value) => [
    svg("path", { class: "rule", d: `M${LEFT} ${y(value)}H${RIGHT}` }),
    svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, short.format(value)),
  ]);
  const lines = points[0].sides.map(({ seat }, place) => {
    const heights = points.map(({ sides }) => y(sides[place][field]));
    const mark = `translate(${x(last)} ${heights[last]}) scale(.55)`;
    return svg(
      "g",
      { class: `line seat-${seat}` },
      svg("polyline", {
        points: heights.map((height, index) => `${x(index)},${height}`).join(" "),
      }),
      svg("use", { href: `#emblem-${seat}`, transform: mark }),
    );
  });
  const needle = svg("path", { class: "needle" });
  const ends = points[last].sides.map((side) => `${side.seat} ${side[field]}`).join(", ");
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `${title}. At the end: ${ends}`,
    },
    ...grid,
    svg("text", { x: LEFT, y: HEIGHT - 3 }, `round ${points[0].round}`),
    svg("text", { x: RIGHT, y: HEIGHT - 3, "text-anchor": "end" }, points[last].round),
    needle,
    ...lines,
  );
  const indexAt = (/** @type {MouseEvent} */ { clientX }) => {
    const box = picture.getBoundingClientRect();
    const share = (((clientX - box.left) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT);
    return Math.round(Math.min(Math.max(share, 0), 1) * last);
  };
  const values = el("p", "values");
  const show = (/** @type {number} */ index, { round, sides } = points[index]) => {
    needle.setAttribute("d", `M${x(index)} ${TOP}V${BOTTOM}`);
    const value = (/** @type {Side} */ side) =>
      el("span", "", emblem(side.seat), unseen(`${side.seat} `), side[field].toLocaleString("en"));
    fill(values, el("span", "quiet", `Round ${round}`), ...sides.map(value));
  };
  const follow = () => {
    const { cursor, state } = timeline;
    const index = points.findLastIndex((point) => point.cursor <= cursor);
    show(index, { cursor, round: state.round, sides: [...state.sides.values()] });
  };
  picture.addEventListener("click", (event) => seek(points[indexAt(event)].cursor));
  picture.addEventListener("pointermove", (event) => show(indexAt(event)));
  picture.addEventListener("pointerleave", follow);
  return { element: el("figure", "plot", el("figcaption", "", title), picture, values), follow };
}
