// One gesture gives one order. The second half of a double click or tap, and a key that is held
// down, do not reach the controls that give orders.

const GUARDED = "#card, dialog, #take-back, #confirm, #end-turn, #peace";
/** The longest pause within a double click, in milliseconds. */
const PAUSE = 400;
/** How far apart its halves can be, in pixels. */
const [MOUSE_SLIP, FINGER_SLIP] = [4, 32];

/** @type {PointerEvent | null} */
let lastUp = null;
let press = { onBoard: false, touch: false, repeats: false, onAnother: false };

/** @param {Event} event */
const targetOf = (event) => /** @type {Element} */ (event.target);

/** @param {PointerEvent} event */
function notePress(event) {
  const [target, touch] = [targetOf(event), event.pointerType !== "mouse"];
  const near = (/** @type {PointerEvent} */ { clientX, clientY }) =>
    Math.hypot(event.clientX - clientX, event.clientY - clientY) <=
    (touch ? FINGER_SLIP : MOUSE_SLIP);
  press = {
    onBoard: target.id === "board",
    touch,
    repeats: lastUp !== null && event.timeStamp - lastUp.timeStamp < PAUSE && near(lastUp),
    onAnother: lastUp !== null && (targetOf(lastUp).id === "board") !== (target.id === "board"),
  };
}

/** Whether the latest press is the second half of a gesture whose first half hit something else,
 * such as a menu that has since closed. */
export const isStrayPress = () => press.repeats && press.onAnother;

/** @param {Event} event */
function swallow(event) {
  if (!targetOf(event).closest(GUARDED)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function guardAgainstDoubleClicks() {
  const first = { capture: true };
  addEventListener("pointerdown", notePress, first);
  addEventListener(
    "pointerup",
    (event) => {
      lastUp = event;
    },
    first,
  );
  addEventListener(
    "keydown",
    (event) => event.repeat && [" ", "Enter"].includes(event.key) && swallow(event),
    first,
  );
  addEventListener(
    "click",
    (event) => {
      // A click that a key made has no count. After a tap on the board, the browser adds a click
      // on whatever has appeared under the finger.
      if (event.detail === 0) return;
      const second = press.touch ? press.repeats : event.detail > 1 || isStrayPress();
      if (second || press.onBoard) swallow(event);
    },
    first,
  );
}
