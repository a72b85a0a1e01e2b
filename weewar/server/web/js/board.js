// The board on its canvas. It draws only when something has changed.

/** @import {Coord, Point, Scene, Unit} from "./types.js" */
/** @import {State} from "./timeline.js" */
import { Camera } from "./camera.js";
import { prefersReducedMotion } from "./dom.js";
import { Ground } from "./ground.js";
import { between, centre, hexAt, key, nearest, same, touches } from "./hex.js";
import { ALARM, GOLD, Painter, SKY } from "./paint.js";
import { Sprites } from "./sprites.js";

/**
 * @typedef {object} Marks What is drawn to explain the chosen unit and its order.
 * @property {Coord} [chosen]
 * @property {Coord[]} [reach]
 * @property {Coord[]} [secondMove] What an aircraft reaches only with both of its moves.
 * @property {Coord[]} [range]
 * @property {Coord[]} [warnings]
 * @property {Coord[]} [targets]
 * @property {Coord} [aim]
 * @property {Coord[]} [path] From the chosen unit to where it would stand.
 * @property {Coord[]} [way] The same, for a hex that is only pointed at.
 * @property {Coord[][]} [route]
 *
 * @typedef {{ms: number, start: number, draw: (share: number) => void, done: () => void}} Effect
 */

/** How long the zoom must rest before the art is drawn again for it, in milliseconds. */
const SETTLE = 120;
/** The least zoom at which a finger can pick out a hex. */
const PLAYABLE_ZOOM = 0.62;

export class Board {
  /** @type {Marks} */
  marks = {};
  /** @type {{ready: Coord[], factories: Coord[], threat: Coord[]}} */
  highlights = { ready: [], factories: [], threat: [] };
  /** The hexes that a lesson asks the player to reach. @type {Coord[]} */
  flags = [];
  /** The hex of a unit that an effect draws in its stead. @type {Coord | null} */
  lifted = null;
  /** The hex under the mouse, or where the arrow keys have gone. @type {Coord | null} */
  pointer = null;
  /** Whether the arrow keys and Enter are the board's. A replay has other uses for them. */
  arrowsPoint = true;
  /** @type {(at: Coord | null) => void} */
  onPoint = () => {};
  /** @type {(at: Coord | null, byKey?: boolean) => void} */
  onChoose = () => {};
  /** Draws over the units. @type {(painter: Painter, view: import("./hex.js").Box) => void} */
  overlay = () => {};
  /** @type {Set<Effect>} */
  #effects = new Set();
  #frame = 0;
  #settling = 0;
  #lastScale = 0;
  #state;

  /** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {() => State} state */
  static async make(canvas, scene, state) {
    return new Board(canvas, scene, state, await Sprites.load(scene.players.map((it) => it.seat)));
  }

  /** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {() => State} state
   * @param {Sprites} sprites */
  constructor(canvas, scene, state, sprites) {
    this.canvas = canvas;
    this.#state = state;
    this.ground = new Ground(scene.tiles, sprites);
    this.camera = new Camera(this.ground.box);
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.painter = new Painter(pen, sprites, scene);
    const measure = () => this.camera.resize(canvas.clientWidth, canvas.clientHeight);
    measure();
    new ResizeObserver(() => {
      measure();
      this.redraw();
    }).observe(canvas);
  }

  /** Shows a map of another size. @param {Scene["tiles"]} tiles */
  setTiles(tiles) {
    this.ground = new Ground(tiles, this.painter.sprites);
    this.camera.setBoard(this.ground.box);
    this.pointAt(null);
  }

  /** @param {Point} screen */
  hexUnder(screen) {
    const at = hexAt(this.camera.toBoard(screen));
    return this.ground.tiles.has(key(at)) ? at : null;
  }

  /** @param {Coord | null} at */
  pointAt(at) {
    if (at === this.pointer || same(at, this.pointer)) return;
    this.pointer = at;
    this.onPoint(at);
    this.redraw();
  }

  /** Moves the pointer to the next hex in a direction, over any hole. @param {Coord} direction */
  stepPointer([dx, dy]) {
    const hexes = [...this.ground.tiles.values()].map((tile) => tile.at);
    const from = this.pointer;
    const ahead = from
      ? hexes.filter(([x, y]) => (x - from[0]) * dx + (y - from[1]) * dy > 0)
      : hexes;
    if (!ahead.length) return;
    const wanted = from ? centre([from[0] + dx, from[1] + dy]) : this.camera.middle;
    const next = nearest(ahead, (at) => at, wanted);
    this.pointAt(next);
    this.reveal([next]);
  }

  /** Starts on some hexes, if the whole board would be too small to play on. @param {Coord[]} hexes */
  startNear(hexes) {
    if (!hexes.length || this.camera.zoom >= PLAYABLE_ZOOM) return;
    const points = hexes.map(centre);
    const mean = points.reduce((sum, point, index) => between(sum, point, 1 / (index + 1)));
    this.camera.zoom = PLAYABLE_ZOOM * 1.15;
    this.camera.moveTo(this.camera.framing(centre(nearest(hexes, (at) => at, mean))));
    this.redraw();
  }

