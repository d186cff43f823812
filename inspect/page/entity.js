// The selected entity's components.

import { byId, make, setText } from "./dom.js";
import { Field } from "./field.js";
import { call, explain, Poller, Refusal } from "./rpc.js";

/**
 * @typedef {import("./field.js").Value} Value
 *
 * @typedef {object} Entity
 * @property {string} id
 * @property {string | null} name
 * @property {string | null} path
 * @property {string | null} prefab
 * @property {string[]} ancestors
 * @property {Value[]} values
 */

export class EntityPanel {
  #list = byId("components");
  #poller = new Poller(() => this.#refresh(), 100);
  #onFound;
  /** @type {string | null} */
  #id = null;
  #isFound = false;
  #layout = ""; // what the elements were built for
  /** @type {((value: Value) => void)[]} */
  #updaters = []; // one for each value

  /** @param {(entity: Entity) => void} onFound Hears of each selection, once it has been read. */
  constructor(onFound) {
    this.#onFound = onFound;
    this.select(null);
  }

  /**
   * @param {string | null} id
   * @returns {void}
   */
  select(id) {
    this.#id = id;
    this.#isFound = false;
    if (id === null) {
      this.#layout = "";
      this.#list.replaceChildren();
      setText(byId("name"), "Nothing is selected");
      setText(byId("about"), "Click an entity in the tree or in the view.");
    }
    this.#poller.hurry();
  }

  /** @returns {Promise<void>} */
  async #refresh() {
    const id = this.#id;
    if (id === null) {
      return;
    }
    try {
      const entity = /** @type {Entity} */ (await call("inspector.entity", { entity: id }));
      if (id === this.#id) {
        this.#show(entity);
      }
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "unknown-entity") {
        throw error;
      }
      if (id === this.#id) {
        this.#id = null;
        this.#list.classList.add("dead");
        setText(byId("about"), `${id} has been destroyed.`);
      }
    }
  }

  /**
   * @param {Entity} entity
   * @returns {void}
   */
  #show(entity) {
    const values = entity.values.sort((a, b) => a.component.localeCompare(b.component, "en"));
    const kinds = values.map((v) => [v.component, v.field, v.editor, v.choices]);
    const layout = JSON.stringify([entity.id, kinds]);
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.#build(entity.id, values);
    }
    values.forEach((value, index) => this.#updaters[index](value));
    const about = [entity.path, entity.prefab && `prefab ${entity.prefab}`, entity.id];
    setText(byId("name"), entity.name ?? entity.prefab ?? "Entity");
    setText(byId("about"), about.filter(Boolean).join(" · "));
    if (!this.#isFound) {
      this.#isFound = true;
      this.#onFound(entity);
    }
  }

  /**
   * @param {string} id
   * @param {Value[]} values Those of one component are together.
   * @returns {void}
   */
  #build(id, values) {
    this.#list.replaceChildren();
    this.#list.classList.remove("dead");
    this.#updaters = values.map((value, index) => {
      const isFirst = value.component !== values[index - 1]?.component;
      const showEnabled = isFirst ? this.#addComponent(id, value.component) : null;
      const field = value.field ? this.#addField(id, value) : null;
      return (/** @type {Value} */ latest) => {
        showEnabled?.(latest.enabled);
        field?.update(latest);
      };
    });
  }

  /**
   * @param {string} entity
   * @param {string} component
   * @returns {(enabled: boolean) => void} Shows whether it is enabled.
   */
  #addComponent(entity, component) {
    const box = make("input", "");
    box.type = "checkbox";
    box.title = "Enabled";
    box.addEventListener("change", () => {
      call("entity.enable", { entity, component, enabled: box.checked }).catch(explain);
    });
    const section = make("section", "component", make("h3", "", make("label", "", box, component)));
    this.#list.append(section);
    return (enabled) => {
      box.checked = enabled;
      section.classList.toggle("disabled", !enabled);
    };
  }

  /**
   * @param {string} entity
   * @param {Value} value
   * @returns {Field}
   */
  #addField(entity, value) {
    const target = JSON.stringify({ entity, component: value.component }).slice(1, -1);
    const field = new Field(value, async (layer) => {
      await call("entity.set", `{${target},"value":${layer}}`);
      this.#poller.hurry();
    });
    this.#list.lastElementChild?.append(field.element);
    return field;
  }
}
