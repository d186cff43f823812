// The small editors: a checkbox, a menu, a text that may be a colour, and a reference.

import { make, makeButton } from "./dom.js";
import { entities, pick, prefabs } from "./picker.js";
import { latestOnly } from "./rpc.js";
import { TextBox } from "./textbox.js";

/**
 * @typedef {import("./editor.js").Editor} Editor
 * @typedef {import("./editor.js").Port} Port
 * @typedef {import("./value.js").Type} Type
 */

const COLOUR_NAME = /(colou?rs?|tint)$/i;
const HEX = /^#([\da-f]{3}|[\da-f]{6}|[\da-f]{8})$/i;

/**
 * @param {string} id
 * @param {(json: string) => void} onChange
 * @returns {Editor}
 */
export function makeCheckbox(id, onChange) {
  const box = Object.assign(make("input", ""), { type: "checkbox", id });
  box.addEventListener("change", () => onChange(String(box.checked)));
  return { element: box, show: (json) => (box.checked = json === "true") };
}

/**
 * @param {string} id
 * @param {string[]} names
 * @param {(json: string) => void} onChange
 * @returns {Editor}
 */
export function makeMenu(id, names, onChange) {
  const menu = make("select", "", ...names.map((name) => new Option(name, JSON.stringify(name))));
  let shown = "";
  menu.id = id;
  menu.addEventListener("change", () => {
    shown = menu.value;
    onChange(shown);
  });
  /** @type {(json: string) => void} */
  const show = (json) => {
    // Setting the same value again would move the mark of a menu that is open.
    if (json !== shown) {
      shown = json;
      menu.value = JSON.stringify(JSON.parse(json));
    }
  };
  return { element: menu, show };
}

/**
 * Any CSS colour as "#rrggbb", or black.
 * @param {string} colour
 * @returns {string}
 */
function toHex(colour) {
  const context = /** @type {CanvasRenderingContext2D} */ (make("canvas", "").getContext("2d"));
  context.fillStyle = colour.replace(/^(#[\da-f]{6})[\da-f]{2}$/i, "$1");
  return HEX.test(context.fillStyle) ? context.fillStyle : "#000000";
}

/**
 * It has a swatch if its format, its name or its value is that of a colour.
 * @param {Type} type
 * @param {Port} port
 * @returns {Editor}
 */
export function makeText(type, port) {
  const box = new TextBox("string", port);
  const swatch = Object.assign(make("input", ""), { type: "color", title: "Pick a colour" });
  const send = latestOnly((json) => box.give(json));
  const isColour = COLOUR_NAME.test(type.format ?? port.name);
  /** @type {string | null} */
  let shown = null;
  swatch.addEventListener("input", () => {
    const alpha = box.element.value.match(/^#[\da-f]{6}([\da-f]{2})$/i)?.[1] ?? "";
    send(JSON.stringify(swatch.value + alpha));
  });
  /** @type {(json: string) => void} */
  const show = (json) => {
    box.show(json);
    if (shown !== box.element.value) {
      shown = box.element.value;
      swatch.hidden = !isColour && !HEX.test(shown);
      swatch.value = swatch.hidden ? swatch.value : toHex(shown);
    }
  };
  return { element: make("div", "control", swatch, box.element), show };
}

/**
 * @param {Type} type A prefab or an entity.
 * @param {Port} port
 * @returns {Editor}
 */
export function makeReference(type, port) {
  const box = new TextBox(type.kind, port);
  const has = [type["x-has"] ?? []].flat();
  const title = type.kind === "prefab" ? "Choose a prefab" : "Choose an entity";
  const button = makeButton("pick", "▾", title, async () => {
    const source = type.kind === "prefab" ? prefabs(has) : entities(has);
    const name = await pick(box.element, has.length ? `${title} with ${has.join(", ")}` : title, source);
    if (name !== null) {
      box.give(JSON.stringify(name));
    }
  });
  box.element.placeholder = "none";
  return { element: make("div", "control", box.element, button), show: (json) => box.show(json) };
}
