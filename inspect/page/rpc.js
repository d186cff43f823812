// Calls to the running world, and repeating them.

/** @typedef {{message: string, data?: {code: string} & Record<string, unknown>}} Failure */

/** The server understood a call, and refused it. */
export class Refusal extends Error {
  /** @param {Failure} error */
  constructor(error) {
    super(error.message);
    /** @type {string | undefined} */
    this.code = error.data?.code;
    /** @type {Record<string, unknown> | undefined} */
    this.data = error.data;
  }
}

/** The server cannot be reached. */
export class Silence extends Error {}

/**
 * @param {string} method
 * @param {object | string} params A string is JSON, and is sent as it is: no number is rounded.
 * @returns {Promise<unknown>}
 */
export async function call(method, params = {}) {
  const json = typeof params === "string" ? params : JSON.stringify(params);
  /** @type {{result?: unknown, error?: Failure}} */
  let reply;
  try {
    const response = await fetch("rpc", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: `{"jsonrpc":"2.0","id":1,"method":"${method}","params":${json}}`,
    });
    reply =
      response.status === 413
        ? { error: { message: await response.text() } }
        : await response.json();
  } catch {
    throw new Silence("diecast does not answer");
  }
  if (reply.error) {
    throw new Refusal(reply.error);
  }
  return reply.result;
}

/** @type {Promise<unknown>} */
let lastCommand = Promise.resolve();

/**
 * A call that changes the world. It waits for those before it, so they apply in the user's order.
 * @param {string} method
 * @param {object | string} params
 * @returns {Promise<unknown>}
 */
export function command(method, params = {}) {
  const answer = lastCommand.then(() => call(method, params));
  lastCommand = answer.catch(() => {});
  return answer;
}

/**
 * The message of a failed call. Any other error is a bug, and is thrown on.
 * @param {unknown} error
 * @returns {string}
 */
export function explain(error) {
  if (error instanceof Refusal || error instanceof Silence) {
    return error.message;
  }
  throw error;
}

/**
 * For a control that changes faster than the world answers: what comes while a value is on its way
 * waits, and only the latest is then sent.
 * @param {(value: string) => Promise<unknown>} send
 * @returns {(value: string) => Promise<void>}
 */
export function latestOnly(send) {
  /** @type {string | null} */
  let waiting = null;
  let isBusy = false;
  return async (value) => {
    waiting = value;
    while (!isBusy && waiting !== null) {
      const next = waiting;
      waiting = null;
      isBusy = true;
      await send(next);
      isBusy = false;
    }
  };
}

const REST_FACTOR = 2;
const LONGEST_REST_MS = 3000;
const RETRY_MS = 1000;

/**
 * Repeats a task while the page is visible, one run at a time: the slower it is, the rarer. One slow
 * run does not count, since the world may have been suspended meanwhile.
 */
export class Poller {
  #task;
  #interval;
  #hurried = false;
  /** @type {(value?: unknown) => void} */
  #wake = () => {};

  /**
   * @param {() => Promise<void>} task
   * @param {number} interval The least milliseconds from one start to the next.
   */
  constructor(task, interval) {
    this.#task = task;
    this.#interval = interval;
    queueMicrotask(() => this.#run());
  }

  /**
   * Runs the task as soon as it can.
   * @returns {void}
   */
  hurry() {
    this.#hurried = true;
    this.#wake();
  }

  /** @returns {Promise<never>} */
  async #run() {
    let before = 0; // the time that the previous run took
    for (;;) {
      await new Promise(requestAnimationFrame);
      this.#hurried = false;
      const start = performance.now();
      let rest = RETRY_MS;
      try {
        await this.#task();
        const spent = performance.now() - start;
        const usual = Math.min(spent, before);
        before = spent;
        rest = usual < this.#interval * 2 ? this.#interval - spent : usual * REST_FACTOR;
      } catch (error) {
        explain(error); // the header says that the world is gone, or has not started
      }
      if (!this.#hurried && rest > 0) {
        await new Promise((resolve) => {
          this.#wake = resolve;
          setTimeout(resolve, Math.min(rest, LONGEST_REST_MS));
        });
      }
    }
  }
}
