// The time left in the present turn.

import { byId, fill } from "./dom.js";

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];

/** @param {number} seconds */
function inWords(seconds) {
  const whole = (/** @type {number} */ unit, within = Infinity) =>
    Math.floor((seconds % within) / unit);
  if (seconds >= DAY) return `${whole(DAY)} d ${whole(HOUR, DAY)} h`;
  if (seconds >= HOUR) return `${whole(HOUR)} h ${whole(MINUTE, HOUR)} min`;
  return `${whole(MINUTE)}:${`${whole(1, MINUTE)}`.padStart(2, "0")}`;
}

/** Starts the clock, and returns what sets it. It does not rely on this computer's time of day. */
export function startClock() {
  const clock = byId("clock");
  /** @type {number | null} */
  let deadline = null;
  const tick = () => {
    clock.hidden = deadline === null;
    const left = Math.max(((deadline ?? 0) - Date.now()) / 1000, 0);
    fill(clock, inWords(left)).classList.toggle("urgent", left < MINUTE);
  };
  setInterval(tick, 1000);
  return (/** @type {number | null} */ seconds) => {
    deadline = seconds === null ? null : Date.now() + seconds * 1000;
    tick();
  };
}
