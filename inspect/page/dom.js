// Building the page. Strings only ever become text nodes, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {string} text
 * @param {string} title Also its name for a screen reader, where the text is only a sign.
 * @param {() => void} onClick
 * @returns {HTMLButtonElement}
 */
export function makeButton(className, text, title, onClick) {
  const button = make("button", className, text);
  button.title = title;
  if (text.length < 2) {
    button.ariaLabel = title;
  }
  button.addEventListener("click", onClick);
  return button;
}

/**
 * A name that may break after its dots and underscores.
 * @param {string} text
 * @param {string} id Of what it labels.
 * @param {string} [description]
 * @returns {HTMLLabelElement}
 */
export function makeLabel(text, id, description = "") {
  const label = make("label", "");
  for (const part of text.split(/(?<=[._])/)) {
    label.append(part, make("wbr", ""));
  }
  label.htmlFor = id;
  label.title = description;
  return label;
}

/**
 * Shows a dialog, and takes it off the page when it closes: by Esc, or by a press outside it.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<void>} Settles once it has closed.
 */
export function showDialog(dialog) {
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.remove()));
  });
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Leaves text that is already right alone, so that the user can select it.
 * @param {Element} element
 * @param {string} text
 * @returns {void}
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 * @returns {string}
 */
export function counted(count, one, many) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/**
 * A line that loses its start when it is too long, since names differ at their ends.
 * @param {string} className
 * @param {string} text
 * @returns {HTMLElement} Its only child holds the text.
 */
export function makeTail(className, text = "") {
  const inner = make("bdi", "", text);
  inner.dir = "ltr";
  return make("span", `${className} tail`, inner);
}

/**
 * As replaceChildren, but a child that stays in order is not moved, and so keeps the focus.
 * @param {Element} parent
 * @param {Element[]} children
 * @returns {void}
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  Array.from(parent.children)
    .filter((child) => !wanted.has(child))
    .forEach((child) => child.remove());
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) {
      next = child.nextElementSibling;
    } else {
      parent.insertBefore(child, next);
    }
  }
}
