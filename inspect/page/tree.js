// The entity tree. Only the rows in sight exist; the server pages, searches and filters.

import { byId, counted, make, setText } from "./dom.js";
import { call, explain, Poller } from "./rpc.js";

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string | null} name
 * @property {string | null} path
 * @property {string | null} prefab
 * @property {number} depth
 * @property {number} children
 *
 * @typedef {{rows: Row[], total: number, revealed: number}} Page
 * @typedef {Record<"all" | "any" | "none" | "disabled", string[]>} Query
 */

const ROW_HEIGHT = 24;
const SPARE_ROWS = 20; // fetched on each side of those in sight
const TALLEST = 8e6; // browsers cut an element off not far beyond this height

/**
 * Reads `Has !Lacks One|Other ~Disabled`.
 * @param {string} text
 * @returns {Query | null}
 */
function readQuery(text) {
  const words = text.replace(/\s*\|\s*/g, "|").match(/[^\s,]+/g);
  /** @type {Query} */
  const query = { all: [], any: [], none: [], disabled: [] };
  for (const word of words ?? []) {
    if (word.includes("|")) {
      query.any.push(...word.split("|").filter(Boolean));
    } else if (!/^[!~]/.test(word)) {
      query.all.push(word);
    } else if (word.length > 1) {
      query[word[0] === "!" ? "none" : "disabled"].push(word.slice(1));
    }
  }
  return words && query;
}

/** @returns {HTMLElement} */
function makeRow() {
  const parts = ["twist", "label", "kind", "count"].map((part) => make("span", part));
  const element = make("div", "row", ...parts);
  element.setAttribute("role", "treeitem");
  return element;
}

export class Tree {
  #scroller = byId("tree");
  #list = byId("rows");
  #search = /** @type {HTMLInputElement} */ (byId("search"));
  #query = /** @type {HTMLInputElement} */ (byId("query"));
  #poller = new Poller(() => this.#refresh(), 300);
  #onSelect;
  /** @type {Row[]} */
  #rows = [];
  /** @type {Set<string>} */
  #open = new Set();
  /** @type {string | null} */
  #selected = null;
  /** @type {string | null} */
  #wanted = null; // to be scrolled to
  #pitch = ROW_HEIGHT; // of scrolling for each row
  #isFlat = false;
  #hasOpenedScene = false;

