// The errors that the game has raised while it ran.

import { arrange, byId, counted, make, setText } from "./dom.js";

/**
 * @typedef {object} RunError
 * @property {string} code
 * @property {string} message
 * @property {number} count
 * @property {number} tick The latest in which it was raised.
 */

/** @type {Map<string, HTMLElement>} */
let lines = new Map(); // kept, so that the user can select a message

/**
 * @param {RunError[]} errors The oldest first.
 * @param {number} since An error that was last raised before this tick is over.
 * @returns {boolean} Whether any is not over.
 */
export function showErrors(errors, since) {
  const earlier = lines;
  lines = new Map();
  for (const { code, message, count, tick } of errors) {
    const text = `${message} [${code}]`;
    const line = earlier.get(text) ?? make("p", "", make("span", "", text), make("span", "dim"));
    const when = `${count > 1 ? "last " : ""}at tick ${tick.toLocaleString("en")}`;
    setText(line.children[1], ` · ${counted(count, "time", "times")}, ${when}`);
    line.className = tick >= since ? "error" : "dim";
    lines.set(text, line);
  }
  const newest = [...lines.values()].reverse();
  const current = newest.filter((line) => line.className === "error");
  arrange(byId("errors"), [...new Set([...current, ...newest])]);
  byId("errors-panel").hidden = errors.length === 0;
  return current.length > 0;
}
