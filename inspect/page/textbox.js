// A value that is typed. Its input has a `data-stage` while it holds the user's text, not the world's.

import { make } from "./dom.js";
import { toJson } from "./value.js";

const NOT_JSON = 'This is not JSON, such as 0.5, "text" or [1, 2].';
const NO_BASE = "A row of a list is stated whole, so $mul and $add have nothing to work on.";

export class TextBox {
  /** @type {HTMLInputElement} */
  element = make("input", "text");
  /** The value that it was last given. */
  json = "null";
  #port;
  #kind;
  #wasRefused = false; // when the typing began

  /**
   * @param {import("./value.js").Type["kind"]} kind
   * @param {import("./editor.js").Port} port
   */
  constructor(kind, port) {
    const input = this.element;
    this.#kind = kind;
    this.#port = port;
    input.id = port.id;
    input.spellcheck = false;
    input.autocomplete = "off";
    input.addEventListener("input", () => {
      if (input.dataset.stage !== "typed") {
        this.#wasRefused = input.dataset.stage === "refused";
      }
      input.dataset.stage = "typed";
    });
    input.addEventListener("blur", () => this.#leave());
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing && input.dataset.stage) {
        this.#commit();
      }
    });
  }

  /**
   * @param {string} json
   * @returns {void}
   */
  show(json) {
    if (!this.element.dataset.stage) {
      this.json = json;
      if (this.element.value !== this.#text()) {
        this.element.value = this.#text();
      }
    }
  }

  /**
   * A value from another control takes the place of whatever was typed.
   * @param {string} json
   * @returns {Promise<boolean>} Whether the world took it.
   */
  give(json) {
    delete this.element.dataset.stage;
    this.show(json);
    return this.#port.change(json, this.#kind === "json" || json === "null" ? null : json);
  }

  /**
   * A text with a line break is edited as JSON, since an input would drop the break.
   * @returns {boolean}
   */
  #isBare() {
    const isText = ["string", "prefab", "entity"].includes(this.#kind);
    return isText && /^("|null)/.test(this.json) && !/[\r\n]/.test(JSON.parse(this.json) ?? "");
  }

  /** @returns {string} */
  #text() {
    return this.#isBare() ? JSON.parse(this.json) ?? "" : this.json;
  }

  /**
   * Text that is as it was is no edit.
   * @returns {void}
   */
  #leave() {
    if (this.element.dataset.stage !== "typed") {
      return;
    }
    if (this.element.value === this.#text() && !this.#wasRefused) {
      delete this.element.dataset.stage;
    } else {
      this.#commit();
    }
  }

  /** @returns {Promise<void>} */
  async #commit() {
    const input = this.element;
    const text = input.value;
    const bare = text || this.#kind === "string" ? JSON.stringify(text) : "null";
    const json = this.#isBare() ? bare : toJson(text);
    const isOperator = this.#kind !== "json" && /^\{.*"\$(mul|add)"/.test(json ?? "");
    if (json === null || (isOperator && this.#port.isInList)) {
      input.dataset.stage = "refused";
      this.#port.refuse(json === null ? NOT_JSON : NO_BASE);
      return;
    }
    const isTaken = await this.give(json);
    if (!input.dataset.stage && isTaken) {
      input.blur();
    } else if (!input.dataset.stage && this.json === json) {
      input.dataset.stage = "refused";
    }
  }
}
