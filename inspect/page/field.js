// One field of a component: its editor, the edit under way, and the buttons beside it.

import { arrange, make, makeButton, makeLabel } from "./dom.js";
import { makeEditor } from "./editor.js";
import { describeLayers, summarise } from "./origin.js";
import { isPlotted, togglePlot } from "./plot.js";
import { explain } from "./rpc.js";
import { offerToSave } from "./save.js";
import { TextBox } from "./textbox.js";
import { dotted, joinObject } from "./value.js";

/**
 * @typedef {import("./value.js").Value} Value
 * @typedef {import("./editor.js").Editor} Editor
 *
 * @typedef {object} Subject A field of an entity.
 * @property {string} entity Its id.
 * @property {string} title What people call the entity.
 * @property {string} component
 * @property {string[]} keys
 *
 * @typedef {object} Owner What a field needs of its component.
 * @property {(layer: string) => Promise<void>} merge Applies JSON to the component.
 * @property {(keys: string[]) => Promise<void>} revert Puts the prefab's value back.
 * @property {(keys: string[], reason: string) => void} complain Tells of a closed field's refusal.
 *
 * @typedef {object} Edit While there is one, the editor holds the user's draft, not the world's value.
 * @property {string} [reason] For which it was refused. Without one it is on its way.
 */

const MERGING = ["map", "json", "optional", "union"]; // a plain value would not replace these

