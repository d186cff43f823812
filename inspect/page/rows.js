// The editors that have a row for each member: structs, and lists and maps.

import { arrange, counted, make, makeButton, makeLabel, setText } from "./dom.js";
import { dotted, joinObject, split, starter } from "./value.js";

/**
 * @typedef {import("./editor.js").Editor} Editor
 * @typedef {import("./editor.js").Port} Port
 * @typedef {import("./value.js").Type} Type
 * @typedef {(type: Type, port: Port) => Editor} MakeEditor
 * @typedef {{element: HTMLElement, editor: Editor}} Row
 */

const MOST_UNFOLDED = 8; // a collection that starts with more rows starts folded
const PAGE = 50; // rows that are shown at a time
const MOST_INLINE = 3; // numbers of a struct that share one line

/**
 * @param {string} text Of its label.
 * @param {Type} type
 * @param {Omit<Port, "label">} port
 * @param {MakeEditor} makeEditor
 * @param {HTMLElement[]} buttons
 * @returns {Row}
 */
function makeRow(text, type, port, makeEditor, buttons = []) {
  const label = makeLabel(text, port.id, type.description);
  const editor = makeEditor(type, { ...port, label });
  const line = make("div", "line", label, editor.element, ...buttons);
  return { element: make("div", "member", line, editor.body ?? ""), editor };
}

export class Struct {
  /** @type {HTMLElement} */
  element = make("div", "control inline");
  /** @type {HTMLElement} */
  body = make("div", "members");
  #rows;
  /** @type {Map<string, string>} */
  #members = new Map();

