// One component of one entity: its heading and its fields, and the calls that change them.

import { arrange, make, makeButton } from "./dom.js";
import { Field } from "./field.js";
import { notify } from "./notices.js";
import { command, explain } from "./rpc.js";
import { dotted } from "./value.js";

/** @typedef {import("./value.js").Value} Value */

export class Component {
  #box = make("input", "");
  #heading;
  #target;
  #title;
  #onChange;
  #unanswered = 0; // clicks of the checkbox
  /** @type {Map<string, Field>} */
  #fields = new Map();

  /**
   * @param {import("./entity.js").Entity} entity
   * @param {string} name
   * @param {() => void} onChange Hears that the world has answered an edit.
   */
  constructor(entity, name, onChange) {
    this.#target = { entity: entity.id, component: name };
    this.#title = entity.path ?? `${entity.prefab ?? "Entity"} ${entity.id}`;
    this.#onChange = onChange;
    this.#box.type = "checkbox";
    this.#box.title = "Enabled";
    this.#box.addEventListener("change", () => this.#enable(this.#box.checked));
    const remove = makeButton("remove", "×", `Remove ${name}`, () => this.#remove());
    remove.id = `remove:${name}`;
    this.#heading = make("div", "heading", make("h3", "", make("label", "", this.#box, name)), remove);
    /** @type {HTMLElement} */
    this.element = make("section", "component");
  }

  /**
   * A field that stays keeps its editor, with whatever is being typed in it.
   * @param {Value[]} values At least one.
   * @returns {void}
   */
  update(values) {
    if (this.#unanswered === 0) {
      this.#box.checked = values[0].enabled;
    }
    this.element.classList.toggle("disabled", !values[0].enabled);
    const gone = this.#fields;
    this.#fields = new Map();
    for (const value of values.filter(({ keys }) => keys.length > 0)) {
      const key = JSON.stringify([value.keys, value.type]);
      const subject = { ...this.#target, title: this.#title, keys: value.keys };
      const field = gone.get(key) ?? new Field(value, subject, this);
      gone.delete(key);
      this.#fields.set(key, field);
      field.update(value);
    }
    gone.forEach((field) => field.close());
    arrange(this.element, [this.#heading, ...[...this.#fields.values()].map((f) => f.element)]);
  }

  /** @returns {void} */
  close() {
    this.#fields.forEach((field) => field.close());
  }

  /**
   * @param {string} layer JSON.
   * @returns {Promise<void>}
   */
  merge(layer) {
    const target = JSON.stringify(this.#target).slice(1, -1);
    return this.#change("entity.set", `{${target},"value":${layer}}`);
  }

  /**
   * @param {string[]} keys
   * @returns {Promise<void>}
   */
  revert(keys) {
    return this.#change("inspector.revert", { ...this.#target, keys });
  }

  /**
   * @param {string[]} keys
   * @param {string} reason
   * @returns {void}
   */
  complain(keys, reason) {
    const field = dotted([this.#target.component, ...keys]);
    const subject = `${field} of ${this.#title}`;
    notify(subject, `${subject} was not changed: ${reason}`);
  }

  /**
   * @param {string} method
   * @param {object | string} params
   * @returns {Promise<void>}
   */
  async #change(method, params) {
    await command(method, params);
    this.#onChange();
  }

  /** @returns {Promise<void>} */
  #remove() {
    return this.#change("entity.remove", this.#target).catch((error) => this.complain([], explain(error)));
  }

  /**
   * @param {boolean} enabled
   * @returns {Promise<void>}
   */
  async #enable(enabled) {
    this.#unanswered++;
    try {
      await this.#change("entity.enable", { ...this.#target, enabled });
    } catch (error) {
      this.complain([], explain(error));
    }
    this.#unanswered--;
  }
}
