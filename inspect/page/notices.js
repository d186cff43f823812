// Messages about a refused action whose own place on the page is gone, or that has none.

import { byId, make } from "./dom.js";

const SHOWN_MS = 15000;

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/**
 * Shows a message until it is clicked, dismissed or old. It replaces the one on the same subject.
 * @param {string} subject
 * @param {string} text
 * @returns {void}
 */
export function notify(subject, text) {
  const element = make("button", "notice", text);
  const close = () => shown.get(subject) === element && dismiss(subject);
  element.title = "Dismiss";
  element.addEventListener("click", close);
  setTimeout(close, SHOWN_MS);
  dismiss(subject);
  shown.set(subject, element);
  byId("notices").append(element);
}

/**
 * @param {string} subject
 * @returns {void}
 */
export function dismiss(subject) {
  shown.get(subject)?.remove();
  shown.delete(subject);
}
