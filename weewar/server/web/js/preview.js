// A map as its games begin, on the map's own page, and the test of whether it is fair.

import { Board } from "./board.js";
import { byId, dataById } from "./dom.js";
import { Fairness } from "./fairness.js";
import { listenToKeys, listenToPointers } from "./gestures.js";
import { requestJson } from "./request.js";
import { Timeline } from "./timeline.js";

const scene = dataById("scene");
const { state } = new Timeline(scene.history);
const board = await Board.make(
  /** @type {HTMLCanvasElement} */ (byId("board")),
  scene,
  () => state,
);
listenToPointers(board);
listenToKeys(board);

const { map, status, log_in: logIn } = dataById("test");
const fairness = new Fairness(() => requestJson(`/map/${map}/test`, null), logIn);
fairness.onChange = () => board.redraw();
board.overlay = (painter) => fairness.draw(painter);
fairness.follow(status);
board.canvas.ariaBusy = "false";