export class Field {
  #owner;
  #subject;
  #label;
  #usual;
  /** @type {Editor} */
  #editor; // the usual one, or a box for JSON
  #tools = make("div", "tools");
  #gutter = make("div", "gutter");
  #origin = makeButton("origin", "", "", () => this.#toggleLayers());
  #layers = make("div", "layers");
  #error = make("p", "error");
  #reset = makeButton("reset", "↺", "Back to the prefab's value", () =>
    this.#send(this.#owner.revert(this.#subject.keys)),
  );
  #latest; // the world's value
  #described = ""; // the value that the origin and the layers tell of
  /** @type {Edit | null} */
  #edit = null;
  #isStale = true; // the editor has not had the world's value since the last edit
  #isClosed = false;

  /**
   * @param {Value} value
   * @param {Subject} subject
   * @param {Owner} owner
   */
  constructor(value, subject, owner) {
    this.#latest = value;
    this.#subject = subject;
    this.#owner = owner;
    this.#label = makeLabel(dotted(value.keys), this.#id(), value.type.description);
    this.#usual = makeEditor(value.type, this.#port());
    this.#editor = this.#usual;
    this.#layers.hidden = true;
    this.#origin.ariaLabel = null;
    /** @type {HTMLElement} */
    this.element = make("div", "field");
    this.element.dataset.field = dotted([value.component, ...value.keys]);
    this.element.addEventListener("keydown", (event) => this.#press(event));
    const save = makeButton("save", "Save", "Save to prefab…", () => offerToSave(subject));
    this.#tools.append(this.#reset, save);
    if (["integer", "number"].includes(value.type.kind)) {
      this.#gutter.append(makeButton("watch", "∿", "Plot over time", () => togglePlot(subject)));
    } else if (this.#usual.body) {
      this.#gutter.append(makeButton("raw", "{}", "Edit as JSON", () => this.#toggleJson()));
    }
    this.#lay();
  }

  /**
   * @param {Value} value
   * @returns {void}
   */
  update(value) {
    const text = JSON.stringify(value);
    this.#latest = value;
    this.#follow();
    this.element.classList.toggle("plotted", isPlotted(this.#subject));
    if (text === this.#described) {
      return;
    }
    this.#described = text;
    const { element, title } = summarise(value);
    if (!this.#origin.firstChild?.isEqualNode(element)) {
      this.#origin.replaceChildren(element);
    }
    this.#origin.title = title;
    this.#reset.title = `Back to the prefab's ${value.defined}`;
    this.element.classList.toggle("differs", value.differs);
    this.element.classList.toggle("resettable", value.differs && value.defined !== null);
    if (!this.#layers.hidden) {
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
    this.#blur();
  }

  /** @returns {string} */
  #id() {
    return `field:${dotted([this.#subject.component, ...this.#subject.keys])}`;
  }

  /** @returns {import("./editor.js").Port} */
  #port() {
    return {
      id: this.#id(),
      name: this.#subject.keys.at(-1) ?? "",
      label: this.#label,
      isInList: false,
      change: (whole, layer) => this.#change(whole, layer),
      refuse: (reason) => this.#setEdit({ reason }),
    };
  }

  /** @returns {void} */
  #lay() {
    const { element, body } = this.#editor;
    const isRaw = this.#editor !== this.#usual;
    const cells = [this.#gutter, this.#label, element, this.#tools, this.#origin];
    body?.classList.add("body");
    this.element.classList.toggle("wide", isRaw || this.#latest.type.kind === "json");
    arrange(this.element, [...cells, ...(body ? [body] : []), this.#error, this.#layers]);
  }

  /** @returns {void} */
  #toggleJson() {
    this.#editor = this.#editor === this.#usual ? new TextBox("json", this.#port()) : this.#usual;
    this.#lay();
    this.#giveUp();
  }

  /** @returns {void} */
  #toggleLayers() {
    this.#layers.hidden = !this.#layers.hidden;
    this.#layers.replaceChildren(...describeLayers(this.#latest));
  }

  /**
   * Shows the world's value, unless there is an edit or the cursor is in it.
   * @returns {void}
   */
  #follow() {
    if (!this.#edit && (this.#isStale || !this.element.querySelector(".text:focus"))) {
      this.#isStale = false;
      this.#editor.show(this.#latest.value);
    }
  }

  /** @returns {void} */
  #blur() {
    /** @type {HTMLElement | null} */ (this.element.querySelector(":focus"))?.blur();
  }

  /**
   * Lets inputs follow the world again.
   * @param {string} selector
   * @returns {void}
   */
  #release(selector) {
    this.element.querySelectorAll(selector).forEach((input) => input.removeAttribute("data-stage"));
  }

  /** @returns {void} */
  #giveUp() {
    this.#release("[data-stage]");
    this.#setEdit(null);
    this.#blur();
    this.#follow();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #press(event) {
    if (event.key === "Escape" && !event.isComposing) {
      this.#giveUp();
    }
  }

  /**
   * @param {Edit | null} edit
   * @returns {void}
   */
  #setEdit(edit) {
    this.#edit = edit;
    if (edit?.reason && this.#isClosed) {
      this.#owner.complain(this.#subject.keys, edit.reason);
    }
    this.#error.replaceChildren();
    if (edit?.reason) {
      this.#error.append(edit.reason, makeButton("give-up", "Give up", "Or press Esc", () => this.#giveUp()));
    }
  }

  /**
   * A refused value stays as a draft, so a new row can be filled in until the schema takes it.
   * @param {string} whole
   * @param {string | null} layer
   * @returns {Promise<boolean>}
   */
  #change(whole, layer) {
    const { type, keys } = this.#latest;
    const isDraft = this.#edit !== null && this.#editor.body !== undefined;
    const replacement = MERGING.includes(type.kind) ? `{"$replace":${whole}}` : whole;
    const json = layer === null || isDraft ? replacement : layer;
    this.#editor.show(whole);
    return this.#send(this.#owner.merge(keys.reduceRight((inner, key) => joinObject([[key, inner]]), json)));
  }

  /**
   * The answer counts only if the user has not begun another edit since.
   * @param {Promise<void>} answer
   * @returns {Promise<boolean>}
   */
  async #send(answer) {
    /** @type {Edit} */
    const edit = {};
    this.#setEdit(edit);
    const reason = await answer.then(() => "", explain);
    if (this.#edit === edit) {
      this.#setEdit(reason ? { reason } : null);
      if (!reason) {
        this.#isStale = true;
        this.#release('[data-stage="refused"]');
      }
    }
    return !reason;
  }
}
