// The selected entity's components.

import { Component } from "./component.js";
import { arrange, byId, setText } from "./dom.js";
import { call, Poller, Refusal } from "./rpc.js";

/**
 * @typedef {import("./value.js").Value} Value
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
  #list = /** @type {HTMLFieldSetElement} */ (byId("components"));
  #poller = new Poller(() => this.#refresh(), 100);
  #onFound;
  /** @type {string | null} */
  #selected = null;
  /** @type {string | null} */
  #shown = null; // whose components these are; it lags behind the selection by one answer
  /** @type {Map<string, Component>} */
  #components = new Map();
  #isFound = false;
  #changes = 0; // an answer from before the latest selection or edit is out of date

  /** @param {(entity: Entity) => void} onFound Hears of each selection, once it has been read. */
  constructor(onFound) {
    this.#onFound = onFound;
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
    this.#list.disabled = true;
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
    this.#list.disabled = false;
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
