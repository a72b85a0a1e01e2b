// Which part of the board the screen shows.

/** @import {Point} from "./types.js" */
/** @import {Box} from "./hex.js" */
import { WIDTH } from "./hex.js";

const CLOSEST = 2.2;
const CLOSEST_FIT = 1.5;

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Camera {
  /** The point of the board in the middle of the screen. */
  middle = { x: 0, y: 0 };
  /** Screen pixels to a unit of the board. */
  zoom = 1;
  width = 1;
  height = 1;
  /** Whether it still shows the whole board, and so should after the window changes size. */
  fitted = true;
  #board;

  /** @param {Box} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {Box} board */
  setBoard(board) {
    this.#board = board;
    this.fit();
  }

  get #fittingZoom() {
    const { left, top, right, bottom } = this.#board;
    return Math.min(this.width / (right - left), this.height / (bottom - top), CLOSEST_FIT);
  }

  /** @returns {Box} */
  get view() {
    const { x: left, y: top } = this.toBoard({ x: 0, y: 0 });
    return {
      left,
      top,
      right: left + this.width / this.zoom,
      bottom: top + this.height / this.zoom,
    };
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    this.width = Math.max(width, 1);
    this.height = Math.max(height, 1);
    if (this.fitted) this.fit();
  }

  fit() {
    const { left, top, right, bottom } = this.#board;
    this.zoom = this.#fittingZoom;
    this.middle = { x: (left + right) / 2, y: (top + bottom) / 2 };
    this.fitted = true;
  }

  /** @param {Point} point */
  toBoard({ x, y }) {
    return {
      x: this.middle.x + (x - this.width / 2) / this.zoom,
      y: this.middle.y + (y - this.height / 2) / this.zoom,
    };
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return {
      x: (x - this.middle.x) * this.zoom + this.width / 2,
      y: (y - this.middle.y) * this.zoom + this.height / 2,
    };
  }

  /** Whether the hex around a point is wholly in view. @param {Point} point */
  shows({ x, y }) {
    const { left, top, right, bottom } = this.view;
    return Math.min(x - left, right - x, y - top, bottom - y) > WIDTH * 0.6;
  }

  /** Looks at a point. The board can never be lost off the screen. @param {Point} point */
  moveTo({ x, y }) {
    const { left, top, right, bottom } = this.#board;
    this.middle = { x: clamp(x, left, right), y: clamp(y, top, bottom) };
    this.fitted = false;
  }

  /** The nearest middle to a point that wastes no room beside the board. @param {Point} point */
  framing({ x, y }) {
    const { left, top, right, bottom } = this.#board;
    /** @type {(value: number, low: number, high: number, room: number) => number} */
    const inside = (value, low, high, room) =>
      high - low < room ? (low + high) / 2 : clamp(value, low + room / 2, high - room / 2);
    return {
      x: inside(x, left, right, this.width / this.zoom),
      y: inside(y, top, bottom, this.height / this.zoom),
    };
  }

  /** Drags the board by so many screen pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.moveTo({ x: this.middle.x - dx / this.zoom, y: this.middle.y - dy / this.zoom });
  }

  /** Zooms, keeping one point of the screen still. @param {number} factor */
  zoomBy(factor, still = { x: this.width / 2, y: this.height / 2 }) {
    const held = this.toBoard(still);
    this.zoom = clamp(this.zoom * factor, this.#fittingZoom * 0.8, CLOSEST);
    const drifted = this.toScreen(held);
    this.pan(still.x - drifted.x, still.y - drifted.y);
  }
}
