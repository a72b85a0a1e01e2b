// Which lessons have been solved. Only the browser knows.

import { stored } from "./storage.js";

/** A list of the lessons' names. */
const memory = stored("localStorage", "solved lessons");

/** @returns {string[]} */
const solved = () => [memory.load() ?? []].flat();

/** @param {string} name */
export const noteSolved = (name) => memory.save([...new Set([...solved(), name])]);

/** Marks the solved lessons on a page that lists them, and leads its button to the first other. */
export function markSolvedLessons() {
  const names = solved();
  const cards = [...document.querySelectorAll("[data-lesson]")];
  const open = cards.filter((card) => !names.includes(card.getAttribute("data-lesson") ?? ""));
  for (const card of cards) {
    card.querySelector(".tag")?.toggleAttribute("hidden", open.includes(card));
  }
  const button = document.querySelector("[data-next-lesson]");
  if (!button || open.length === cards.length) return;
  const next = open.at(0)?.querySelector("a");
  if (next) {
    button.setAttribute("href", next.pathname);
    button.textContent = `Go on with lesson ${cards.indexOf(open[0]) + 1}`;
  } else {
    button.nextElementSibling?.classList.add("primary");
    button.remove();
  }
}
