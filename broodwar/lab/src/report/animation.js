// Plays the clips of a comparison on two screens.

/**
 * One stored frame.
 * @typedef {object} Shot
 * @property {number} minerals Delivered since the game began.
 * @property {number} [gas] The same, in a game with a refinery.
 * @property {number[][]} workers Those not inside it, each as id, x and y from the origin, and 2 * activity + cargo.
 * @property {string} patches A letter for each: 1 busy, 0 free, x mined out.
 * @property {number[]} [building] Left, top, right and bottom of a building put up in the game.
 */

/**
 * @typedef {object} Clip
 * @property {string} technique
 * @property {{x: number, y: number}} origin
 * @property {number} first The frame of the first shot.
 * @property {number} step Frames between shots.
 * @property {Shot[]} shots
 */

const ACTIVITIES = ["mining", "walking", "at-patch", "at-depot", "idle"];
const FRAME_MS = 42;

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${selector}`);
}

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
}

/** @type {Clip[]} */
const clips = JSON.parse(find(document, "#clips", HTMLScriptElement).text);
const { first, step, origin, shots: { length } } = clips[0];
const play = find(document, "#play", HTMLButtonElement);
const seek = find(document, "#seek", HTMLInputElement);
const speed = find(document, "#speed", HTMLSelectElement);
const screens = [...document.querySelectorAll(".screen")];

/** Shots from the start, with a fraction. */
let position = 0;
let playing = false;

/** @param {Element} screen */
function drawScreen(screen) {
  const { shots } = clips[find(screen, "select", HTMLSelectElement).selectedIndex];
  const shot = shots[Math.floor(position)];
  const next = shots[Math.ceil(position)];
  const between = position % 1;
  const gas = shot.gas === undefined ? "" : `, ${shot.gas} gas`;
  find(screen, "output", HTMLOutputElement).value = `${shot.minerals} minerals${gas}`;
  screen.querySelectorAll(".patch").forEach((patch, index) => {
    patch.classList.toggle("free", shot.patches[index] === "0");
    patch.classList.toggle("gone", shot.patches[index] === "x");
  });
  const [x, y, right, bottom] = shot.building ?? [0, 0, 0, 0];
  set(find(screen, ".building", SVGRectElement), { x, y, width: right - x, height: bottom - y });

  const group = find(screen, ".workers", SVGGElement);
  while (group.children.length > shot.workers.length) group.lastChild?.remove();
  shot.workers.forEach(([id, x, y, state], index) => {
    const [, toX, toY] = next.workers.find((worker) => worker[0] === id) ?? [id, x, y];
    const dot =
      group.children[index] ?? group.appendChild(document.createElementNS(group.namespaceURI, "circle"));
    set(dot, {
      cx: origin.x + x + (toX - x) * between,
      cy: origin.y + y + (toY - y) * between,
      r: 9,
      class: `${ACTIVITIES[state >> 1]} ${state & 1 ? "loaded" : ""}`,
    });
  });
}

function draw() {
  screens.forEach(drawScreen);
  seek.valueAsNumber = position;
  find(document, "#frame", HTMLOutputElement).value = `frame ${first + Math.floor(position * step)}`;
}

/** @param {boolean} on */
function setPlaying(on) {
  playing = on && length > 1;
  play.textContent = playing ? "Pause" : "Play";
}

let then = 0;

/** @param {number} now */
function tick(now) {
  if (playing) {
    // A hidden tab gets no ticks, and should not leap when it is shown again.
    const frames = (Math.min(now - then, 100) / FRAME_MS) * Number(speed.value);
    position = (position + frames / step) % (length - 1);
    draw();
  }
  then = now;
  requestAnimationFrame(tick);
}

seek.max = `${length - 1}`;
seek.addEventListener("input", () => {
  position = seek.valueAsNumber;
  setPlaying(false);
  draw();
});
play.addEventListener("click", () => setPlaying(!playing));
for (const screen of screens) screen.addEventListener("change", draw);
setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
draw();
requestAnimationFrame(tick);

export {};