  /** Glides to some hexes, unless they are all in view. @param {Coord[]} hexes */
  async reveal(hexes) {
    const [{ camera }, points] = [this, hexes.map(centre)];
    if (points.every((point) => camera.shows(point))) return;
    const from = camera.middle;
    const to = camera.framing(between(points[0], points[points.length - 1], 0.5));
    const glide = (/** @type {number} */ share) =>
      camera.moveTo(between(from, to, share * (2 - share)));
    await this.animate(prefersReducedMotion() ? 0 : 260, glide);
    this.redraw();
  }

  /** Calls `draw` in each frame for a while, over all else, with the share of the time gone.
   * @param {number} ms @param {(share: number) => void} draw @returns {Promise<void>} */
  animate(ms, draw) {
    this.redraw();
    return new Promise((done) => this.#effects.add({ ms, start: performance.now(), draw, done }));
  }

  stopAnimations() {
    for (const { done } of this.#effects) done();
    this.#effects.clear();
    this.lifted = null;
    this.redraw();
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  }

  /** Sets the pen to board units. While the zoom changes, the old sprites are stretched. */
  #aim() {
    const { canvas, camera, painter } = this;
    const [width, height] = [camera.width, camera.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const scale = camera.zoom * devicePixelRatio;
    const stretch = scale / painter.sprites.scale;
    if (!this.#lastScale || stretch > 2 || stretch < 0.7) painter.sprites.rescale(scale);
    if (scale !== this.#lastScale) {
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => {
        painter.sprites.rescale(scale);
        this.redraw();
      }, SETTLE);
    }
    this.#lastScale = scale;
    const { left, top } = camera.view;
    painter.pen.resetTransform();
    painter.pen.clearRect(0, 0, width, height);
    painter.pen.setTransform(
      scale,
      0,
      0,
      scale,
      -Math.round(left * scale),
      -Math.round(top * scale),
    );
    painter.pen.imageSmoothingEnabled = scale !== painter.sprites.scale;
    canvas.dataset.view = JSON.stringify({ left, top, zoom: camera.zoom });
  }

  #draw() {
    this.#aim();
    const { painter, marks, highlights } = this;
    const [{ view }, { units, owners }] = [this.camera, this.#state()];
    /** @param {Coord[]} hexes */
    const seen = (hexes = []) => hexes.map(centre).filter((point) => touches(view, point));

    this.ground.paint(painter.pen, view, owners);
    for (const point of seen(
      [...units.values()].map((it) => it.hex).filter((at) => this.ground.isBusy(at)),
    )) {
      painter.clearing(point);
    }
    for (const point of seen(highlights.threat)) painter.threat(point);
    if (marks.range) painter.region(marks.range, `${ALARM}38`, ALARM);
    if (marks.secondMove) painter.region(marks.secondMove, `${SKY}47`, SKY);
    if (marks.reach) painter.region(marks.reach, "#ffffff59", "#fff");
    for (const at of this.flags) painter.goal(at);
    for (const point of seen(marks.warnings)) painter.warning(point);
    for (const point of seen(highlights.ready)) painter.ready(point);
    for (const point of seen(highlights.factories)) painter.factory(point);
    if (marks.chosen) painter.outline(marks.chosen, GOLD, 4);
    if (marks.path || marks.way) painter.line(marks.path ?? marks.way ?? [], GOLD);
    if (marks.chosen && marks.route) painter.route(marks.chosen, marks.route);
    if (this.pointer) painter.outline(this.pointer, "#fff", 2);
    for (const at of marks.targets ?? []) painter.sights(at, same(at, marks.aim));
    for (const unit of units.values()) this.#drawUnit(unit, view);
    this.overlay(painter, view);
    this.#drawEffects();
  }

  /** @param {Unit} unit @param {import("./hex.js").Box} view */
  #drawUnit(unit, view) {
    const { painter, marks } = this;
    const point = centre(unit.hex);
    if (marks.path && marks.path.length > 1 && same(unit.hex, marks.chosen)) {
      painter.unit(unit, centre(marks.path[marks.path.length - 1]));
      painter.pen.globalAlpha = 0.4;
    }
    if (touches(view, point) && !same(unit.hex, this.lifted)) {
      painter.unit(unit, point, unit.stage === "done" && !unit.capture_left);
    }
    painter.pen.globalAlpha = 1;
  }

  #drawEffects() {
    const { pen } = this.painter;
    if (this.#effects.size) this.redraw();
    for (const effect of this.#effects) {
      const gone = performance.now() - effect.start;
      pen.save();
      effect.draw(gone < effect.ms ? gone / effect.ms : 1);
      pen.restore();
      if (gone < effect.ms) continue;
      this.#effects.delete(effect);
      effect.done();
    }
  }
}
