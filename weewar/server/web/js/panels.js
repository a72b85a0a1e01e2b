// What stands beside the board: the players, the hex pointed at, and the log.

/** @import {Coord, Facts, Player, Scene, Side, Step, Unit} from "./types.js" */
/** @import {State} from "./timeline.js" */
/** @import {Board} from "./board.js" */
import { byId, count, el, emblem, fill, icon, portrait, tile, unseen } from "./dom.js";
import { key } from "./hex.js";

const LONGEST_BAR = 28;

/** @param {number} number */
const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

/** @param {string} picture @param {string} label @param {string | number} value */
function figure(picture, label, value) {
  const element = el("span", `figure ${picture}`, icon(picture), unseen(`${label} `), value);
  return Object.assign(element, { title: label });
}

/** @param {Player} player @param {Side} side @param {State} state */
function playerRow({ seat, name }, side, { current, ending }) {
  const note = ending?.winner === seat ? "winner" : (side.out ?? (side.peace && "offers peace"));
  const row = el(
    "li",
    `player seat-${seat}${side.out ? " out" : ""}`,
    emblem(seat),
    el("span", "name", el("bdi", "", name), unseen(`, ${seat}`), note && el("span", "tag", note)),
    el(
      "span",
      "figures",
      figure("coin", "Credits", side.credits ?? "?"),
      figure("base", `Income from ${count(side.bases, "Base")}`, signed(side.income)),
      figure("army", "Units", side.units),
    ),
  );
  if (seat === current && !ending) row.ariaCurrent = "true";
  return row;
}

/** @param {Player[]} players @param {State} state */
export function showPlayers(players, state) {
  const side = (/** @type {Player} */ { seat }) => /** @type {Side} */ (state.sides.get(seat));
  fill(byId("players"), ...players.map((player) => playerRow(player, side(player), state)));
}

/** A unit's attack against each class that it can hit. @param {Facts} facts @param {string} kind */
export function strengths(facts, kind) {
  const { attack } = facts.units[kind];
  const strongest = Math.max(
    ...Object.values(facts.units).flatMap((it) => Object.values(it.attack)),
  );
  const bars = facts.classes.map((name) => {
    const bar = el("span", "bar");
    bar.style.width = `${(LONGEST_BAR * attack[name]) / strongest}px`;
    const value = el("b", "", attack[name] || "–");
    return el(
      "span",
      attack[name] ? "strength" : "strength none",
      value,
      el("span", "", name),
      bar,
    );
  });
  return el("span", "strengths", unseen("Attack against: "), ...bars);
}

/** What a unit counts as when it is shot at. @param {Facts} facts @param {Unit} unit */
const classOf = (facts, unit) =>
  unit.capture_left ? facts.capturing_class : facts.units[unit.kind].class;

/** @param {Facts} facts @param {string} kind */
export function unitFigures(facts, kind, capturing = false) {
  if (capturing) return `Defence ${facts.capturing_defence} while it captures`;
  const { mobility, defence, range } = facts.units[kind];
  return `Move ${mobility} · Defence ${defence} · Range ${range}`;
}

/** @param {Unit} unit */
function condition({ quantity, stage, capture_left: left }) {
  const doing = { ready: "", second: " · one action left", done: " · has acted" }[stage];
  return `Health ${quantity}${left ? ` · captures in ${count(left, "turn")}` : doing}`;
}

/** @param {Facts} facts @param {string} terrain @param {Unit} [unit] */
function terrainEffects(facts, terrain, unit) {
  const effects = facts.terrains[terrain];
  const only = unit && effects[classOf(facts, unit)];
  if (only)
    return `Cost ${only.cost} · Attack ${signed(only.attack)} · Defence ${signed(only.defence)}`;
  const open = facts.classes.filter((name) => effects[name]);
  return `Cost: ${open.map((name) => `${name}\u00a0${effects[name].cost}`).join(", ")}`;
}

/** @param {Element} picture @param {import("./dom.js").Child[]} lines */
const entry = (picture, ...lines) => el("div", "entry", picture, el("div", "", ...lines));

/** @param {Scene} scene @param {Board} board @param {State} state @param {Coord} at */
export function showHex({ facts }, board, state, at) {
  const [unit, owner] = [state.units.get(key(at)), state.owners.get(key(at))];
  const terrain = board.ground.tiles.get(key(at))?.terrain ?? "";
  fill(
    byId("look"),
    unit &&
      entry(
        portrait(unit.kind, unit.owner),
        el("h3", "", unit.kind, el("small", "", ` ${unit.owner} · ${classOf(facts, unit)}`)),
        el("p", "", condition(unit)),
        el("p", "wide", unitFigures(facts, unit.kind, unit.capture_left > 0)),
      ),
    unit && !unit.capture_left && el("div", "wide", strengths(facts, unit.kind)),
    entry(
      tile(terrain, owner),
      el("h3", "", terrain, el("small", "", ` ${owner ? `${owner} · ` : ""}${at.join(",")}`)),
      el("p", "", terrainEffects(facts, terrain, unit)),
    ),
  );
}

/** @param {Step[]} steps */
export function showLog(steps) {
  const lines = steps.map(({ seat, says }) =>
    el("li", "", emblem(seat), unseen(`${seat}: `), says),
  );
  fill(byId("log"), ...lines.reverse());
}
