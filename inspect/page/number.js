// A number: typed, dragged by its label, stepped by the arrow keys, or slid between its bounds.

import { make } from "./dom.js";
import { latestOnly } from "./rpc.js";
import { TextBox } from "./textbox.js";
import { limits } from "./value.js";

/** @typedef {import("./value.js").Type} Type */

const PIXELS_A_STEP = 3;
const WIDEST_SLIDER = 1e6; // wider bounds are those of a stored type, which generators write out

/**
 * The power of ten that is a hundredth to a thousandth of a size.
 * @param {number} size
 * @returns {number}
 */
function fineStep(size) {
  return Number(`1e${Math.floor(Math.log10(size)) - 2}`);
}

/**
 * The distance between the schema's bounds, if a slider can span it; otherwise 0.
 * @param {Type} type
 * @returns {number}
 */
function sliderSpan(type) {
  const { least, most } = limits(type, 0);
  const hasTop = type.maximum !== undefined || typeof type.exclusiveMaximum === "number";
  return hasTop && most - least <= WIDEST_SLIDER ? Math.max(0, most - least) : 0;
}

export class NumberEditor {
  #type;
  #box;
  #send;
  /** @type {HTMLInputElement | null} */
  #slider = null;
  #isHeld = false; // by the mouse, and then the world's answers lag behind it

  /**
   * @param {Type} type
   * @param {import("./editor.js").Port} port
   */
  constructor(type, port) {
    this.#type = type;
    this.#send = latestOnly((json) => port.change(json, json));
    this.#box = new TextBox(type.kind, port);
    this.#box.element.addEventListener("keydown", (event) => this.#press(event));
    /** @type {HTMLElement} */
    this.element = make("div", "control number", this.#box.element);
    if (sliderSpan(type) > 0) {
      this.element.prepend(this.#makeSlider(port.name));
    }
    port.label.classList.add("handle");
    port.label.title = `${port.label.title}\nDrag sideways to change it.`.trim();
    port.label.addEventListener("pointerdown", (event) => this.#drag(port.label, event));
  }

  /**
   * @param {string} json
   * @returns {void}
   */
  show(json) {
    if (!this.#isHeld) {
      this.#display(json);
    }
  }

  /**
   * @param {string} json
   * @returns {void}
   */
  #display(json) {
    this.#box.show(json);
    if (this.#slider) {
      this.#slider.value = json;
    }
  }

  /**
   * @param {string} name
   * @returns {HTMLInputElement}
   */
  #makeSlider(name) {
    const slider = make("input", "");
    const step = this.#step(0, 1);
    const { least, most } = this.#range(step);
    Object.assign(slider, { type: "range", min: least, max: most, step, ariaLabel: name });
    slider.title = `${least} to ${most}`;
    slider.addEventListener("input", () => this.#move(slider.valueAsNumber, step));
    slider.addEventListener("pointerdown", () => (this.#isHeld = true));
    for (const end of ["pointerup", "pointercancel", "change", "blur"]) {
      slider.addEventListener(end, () => (this.#isHeld = false));
    }
    this.#slider = slider;
    return slider;
  }

  /**
   * @param {number} value
   * @param {number} pace 10 for coarse steps, and 0.1 for fine ones.
   * @returns {number}
   */
  #step(value, pace) {
    const { kind, multipleOf } = this.#type;
    const step = fineStep(sliderSpan(this.#type) || Math.max(1, Math.abs(value))) * pace;
    const unit = multipleOf ?? (kind === "integer" ? 1 : 0);
    return unit ? unit * Math.max(1, pace, Math.round(step / unit)) : step;
  }

  /**
   * @param {number} step
   * @returns {{least: number, most: number}}
   */
  #range(step) {
    const unit = this.#type.multipleOf;
    const { least, most } = limits(this.#type, this.#type.kind === "integer" ? 1 : step);
    /** @type {(end: number, round: (n: number) => number) => number} */
    const snap = (end, round) => (unit ? round(Number((end / unit).toPrecision(12))) * unit : end);
    return { least: snap(least, Math.ceil), most: snap(most, Math.floor) };
  }

  /**
   * @param {number} value
   * @param {number} step
   * @returns {void}
   */
  #move(value, step) {
    const { least, most } = this.#range(step);
    const held = Math.min(Math.max(value, least), most);
    const digits = Math.min(100, Math.max(0, 6 - Math.floor(Math.log10(step))));
    const json = String(Number(held.toFixed(digits))); // without the error of binary fractions
    if (json !== this.#box.json) {
      delete this.#box.element.dataset.stage;
      this.#display(json);
      this.#send(json);
    }
  }

  /**
   * NaN for a number that JavaScript would round, which can only be typed.
   * @returns {number}
   */
  #value() {
    const value = Number(this.#box.json);
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : NaN;
  }

  /**
   * @param {number} from
   * @param {number} steps
   * @param {KeyboardEvent | PointerEvent} event
   * @returns {void}
   */
  #nudge(from, steps, { shiftKey, altKey }) {
    const step = this.#step(from, (shiftKey ? 10 : 1) / (altKey ? 10 : 1));
    if (!Number.isNaN(from)) {
      this.#move(steps ? (Math.round(from / step) + steps) * step : from, step);
    }
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #press(event) {
    const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (steps && !this.#box.element.dataset.stage) {
      event.preventDefault();
      this.#nudge(this.#value(), steps, event);
    }
  }

  /**
   * @param {HTMLElement} handle
   * @param {PointerEvent} start
   * @returns {void}
   */
  #drag(handle, start) {
    if (start.button !== 0 || !this.element.isConnected || this.#box.element.matches(":disabled")) {
      return;
    }
    const from = this.#value();
    const ended = new AbortController();
    /** @type {(event: PointerEvent) => void} */
    const follow = (event) => {
      const steps = Math.trunc((event.clientX - start.clientX) / PIXELS_A_STEP);
      this.#isHeld ||= steps !== 0;
      if (this.#isHeld) {
        this.#nudge(from, steps, event);
      }
    };
    const finish = () => {
      if (this.#isHeld) {
        // The click that ends a drag would put the cursor in the box, and so hold the value still.
        handle.addEventListener("click", (event) => event.preventDefault(), { signal: ended.signal });
      }
      this.#isHeld = false;
      setTimeout(() => ended.abort());
    };
    handle.setPointerCapture(start.pointerId);
    handle.addEventListener("pointermove", follow, { signal: ended.signal });
    handle.addEventListener("pointerup", finish, { signal: ended.signal });
    handle.addEventListener("pointercancel", finish, { signal: ended.signal });
  }
}
