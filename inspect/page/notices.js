// Messages about an action whose own place on the page is gone, or that has none.

import { byId, make } from "./dom.js";

const SHOWN_MS = { good: 4000, bad: 15000 };

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/**
 * Shows a message until it is clicked, dismissed or old. It replaces the one on the same subject.
 * @param {string} subject
 * @param {string} text
 * @param {"good" | "bad"} tone
 * @returns {void}
 */
export function notify(subject, text, tone = "bad") {
  const element = make("button", tone === "good" ? "notice done" : "notice", text);
  const close = () => shown.get(subject) === element && dismiss(subject);
  element.title = "Dismiss";
  element.addEventListener("click", close);
  setTimeout(close, SHOWN_MS[tone]);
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
