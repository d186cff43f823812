// The editor for a type. Those of lists, maps, structs, unions and optionals hold further editors.

import { makeCheckbox, makeMenu, makeReference, makeText } from "./controls.js";
import { make } from "./dom.js";
import { NumberEditor } from "./number.js";
import { Collection, Struct } from "./rows.js";
import { TextBox } from "./textbox.js";
import { joinObject, split, starter } from "./value.js";

/**
 * @typedef {import("./value.js").Type} Type
 *
 * @typedef {object} Editor
 * @property {HTMLElement} element Its control, which stands beside the label.
 * @property {HTMLElement} [body] Its rows, which go below.
 * @property {(json: string) => void} show
 *
 * @typedef {object} Port An editor's way to what holds it.
 * @property {string} id For its control.
 * @property {string} name That of the nearest field.
 * @property {HTMLElement} label
 * @property {boolean} isInList At any depth.
 * @property {(whole: string, layer: string | null) => Promise<boolean>} change Takes the new value,
 *     and the layer that would merge just the change, if one can. True if the world takes it.
 * @property {(reason: string) => void} refuse Tells of an edit that cannot even be sent.
 */

/**
 * A menu of tags, and the fields of the one that is held.
 * @param {Type} type
 * @param {Port} port
 * @returns {Editor}
 */
function makeUnion(type, port) {
  const [tag, ...alternatives] = type.fields;
  const names = alternatives.map(({ name }) => name);
  const menu = makeMenu(port.id, names, (json) => port.change(joinObject([[tag.name, json]]), null));
  const body = make("div", "");
  /** @type {{name: string, editor: Struct} | null} */
  let held = null;
  /** @type {(json: string) => void} */
  const show = (json) => {
    const name = JSON.parse(split(json).get(tag.name) ?? "null");
    const alternative = alternatives[Math.max(0, names.indexOf(name))];
    if (held?.name !== alternative.name) {
      const fields = alternative.type.fields?.filter((field) => field.name !== tag.name) ?? [];
      held = { name: alternative.name, editor: new Struct(fields, port, makeEditor, false) };
      body.replaceChildren(held.editor.body);
    }
    menu.show(JSON.stringify(held.name));
    held.editor.show(json);
  };
  return { element: menu.element, body, show };
}

/**
 * A checkbox for whether there is a value, and that value's editor.
 * @param {Type} type
 * @param {Port} port
 * @returns {Editor}
 */
function makeOptional(type, port) {
  const inner = makeEditor(type.item, port);
  const none = make("span", "dim", "none");
  const box = makeCheckbox(`${port.id}?`, (json) =>
    port.change(json === "true" ? starter(type.item) : "null", null),
  );
  const element = make("div", "control", box.element, none);
  box.element.title = "Has a value";
  /** @type {(json: string) => void} */
  const show = (json) => {
    const isPresent = json !== "null";
    box.show(String(isPresent));
    if (element.lastChild !== (isPresent ? inner.element : none)) {
      element.lastChild?.replaceWith(isPresent ? inner.element : none);
    }
    inner.body?.toggleAttribute("hidden", !isPresent);
    if (isPresent) {
      inner.show(json);
    }
  };
  return { element, body: inner.body, show };
}

/**
 * @param {Type} type
 * @param {Port} port
 * @returns {Editor}
 */
export function makeEditor(type, port) {
  switch (type.kind) {
    case "bool":
      return makeCheckbox(port.id, (json) => port.change(json, json));
    case "enum":
      return makeMenu(port.id, type.names, (json) => port.change(json, json));
    case "integer":
    case "number":
      return new NumberEditor(type, port);
    case "string":
      return makeText(type, port);
    case "prefab":
    case "entity":
      return makeReference(type, port);
    case "array":
    case "list":
    case "map":
      return new Collection(type, port, makeEditor);
    case "struct":
      return new Struct(type.fields, port, makeEditor, true);
    case "union":
      return makeUnion(type, port);
    case "optional":
      return makeOptional(type, port);
    default:
      return new TextBox("json", port);
  }
}
