// Joins the panels, and keeps the header up to date.

import { byId, setText } from "./dom.js";
import { EntityPanel } from "./entity.js";
import { showErrors } from "./errors.js";
import { Keys } from "./keys.js";
import { recall, remember } from "./memory.js";
import { dismiss, notify } from "./notices.js";
import { Pointer } from "./pointer.js";
import { showReport } from "./report.js";
import { call, command, explain, Poller, Refusal } from "./rpc.js";
import { addSplitter } from "./splitters.js";
import { showSystems } from "./systems.js";
import { Tree } from "./tree.js";
import { View } from "./view.js";

/**
 * @typedef {object} Status
 * @property {string} title
 * @property {boolean} started
 * @property {boolean} watching
 * @property {boolean} writes
 * @property {boolean} paused
 * @property {boolean} keyboard
 * @property {boolean} pointer
 * @property {number} tick
 * @property {number} entities
 * @property {number} reloads
 * @property {import("./systems.js").System[]} systems
 * @property {import("./errors.js").RunError[]} errors
 */

const MEAN_MS = 1500; // the span over which rates and times are averaged
const PATIENCE_MS = 1500; // after which a world that has not answered is said to be silent

const tree = new Tree(select);
const view = new View(select, judgePress);
const panel = new EntityPanel((entity) => tree.reveal(entity.id, entity.ancestors), select);
const keys = new Keys();
const pointer = new Pointer((point) => view.toWorld(point));
const poller = new Poller(refresh, 200);

/** @type {{time: number, status: Status}[]} */
let history = [];
let reloads = 0;
let isApplied = true; // the latest reload
let isPaused = false;

/**
 * @param {string | null} id
 * @returns {void}
 */
function select(id) {
  remember("selected", id);
  tree.select(id);
  view.select(id);
  panel.select(id);
}

/**
 * @param {PointerEvent} event
 * @returns {"play" | "pan" | "select"}
 */
function judgePress(event) {
  const onlyTakesKeys = keys.takePress() && !event.shiftKey;
  if (pointer.takes(event)) {
    return "play";
  }
  return onlyTakesKeys ? "pan" : "select";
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
  /** @type {(then: number, tick: number) => boolean} */
  const isRecent = (then, tick) => time - then < MEAN_MS && tick <= status.tick; // not before a restart
  history = [...history.filter((entry) => isRecent(entry.time, entry.status.tick)), { time, status }];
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
  const raisesErrors = showErrors(status.errors, oldest.status.tick);
  const problems = [
    !isApplied && "The project has errors",
    raisesErrors && "The game raises errors",
  ].filter(Boolean);
  const pace = status.started ? [isPaused ? "Paused" : "Running"] : [];
  const tone = isPaused ? "warning" : "good";
  showState([...pace, ...problems].join(" · ") || "Not started", problems.length ? "bad" : tone);
  showSystems(status.systems, oldest.status.systems);
  keys.update(status.keyboard, isPaused);
  pointer.update(status.pointer, isPaused);
}

/** @returns {Promise<void>} */
async function refresh() {
  const timer = setTimeout(() => showState("Waiting for an answer", "warning"), PATIENCE_MS);
  try {
    const status = /** @type {Status} */ (await call("inspector.status"));
    if (status.reloads !== reloads) {
      isApplied = await showReport(status);
      reloads = status.reloads;
      dismiss("control");
    }
    document.body.classList.remove("gone");
    showStatus(status);
  } catch (error) {
    document.body.classList.add("gone");
    showState(`${explain(error)}; each run prints a new address`, "bad");
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Waits for the answers to a button's commands.
 * @param {...Promise<unknown>} answers
 * @returns {Promise<void>}
 */
async function control(...answers) {
  try {
    await Promise.all(answers);
    dismiss("control");
  } catch (error) {
    const code = error instanceof Refusal && error.code ? ` [${error.code}]` : "";
    notify("control", explain(error) + code);
  }
  poller.hurry();
}

/**
 * @param {boolean} paused
 * @returns {Promise<void>}
 */
async function pause(paused) {
  await command("inspector.pause", { paused });
  isPaused = paused;
}

/**
 * Ids start afresh too, so the selection is found again by its path.
 * @returns {Promise<void>}
 */
async function restart() {
  /** @type {(entity: string | null) => Promise<{id: string, path: string | null} | null>} */
  const find = (entity) =>
    /** @type {Promise<import("./entity.js").Entity>} */ (command("inspector.entity", { entity })).catch(() => null);
  const before = await find(recall("selected"));
  await command("world.restart");
  select((await find(before?.path ?? null))?.id ?? null);
}

byId("restart").addEventListener("click", () => control(restart()));
byId("pause").addEventListener("click", () => {
  if (isPaused) {
    keys.capture();
  }
  control(pause(!isPaused));
});
byId("step").addEventListener("click", () => control(pause(true), command("world.step")));
for (const id of ["pause", "step"]) {
  // The view keeps the focus, so that a game can be stepped with keys held. A field loses it, and
  // so its edit goes ahead of the button's command.
  byId(id).addEventListener("mousedown", (event) => {
    if (byId("view").matches(":focus")) {
      event.preventDefault();
    }
  });
}
addSplitter("nav", "right");
addSplitter("aside", "left");
addSplitter("footer", "top");
select(recall("selected"));
