// Numbers over time. A plot stays when another entity is selected.

import { byId, make, makeButton, makeTail, setText } from "./dom.js";
import { call, Poller, Refusal } from "./rpc.js";
import { dotted } from "./value.js";

/**
 * @typedef {import("./field.js").Subject} Subject
 * @typedef {{tick: number, value: number}} Sample
 */

const MOST_PLOTS = 4;
const MOST_SAMPLES = 400;
const INTERVAL_MS = 30;
const SVG = "http://www.w3.org/2000/svg";

/** @type {Map<string, Plot>} */
const plots = new Map();

/**
 * @param {number} value
 * @returns {string}
 */
function spell(value) {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
}

/**
 * A path outlasts a restart, so it is better than the id.
 * @param {Subject} subject
 * @returns {string}
 */
function addressOf({ entity, title }) {
  return title.startsWith("/") ? title : entity;
}

class Plot {
  #subject;
  #line = document.createElementNS(SVG, "polyline");
  #now = make("b", "now");
  #most = make("span", "most");
  #least = make("span", "least");
  #ticks = make("span", "ticks");
  /** @type {Sample[]} */
  #samples = [];

  /** @param {Subject} subject */
  constructor(subject) {
    const chart = document.createElementNS(SVG, "svg");
    const name = makeTail("", `${subject.title} · ${dotted([subject.component, ...subject.keys])}`);
    const close = makeButton("remove", "×", "Stop plotting", () => removePlot(subject));
    this.#subject = subject;
    chart.setAttribute("viewBox", "0 -0.06 1 1.12");
    chart.setAttribute("preserveAspectRatio", "none");
    chart.append(this.#line);
    const frame = make("div", "chart", chart, this.#most, this.#least, this.#ticks);
    /** @type {HTMLElement} */
    this.element = make("figure", "plot", make("figcaption", "", name, this.#now, close), frame);
  }

  /**
   * What has been drawn stays when the entity or its component goes.
   * @returns {Promise<void>}
   */
  async sample() {
    const { component, keys } = this.#subject;
    const entity = addressOf(this.#subject);
    try {
      const answer = await call("inspector.sample", { entity, component, keys });
      const { tick, value } = /** @type {{tick: number, value: number | null}} */ (answer);
      if (entity.startsWith("#") && tick < (this.#samples.at(-1)?.tick ?? 0)) {
        removePlot(this.#subject); // after a restart, the id is another entity's
        return;
      }
      setText(this.#now, value === null ? "not finite" : spell(value));
      if (value !== null) {
        this.#add({ tick, value });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) {
        throw error;
      }
      setText(this.#now, "gone");
    }
  }

  /**
   * A tick has one sample, so a paused world's plot stands still. A restart begins it anew.
   * @param {Sample} sample
   * @returns {void}
   */
  #add(sample) {
    const last = this.#samples.at(-1);
    if (last?.tick === sample.tick && last.value === sample.value) {
      return;
    }
    const earlier = last && last.tick > sample.tick ? [] : this.#samples;
    const samples = [...earlier.filter(({ tick }) => tick < sample.tick), sample].slice(-MOST_SAMPLES);
    const values = samples.map(({ value }) => value);
    const [least, most, first] = [Math.min(...values), Math.max(...values), samples[0].tick];
    const points = samples.map(({ tick, value }) => [
      (tick - first) / (sample.tick - first || 1),
      most > least ? (most - value) / (most - least) : 0.5,
    ]);
    this.#samples = samples;
    this.#line.setAttribute("points", [...points, [1, points[points.length - 1][1]]].join(" "));
    setText(this.#most, spell(most));
    setText(this.#least, spell(least));
    setText(this.#ticks, `ticks ${first.toLocaleString("en")}–${sample.tick.toLocaleString("en")}`);
  }
}

/**
 * @param {Subject} subject
 * @returns {string}
 */
function keyOf(subject) {
  return JSON.stringify([addressOf(subject), subject.component, subject.keys]);
}

/**
 * @param {Subject} subject
 * @returns {boolean}
 */
export function isPlotted(subject) {
  return plots.has(keyOf(subject));
}

/**
 * @param {Subject} subject
 * @returns {void}
 */
function removePlot(subject) {
  plots.get(keyOf(subject))?.element.remove();
  plots.delete(keyOf(subject));
}

/**
 * One plot too many takes the place of the oldest.
 * @param {Subject} subject
 * @returns {void}
 */
export function togglePlot(subject) {
  if (!plots.delete(keyOf(subject))) {
    plots.set(keyOf(subject), new Plot(subject));
  }
  if (plots.size > MOST_PLOTS) {
    plots.delete([...plots.keys()][0]);
  }
  byId("plots").replaceChildren(...[...plots.values()].map((plot) => plot.element));
}

new Poller(async () => {
  await Promise.all([...plots.values()].map((plot) => plot.sample()));
}, INTERVAL_MS);
