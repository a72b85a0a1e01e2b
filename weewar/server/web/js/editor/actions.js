// What is done with a whole draft: playing, publishing, exporting and duplicating it.

/** @import {Seat} from "../types.js" */
/** @import {Draft} from "./drafts.js" */
import { byId, dialogById, el, fill } from "../dom.js";
import { messageOf, request, requestJson } from "../request.js";
import { createDraft } from "./drafts.js";
import { field, formById } from "./settings.js";
import { encode, named, withInfo } from "./sketch.js";

let hiding = 0;

/** @param {string} text */
function notify(text) {
  fill(byId("notice"), text);
  clearTimeout(hiding);
  hiding = setTimeout(() => fill(byId("notice")), 8000);
}

/** @param {Draft} draft @param {string | null} logIn Where a guest logs in. */
export function listenToActions(draft, logIn) {
  /** @type {(button: Element, work: () => Promise<void> | void) => void} */
  const on = (button, work) =>
    button.addEventListener("click", async () => {
      if (button.ariaDisabled) return;
      button.ariaDisabled = "true";
      draft.commit();
      fill(byId("notice"));
      try {
        await work();
      } catch (error) {
        notify(messageOf(error));
      }
      button.ariaDisabled = null;
    });
  on(byId("play"), () => (logIn ? location.assign(logIn) : play(draft)));
  on(byId("publish"), () => (logIn ? location.assign(logIn) : publish(draft)));
  on(byId("duplicate"), () => {
    const copy = named(draft.sketch, `${draft.sketch.info.title} (copy)`);
    location.assign(createDraft(copy, draft.origin && { ...draft.origin, revises: false }));
  });
  for (const button of document.querySelectorAll("[data-export]")) {
    on(button, () => save(draft, `${button.getAttribute("data-export")}`));
  }
}

/** Offers the seats that start with something. @param {Seat[]} seats */
export function showSeats(seats) {
  const menu = field(formById("trial"), "seat");
  const chosen = menu.value;
  if (!seats.length || menu.textContent === seats.join("")) return;
  fill(menu, ...seats.map((seat) => new Option(seat, seat, false, seat === chosen)));
}

/** @param {Draft} draft */
async function play(draft) {
  const form = formById("trial");
  const { game } = await requestJson("/editor/play", {
    sketch: encode(draft.sketch),
    seat: field(form, "seat").value || null,
    level: field(form, "level").value,
    evened: field(form, "evened").checked,
  });
  location.assign(`/game/${game}`);
}

/** @param {Draft} draft */
async function publish(draft) {
  const before = draft.origin;
  const wanted = { sketch: encode(draft.sketch), origin: before };
  const { origin, replaced, sketch } = await requestJson("/editor/publish", wanted);
  const { id, revision, creator, maker } = sketch.info;
  draft.origin = origin;
  draft.sketch = withInfo(draft.sketch, { id, revision, creator, maker });
  draft.save();

  let news = `It is map ${id}. When you publish it again, the new revision takes its place.`;
  if (id === before?.map || !origin.revises) {
    news = `The library has just this map already, as map ${id}.`;
  } else if (replaced) {
    news = `Revision ${revision} is map ${id}, in the place of map ${before?.map}. Games on that one go on as they were.`;
  } else if (before?.revises) {
    news = `Map ${before.map} had been replaced or deleted meanwhile, so this is a map of its own, number ${id}.`;
  }
  const dialog = dialogById("published");
  dialog.querySelector("p")?.replaceChildren(news);
  dialog.querySelector("a")?.setAttribute("href", `/map/${id}`);
  dialog.showModal();
}

/** @param {Draft} draft @param {string} format */
async function save({ sketch }, format) {
  const href = URL.createObjectURL(await request(`/editor/export.${format}`, encode(sketch)));
  Object.assign(el("a", ""), { href, download: `${sketch.info.title || "map"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
