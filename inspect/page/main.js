// Joins the panels, and keeps the header up to date.

import { byId, setText } from "./dom.js";
import { EntityPanel } from "./entity.js";
import { Keys } from "./keys.js";
import { showReport } from "./report.js";
import { call, explain, Poller } from "./rpc.js";
import { showSystems } from "./systems.js";
import { Tree } from "./tree.js";
import { View } from "./view.js";

/**
 * @typedef {object} Status
 * @property {string} title
 * @property {boolean} started
 * @property {boolean} watching
 * @property {boolean} paused
 * @property {boolean} keyboard
 * @property {number} tick
 * @property {number} entities
 * @property {number} reloads
 * @property {import("./systems.js").System[]} systems
 */

const MEAN_MS = 1500; // the span over which rates and times are averaged

const tree = new Tree(select);
const view = new View(select);
const panel = new EntityPanel((entity) => tree.reveal(entity.id, entity.ancestors));
const keys = new Keys();
const poller = new Poller(refresh, 200);

/** @type {{time: number, status: Status}[]} */
let history = [];
let reloads = 0;
let isApplied = true; // the latest reload
let isPaused = false;
let problem = ""; // of the latest press of a button

/**
 * @param {string | null} id
 * @returns {void}
 */
function select(id) {
  tree.select(id);
  view.select(id);
  panel.select(id);
}

/**
 * @param {string} text
 * @param {"good" | "warning" | "bad"} tone
 * @returns {void}
 */
function showState(text, tone) {
  setText(byId("state"), `● ${text}`);
  byId("state").className = tone;
}

/**
 * @param {Status} status
 * @returns {void}
 */
function showStatus(status) {
  const time = performance.now();
  history = [...history.filter((entry) => time - entry.time < MEAN_MS), { time, status }];
  const oldest = history[0];
  const rate = ((status.tick - oldest.status.tick) * 1e3) / (time - oldest.time) || 0;
  isPaused = status.paused;
  document.title = `${status.title} · Diecast`;
  setText(byId("title"), status.title);
  setText(byId("tick"), status.tick.toLocaleString("en"));
  setText(byId("rate"), isPaused ? "0" : rate.toFixed(0));
  setText(byId("entities"), status.entities.toLocaleString("en"));
  setText(byId("pause"), isPaused ? "Resume" : "Pause");
  byId("pause").classList.toggle("paused", isPaused);
  if (problem || !isApplied) {
    showState(problem || "The project has errors", "bad");
  } else {
    showState(isPaused ? "Paused" : "Running", isPaused ? "warning" : "good");
  }
  showSystems(status.systems, oldest.status.systems);
  keys.update(status.keyboard);
}

/** @returns {Promise<void>} */
async function refresh() {
  try {
    const status = /** @type {Status} */ (await call("inspector.status"));
    if (status.reloads !== reloads) {
      isApplied = await showReport(status);
      reloads = status.reloads;
    }
    document.body.classList.remove("gone");
    showStatus(status);
  } catch (error) {
    document.body.classList.add("gone");
    showState(`${explain(error)}; each run prints a new address`, "bad");
    throw error;
  }
}

/**
 * @param {boolean} paused
 * @param {boolean} steps Whether to run one tick as well.
 * @returns {Promise<void>}
 */
async function control(paused, steps) {
  try {
    await call("inspector.pause", { paused });
    isPaused = paused;
    if (steps) {
      await call("world.step");
    }
    problem = "";
  } catch (error) {
    problem = explain(error);
  }
  poller.hurry();
}

byId("pause").addEventListener("click", () => control(!isPaused, false));
byId("step").addEventListener("click", () => control(true, true));
for (const id of ["pause", "step"]) {
  // The view keeps the focus, so that a game can be stepped with keys held.
  byId(id).addEventListener("mousedown", (event) => event.preventDefault());
}