  /**
   * @param {import("./value.js").Member[]} fields
   * @param {Port} port
   * @param {MakeEditor} makeEditor
   * @param {boolean} mayInline Whether a few short-named numbers may stand beside the label.
   */
  constructor(fields, port, makeEditor, mayInline) {
    this.#rows = fields.map(({ name, type }) => {
      /** @type {Port["change"]} */
      const change = (whole, layer) =>
        port.change(joinObject(new Map(this.#members).set(name, whole)), layer && joinObject([[name, layer]]));
      const id = `${port.id}.${dotted([name])}`;
      return { name, type, ...makeRow(name, type, { ...port, id, name, change }, makeEditor) };
    });
    const isPoint = fields.every(({ name, type }) => name.length < 2 && /number|integer/.test(type.kind));
    const isInline = mayInline && isPoint && fields.length <= MOST_INLINE;
    (isInline ? this.element : this.body).append(...this.#rows.map((row) => row.element));
  }

  /**
   * @param {string} json
   * @returns {void}
   */
  show(json) {
    this.#members = split(json);
    for (const { name, type, editor } of this.#rows) {
      editor.show(this.#members.get(name) ?? starter(type));
    }
  }
}

/** A list, a fixed array or a map. */
export class Collection {
  #type;
  #port;
  #makeEditor;
  #fold = makeButton("fold", "", "Show or hide the rows", () => this.#unfold(this.#most ? 0 : PAGE));
  #more = makeButton("more", "", "Show more rows", () => this.#unfold(this.#most + PAGE));
  #adder = make("div", "adder");
  #list = make("div", "members");
  /** @type {Map<string, Row>} */
  #rows = new Map();
  /** @type {Map<string, string>} */
  #members = new Map();
  #json = "";
  #most = PAGE; // rows to show; 0 while it is folded

  /**
   * @param {Type} type
   * @param {Port} port
   * @param {MakeEditor} makeEditor
   */
  constructor(type, port, makeEditor) {
    this.#type = type;
    this.#port = port;
    this.#makeEditor = makeEditor;
    this.#fold.id = `${port.id}:fold`;
    this.#fold.ariaLabel = null;
    this.#more.ariaLabel = null;
    /** @type {HTMLElement} */
    this.element = make("div", "control", this.#fold);
    /** @type {HTMLElement} */
    this.body = make("div", "", this.#list);
    if (type.kind === "list") {
      const button = makeButton("add", "+", "Add a row", () => this.#add(String(this.#members.size)));
      button.id = `${port.id}:add`;
      this.element.append(button);
    } else if (type.kind === "map") {
      this.#fillAdder();
    }
  }

  /**
   * @param {string} json
   * @returns {void}
   */
  show(json) {
    if (json !== this.#json) {
      this.#members = split(json);
      this.#most = !this.#json && this.#members.size > MOST_UNFOLDED ? 0 : this.#most;
      this.#json = json;
    }
    this.#draw();
  }

  /**
   * A map's new entry needs its key first.
   * @returns {void}
   */
  #fillAdder() {
    const input = make("input", "");
    const add = () => {
      const key = input.value.replace(/^\$/, "$$$$");
      if (this.#members.has(key)) {
        this.#port.refuse(`There is already an entry "${input.value}".`);
      } else if (key) {
        input.value = "";
        this.#add(key);
      } else {
        input.focus();
      }
    };
    Object.assign(input, { id: `${this.#port.id}:add`, placeholder: "New key", ariaLabel: "New key" });
    input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && add());
    this.#adder.append(input, makeButton("add", "+", "Add an entry with this key", add));
  }

  /**
   * @param {number} most
   * @returns {void}
   */
  #unfold(most) {
    this.#most = most;
    this.#draw();
  }

  /**
   * @param {string} key
   * @returns {void}
   */
  #add(key) {
    const { kind, item } = this.#type;
    const json = starter(kind === "map" && item.kind === "optional" ? item.item : item);
    this.#most = Math.max(this.#most, PAGE);
    if (kind === "map" && json === "null") {
      // Null would remove the entry, so it stays a draft.
      this.#port.refuse("Give the new entry a value.");
      this.show(joinObject([...this.#members, [key, json]]));
    } else {
      this.#change(key, json, item.kind === "json" ? null : json);
    }
  }

  /**
   * A list can only be stated whole.
   * @param {string} key
   * @param {string | null} whole Null removes the member.
   * @param {string | null} layer
   * @returns {Promise<boolean>}
   */
  #change(key, whole, layer) {
    const members = new Map(this.#members);
    if (whole === null) {
      members.delete(key);
    } else {
      members.set(key, whole);
    }
    return this.#type.kind === "map"
      ? this.#port.change(joinObject(members), layer && joinObject([[key, layer]]))
      : this.#port.change(`[${[...members.values()].join()}]`, null);
  }

  /**
   * @param {string} key
   * @returns {Row}
   */
  #makeRow(key) {
    const { kind, item } = this.#type;
    const text = key.replace(/^\$\$/, "$");
    const id = `${this.#port.id}.${dotted([text])}`;
    const isInList = this.#port.isInList || kind !== "map";
    /** @type {Port["change"]} */
    const change = (whole, layer) => this.#change(key, whole, layer);
    const remove = makeButton("remove", "×", "Remove this row", () => this.#change(key, null, "null"));
    remove.id = `${id}:remove`;
    const port = { ...this.#port, id, isInList, change };
    const row = makeRow(text, item, port, this.#makeEditor, kind === "array" ? [] : [remove]);
    row.element.classList.toggle("item", kind !== "map");
    return row;
  }

  /** @returns {void} */
  #draw() {
    const { size } = this.#members;
    const isMap = this.#type.kind === "map";
    const earlier = this.#rows;
    this.#rows = new Map();
    for (const [key, json] of this.#members) {
      if (this.#rows.size === this.#most) {
        break;
      }
      const row = earlier.get(key) ?? this.#makeRow(key);
      this.#rows.set(key, row);
      row.editor.show(json);
    }
    setText(this.#fold, isMap ? counted(size, "entry", "entries") : counted(size, "item", "items"));
    setText(this.#more, `… and ${(size - this.#rows.size).toLocaleString("en")} more`);
    this.#fold.ariaExpanded = String(this.#most > 0);
    arrange(this.#list, [
      ...[...this.#rows.values()].map((row) => row.element),
      ...(this.#most > 0 && size > this.#most ? [this.#more] : []),
      ...(this.#most > 0 && isMap ? [this.#adder] : []),
    ]);
  }
}