  /** @param {(id: string) => void} onSelect */
  constructor(onSelect) {
    this.#onSelect = onSelect;
    this.#scroller.addEventListener("scroll", () => this.#poller.hurry());
    this.#scroller.addEventListener("keydown", (event) => this.#navigate(event));
    this.#list.addEventListener("mousedown", (event) => this.#press(event));
    for (const input of [this.#search, this.#query]) {
      input.addEventListener("input", () => {
        this.#scroller.scrollTop = 0;
        this.#poller.hurry();
      });
    }
  }

  /**
   * @param {string | null} id
   * @returns {void}
   */
  select(id) {
    this.#selected = id;
    this.#draw();
  }

  /**
   * Opens the way to an entity, and scrolls to it.
   * @param {string} id
   * @param {string[]} ancestors
   * @returns {void}
   */
  reveal(id, ancestors) {
    ancestors.forEach((ancestor) => this.#open.add(ancestor));
    this.#wanted = this.#isInSight(id) ? null : id;
    this.#poller.hurry();
  }

  /**
   * @param {string} id
   * @returns {boolean}
   */
  #isInSight(id) {
    const element = this.#list.children[this.#rows.findIndex((row) => row.id === id)];
    const row = element?.getBoundingClientRect();
    const frame = this.#scroller.getBoundingClientRect();
    return Boolean(row) && row.top >= frame.top && row.bottom <= frame.bottom;
  }

  /** @returns {Promise<void>} */
  async #refresh() {
    const offset = Math.max(0, Math.floor(this.#scroller.scrollTop / this.#pitch) - SPARE_ROWS);
    const limit = Math.ceil(this.#scroller.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const search = this.#search.value.trim();
    const query = readQuery(this.#query.value);
    const params = { offset, limit, search, query, open: [...this.#open], reveal: this.#wanted };
    this.#wanted = null;
    this.#isFlat = Boolean(search || query);
    /** @type {Page} */
    let page = { rows: [], total: 0, revealed: -1 };
    let problem = "";
    try {
      page = /** @type {Page} */ (await call("inspector.tree", params));
    } catch (error) {
      problem = explain(error);
    }
    const matches = this.#isFlat ? counted(page.total, "match", "matches") : "";
    setText(byId("matches"), problem || matches);
    byId("matches").className = problem ? "error" : "dim";
    this.#show(page, offset);
  }

  /**
   * @param {Page} page
   * @param {number} offset
   * @returns {void}
   */
  #show(page, offset) {
    if (!this.#hasOpenedScene && page.rows[0]?.path === "/") {
      this.#hasOpenedScene = true;
      this.#toggle(page.rows[0]);
    }
    this.#rows = page.rows;
    this.#pitch = Math.min(ROW_HEIGHT, TALLEST / page.total);
    const spare = Math.min(offset, SPARE_ROWS) * (ROW_HEIGHT - this.#pitch);
    byId("extent").style.height = `${page.total * this.#pitch}px`;
    this.#list.style.top = `${offset * this.#pitch - spare}px`;
    this.#draw();
    if (page.revealed >= 0) {
      const { scrollTop, clientHeight } = this.#scroller;
      const top = page.revealed * this.#pitch;
      const least = top + ROW_HEIGHT - clientHeight;
      this.#scroller.scrollTop = Math.min(top, Math.max(scrollTop, least));
    }
  }

  /** @returns {void} */
  #draw() {
    while (this.#list.children.length > this.#rows.length) {
      this.#list.lastElementChild?.remove();
    }
    this.#rows.forEach((row, index) => {
      const element = this.#list.children[index] ?? this.#list.appendChild(makeRow());
      this.#drawRow(/** @type {HTMLElement} */ (element), row);
    });
  }

  /**
   * @param {HTMLElement} element
   * @param {Row} row
   * @returns {void}
   */
  #drawRow(element, row) {
    const [, label, kind, count] = Array.from(element.children);
    const name = (this.#isFlat ? row.path : null) ?? row.name;
    const unnamed = row.path === "/" ? "scene" : row.id;
    setText(label, name ?? row.prefab ?? "Entity");
    const prefab = row.prefab === name ? null : row.prefab;
    setText(kind, name === null ? unnamed : prefab ?? "");
    setText(count, row.children ? row.children.toLocaleString("en") : "");
    element.title = row.path ?? row.id;
    element.style.paddingLeft = `${4 + Math.min(row.depth, 12) * 14}px`;
    element.setAttribute("aria-level", String(row.depth + 1));
    element.setAttribute("aria-selected", String(row.id === this.#selected));
    if (row.children && !this.#isFlat) {
      element.setAttribute("aria-expanded", String(this.#open.has(row.id)));
    } else {
      element.removeAttribute("aria-expanded");
    }
  }

  /**
   * @param {Row} row
   * @returns {void}
   */
  #toggle(row) {
    if (!this.#open.delete(row.id)) {
      this.#open.add(row.id);
    }
    this.#poller.hurry();
  }

  /**
   * @param {MouseEvent} event
   * @returns {void}
   */
  #press(event) {
    const target = /** @type {Element} */ (event.target);
    const row = this.#rows[Array.from(this.#list.children).findIndex((e) => e.contains(target))];
    if (row?.children && !this.#isFlat && (target.matches(".twist") || event.detail === 2)) {
      this.#toggle(row);
    } else if (row) {
      this.#onSelect(row.id);
    }
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #navigate(event) {
    const index = this.#rows.findIndex((row) => row.id === this.#selected);
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const next = this.#rows[index + (event.key === "ArrowDown" ? 1 : -1)];
      if (next) {
        this.#onSelect(next.id);
      }
    } else if (index >= 0) {
      const row = this.#rows[index];
      if (event.key === (this.#open.has(row.id) ? "ArrowLeft" : "ArrowRight")) {
        this.#toggle(row);
      }
    }
  }
}
