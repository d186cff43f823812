// The edges between panels. Each sets the CSS variable that sizes its panel; style.css has the limits.

import { byId } from "./dom.js";
import { recall, remember } from "./memory.js";

const KEY_PIXELS = 20;

/**
 * @param {string} name That of the panel's element, of its variable, and in its splitter's id.
 * @param {"left" | "right" | "top"} edge The panel's edge that moves.
 * @returns {void}
 */
export function addSplitter(name, edge) {
  const splitter = byId(`${name}-splitter`);
  const panel = /** @type {HTMLElement} */ (document.querySelector(name));
  const keys = edge === "top" ? ["ArrowUp", "ArrowDown"] : ["ArrowLeft", "ArrowRight"];

  /** @type {(size: string | null) => void} */
  const resize = (size) => {
    document.body.style.setProperty(`--${name}`, size);
    remember(name, size);
  };
  /** @type {(place: number) => void} */
  const moveEdge = (place) => {
    const { left, right, bottom } = panel.getBoundingClientRect();
    resize(`${{ left: right - place, right: place - left, top: bottom - place }[edge]}px`);
  };

  splitter.addEventListener("pointerdown", (event) => splitter.setPointerCapture(event.pointerId));
  splitter.addEventListener("pointermove", (event) => {
    if (splitter.hasPointerCapture(event.pointerId)) {
      moveEdge(edge === "top" ? event.clientY : event.clientX);
    }
  });
  splitter.addEventListener("dblclick", () => resize(null));
  splitter.addEventListener("keydown", (event) => {
    if (keys.includes(event.key)) {
      const step = event.key === keys[0] ? -KEY_PIXELS : KEY_PIXELS;
      moveEdge(panel.getBoundingClientRect()[edge] + step);
    }
  });
  resize(recall(name));
}
