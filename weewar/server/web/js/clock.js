// The time left in the present turn.

import { isRunningOut } from "./attention.js";
import { byId, fill } from "./dom.js";
import { notify } from "./messages.js";

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];

/** @param {number} seconds */
function inWords(seconds) {
  const whole = (/** @type {number} */ unit, within = Infinity) =>
    Math.floor((seconds % within) / unit);
  if (seconds >= DAY) return `${whole(DAY)} d ${whole(HOUR, DAY)} h`;
  if (seconds >= 3 * HOUR) return `${whole(HOUR)} h`;
  if (seconds >= HOUR) return `${whole(HOUR)} h ${whole(MINUTE, HOUR)} min`;
  return `${whole(MINUTE)}:${`${whole(1, MINUTE)}`.padStart(2, "0")}`;
}

/** Starts the clock, and returns what sets it. It does not rely on this computer's time of day. */
export function startClock() {
  const clock = byId("clock");
  /** @type {{deadline: number, pace: number, mine: boolean} | null} */
  let turn = null;
  let warned = false;
  const tick = () => {
    clock.hidden = turn === null;
    const left = Math.max(((turn?.deadline ?? 0) - Date.now()) / 1000, 0);
    const urgent = turn !== null && isRunningOut(turn.pace, left);
    fill(clock, inWords(left)).classList.toggle("urgent", urgent);
    const warning = urgent && Boolean(turn?.mine);
    if (warning && !warned)
      notify("Your time is running out. End your turn, or you lose the game.");
    warned = warning;
  };
  setInterval(tick, 1000);
  /** @param {number | null} seconds @param {number} pace @param {boolean} mine */
  return (seconds, pace, mine) => {
    turn = seconds === null ? null : { deadline: Date.now() + seconds * 1000, pace, mine };
    tick();
  };
}
