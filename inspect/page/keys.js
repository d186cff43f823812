// The keys held in the view, sent to the project's Keyboard.

import { byId, setText } from "./dom.js";
import { call, explain } from "./rpc.js";

const REPEAT_MS = 400; // the server lets go of keys that it has not heard of for a while
const SHORTEST_PRESS_MS = 40; // so that a tap does not fall between two ticks

export class Keys {
  #view = byId("view");
  /** @type {Set<string>} */
  #down = new Set();
  /** @type {Promise<unknown>} */
  #sending = Promise.resolve();
  #unsent = 0;
  #isWanted = false;
  #isPaused = false;
  #hasFocus = false; // as the hint last told the user
  #problem = "";

  constructor() {
    this.#view.addEventListener("keydown", (event) => this.#press(event));
    this.#view.addEventListener("keyup", (event) => {
      if (this.#down.delete(event.code)) {
        this.#send(0);
      }
    });
    this.#view.addEventListener("blur", () => {
      this.#releaseAll();
      this.#problem = "";
      this.#showHint();
    });
    addEventListener("pagehide", () => this.#releaseAll());
    setInterval(() => {
      if (this.#down.size > 0 && this.#unsent === 0) {
        this.#send(0);
      }
    }, REPEAT_MS);
  }

  /**
   * @param {boolean} isWanted Whether the project has a Keyboard.
   * @param {boolean} isPaused
   * @returns {void}
   */
  update(isWanted, isPaused) {
    this.#isWanted = isWanted;
    this.#isPaused = isPaused;
    this.#showHint();
  }

  /**
   * Gives the keys to the game, if it takes any.
   * @returns {void}
   */
  capture() {
    if (this.#isWanted) {
      this.#view.focus();
      this.#showHint();
    }
  }

  /**
   * Hears of a press in the view. By then the browser may have moved the focus, so the hint decides.
   * @returns {boolean} Whether it follows "Click the view to play", and so does nothing else.
   */
  takePress() {
    const isInvited = this.#isWanted && !this.#isPaused && !this.#hasFocus;
    this.capture();
    return isInvited;
  }

  /** @returns {void} */
  #showHint() {
    this.#hasFocus = this.#view.matches(":focus");
    const held = `Keys go to the game${this.#down.size ? ": " : ""}${[...this.#down].join(" ")}`;
    const invitation = this.#isPaused ? "Resume to play" : "Click the view to play";
    const hint = this.#hasFocus ? this.#problem || held : invitation;
    setText(byId("keys"), this.#isWanted ? hint : "");
  }

  /**
   * Tab, the function keys and shortcuts stay the browser's.
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) {
      this.#releaseAll(); // their release may never be heard
    } else if (this.#isWanted && !/^(Tab|F\d+|)$/.test(event.code)) {
      event.preventDefault();
      if (!this.#down.has(event.code)) {
        this.#down.add(event.code);
        this.#send(SHORTEST_PRESS_MS);
      }
    }
  }

  /** @returns {void} */
  #releaseAll() {
    if (this.#down.size > 0) {
      this.#down.clear();
      this.#send(0);
    }
  }

  /**
   * States go one after another, so that they arrive in order.
   * @param {number} hold The milliseconds for which this state stands at least.
   * @returns {void}
   */
  #send(hold) {
    const down = [...this.#down];
    this.#unsent++;
    this.#sending = this.#sending.then(async () => {
      this.#problem = await call("inspector.keys", { down }).then(() => "", explain);
      await new Promise((resolve) => setTimeout(resolve, hold));
      this.#unsent--;
    });
  }
}
