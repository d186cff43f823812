// Choosing a prefab, an entity or a component from a list that can be searched.

import { make, makeButton, setText, showDialog } from "./dom.js";
import { call, explain, latestOnly } from "./rpc.js";

/**
 * @typedef {{name: string, description: string | null}} Option
 * @typedef {(search: string) => Promise<{options: Option[], total: number}>} Source
 */

const MOST_OPTIONS = 100;
const SIZE = { width: 320, height: 360 }; // as in style.css

/**
 * Searches names and descriptions. Names that start with the text come first.
 * @param {Promise<unknown>} answer All the options.
 * @param {string[]} omitted
 * @returns {Source}
 */
function among(answer, omitted = []) {
  return async (search) => {
    const text = search.toLowerCase();
    /** @type {(option: Option) => number} */
    const rank = ({ name, description }) =>
      [name.toLowerCase().startsWith(text), name.toLowerCase().includes(text),
        description?.toLowerCase().includes(text)].indexOf(true);
    const order = new Intl.Collator("en", { numeric: true }).compare;
    const found = /** @type {Option[]} */ (await answer)
      .map((option) => ({ ...option, rank: omitted.includes(option.name) ? -1 : rank(option) }))
      .filter((option) => option.rank >= 0)
      .sort((a, b) => a.rank - b.rank || order(a.name, b.name));
    return { options: found.slice(0, MOST_OPTIONS), total: found.length };
  };
}

/**
 * @param {string[]} has The components that they must have.
 * @returns {Source}
 */
export function prefabs(has = []) {
  return among(call("inspector.prefabs", { has }));
}

/**
 * @param {string[]} omitted
 * @returns {Source}
 */
export function components(omitted) {
  return among(call("inspector.components"), omitted);
}

/**
 * @param {string[]} has The components that they must have.
 * @returns {Source}
 */
export function entities(has) {
  return async (search) => {
    const params = { search, query: { all: has }, limit: MOST_OPTIONS };
    const { rows, total } = /** @type {import("./tree.js").Page} */ (await call("inspector.tree", params));
    return { options: rows.map((row) => ({ name: row.path ?? row.id, description: row.prefab })), total };
  };
}

/**
 * @param {HTMLElement} dialog
 * @param {Element} anchor
 * @returns {void}
 */
function placeBeside(dialog, anchor) {
  const { left, bottom } = anchor.getBoundingClientRect();
  dialog.style.left = `${Math.max(8, Math.min(left, innerWidth - SIZE.width - 8))}px`;
  dialog.style.top = `${Math.max(8, Math.min(bottom + 4, innerHeight - SIZE.height - 8))}px`;
}

/**
 * @param {Element} anchor The list opens beside it.
 * @param {string} title
 * @param {Source} source
 * @returns {Promise<string | null>} The name that was chosen, if any.
 */
export async function pick(anchor, title, source) {
  const search = make("input", "");
  const list = make("div", "options");
  const note = make("p", "dim");
  const dialog = make("dialog", "picker", make("div", "", make("h2", "", title), search, list, note));
  /** @type {string | null} */
  let chosen = null;
  let marked = 0;
  let searching = Promise.resolve();

  /** @type {(index: number) => void} */
  const mark = (index) => {
    list.children[marked]?.classList.remove("marked");
    marked = Math.max(0, Math.min(list.children.length - 1, index));
    list.children[marked]?.classList.add("marked");
    list.children[marked]?.scrollIntoView({ block: "nearest" });
  };
  /** @type {(option: Option) => HTMLElement} */
  const makeOption = ({ name, description }) => {
    const button = makeButton("option", "", description ?? name, () => {
      chosen = name;
      dialog.close();
    });
    button.ariaLabel = name;
    button.append(make("b", "", name), make("span", "dim", description ?? ""));
    return button;
  };
  const fill = latestOnly(async (text) => {
    try {
      const { options, total } = await source(text);
      const more = `… and ${(total - options.length).toLocaleString("en")} more; type to narrow them`;
      list.replaceChildren(...options.map(makeOption));
      setText(note, total > options.length ? more : total ? "" : "Nothing matches.");
      mark(0);
    } catch (error) {
      setText(note, explain(error));
    }
  });
  const refill = () => {
    searching = Promise.all([searching, fill(search.value.trim())]).then(() => {});
  };

  Object.assign(search, { placeholder: "Search", ariaLabel: title, spellcheck: false });
  search.addEventListener("input", refill);
  search.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      mark(marked + step);
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      searching.then(() => /** @type {HTMLElement | undefined} */ (list.children[marked])?.click());
    }
  });
  placeBeside(dialog, anchor);
  refill();
  await showDialog(dialog);
  return chosen;
}
