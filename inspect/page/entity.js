// The selected entity: its states and components, and what can be done to it.

import { Component } from "./component.js";
import { arrange, byId, setText } from "./dom.js";
import { dismiss, notify } from "./notices.js";
import { components, pick, prefabs } from "./picker.js";
import { call, command, explain, Poller, Refusal } from "./rpc.js";
import { showStates } from "./states.js";

/**
 * @typedef {import("./value.js").Value} Value
 *
 * @typedef {object} Entity
 * @property {string} id
 * @property {string | null} name
 * @property {string | null} path
 * @property {string | null} prefab
 * @property {string[]} ancestors
 * @property {import("./states.js").Choice[]} choices
 * @property {Value[]} values
 */

export class EntityPanel {
  #controls = /** @type {HTMLFieldSetElement} */ (byId("entity"));
  #list = byId("components");
  #poller = new Poller(() => this.#refresh(), 100);
  #onFound;
  #onSpawn;
  /** @type {string | null} */
  #selected = null;
  /** @type {string | null} */
  #shown = null; // whose components these are; it lags behind the selection by one answer
  /** @type {Map<string, Component>} */
  #components = new Map();
  #isFound = false;
  #changes = 0; // an answer from before the latest selection or edit is out of date

  /**
   * @param {(entity: Entity) => void} onFound Hears of each selection, once it has been read.
   * @param {(id: string) => void} onSpawn
   */
  constructor(onFound, onSpawn) {
    this.#onFound = onFound;
    this.#onSpawn = onSpawn;
    /** @type {Record<string, (button: HTMLElement, entity: string | null) => void>} */
    const actions = {
      spawn: (button) => this.#spawn(button, "Spawn a prefab", null),
      "add-child": (button, entity) => this.#spawn(button, "Spawn a prefab as its child", entity),
      become: (button, entity) => this.#become(button, entity),
      reset: (_, entity) => this.#act("entity.reset", { entity }),
      destroy: (_, entity) => this.#act("entity.destroy", { entity }),
      "add-component": (button, entity) => this.#addComponent(button, entity),
    };
    for (const [id, action] of Object.entries(actions)) {
      byId(id).addEventListener("click", () => action(byId(id), this.#shown));
    }
  }

  /**
   * @param {string | null} id
   * @returns {void}
   */
  select(id) {
    this.#selected = id;
    this.#isFound = false;
    if (id === null) {
      this.#turnTo(null, "Nothing is selected");
      setText(byId("about"), "Click an entity in the tree or in the view.");
    }
    this.#askAgain();
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<unknown>} Null after a refusal, which it tells.
   */
  async #act(method, params) {
    try {
      const result = await command(method, params);
      dismiss("action");
      return result;
    } catch (error) {
      notify("action", explain(error));
      return null;
    } finally {
      this.#askAgain();
    }
  }

  /**
   * @param {HTMLElement} button
   * @param {string} title
   * @param {string | null} parent
   * @returns {Promise<void>}
   */
  async #spawn(button, title, parent) {
    const prefab = await pick(button, title, prefabs());
    const id = prefab && (await this.#act("entity.spawn", { prefab, parent }));
    if (typeof id === "string") {
      this.#onSpawn(id);
    }
  }

  /**
   * @param {HTMLElement} button
   * @param {string | null} entity
   * @returns {Promise<void>}
   */
  async #become(button, entity) {
    const prefab = await pick(button, "Become another prefab", prefabs());
    if (prefab) {
      await this.#act("entity.become", { entity, prefab });
    }
  }

  /**
   * @param {HTMLElement} button
   * @param {string | null} entity
   * @returns {Promise<void>}
   */
  async #addComponent(button, entity) {
    const component = await pick(button, "Add a component", components([...this.#components.keys()]));
    if (component) {
      await this.#act("inspector.add", { entity, component });
    }
  }

  /** @returns {void} */
  #askAgain() {
    this.#changes++;
    this.#poller.hurry();
  }

  /** @returns {Promise<void>} */
  async #refresh() {
    const id = this.#selected;
    const changes = this.#changes;
    if (id === null) {
      return;
    }
    try {
      const entity = /** @type {Entity} */ (await call("inspector.entity", { entity: id }));
      if (changes === this.#changes) {
        this.#show(entity);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) {
        throw error;
      }
      if (changes === this.#changes) {
        this.#showAbsent(id, error);
      }
    }
  }

  /**
   * Empties the panel, unless it shows that entity already.
   * @param {string | null} id
   * @param {string} name
   * @returns {void}
   */
  #turnTo(id, name) {
    if (id === null || id !== this.#shown) {
      this.#shown = id;
      this.#components.forEach((component) => component.close());
      this.#components.clear();
      this.#list.replaceChildren();
      this.#controls.hidden = true;
      setText(byId("name"), name);
    }
  }

  /**
   * Its last values stay, if any were seen, but cannot be edited.
   * @param {string} id
   * @param {Refusal} refusal
   * @returns {void}
   */
  #showAbsent(id, { code, message }) {
    this.#turnTo(id, id);
    this.#controls.disabled = true;
    setText(byId("about"), code === "unknown-entity" ? `${id} has been destroyed.` : message);
  }

  /**
   * @param {Entity} entity
   * @returns {void}
   */
  #show(entity) {
    const name = entity.name ?? entity.prefab ?? "Entity";
    const about = [entity.path, entity.prefab && `prefab ${entity.prefab}`, entity.id];
    this.#turnTo(entity.id, name);
    this.#controls.disabled = false;
    this.#controls.hidden = false;
    showStates(entity.choices, (set, choice) =>
      this.#act("entity.switch", { entity: this.#shown, states: { [set]: choice } }),
    );
    this.#showComponents(entity);
    setText(byId("name"), name);
    setText(byId("about"), about.filter(Boolean).join(" · "));
    if (!this.#isFound) {
      this.#isFound = true;
      this.#onFound(entity);
    }
  }

  /**
   * @param {Entity} entity
   * @returns {void}
   */
  #showComponents(entity) {
    const names = [...new Set(entity.values.map((value) => value.component))];
    const gone = this.#components;
    this.#components = new Map();
    for (const name of names.sort((a, b) => a.localeCompare(b, "en"))) {
      const component = gone.get(name) ?? new Component(entity, name, () => this.#askAgain());
      gone.delete(name);
      this.#components.set(name, component);
      component.update(entity.values.filter((value) => value.component === name));
    }
    gone.forEach((component) => component.close());
    arrange(this.#list, [...this.#components.values()].map((component) => component.element));
  }
}
