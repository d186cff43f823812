// "Save to prefab": the choice of a layer, and the lines that would change in its file.

import { make, makeButton, setText, showDialog } from "./dom.js";
import { notify } from "./notices.js";
import { call, command, explain, Refusal } from "./rpc.js";
import { dotted } from "./value.js";

/**
 * @typedef {import("./field.js").Subject} Subject
 * @typedef {{to: string, file: string}} Target
 * @typedef {{file: string, line: number, before: string, after: string}} Hunk
 * @typedef {{layers: Target[], edits: Hunk[], problem: string}} Outcome
 */

const READ_ONLY = "This run may not write files. Start it with --write to save from here.";

/**
 * @param {Subject} subject
 * @param {string | undefined} to By default the entity's own place.
 * @param {boolean} isDry
 * @returns {Promise<Outcome>}
 */
async function apply({ entity, component, keys }, to, isDry) {
  const params = { entity, field: [component, ...keys].join("."), to, dry_run: isDry };
  try {
    const answer = await command("entity.apply", params);
    const { ok, diagnostics, layers = [], edits = [] } = /** @type {import("./report.js").Report & Partial<Outcome>} */ (answer);
    const error = diagnostics.find(({ severity }) => severity === "error");
    const place = error?.file ? `${error.file}:${error.line}: ` : "";
    return { layers, edits, problem: ok ? "" : `${place}${error?.message}` };
  } catch (error) {
    const layers = /** @type {Target[] | undefined} */ (error instanceof Refusal ? error.data?.layers : []);
    return { layers: layers ?? [], edits: [], problem: explain(error) };
  }
}

/**
 * @param {Hunk} hunk
 * @returns {HTMLElement}
 */
function describeHunk({ file, line, before, after }) {
  /** @type {(text: string) => string[]} */
  const linesOf = (text) => (text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : []);
  const indent = Math.min(...linesOf(before + after).map((text) => text.search(/\S|$/)));
  return make(
    "div",
    "hunk",
    make("p", "place", `${file}:${line}`),
    ...linesOf(before).map((text) => make("del", "", text.slice(indent))),
    ...linesOf(after).map((text) => make("ins", "", text.slice(indent))),
  );
}

class SaveDialog {
  #subject;
  #canWrite;
  #targets = make("div", "targets");
  #preview = make("div", "preview");
  #confirm = makeButton("primary", "Save", "Change the file", () => this.#save());
  /** @type {string | undefined} */
  #to;

  /**
   * @param {Subject} subject
   * @param {boolean} canWrite
   */
  constructor(subject, canWrite) {
    const field = dotted([subject.component, ...subject.keys]);
    const cancel = makeButton("cancel", "Cancel", "", () => this.element.close());
    const title = make("h2", "", `Save ${field} of ${subject.title}`);
    const note = make("p", "warning", canWrite ? "" : READ_ONLY);
    const buttons = make("div", "buttons", note, cancel, this.#confirm);
    this.#subject = subject;
    this.#canWrite = canWrite;
    this.#confirm.disabled = true;
    /** @type {HTMLDialogElement} */
    this.element = make("dialog", "saver", make("div", "", title, this.#targets, this.#preview, buttons));
  }

  /**
   * Starts at the nearest layer that can take the value.
   * @returns {Promise<void>}
   */
  async begin() {
    const own = await apply(this.#subject, undefined, true);
    let best = { to: own.layers.at(0)?.to, outcome: own };
    for (const { to } of own.layers.slice(1)) {
      if (best.outcome.problem && this.element.open) {
        const outcome = await apply(this.#subject, to, true);
        best = outcome.problem ? best : { to, outcome };
      }
    }
    this.#to = best.to;
    this.#targets.append(...own.layers.map((layer, index) => this.#makeTarget(layer, index)));
    this.#show(best.outcome);
    this.#confirm.focus();
  }

  /**
   * @param {Target} target
   * @param {number} index
   * @returns {HTMLElement}
   */
  #makeTarget({ to, file }, index) {
    const radio = Object.assign(make("input", ""), { type: "radio", name: "to", value: to });
    const reach = index === 0 ? "its own place" : "and all that inherit it";
    radio.checked = to === this.#to;
    radio.addEventListener("change", async () => {
      this.#to = to;
      this.#confirm.disabled = true;
      const outcome = await apply(this.#subject, to, true);
      if (to === this.#to) {
        this.#show(outcome);
      }
    });
    return make("label", "", radio, make("b", "", to), make("span", "dim", reach), make("span", "dim file", file));
  }

  /**
   * @param {Outcome} outcome
   * @returns {void}
   */
  #show({ edits, problem }) {
    const note = make("p", problem ? "error" : "dim");
    setText(note, problem || (edits.length ? "" : "The file already says so."));
    this.#preview.replaceChildren(...edits.map(describeHunk), note);
    this.#confirm.disabled = !this.#canWrite || Boolean(problem) || edits.length === 0;
  }

  /** @returns {Promise<void>} */
  async #save() {
    this.#confirm.disabled = true;
    const outcome = await apply(this.#subject, this.#to, false);
    const [edit] = outcome.edits;
    if (outcome.problem && this.element.open) {
      this.#show(outcome);
    } else if (outcome.problem) {
      notify("save", `Nothing was saved: ${outcome.problem}`);
    } else {
      notify("save", edit ? `Saved to ${edit.file}:${edit.line}` : "Saved", "good");
      this.element.close();
    }
  }
}

let isOffering = false;

/**
 * The world is paused meanwhile, so that the value which is saved is the one that was shown.
 * @param {Subject} subject
 * @returns {Promise<void>}
 */
export async function offerToSave(subject) {
  if (isOffering) {
    return;
  }
  isOffering = true;
  try {
    const { paused, writes } = /** @type {import("./main.js").Status} */ (await call("inspector.status"));
    await command("inspector.pause", { paused: true });
    const dialog = new SaveDialog(subject, writes);
    await Promise.all([showDialog(dialog.element), dialog.begin()]);
    await command("inspector.pause", { paused });
  } catch (error) {
    notify("save", explain(error));
  } finally {
    isOffering = false;
  }
}
