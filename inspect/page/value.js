// Values and their types. Values stay JSON text from the server to the editor and back, so that a
// 64-bit integer is never a JavaScript number.

/**
 * @typedef {{file: string | null, line: number, mod: string | null}} Place
 * @typedef {Place & {layer: string | null, stated: string}} Layer
 * @typedef {Place & {name: string, value: string | null}} Read
 * @typedef {{name: string, type: Type}} Member
 *
 * @typedef {object} Stored
 * @property {"bool" | "integer" | "number" | "enum" | "string" | "prefab" | "entity" | "json" |
 *     "array" | "list" | "map" | "struct" | "optional" | "union"} kind
 * @property {string[]} names An enum's.
 * @property {number} count A fixed array's.
 * @property {Type} item What an array, a list, a map or an optional holds.
 * @property {Member[]} fields A struct's. Those of a union are its tag, and then its alternatives.
 *
 * @typedef {{description?: string, format?: string, default?: string, "x-has"?: string | string[],
 *     minimum?: number, maximum?: number, multipleOf?: number,
 *     exclusiveMinimum?: number | boolean, exclusiveMaximum?: number | boolean}} Keywords
 * @typedef {Stored & Keywords} Type
 *
 * @typedef {object} Value
 * @property {string} component
 * @property {boolean} enabled
 * @property {string[]} keys Those that lead to the field; none for a label.
 * @property {string} value
 * @property {string | null} defined
 * @property {boolean} differs
 * @property {Type} type
 * @property {Layer[]} layers
 * @property {Read[]} reads What its expressions read.
 */

const STRING_OR_WORD = /"(?:[^"\\]|\\.)*"|[\w.+-]+/g;
const STRING_OR_MARK = /"(?:[^"\\]|\\.)*"|[[\]{},:]/g;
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
 * Spells `.5`, `5.`, `+5` and `05` as JSON does. Any other word stays.
 * @param {string} word
 * @returns {string}
 */
function spellNumber(word) {
  const [found, sign = "", whole, fraction, exponent = ""] = word.match(LOOSE_NUMBER) ?? [];
  return found ? `${sign}${whole || 0}${fraction ? `.${fraction}` : ""}${exponent}` : word;
}

/**
 * @param {string} text As it was typed.
 * @returns {string | null} Null if it is not JSON.
 */
export function toJson(text) {
  const json = text.trim().replace(STRING_OR_WORD, spellNumber);
  try {
    JSON.parse(json);
    return json;
  } catch {
    return null;
  }
}

/**
 * The text of each member of an object, or of each item of an array by its number.
 * @param {string} json Any other value has none.
 * @returns {Map<string, string>}
 */
export function split(json) {
  /** @type {Map<string, string>} */
  const members = new Map();
  /** @type {string | null} */
  let key = null;
  let depth = 0;
  let start = 1;
  for (const { 0: mark, index = 0 } of json.matchAll(STRING_OR_MARK)) {
    if (depth === 1 && ":,]}".includes(mark)) {
      const text = json.slice(start, index).trim();
      start = index + 1;
      if (mark === ":") {
        key = JSON.parse(text);
      } else if (text) {
        members.set(key ?? String(members.size), text);
      }
    }
    depth += Number("[{".includes(mark)) - Number("]}".includes(mark));
  }
  return members;
}

/**
 * @param {Iterable<[string, string]>} members
 * @returns {string}
 */
export function joinObject(members) {
  return `{${Array.from(members, ([key, json]) => `${JSON.stringify(key)}:${json}`).join()}}`;
}

/**
 * What a new item starts as. The world fills in a struct's own defaults.
 * @param {Type} type
 * @returns {string}
 */
export function starter(type) {
  if (type.default !== undefined && !(type.default === "null" && type.kind !== "optional")) {
    return type.default;
  }
  switch (type.kind) {
    case "bool":
      return "false";
    case "integer":
    case "number": {
      const { least, most } = limits(type, 1);
      return String(Math.min(Math.max(0, least), most));
    }
    case "enum":
      return JSON.stringify(type.names[0]);
    case "string":
      return '""';
    case "array":
    case "list":
      return `[${Array(type.count).fill(starter(type.item)).join()}]`;
    case "map":
    case "struct":
      return "{}";
    case "union":
      return joinObject([[type.fields[0].name, JSON.stringify(type.fields[1].name)]]);
    default:
      return "null";
  }
}

/**
 * The least and the greatest number that a control may give.
 * @param {Type} type
 * @param {number} step How far it keeps from a bound that is itself excluded.
 * @returns {{least: number, most: number}}
 */
export function limits(type, step) {
  /** @type {(bound: number, excluded: number | boolean | undefined, inwards: number) => number[]} */
  const ends = (bound, excluded, inwards) => [
    excluded === true ? bound + inwards : bound,
    typeof excluded === "number" ? excluded + inwards : bound,
  ];
  const [, unsigned, bits] = type.format?.match(/^(u?)int(\d+)$/) ?? [];
  const span = bits ? 2 ** (Number(bits) - (unsigned ? 0 : 1)) : Infinity;
  const least = Math.max(unsigned ? 0 : -span, ...ends(type.minimum ?? -Infinity, type.exclusiveMinimum, step));
  const most = Math.min(span - 1, ...ends(type.maximum ?? Infinity, type.exclusiveMaximum, -step));
  return type.kind === "integer" ? { least: Math.ceil(least), most: Math.floor(most) } : { least, most };
}
