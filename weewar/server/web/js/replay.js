// The controls of a replay.

/** @import {Screen} from "./screen.js" */
import { byId, fill, icon, onKeys } from "./dom.js";
import { plot } from "./plot.js";

/** @param {Screen} screen */
export function controlReplay(screen) {
  const { timeline, animator, board } = screen;
  const slider = /** @type {HTMLInputElement} */ (byId("position"));
  const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
  const turns = timeline.turnStarts();
  /** Where a single step that is being shown will end, so that quick presses add up. */
  let heading = 0;
  let running = false;

  const seek = (/** @type {number} */ cursor) => {
    running = false;
    heading = 0;
    animator.seek(cursor);
  };
  const here = () => Math.max(timeline.cursor, heading);
  const moves = {
    "to-start": () => seek(0),
    "back-turn": () => seek(turns.findLast((start) => start < here()) ?? 0),
    back: () => seek(here() - 1),
    play() {
      if (running) return seek(timeline.cursor);
      seek(timeline.next ? here() : 0);
      running = true;
      animator.play();
    },
    forward() {
      seek(here());
      heading = Math.min(timeline.cursor + 1, timeline.end);
      animator.play(heading);
    },
    "forward-turn": () => seek(turns.find((start) => start > here()) ?? timeline.end),
    "to-end": () => seek(timeline.end),
  };
  for (const [id, move] of Object.entries(moves)) byId(id).onclick = move;
  board.arrowsPoint = false;
  onKeys({
    Home: moves["to-start"],
    ArrowUp: moves["back-turn"],
    ArrowLeft: moves.back,
    " ": moves.play,
    ArrowRight: moves.forward,
    ArrowDown: moves["forward-turn"],
    End: moves["to-end"],
  });
  slider.max = `${timeline.end}`;
  slider.oninput = () => seek(slider.valueAsNumber);
  speed.onchange = () => {
    animator.speed = Number(speed.value);
    // It would keep the up and down arrows for itself.
    board.canvas.focus();
  };

  const plots = [
    plot("Army value", "army", timeline, seek),
    plot("Income", "income", timeline, seek),
  ];
  fill(byId("plots"), ...plots.map((it) => it.element));
  // A game that was stopped, or saved before its end, is nobody's turn at its last step.
  if (!timeline.steps.at(-1)?.patch.ending) screen.status = "No result";
  const play = byId("play");
  screen.onChange = () => {
    running &&= animator.playing;
    const label = running ? "Pause" : "Play";
    if (play.ariaLabel !== label) fill(play, icon(label.toLowerCase())).ariaLabel = label;
    byId("outcome").hidden = Boolean(timeline.next);
    slider.value = `${timeline.cursor}`;
    fill(byId("step"), `${timeline.cursor} / ${timeline.end}`);
    for (const it of plots) it.follow();
    board.canvas.ariaBusy = `${animator.playing}`;
  };
  screen.refresh();
}
