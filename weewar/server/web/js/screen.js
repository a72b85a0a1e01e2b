// The screen that a live game, a replay and the offline file all share.

import { Animator } from "./animator.js";
/** @import {Coord, Scene, Seat} from "./types.js" */
import { Board } from "./board.js";
import { byId, dataById, el, emblem, fill, onKeys } from "./dom.js";
import { listenToKeys, listenToPointers } from "./gestures.js";
import { showHex, showLog, showPlayers } from "./panels.js";
import { Timeline } from "./timeline.js";

const LOG_LINES = 40;

/** The steps of a finished game, which the browser keeps apart from its page. */
async function fetchHistory() {
  for (;;) {
    const history = await fetch(`${location.pathname}/history.json`)
      .then((reply) => (reply.ok ? reply.json() : null))
      .catch(() => null);
    fill(byId("offline"), !history && "Reconnecting…").hidden = Boolean(history);
    if (history) return history;
    await new Promise((done) => setTimeout(done, 2000));
  }
}

export class Screen {
  /** The seat of whoever is looking, if they play. @type {Seat | null} */
  me = null;
  /** Whether it is really the viewer's turn, whatever step is on show. */
  isMyTurn = () => false;
  /** What the top bar says at the last step, in place of whose turn it is. */
  status = "";
  /** Called whenever the step shown, or whether steps are playing, changes. */
  onChange = () => {};
  /** @type {(at: Coord | null) => void} */
  onPoint = () => {};
  /** @type {Coord | null} */
  #described = null;

  /** Opens the scene that the server wrote into the page. */
  static async open() {
    /** @type {Scene} */
    const scene = dataById("scene");
    const timeline = new Timeline(scene.history ?? (await fetchHistory()));
    const canvas = /** @type {HTMLCanvasElement} */ (byId("board"));
    return new Screen(scene, timeline, await Board.make(canvas, scene, () => timeline.state));
  }

  /** @param {Scene} scene @param {Timeline} timeline @param {Board} board */
  constructor(scene, timeline, board) {
    this.scene = scene;
    this.timeline = timeline;
    this.board = board;
    this.animator = new Animator(board, timeline, () => this.refresh());
    listenToPointers(board);
    listenToKeys(board);
    board.onPoint = (at) => {
      this.#describe(at);
      // Only where the keys point: a screen reader would chatter at every move of the mouse.
      if (board.canvas.matches(":focus-visible")) {
        const lines = [...byId("look").querySelectorAll("h3, p")];
        fill(byId("spoken"), lines.map((line) => line.textContent).join(". "));
      }
      this.onPoint(at);
    };
    this.#wireView();
  }

  #wireView() {
    const { board } = this;
    const view = (/** @type {() => void} */ change) => () => {
      change();
      board.redraw();
    };
    const closer = view(() => board.camera.zoomBy(1.3));
    const farther = view(() => board.camera.zoomBy(1 / 1.3));
    const whole = view(() => board.camera.fit());
    byId("zoom-in").onclick = closer;
    byId("zoom-out").onclick = farther;
    byId("zoom-fit").onclick = whole;
    onKeys({ "+": closer, "=": closer, "-": farther, 0: whole });
    const toggle = byId("drawer");
    toggle.onclick = () => {
      toggle.ariaExpanded = `${byId("side").classList.toggle("open")}`;
    };
  }

  /** @param {Coord | null} at */
  #describe(at) {
    this.#described = at ?? this.#described;
    if (this.#described) showHex(this.scene, this.board, this.timeline.state, this.#described);
  }

  /** @param {Seat} seat */
  nameOf(seat) {
    return this.scene.players.find((player) => player.seat === seat)?.name ?? seat;
  }

  /** Whose turn it is, or how the game ended. */
  headline() {
    const { current, ending } = this.timeline.state;
    const seat = ending ? ending.winner : current;
    if (this.status && !this.timeline.next) return [this.status];
    if (!seat) return ["Draw"];
    if (seat === this.me && (ending || this.isMyTurn()))
      return [emblem(seat), ending ? "You win" : "Your turn"];
    return [
      emblem(seat),
      el("span", "", el("bdi", "", this.nameOf(seat)), ending ? " wins" : "’s turn"),
    ];
  }

  refresh() {
    const { scene, timeline } = this;
    const limit = scene.round_limit ? ` of ${scene.round_limit}` : "";
    fill(byId("round"), `Round ${timeline.state.round}${limit}`);
    // It is announced each time that it is written.
    const headline = el("span", "headline", ...this.headline());
    if (!byId("turn").firstChild?.isEqualNode(headline)) fill(byId("turn"), headline);
    showPlayers(scene.players, timeline.state);
    showLog(timeline.recent(LOG_LINES));
    this.#describe(null);
    this.board.redraw();
    this.onChange();
  }
}
