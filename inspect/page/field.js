// One field of a component: its editor, and where its value comes from. Values stay JSON text from
// the server to the editor and back, so that a 64-bit integer is never a JavaScript number.

import { make, setText } from "./dom.js";
import { explain } from "./rpc.js";

/**
 * @typedef {{layer: string | null, file: string | null, line: number, stated: string}} Layer
 *
 * @typedef {object} Value
 * @property {string} component
 * @property {boolean} enabled
 * @property {string} field Dotted; empty for a label.
 * @property {string[]} keys Those that lead to the field.
 * @property {string} value
 * @property {string | null} defined
 * @property {boolean} differs
 * @property {"choice" | "text" | "prefab" | "entity" | "whole" | "list" | "json"} editor
 * @property {(string | boolean)[]} choices
 * @property {string | null} description
 * @property {Layer[]} layers
 */

const UNQUOTED = ["text", "prefab", "entity"];

/**
 * What the editor holds for a value.
 * @param {Value} value
 * @returns {string}
 */
function toText(value) {
  if (value.editor === "choice") {
    return JSON.stringify(JSON.parse(value.value));
  }
  return isUnquoted(value) ? JSON.parse(value.value) ?? "" : value.value;
}

/**
 * A text with a line break is edited as JSON, since an input would drop the break.
 * @param {Value} value
 * @returns {boolean}
 */
function isUnquoted(value) {
  return UNQUOTED.includes(value.editor) && !/[\r\n]/.test(JSON.parse(value.value) ?? "");
}

/**
 * The layer that sets one field.
 * @param {Value} value
 * @param {string} json
 * @returns {string}
 */
function toLayer(value, json) {
  const whole = value.editor === "whole" ? `{"$replace":${json}}` : json;
  return value.keys.reduceRight((inner, key) => `{${JSON.stringify(key)}:${inner}}`, whole);
}

/**
 * @param {Layer} layer
 * @returns {string}
 */
function place(layer) {
  return layer.file ? `${layer.file}:${layer.line}` : "";
}

/**
 * @param {Value} value
 * @returns {HTMLElement[]}
 */
function describeLayers(value) {
  const lines = value.layers.map((layer) =>
    make(
      "p",
      "",
      `${layer.layer ?? "The schema"}: `,
      make("code", "", layer.stated),
      make("span", "dim", ` ${place(layer)}`),
    ),
  );
  if (value.defined === null) {
    lines.push(make("p", "dim", "No prefab gives this entity the component."));
  } else if (value.differs) {
    lines.push(make("p", "warning", "Differs from the prefab's ", make("code", "", value.defined)));
  } else if (lines.length === 0) {
    lines.push(make("p", "dim", "No file states it."));
  }
  return value.description ? [make("p", "dim", value.description), ...lines] : lines;
}

export class Field {
  #value;
  #merge;
  #editor;
  #reset = make("button", "reset", "↺");
  #source = make("bdi", "");
  #origin = make("button", "origin", this.#source);
  #layers = make("div", "layers");
  #error = make("p", "error");
  #isDirty = false; // the user has typed something that is not applied yet

  /**
   * @param {Value} value
   * @param {(layer: string) => Promise<void>} merge Applies JSON to the component.
   */
  constructor(value, merge) {
    this.#value = value;
    this.#merge = merge;
    const options = value.choices.map((choice) => new Option(`${choice}`, JSON.stringify(choice)));
    this.#editor = value.editor === "choice" ? make("select", "", ...options) : make("input", "");
    this.#editor.id = `field:${value.component}.${value.field}`;
    this.#editor.spellcheck = false;
    const label = make("label", "", value.field);
    label.htmlFor = this.#editor.id;
    label.title = [value.field, value.description].filter(Boolean).join(": ");
    this.#layers.hidden = true;
    const parts = [label, this.#editor, this.#reset, this.#origin, this.#error, this.#layers];
    /** @type {HTMLElement} */
    this.element = make("div", "field", ...parts);
    this.element.classList.toggle("wide", ["whole", "list"].includes(value.editor));
    this.#listen(this.#editor);
  }

  /**
   * @param {Value} value
   * @returns {void}
   */
  update(value) {
    const isNew = JSON.stringify(value) !== JSON.stringify(this.#value);
    if (!this.#isDirty) {
      this.#value = value;
      this.#showValue();
    }
    const last = value.layers.at(-1);
    const unstated = value.defined === null ? "run time" : "default";
    const short = last?.layer ? place(last).replace(/.*\//, "") : last && `schema:${last.line}`;
    setText(this.#source, last?.file && short ? short : unstated);
    this.#origin.title = last ? place(last) : "";
    this.#reset.title = `Back to the prefab's ${value.defined}`;
    this.element.classList.toggle("differs", value.differs);
    this.element.classList.toggle("resettable", value.differs && value.defined !== null);
    if (isNew && !this.#layers.hidden) {
      this.#layers.replaceChildren(...describeLayers(value));
    }
  }

  /**
   * A value holds still while the cursor is in it.
   * @returns {void}
   */
  #showValue() {
    const isHeld = this.#editor.matches("input:focus");
    if (!isHeld && this.#editor.value !== toText(this.#value)) {
      this.#editor.value = toText(this.#value);
    }
  }

  /**
   * @param {HTMLElement} editor
   * @returns {void}
   */
  #listen(editor) {
    editor.addEventListener("input", () => {
      this.#isDirty = true;
    });
    editor.addEventListener("change", () => this.#commit());
    editor.addEventListener("keydown", (event) => {
      if (event.key === "Escape") {
        this.#settle();
      }
    });
    this.#reset.addEventListener("click", () => this.#apply(this.#value.defined ?? "null"));
    this.#origin.addEventListener("click", () => {
      this.#layers.hidden = !this.#layers.hidden;
      this.#layers.replaceChildren(...describeLayers(this.#value));
    });
  }

  /**
   * Ends an edit, so that the editor follows the live value again.
   * @returns {void}
   */
  #settle() {
    this.#isDirty = false;
    setText(this.#error, "");
    if (this.#editor instanceof HTMLInputElement) {
      this.#editor.blur();
    }
  }

  /** @returns {void} */
  #commit() {
    const text = this.#editor.value;
    if (!this.#isDirty && this.#editor instanceof HTMLInputElement) {
      return; // given up with Escape
    }
    if (isUnquoted(this.#value)) {
      this.#apply(text || this.#value.editor === "text" ? JSON.stringify(text) : "null");
      return;
    }
    try {
      JSON.parse(text);
    } catch {
      setText(this.#error, 'This is not JSON, such as 0.5, "text" or [1, 2]. Esc gives up.');
      return;
    }
    this.#apply(text);
  }

  /**
   * @param {string} json
   * @returns {Promise<void>}
   */
  async #apply(json) {
    try {
      await this.#merge(toLayer(this.#value, json));
      this.#settle();
    } catch (error) {
      setText(this.#error, explain(error));
    }
  }
}
