// A field's value, and the text that is typed for it. Values stay JSON text from the server to the
// editor and back, so that a 64-bit integer is never a JavaScript number.

/**
 * @typedef {{layer: string | null, file: string | null, line: number, stated: string}} Layer
 * @typedef {{name: string, file: string | null, line: number, value: string | null}} Read
 *
 * @typedef {object} Value
 * @property {string} component
 * @property {boolean} enabled
 * @property {string[]} keys Those that lead to the field; none for a label.
 * @property {string} value
 * @property {string | null} defined
 * @property {boolean} differs
 * @property {"choice" | "text" | "prefab" | "entity" | "whole" | "list" | "json"} editor
 * @property {(string | boolean)[]} choices
 * @property {string | null} description
 * @property {Layer[]} layers
 * @property {Read[]} reads What its expressions read.
 */

const UNQUOTED = ["text", "prefab", "entity"];
const STRING_OR_WORD = /"(?:[^"\\]|\\.)*"|[\w.+-]+/g;
const LOOSE_NUMBER = /^(?:\+|(-))?(?=\.?\d)0*(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i;

/**
 * Keys joined by dots. One that would be misread there is quoted.
 * @param {string[]} keys
 * @returns {string}
 */
export function dotted(keys) {
  return keys.map((key) => (/^$|[."]/.test(key) ? JSON.stringify(key) : key)).join(".");
}

/**
 * A text with a line break is edited as JSON, since an input would drop the break.
 * @param {Value} value
 * @returns {boolean}
 */
function isUnquoted(value) {
  return UNQUOTED.includes(value.editor) && !/[\r\n]/.test(JSON.parse(value.value) ?? "");
}

/**
 * What the editor holds for a value.
 * @param {Value} value
 * @returns {string}
 */
export function toText(value) {
  if (value.editor === "choice") {
    return JSON.stringify(JSON.parse(value.value));
  }
  return isUnquoted(value) ? JSON.parse(value.value) ?? "" : value.value;
}

/**
 * Spells `.5`, `5.`, `+5` and `05` as JSON does. Any other word stays.
 * @param {string} word
 * @returns {string}
 */
function spellNumber(word) {
  const [found, sign = "", whole, fraction, exponent = ""] = word.match(LOOSE_NUMBER) ?? [];
  return found ? `${sign}${whole || 0}${fraction ? `.${fraction}` : ""}${exponent}` : word;
}

/**
 * @param {Value} value The one that the editor held before the text was typed.
 * @param {string} text
 * @returns {string | null} Null if it is not JSON.
 */
function toJson(value, text) {
  if (isUnquoted(value)) {
    return text || value.editor === "text" ? JSON.stringify(text) : "null";
  }
  const json = text.replace(STRING_OR_WORD, spellNumber);
  try {
    JSON.parse(json);
    return json;
  } catch {
    return null;
  }
}

/**
 * The layer that sets one field of its component.
 * @param {Value} value The one that the editor held before the text was typed.
 * @param {string} text
 * @returns {string | null} Null if it is not JSON.
 */
export function toLayer(value, text) {
  const json = toJson(value, text);
  const whole = value.editor === "whole" ? `{"$replace":${json}}` : json;
  return json && value.keys.reduceRight((inner, key) => `{${JSON.stringify(key)}:${inner}}`, whole);
}
