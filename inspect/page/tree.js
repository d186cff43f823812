// The entity tree. Only the rows in sight exist; the server pages, searches and filters.

import { byId, counted, make, makeTail, setText } from "./dom.js";
import { call, explain, Poller, Silence } from "./rpc.js";

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string | null} name
 * @property {string | null} path
 * @property {string | null} prefab
 * @property {string} [parent]
 * @property {number} depth
 * @property {number} children
 *
 * @typedef {{rows: Row[], total: number, revealed: number}} Page
 * @typedef {Record<"all" | "any" | "none" | "disabled", string[]>} Query
 */

const ROW_HEIGHT = 24;
const SPARE_ROWS = 20; // fetched on each side of those in sight
const TALLEST = 8e6; // browsers cut an element off not far beyond this height
const MOVES = /^(Arrow(Up|Down|Left|Right)|Page(Up|Down)|Home|End)$/;

/**
 * Reads `Has !Lacks One|Other ~Disabled`.
 * @param {string} text
 * @returns {Query | null}
 */
function readQuery(text) {
  const words = text.replace(/\s*\|\s*/g, "|").replace(/([!~])\s+/g, "$1").match(/[^\s,]+/g);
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
  const names = [makeTail("label"), makeTail("kind")];
  const element = make("div", "row", make("span", "twist"), ...names, make("span", "count"));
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
  /** @type {string[]} */
  #ancestors = []; // of the selected entity
  /** @type {string | null} */
  #wanted = null; // to be scrolled to
  /** @type {string[]} */
  #moves = []; // keys that wait their turn; the first is being carried out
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
        this.#wanted = input.value.trim() ? null : this.#selected;
        if (this.#wanted) {
          this.#ancestors.forEach((ancestor) => this.#open.add(ancestor));
        }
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
    this.#ancestors = ancestors;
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

  /**
   * @param {number} offset
   * @param {number} limit
   * @param {string | null} reveal The entity whose row's number is wanted.
   * @returns {Promise<Page>}
   */
  async #fetch(offset, limit, reveal = null) {
    const search = this.#search.value.trim();
    const query = readQuery(this.#query.value);
    const params = { offset, limit, search, query, open: [...this.#open], reveal };
    this.#isFlat = Boolean(search || query);
    return /** @type {Page} */ (await call("inspector.tree", params));
  }

  /** @returns {Promise<void>} */
  async #refresh() {
    const offset = Math.max(0, Math.floor(this.#scroller.scrollTop / this.#pitch) - SPARE_ROWS);
    const limit = Math.ceil(this.#scroller.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const wanted = this.#wanted;
    this.#wanted = null;
    /** @type {Page} */
    let page = { rows: [], total: 0, revealed: -1 };
    let problem = "";
    try {
      page = await this.#fetch(offset, limit, wanted);
    } catch (error) {
      if (error instanceof Silence) {
        throw error; // the rows stay, and so does the place among them
      }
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
      this.#open.add(page.rows[0].id);
      this.#poller.hurry();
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
    setText(label.children[0], name ?? row.prefab ?? "Entity");
    const prefab = row.prefab === name ? null : row.prefab;
    setText(kind.children[0], name === null ? unnamed : prefab ?? "");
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
   * @returns {Promise<void>}
   */
  async #navigate(event) {
    if (!MOVES.test(event.key) || event.altKey) {
      return;
    }
    event.preventDefault();
    const isBusy = this.#moves.length > 0;
    if (!isBusy || !event.repeat) {
      this.#moves.push(event.key);
    }
    while (!isBusy && this.#moves.length > 0) {
      await this.#move(this.#moves[0]).catch(explain);
      this.#moves.shift();
    }
  }

  /**
   * Asks the server, since neither the selected row nor the next need be among those in sight.
   * @param {string} key
   * @returns {Promise<void>}
   */
  async #move(key) {
    const from = this.#selected;
    const { revealed, total } = await this.#fetch(0, 0, from);
    const index = Math.max(0, Math.min(total - 1, this.#target(key, revealed, total)));
    const [row, next] = (await this.#fetch(index, 2)).rows;
    if (!row || from !== this.#selected) {
      return;
    }
    const isSideways = row.id === from && !this.#isFlat && /Left|Right/.test(key);
    const isOpen = row.children > 0 && this.#open.has(row.id);
    if (!isSideways) {
      this.#onSelect(row.id);
    } else if (row.children > 0 && isOpen === (key === "ArrowLeft")) {
      this.#toggle(row);
    } else if (key === "ArrowLeft") {
      this.#onSelect(row.parent ?? row.id);
    } else if (isOpen) {
      this.#onSelect(next.id);
    }
  }

  /**
   * The number of the row to which a key leads; it may lie past either end.
   * @param {string} key
   * @param {number} from The selected row, or -1: then the first in sight is next.
   * @param {number} total
   * @returns {number}
   */
  #target(key, from, total) {
    if (key === "Home" || key === "End") {
      return key === "Home" ? 0 : total;
    }
    if (from < 0) {
      return Math.ceil(this.#scroller.scrollTop / this.#pitch);
    }
    const page = Math.max(1, Math.floor(this.#scroller.clientHeight / ROW_HEIGHT) - 1);
    return from + ({ ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page }[key] ?? 0);
  }
}
