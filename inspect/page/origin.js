// Where a value comes from: in a word, and layer by layer.

import { make, makeTail } from "./dom.js";

/**
 * @typedef {import("./value.js").Place} Place
 * @typedef {import("./value.js").Value} Value
 */

/**
 * @param {Place} place
 * @returns {string}
 */
function spell({ file, line }) {
  return file ? `${file}:${line}` : "";
}

/**
 * A choice's layer is named like "Cow [age=calf]", and no prefab's name has a bracket.
 * @param {Place & {layer?: string | null}} place
 * @returns {HTMLElement[]} Its choice and its mod, where it has them.
 */
function makeBadges({ layer, mod }) {
  const choice = layer?.match(/ \[(.*)\]$/)?.[1];
  return [
    ...(choice ? [makeTail("badge choice", choice)] : []),
    ...(mod ? [makeTail("badge mod", `mod ${mod}`)] : []),
  ];
}

/**
 * The choice or the mod that last set a value, or else the file and line.
 * @param {Value} value
 * @returns {{element: HTMLElement, title: string}}
 */
export function summarise({ layers, reads, defined }) {
  const last = layers.at(-1);
  const unstated = defined === null ? "run time" : last?.layer ? "spawn" : "default";
  const short = last?.layer ? spell(last).replace(/.*\//, "") : `schema:${last?.line}`;
  const badges = [...(last ? [last] : []), ...reads].flatMap(makeBadges);
  const title = [...badges.map((badge) => badge.textContent), last && spell(last)];
  return {
    element: badges[0] ?? makeTail("", last?.file ? short : unstated),
    title: title.filter(Boolean).join(" · "),
  };
}

/**
 * @param {Value} value
 * @returns {HTMLElement[]}
 */
export function describeLayers(value) {
  /** @type {(className: string, lead: string, code: string, place: Place) => HTMLElement} */
  const makeLine = (className, lead, code, place) =>
    make("p", className, lead, make("code", "", code), ...makeBadges(place), make("span", "dim", ` ${spell(place)}`));
  const lines = value.layers.map((layer) =>
    makeLine("", `${layer.layer?.replace(/ \[.*/, "") ?? "The schema"}: `, layer.stated, layer),
  );
  for (const read of value.reads) {
    lines.push(makeLine("read", "reads ", read.value === null ? read.name : `${read.name} = ${read.value}`, read));
  }
  if (value.defined === null) {
    lines.push(make("p", "dim", "No prefab gives this entity the component."));
  } else if (value.differs) {
    lines.push(make("p", "warning", "Differs from the prefab's ", make("code", "", value.defined)));
  } else if (lines.length === 0) {
    lines.push(make("p", "dim", "No file states it."));
  }
  return value.type.description ? [make("p", "dim", value.type.description), ...lines] : lines;
}
