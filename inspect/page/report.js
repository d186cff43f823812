// What the latest reload changed, or why it was rejected.

import { byId, counted, make, setText } from "./dom.js";
import { call } from "./rpc.js";

/**
 * @typedef {object} Diagnostic
 * @property {"error" | "warning"} severity
 * @property {string} code
 * @property {string} message
 * @property {string | null} file
 * @property {number | null} line
 * @property {number | null} column
 *
 * @typedef {object} Change
 * @property {string} prefab
 * @property {string} field
 * @property {number} taken
 * @property {boolean} [varies]
 * @property {{given: number, modified: number, never: number}} kept
 *
 * @typedef {object} Report
 * @property {boolean} ok
 * @property {Diagnostic[]} diagnostics
 * @property {Change[]} changes
 * @property {{name: string}[]} settings
 * @property {string[]} files
 * @property {number} changed
 * @property {number} spawned
 * @property {number} destroyed
 * @property {number} seconds
 *
 * @typedef {{text: string, caret: number}} Excerpt
 * @typedef {{before: string | null, after: string | null}} Values
 * @typedef {{report: Report, excerpts: Excerpt[], values: Values[], setting_values: Values[]}} Reply
 */

const MOST_LINES = 100;
const LONGEST_VALUE = 80;

/**
 * @param {Diagnostic} diagnostic
 * @param {Excerpt} excerpt
 * @returns {HTMLElement}
 */
function describeDiagnostic({ severity, code, message, file, line, column }, { text, caret }) {
  const place = file ? `${[file, line, column].filter(Boolean).join(":")}: ` : "";
  const label = make("code", severity, `${place}${severity}: `);
  const parts = [label, message, make("span", "dim", ` [${code}]`)];
  const element = make("div", "", ...parts);
  if (text) {
    const before = [...text].slice(0, caret).join("");
    const culprit = text.slice(before.length).match(/^("[^"]*"|[\w.+-]+|.?)/u)?.[0] ?? "";
    const after = text.slice(before.length + culprit.length);
    element.append(make("pre", "", before.trimStart(), make("mark", "", culprit), after));
  }
  return element;
}

/**
 * @param {string} json
 * @returns {string}
 */
function shorten(json) {
  return json.length > LONGEST_VALUE ? `${json.slice(0, LONGEST_VALUE)}…` : json;
}

/**
 * @param {Change} change
 * @param {Values} values
 * @returns {HTMLElement}
 */
function describeChange({ prefab, field, taken, kept, varies }, { before, after }) {
  const presence = after ? "added" : "removed";
  const sample = varies ? " in one instance" : "";
  const edit = before && after ? `${shorten(before)} → ${shorten(after)}${sample}` : presence;
  const reach = [
    counted(taken, "entity", "entities"),
    kept.given && `${kept.given} kept a value given at spawn`,
    kept.modified && `${kept.modified} kept a value changed at run time`,
    kept.never && `${kept.never} kept a value that never reloads`,
  ];
  const tail = make("span", "dim", ` · ${reach.filter(Boolean).join("; ")}`);
  return make("p", "", `${prefab}: `, make("code", "", `${field} ${edit}`), tail);
}

/**
 * @param {string} name
 * @param {Values} values
 * @returns {HTMLElement}
 */
function describeSetting(name, { before, after }) {
  const edit = `${shorten(before ?? "(none)")} → ${shorten(after ?? "(none)")}`;
  return make("p", "", "Manifest: ", make("code", "", `${name} ${edit}`));
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item, index: number) => HTMLElement} describe
 * @returns {HTMLElement[]}
 */
function describeSome(items, describe) {
  const more = items.length - MOST_LINES;
  const lines = items.slice(0, MOST_LINES).map(describe);
  return more > 0 ? [...lines, make("p", "dim", `… and ${more} more`)] : lines;
}

/**
 * @param {Report} report
 * @returns {string}
 */
function summarise({ files, settings, changed, spawned, destroyed }) {
  const more = files.length > 1 ? ` and ${files.length - 1} more` : "";
  const entities = `${changed} changed, ${spawned} spawned, ${destroyed} destroyed`;
  const edited = `${counted(settings.length, "setting", "settings")} edited; entities: `;
  const counts = settings.length ? edited + entities : entities;
  return files.length ? `${files[0]}${more}: ${counts}` : counts;
}

/**
 * Fetches the latest report, and shows it.
 * @param {import("./main.js").Status} status
 * @returns {Promise<boolean>} Whether the reload was applied.
 */
export async function showReport({ reloads, started, watching }) {
  const { report, excerpts, values, setting_values } = /** @type {Reply} */ (await call("inspector.report"));
  const isFirst = reloads === 1;
  const success = `${isFirst ? "Loaded" : "Reloaded"} in ${(report.seconds * 1e3).toFixed(1)} ms`;
  const failure = started ? "Reload rejected: the world runs on as it was" : "Cannot start";
  setText(byId("verdict"), report.ok ? success : failure);
  byId("verdict").className = report.ok ? "good" : "bad";
  const hint = watching ? "Edit a file and save it." : "Edits apply when the files are watched, as by --watch.";
  byId("report").replaceChildren(
    ...(report.ok ? [make("p", "dim", isFirst ? hint : summarise(report))] : []),
    ...describeSome(report.diagnostics, (item, index) => describeDiagnostic(item, excerpts[index])),
    ...describeSome(report.settings, ({ name }, index) => describeSetting(name, setting_values[index])),
    ...describeSome(report.changes, (item, index) => describeChange(item, values[index])),
  );
  byId("report-panel").scrollTop = 0;
  return report.ok;
}
