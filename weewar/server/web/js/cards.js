// The card that explains the order in hand.

/** @import {Attack, Loss, Scene, Unit} from "./types.js" */
/** @import {Child} from "./dom.js" */
import { byId, count, el, fill, portrait } from "./dom.js";

/** A chance in words that never round a doubt away. @param {number} chance */
function percent(chance) {
  const rounded = Math.round(chance * 100);
  if (rounded < 1) return "under 1%";
  return rounded > 99 && chance < 1 - 1e-9 ? "over 99%" : `${rounded}%`;
}

/** @param {Loss} loss */
function histogram({ chances }) {
  const top = Math.max(...chances);
  const bars = chances.map((chance, lost) => {
    const bar = Object.assign(el("span", ""), {
      title: `${lost}: ${chance ? percent(chance) : "never"}`,
    });
    bar.style.height = `${(100 * chance) / top}%`;
    return bar;
  });
  return el("span", "histogram", ...bars);
}

/** @param {string} heading @param {Unit} unit @param {Loss | null} loss */
function outcome(heading, unit, loss) {
  const range = loss && (loss.least === loss.most ? "" : `${loss.least} to ${loss.most}`);
  const deadly = loss && loss.kill >= 0.005;
  return el(
    "div",
    "outcome",
    portrait(unit.kind, unit.owner),
    el("span", "", heading),
    el(
      "span",
      "loss",
      el("b", "", loss?.likely ? `−${loss.likely}` : "0"),
      range && el("span", "", ` ${range}`),
    ),
    el(
      "span",
      "left",
      !loss
        ? "No return fire"
        : deadly
          ? `Destroyed: ${percent(loss.kill)}`
          : `Has ${unit.quantity} now`,
    ),
    loss && histogram(loss),
  );
}

/** The likely damage both ways. @param {Unit} attacker @param {Unit} defender @param {Attack} attack */
export function forecast(attacker, defender, { dealt, taken, gang_up: bonus }) {
  return el(
    "div",
    "forecast",
    outcome(`Their ${defender.kind}`, defender, dealt),
    outcome(`Your ${attacker.kind}`, attacker, taken),
    el("p", bonus ? "bonus" : "bonus none", bonus ? `Gang-up bonus +${bonus}` : "No gang-up bonus"),
  );
}

/** What a capture costs, and what it brings.
 * @param {Scene} scene @param {Unit} unit @param {string} building */
export function captureTerms({ facts, players }, { kind, owner }, building) {
  const pay = players.find((it) => it.seat === owner)?.per_base;
  const prize = building === "Base" ? `pays you ${pay} a turn` : "can build for you";
  return el(
    "p",
    "terms",
    el("b", "", `A capture takes ${count(facts.capture_turns, "turn")} and uses up this ${kind}.`),
    ` Meanwhile it cannot fire back. The ${building} then ${prize}.`,
  );
}

/** Shows the card at the top or the bottom of the board, or hides it.
 * @param {Child[]} content @param {HTMLButtonElement[]} buttons @param {boolean} atTop */
export function showCard(content, buttons, atTop) {
  const card = byId("card");
  const hadFocus = card.contains(document.activeElement);
  fill(card, ...content, buttons.length > 0 && el("div", "choices", ...buttons));
  card.hidden = !card.firstChild;
  card.classList.toggle("high", atTop);
  if (hadFocus) byId("board").focus();
}
