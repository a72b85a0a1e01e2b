// The menu of the units that a building can make.

/** @import {Facts, Options, Seat} from "./types.js" */
import { button, byId, dialogById, el, fill, icon, portrait, unseen } from "./dom.js";
import { strengths, unitFigures } from "./panels.js";

/** @param {Facts} facts @param {Seat} seat @param {Options["builds"][number]} offer
 * @param {() => void} choose */
function offerButton(facts, seat, { unit, refusal }, choose) {
  const { cost, notes } = facts.units[unit];
  const price = el("span", "cost", icon("coin"), cost, unseen(" credits"));
  const offer = button(
    "offer",
    () => refusal === null && choose(),
    portrait(unit, seat),
    el("span", "title", el("b", "", unit), price),
    el("span", "about", unitFigures(facts, unit)),
    el("span", "about", [facts.units[unit].class, ...notes].join(" · ")),
    strengths(facts, unit),
  );
  // One that cannot be bought still takes the focus, so that its reason can be read.
  return Object.assign(offer, { ariaDisabled: `${refusal !== null}`, title: refusal ?? "" });
}

/** The offer that a key leads to. @param {HTMLElement[]} offers @param {string} key */
function offerAfter(offers, key) {
  const here = Math.max(offers.indexOf(/** @type {HTMLElement} */ (document.activeElement)), 0);
  const columns = offers.filter((offer) => offer.offsetTop === offers[0].offsetTop).length;
  /** @type {Record<string, number>} */
  const targets = {
    ArrowLeft: here - 1,
    ArrowRight: here + 1,
    ArrowUp: here - columns,
    ArrowDown: here + columns,
    Home: 0,
    End: offers.length - 1,
  };
  return key in targets ? (offers[targets[key]] ?? offers[here]) : undefined;
}

export const closeBuildMenu = () => dialogById("build").close();

/**
 * @param {Facts} facts @param {Seat} seat @param {string} title @param {Options["builds"]} builds
 * @param {{build: (unit: string) => void, next: () => void}} choices
 */
export function openBuildMenu(facts, seat, title, builds, { build, next }) {
  const dialog = dialogById("build");
  const leave = (/** @type {() => void} */ then) => {
    dialog.close();
    then();
  };
  const offers = builds.map((it) =>
    offerButton(facts, seat, it, () => leave(() => build(it.unit))),
  );
  dialog.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [offer, letter] = [
      offerAfter(offers, event.key),
      !event.repeat && event.key.toLowerCase(),
    ];
    if (offer) offer.focus();
    else if (letter === "a") offers.find((it) => it === document.activeElement)?.click();
    else if (letter === "n") leave(next);
    else return;
    event.preventDefault();
  };
  fill(byId("build-title"), title);
  fill(byId("offers"), ...offers);
  // When it closes, the focus goes back to where it was.
  byId("board").focus();
  dialog.showModal();
  (offers.find((offer) => offer.ariaDisabled === "false") ?? offers[0])?.focus();
}
