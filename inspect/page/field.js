// One field of a component: its editor, and where its value comes from.

import { make, makeTail, setText } from "./dom.js";
import { explain } from "./rpc.js";
import { dotted, toLayer, toText } from "./value.js";

/**
 * @typedef {import("./value.js").Layer} Layer
 * @typedef {import("./value.js").Read} Read
 * @typedef {import("./value.js").Value} Value
 *
 * @typedef {object} Owner What a field needs of its component.
 * @property {(layer: string) => Promise<void>} merge Applies JSON to the component.
 * @property {(keys: string[]) => Promise<void>} revert Puts the prefab's value back.
 * @property {(keys: string[], reason: string) => void} complain Tells of a closed field's refusal.
 *
 * @typedef {object} Edit While there is one, the editor holds the user's text, not the world's.
 * @property {"typed" | "sent" | "refused"} stage
 * @property {string} [reason] For which it was refused.
 */

const NOT_JSON = 'This is not JSON, such as 0.5, "text" or [1, 2].';

/**
 * @param {Layer | Read} layer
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
  for (const read of value.reads) {
    const text = read.value === null ? read.name : `${read.name} = ${read.value}`;
    lines.push(
      make("p", "read", "reads ", make("code", "", text), make("span", "dim", ` ${place(read)}`)),
    );
  }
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
  #owner;
  #editor;
  #reset = make("button", "reset", "↺");
  #source = makeTail("");
  #origin = make("button", "origin", this.#source);
  #layers = make("div", "layers");
  #error = make("p", "error");
  #latest; // the world's value
  #shown; // the one that the editor was last given
  /** @type {Edit | null} */
  #edit = null;
  #isClosed = false;

  /**
   * @param {Value} value
   * @param {Owner} owner
   */
  constructor(value, owner) {
    this.#latest = value;
    this.#shown = value;
    this.#owner = owner;
    const options = value.choices.map((choice) => new Option(`${choice}`, JSON.stringify(choice)));
    this.#editor = value.editor === "choice" ? make("select", "", ...options) : make("input", "");
    this.#editor.id = `field:${dotted([value.component, ...value.keys])}`;
    this.#editor.spellcheck = false;
    const label = make("label", "");
    for (const part of dotted(value.keys).split(/(?<=[._])/)) {
      label.append(part, make("wbr", ""));
    }
    label.htmlFor = this.#editor.id;
    label.title = value.description ?? "";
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
    const isNew = JSON.stringify(value) !== JSON.stringify(this.#latest);
    this.#latest = value;
    this.#follow();
    const last = value.layers.at(-1);
    const unstated = value.defined === null ? "run time" : "default";
    const short = last?.layer ? place(last).replace(/.*\//, "") : last && `schema:${last.line}`;
    setText(this.#source.children[0], last?.file && short ? short : unstated);
    this.#origin.title = last ? place(last) : "";
    this.#reset.title = `Back to the prefab's ${value.defined}`;
    this.element.classList.toggle("differs", value.differs);
    this.element.classList.toggle("resettable", value.differs && value.defined !== null);
    if (isNew && !this.#layers.hidden) {
      this.#layers.replaceChildren(...describeLayers(value));
    }
  }

  /**
   * To be called before the field leaves the page. An edit is applied, or its refusal is told.
   * @returns {void}
   */
  close() {
    this.#isClosed = true;
    this.#setEdit(this.#edit);
    this.#leave();
  }

  /**
   * @param {HTMLElement} editor
   * @returns {void}
   */
  #listen(editor) {
    if (editor instanceof HTMLSelectElement) {
      editor.addEventListener("change", () => this.#commit());
    } else {
      editor.addEventListener("input", () => this.#setEdit({ stage: "typed" }));
      editor.addEventListener("blur", () => this.#leave());
    }
    editor.addEventListener("keydown", (event) => this.#press(event));
    this.#reset.addEventListener("click", () => this.#send(this.#owner.revert(this.#latest.keys)));
    this.#origin.addEventListener("click", () => {
      this.#layers.hidden = !this.#layers.hidden;
      this.#layers.replaceChildren(...describeLayers(this.#latest));
    });
  }

  /**
   * Shows the world's value, unless there is an edit or the cursor is in it.
   * @returns {void}
   */
  #follow() {
    if (!this.#edit && !this.#editor.matches("input:focus")) {
      this.#shown = this.#latest;
      if (this.#editor.value !== toText(this.#shown)) {
        this.#editor.value = toText(this.#shown);
      }
    }
  }

  /**
   * @param {Edit | null} edit
   * @returns {void}
   */
  #setEdit(edit) {
    this.#edit = edit;
    if (edit?.reason && this.#isClosed) {
      this.#owner.complain(this.#latest.keys, edit.reason);
    }
    this.#error.replaceChildren();
    if (edit?.reason) {
      this.#error.append(edit.reason, make("span", "dim", " Esc gives up."));
    }
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #press(event) {
    if (event.isComposing) {
      return;
    }
    if (event.key === "Escape") {
      this.#setEdit(null);
      this.#editor.blur();
      this.#follow();
    } else if (event.key === "Enter" && this.#edit && this.#edit.stage !== "sent") {
      this.#commit();
    }
  }

  /**
   * Text that is as it was is no edit.
   * @returns {void}
   */
  #leave() {
    if (this.#edit?.stage !== "typed") {
      return;
    }
    if (this.#editor.value === toText(this.#shown)) {
      this.#setEdit(null);
    } else {
      this.#commit();
    }
  }

  /** @returns {void} */
  #commit() {
    const layer = toLayer(this.#shown, this.#editor.value);
    if (layer === null) {
      this.#setEdit({ stage: "refused", reason: NOT_JSON });
    } else {
      this.#send(this.#owner.merge(layer));
    }
  }

  /**
   * The answer counts only if the user has not begun another edit since.
   * @param {Promise<void>} answer
   * @returns {Promise<void>}
   */
  async #send(answer) {
    /** @type {Edit} */
    const edit = { stage: "sent" };
    this.#setEdit(edit);
    const reason = await answer.then(() => "", explain);
    if (this.#edit === edit) {
      this.#setEdit(reason ? { stage: "refused", reason } : null);
      if (!reason && this.#editor instanceof HTMLInputElement) {
        this.#editor.blur();
      }
    }
  }
}
