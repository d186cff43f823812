// The mouse in the view, sent to the project's Pointer.

import { byId, setText } from "./dom.js";
import { call, explain } from "./rpc.js";

/** @typedef {import("./view.js").Point} Point */

const REPEAT_MS = 400; // the server lets go of a mouse that it has not heard of for a while
const REST_MS = 8; // between two calls
const BUTTONS = [
  { name: "left", number: 0, bit: 1 },
  { name: "right", number: 2, bit: 2 },
];

export class Pointer {
  #view = byId("view");
  #toWorld;
  /** @type {Point | null} */
  #place = null; // on the screen, since the world may be panned beneath it
  /** @type {Set<string>} */
  #down = new Set();
  /** @type {(Point & {button: string})[]} */
  #clicks = []; // that have yet to be sent
  #isWanted = false;
  #isPaused = false;
  #isSending = false;
  #isStale = false;
  #problem = "";

  /** @param {(point: Point) => Point} toWorld */
  constructor(toWorld) {
    this.#toWorld = toWorld;
    const view = this.#view;
    view.addEventListener("pointerdown", (event) => {
      if (this.takes(event)) {
        view.setPointerCapture(event.pointerId); // to hear of a release outside
      }
      this.#track(event);
    });
    view.addEventListener("pointermove", (event) => this.#track(event));
    view.addEventListener("pointerup", (event) => this.#track(event));
    view.addEventListener("pointerleave", () => this.#leave());
    view.addEventListener("contextmenu", (event) => {
      if (this.#isPlaying && !event.shiftKey) {
        event.preventDefault();
      }
    });
    addEventListener("pagehide", () => this.#leave());
    setInterval(() => this.#place && this.#send(), REPEAT_MS);
  }

  /** @returns {boolean} */
  get #isPlaying() {
    return this.#isWanted && !this.#isPaused;
  }

  /**
   * @param {boolean} isWanted Whether the project has a Pointer.
   * @param {boolean} isPaused
   * @returns {void}
   */
  update(isWanted, isPaused) {
    this.#isWanted = isWanted;
    this.#isPaused = isPaused;
    if (!this.#isPlaying) {
      this.#leave();
    }
    this.#view.classList.toggle("playing", this.#isPlaying);
    const hint = this.#problem || "Clicks go to the game. Hold Shift, or pause, to select and pan";
    setText(byId("mouse"), this.#isPlaying ? hint : "");
  }

  /**
   * @param {PointerEvent} event
   * @returns {boolean} Whether it is a press that belongs to the game.
   */
  takes(event) {
    return this.#isPlaying && !event.shiftKey && this.#pressed(event) !== undefined;
  }

  /**
   * A second button's press comes as a move.
   * @param {PointerEvent} event
   * @returns {string | undefined}
   */
  #pressed(event) {
    return BUTTONS.find(({ number, bit }) => event.button === number && event.buttons & bit)?.name;
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #track(event) {
    if (!this.#isPlaying) {
      return;
    }
    this.#place = { x: event.offsetX, y: event.offsetY };
    const button = this.takes(event) && this.#pressed(event);
    if (button) {
      this.#down.add(button);
      this.#clicks.push({ ...this.#toWorld(this.#place), button });
    }
    for (const { name } of BUTTONS.filter(({ bit }) => !(event.buttons & bit))) {
      this.#down.delete(name);
    }
    this.#send();
  }

  /** @returns {void} */
  #leave() {
    if (this.#place) {
      this.#place = null;
      this.#down.clear();
      this.#send();
    }
  }

  /**
   * One call at a time. Moves in between are dropped, and clicks are kept.
   * @returns {Promise<void>}
   */
  async #send() {
    this.#isStale = true;
    while (this.#isStale && !this.#isSending) {
      this.#isStale = false;
      this.#isSending = true;
      const layer = {
        ...(this.#place && this.#toWorld(this.#place)),
        over: this.#place !== null,
        down: [...this.#down],
        queue: { $append: this.#clicks.splice(0) },
      };
      this.#problem = await call("inspector.pointer", layer).then(() => "", explain);
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
      this.#isSending = false;
    }
  }
}
