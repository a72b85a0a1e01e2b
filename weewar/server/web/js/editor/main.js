// The editor's screen: one draft, and everything that shows or changes it.

/** @import {Coord} from "../types.js" */
/** @import {Findings} from "./checks.js" */
/** @import {Sketch} from "./sketch.js" */
import { buttonById, byId, dataById, dialogById, setText } from "../dom.js";
import { Fairness } from "../fairness.js";
import { same } from "../hex.js";
import { requestJson } from "../request.js";
import { listenToActions, showSeats } from "./actions.js";
import { disc } from "./brush.js";
import { Checker, listFlaws, listRaces, sentence } from "./checks.js";
import { Draft } from "./drafts.js";
import { listenToPaintKeys, listenToShortcuts, listenToStrokes } from "./input.js";
import { Palette } from "./palette.js";
import { listenToSettings, showSettings } from "./settings.js";
import { cellAt, encode } from "./sketch.js";
import { View } from "./view.js";

/** All that is known of a hex. @param {Sketch} sketch @param {Findings | null} findings @param {Coord} at */
function describe(sketch, findings, at) {
  const { terrain, owner, unit } = cellAt(sketch, at);
  const ground = [owner, terrain ?? "No hex"].filter(Boolean).join(" ");
  const flaws = findings?.flaws.filter(({ hexes }) => hexes.some((it) => same(it, at))) ?? [];
  const race = findings?.races.find((it) => same(it.at, at));
  const arrivals = race?.arrivals.map(([seat, turn]) => `${seat} in turn ${turn}`);
  return [
    `(${at}) ${ground}${unit ? `, ${unit[1]} ${unit[0]}` : ""}.`,
    ...flaws.map((flaw) => sentence(flaw.message)),
    ...(arrivals ? [`Reached by ${arrivals.join(", ")}.`] : []),
  ].join(" ");
}

/** On a narrow screen, one panel shows at a time. */
function listenToTabs() {
  const tabs = [...document.querySelectorAll(".tabs button")];
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      byId("editor").dataset.tab = `${tab.getAttribute("data-tab")}`;
      for (const other of tabs) other.ariaPressed = `${other === tab}`;
    });
  }
}

/** @param {View} view */
function listenToView(view) {
  const { board } = view;
  const zooms = {
    "zoom-in": () => board.camera.zoomBy(1.3),
    "zoom-out": () => board.camera.zoomBy(1 / 1.3),
    "zoom-fit": () => board.camera.fit(),
    races: () => {
      view.showsRaces = byId("races").matches(":checked");
      byId("race-totals").hidden = !view.showsRaces;
    },
  };
  for (const [id, change] of Object.entries(zooms)) {
    byId(id).onclick = () => {
      change();
      board.redraw();
    };
  }
  zooms.races();
}

/** @param {Draft} draft */
async function edit(draft) {
  const setup = dataById("setup");
  const view = await View.make(
    /** @type {HTMLCanvasElement} */ (byId("board")),
    draft.sketch,
    setup,
  );
  const [{ board }, palette, checker] = [view, new Palette(setup), new Checker()];
  const fairness = new Fairness(
    () => requestJson("/editor/test", encode(draft.sketch)),
    setup.log_in,
  );

  const isBare = () => !draft.past.length && !draft.sketch.cells.some((it) => it.owner || it.unit);
  if (isBare()) palette.choose("brush", `terrain:${setup.buildings[0]}`);
  const showPointed = () => {
    const text = board.pointer ? describe(draft.sketch, view.findings, board.pointer) : "";
    setText(
      byId("pointed"),
      text || (isBare() ? "Begin by giving blue a Base: choose a hex for it." : ""),
    );
    if (board.canvas.matches(":focus-visible")) setText(byId("spoken"), text);
  };
  const showStatus = () => {
    const saved = checker.isOnline ? "Saved in this browser" : "Offline, but saved in this browser";
    const status = setText(
      byId("saved"),
      draft.isSaved ? saved : "Not saved: this browser has no room",
    );
    status.classList.toggle("urgent", !draft.isSaved || !checker.isOnline);
  };
  /** @param {Coord} at */
  const goTo = (at) => {
    board.pointAt(at);
    board.reveal([at]);
  };
  draft.onChange = () => {
    view.show(draft.sketch);
    showSettings(draft.sketch);
    buttonById("undo").disabled = !draft.past.length;
    buttonById("redo").disabled = !draft.future.length;
    showStatus();
    showPointed();
    checker.check(draft.sketch);
  };
  checker.onAnswer = (findings) => {
    showStatus();
    // Old marks would be wrong about what is drawn while the server is away.
    const marks = (/** @type {Findings | null} */ it) => JSON.stringify([it?.flaws, it?.races]);
    const isNews = !findings || marks(findings) !== marks(view.findings);
    view.findings = findings;
    if (isNews) {
      board.redraw();
      listFlaws(findings?.flaws ?? null, goTo);
    }
    if (!findings) return;
    if (isNews) listRaces(findings, setup.seats);
    showSeats(findings.seats);
    fairness.follow(findings.test);
    showPointed();
  };
  fairness.onChange = () => {
    byId("evened").hidden = !fairness.hasCredits;
    board.redraw();
  };
  palette.onChange = (label) => {
    const { layer, name, direction } = palette.brush;
    if (layer === "terrain" && name) view.prepare(name, direction);
    setText(byId("spoken"), label);
    board.redraw();
  };
  board.onPoint = showPointed;
  view.footprint = (at) => (palette.tool === "hand" ? [] : disc(at, palette.radius));
  view.drawHeat = (painter) => fairness.draw(painter);
  byId("undo").onclick = () => draft.undo();
  byId("redo").onclick = () => draft.redo();

  const editor = { board, draft, palette, names: setup };
  listenToStrokes(editor);
  listenToPaintKeys(editor);
  listenToShortcuts(editor);
  listenToSettings(draft, setup.seats);
  listenToActions(draft, setup.log_in);
  listenToView(view);
  listenToTabs();
  draft.onChange();
  board.canvas.ariaBusy = "false";
}

const draft = Draft.open(location.pathname.split("/").at(-1) ?? "");
if (draft) await edit(draft);
else dialogById("missing").showModal();
