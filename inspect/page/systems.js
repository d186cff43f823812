// The time that each system takes.

import { byId, make, makeTail, setText } from "./dom.js";

/**
 * @typedef {object} System
 * @property {string} name
 * @property {boolean} enabled
 * @property {number} runs
 * @property {number} seconds Of its latest run.
 * @property {number} total The seconds of all its runs.
 */

/**
 * @param {number} seconds
 * @returns {string}
 */
function formatTime(seconds) {
  return seconds < 1e-3 ? `${(seconds * 1e6).toFixed(1)} µs` : `${(seconds * 1e3).toFixed(2)} ms`;
}

/**
 * Shows the mean of each system's runs since `earlier`, or else its latest run.
 * @param {System[]} systems
 * @param {System[]} earlier
 * @returns {void}
 */
export function showSystems(systems, earlier) {
  const times = systems.map((system) => {
    const before = earlier.find((other) => other.name === system.name) ?? system;
    const runs = system.runs - before.runs;
    const mean = runs > 0 ? Math.max(0, system.total - before.total) / runs : system.seconds;
    return system.enabled ? mean : 0;
  });
  const longest = Math.max(...times, 1e-9);
  const rows = systems.map((system, index) => {
    const bar = make("div", "bar");
    bar.style.width = `${(100 * times[index]) / longest}%`;
    const time = make("span", "", system.enabled ? formatTime(times[index]) : "off");
    return make("div", "system", makeTail("", system.name), bar, time);
  });
  byId("systems").replaceChildren(...rows);
  setText(byId("spent"), `${formatTime(times.reduce((sum, time) => sum + time, 0))} in all`);
}
