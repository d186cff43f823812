// The selected entity's sets of states, each as a row of its choices.

import { byId, make, makeButton } from "./dom.js";

/** @typedef {{set: string, name: string, description: string | null, chosen: boolean}} Choice */

let shown = "";

/**
 * @param {Choice[]} choices
 * @param {(set: string, choice: string) => void} onSwitch
 * @returns {void}
 */
export function showStates(choices, onSwitch) {
  const panel = byId("states");
  const names = JSON.stringify(choices.map(({ set, name, description }) => [set, name, description]));
  if (names !== shown) {
    shown = names;
    /** @type {Map<string, HTMLElement>} */
    const sets = new Map();
    for (const { set, name, description } of choices) {
      const row = sets.get(set) ?? Object.assign(make("div", "choices"), { role: "group", ariaLabel: set });
      const button = makeButton("", name, description ?? "", () => onSwitch(set, name));
      Object.assign(button, { id: `state:${set}=${name}`, ariaLabel: name });
      row.append(button);
      sets.set(set, row);
    }
    panel.replaceChildren(...[...sets].flatMap(([set, row]) => [make("span", "dim", set), row]));
  }
  panel.querySelectorAll("button").forEach((button, index) => {
    button.ariaPressed = String(choices[index].chosen);
  });
}
