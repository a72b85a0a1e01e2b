// The words, the table and the chart in which a review gives its numbers.

/** @import {Line, Overview, ReviewedTurn} from "./types.js" */
import { count, el, svg, unseen } from "./dom.js";

/** A smaller difference, in credits, is not worth a mention. */
const NOTABLE = 40;
const [WIDTH, HEIGHT] = [340, 124];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, WIDTH - 12, 12, HEIGHT - 24];

/** @param {number} chance */
const points = (chance) => Math.round(100 * chance);

/** A chance in words that never call an estimate sure. @param {number} chance */
const percent = (chance) =>
  points(chance) < 1 ? "under 1%" : points(chance) > 99 ? "over 99%" : `${points(chance)}%`;

/** @param {ReviewedTurn} turn */
export function costOf({ played, bots }) {
  const [lower, higher] = [played, bots].map((line) => points(line.by_choices));
  return lower === higher ? "a little" : `${lower}%, not ${higher}%`;
}

/** What the choices cost, and what the dice did. @param {ReviewedTurn} turn @param {string} whose */
export function verdict({ played, bots, as_rolled: rolled }, whose) {
  const luck = points(rolled ?? 0) - points(played.by_choices);
  const dice = luck
    ? `${luck > 0 ? "Good" : "Bad"} dice then made it ${percent(rolled ?? 0)}, which is not counted.`
    : "The dice made no difference.";
  return [
    `${whose} choices left a chance to win of `,
    el("b", "played", percent(played.by_choices)),
    ". ",
    rolled !== null && `${dice} `,
    "The bot’s choices would have left ",
    el("b", "bots", percent(bots.by_choices)),
    ".",
  ];
}

/** The figures in which the bot's turn is clearly ahead, in words. @param {ReviewedTurn} turn */
export function difference({ played, bots }) {
  /** @type {(credits: number, words: string) => [number, string]} */
  const gain = (credits, words) => [credits, words.replace("#", `${Math.round(credits)}`)];
  const trade = (/** @type {Line} */ line) => line.dealt - line.taken;
  const captures = bots.captures - played.captures;
  const gains = [
    gain(trade(bots) - trade(played), "comes out of its own attacks # credits better"),
    gain(played.exposed - bots.exposed, "loses # credits less to the enemy’s answer"),
    gain(bots.spent - played.spent, "builds for # credits more"),
  ].filter(([credits]) => credits >= NOTABLE);
  const clauses = [
    ...(captures > 0 ? [`begins ${count(captures, "more capture")}`] : []),
    ...gains.sort((a, b) => b[0] - a[0]).map(([, words]) => words),
  ];
  if (!clauses.length) return "The difference lies in which units it ends up with, and where.";
  return `The bot ${new Intl.ListFormat("en").format(clauses)}.`;
}

/** @type {[string, "dealt" | "taken" | "exposed" | "captures" | "spent"][]} */
const ROWS = [
  ["Damage dealt", "dealt"],
  ["Damage taken", "taken"],
  ["Net loss to the enemy’s answer", "exposed"],
  ["Spent on new units", "spent"],
  ["Captures begun", "captures"],
];

/** The two turns side by side. @param {ReviewedTurn} turn @param {string} who */
export function ledger({ played, bots }, who) {
  /** @type {(scope: string, className: string, text: string | Node) => HTMLElement} */
  const head = (scope, className, text) => Object.assign(el("th", className, text), { scope });
  const rows = ROWS.map(([label, field]) => {
    const cell = (/** @type {Line} */ line) =>
      el("td", "", `${Math.round(line[field])}`.replace("-", "−"));
    return el("tr", "", head("row", "", label), cell(played), cell(bots));
  });
  const heads = [head("col", "played", who), head("col", "bots", "Bot")];
  return el(
    "table",
    "",
    el("caption", "", "Damage is in credits’ worth of units, with average dice."),
    el("thead", "", el("tr", "", head("col", "", unseen("Measure")), ...heads)),
    el("tbody", "", ...rows),
  );
}

/** The chance to win through the game, with the costliest turns marked.
 * @param {Overview["chances"]} chances @param {ReviewedTurn[]} turns
 * @param {(index: number) => void} choose */
function chart(chances, turns, choose) {
  const [[first], [last, atLast]] = [chances[0], chances[chances.length - 1]];
  const x = (/** @type {number} */ round) =>
    LEFT + ((RIGHT - LEFT) * (round - first)) / Math.max(last - first, 1);
  const y = (/** @type {number} */ chance) => BOTTOM - (BOTTOM - TOP) * chance;
  const grid = [0, 0.5, 1].flatMap((chance) => [
    svg("path", { class: "rule", d: `M${LEFT} ${y(chance)}H${RIGHT}` }),
    svg("text", { x: LEFT - 11, y: y(chance) + 4, "text-anchor": "end" }, `${points(chance)}%`),
  ]);
  const marks = turns.map(({ round }, index) => {
    const place = `translate(${x(round)} ${y(new Map(chances).get(round) ?? 0)})`;
    const parts = [svg("circle", { r: 8 }), svg("text", { y: 4 }, index + 1)];
    const mark = svg("g", { class: "mark", transform: place }, ...parts);
    mark.addEventListener("click", () => choose(index));
    return mark;
  });
  const label = `From ${percent(chances[0][1])} in round ${first} to ${percent(atLast)} in round ${last}`;
  const line = chances.map(([round, chance]) => `${x(round)},${y(chance)}`).join(" ");
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    ...grid,
    svg("text", { x: LEFT, y: HEIGHT - 3 }, `round ${first}`),
    svg("text", { x: RIGHT, y: HEIGHT - 3, "text-anchor": "end" }, last),
    svg("polyline", { points: line }),
    ...marks.reverse(),
  );
}

/** @param {Overview} overview @param {ReviewedTurn[]} turns @param {string} whom
 * @param {(index: number) => void} choose */
export function wholeGame({ chances, battles, luck }, turns, whom, choose) {
  const worth = Math.round(Math.abs(luck));
  const dice = `Over ${count(battles, "battle")}, the dice were ${luck < 0 ? "unkind" : "kind"} to ${whom} by ${worth} credits’ worth of units.`;
  return [
    chances.length > 1 &&
      el("figure", "plot", el("figcaption", "", "Chance to win"), chart(chances, turns, choose)),
    battles > 0 && el("p", "quiet", dice),
  ];
}
