// What outlasts a reload of the page. The path holds the run's token, so a new run starts afresh.

/**
 * @param {string} name
 * @returns {string | null}
 */
export function recall(name) {
  try {
    return sessionStorage.getItem(location.pathname + name) || null;
  } catch {
    return null; // the browser forbids storage
  }
}

/**
 * @param {string} name
 * @param {string | null} value
 * @returns {void}
 */
export function remember(name, value) {
  try {
    sessionStorage.setItem(location.pathname + name, value ?? "");
  } catch {
    // The page works without.
  }
}
