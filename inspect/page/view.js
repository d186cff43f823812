// The world from above: x goes right and y up.

import { byId, counted, setText } from "./dom.js";
import { isOnText, outline, paint } from "./figure.js";
import { call, Poller } from "./rpc.js";

/**
 * @typedef {{left: number, bottom: number, right: number, top: number}} Box
 * @typedef {import("./figure.js").Figure} Figure
 * @typedef {{figures: Figure[], visible: number, bounds: Box | null}} Picture
 * @typedef {{x: number, y: number}} Point
 */

const FIRST_ZOOM = 10;
const FIT_SHARE = 0.88; // of the canvas
const PICK_DISTANCE = 10;
const DRAG_DISTANCE = 4;

export class View {
  #canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #poller = new Poller(() => this.#refresh(), 10);
  #onSelect;
  #judgePress;
  /** @type {Picture} */
  #picture = { figures: [], visible: 0, bounds: null };
  /** @type {Point} */
  #centre = { x: 0, y: 0 };
  #zoom = FIRST_ZOOM; // pixels for each unit
  #span = { width: 0, height: 0 }; // of the world, which stays in sight whatever the canvas's size
  #size = { width: 0, height: 0 };
  #wantsFit = true;
  #drawn = ""; // the latest picture, to tell a world that stands still
  /** @type {string | null} */
  #selected = null;
  /** @type {{from: Point, centre: Point, hasMoved: boolean, selects: boolean} | null} */
  #drag = null;

  /**
   * @param {(id: string | null) => void} onSelect
   * @param {(event: PointerEvent) => "play" | "pan" | "select"} judgePress Says the most that a press
   *     may do here: one that plays does nothing, and one that may select may also pan.
   */
  constructor(onSelect, judgePress) {
    this.#judgePress = judgePress;
    this.#onSelect = onSelect;
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
    byId("fit").addEventListener("click", () => {
      this.#fit();
      canvas.focus();
    });
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
    canvas.focus();
  }

  /**
   * @param {string | null} id
   * @returns {void}
   */
  select(id) {
    this.#selected = id;
    this.#redraw();
  }

  /** @returns {Promise<void>} */
  async #refresh() {
    const params = { window: this.#window(), selected: this.#selected };
    const picture = /** @type {Picture} */ (await call("inspector.view", params));
    const text = JSON.stringify(picture);
    if (text === this.#drawn) {
      return;
    }
    this.#drawn = text;
    picture.figures.forEach((figure, index) => {
      if (figure.shape === undefined) {
        figure.shape = picture.figures[index - 1].shape;
      }
    });
    this.#picture = picture;
    if (this.#wantsFit) {
      this.#fit();
    }
    this.#draw();
  }

  /** @returns {Box} */
  #window() {
    const { x: left, y: top } = this.toWorld({ x: 0, y: 0 });
    const { x: right, y: bottom } = this.toWorld({ x: this.#size.width, y: this.#size.height });
    return { left, bottom, right, top };
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toWorld({ x, y }) {
    return {
      x: this.#centre.x + (x - this.#size.width / 2) / this.#zoom,
      y: this.#centre.y - (y - this.#size.height / 2) / this.#zoom,
    };
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  #toScreen({ x, y }) {
    return {
      x: this.#size.width / 2 + (x - this.#centre.x) * this.#zoom,
      y: this.#size.height / 2 - (y - this.#centre.y) * this.#zoom,
    };
  }

  /** @returns {void} */
  #resize() {
    this.#size = { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
    this.#canvas.width = Math.round(this.#size.width * devicePixelRatio);
    this.#canvas.height = Math.round(this.#size.height * devicePixelRatio);
    this.#zoomToSpan();
  }

  /** @returns {void} */
  #zoomToSpan() {
    const across = this.#size.width / this.#span.width;
    const zoom = Math.min(across, this.#size.height / this.#span.height);
    this.#zoom = zoom > 0 && Number.isFinite(zoom) ? zoom : FIRST_ZOOM;
    this.#redraw();
  }

  /** @returns {void} */
  #fit() {
    const bounds = this.#picture.bounds;
    this.#wantsFit = bounds === null;
    if (bounds) {
      const { left, bottom, right, top } = bounds;
      this.#centre = { x: (left + right) / 2, y: (bottom + top) / 2 };
      this.#span = { width: (right - left) / FIT_SHARE, height: (top - bottom) / FIT_SHARE };
      this.#zoomToSpan();
    }
  }

  /**
   * Draws what it has at once, and asks for what has come into sight.
   * @returns {void}
   */
  #redraw() {
    this.#draw();
    this.#poller.hurry();
  }

  /**
   * @param {Figure} figure
   * @returns {import("./figure.js").Outline}
   */
  #outline(figure) {
    return outline(figure, this.#toScreen({ x: figure.frame[4], y: figure.frame[5] }), this.#zoom);
  }

  /** @returns {void} */
  #draw() {
    const context = this.#context;
    const { figures, visible } = this.#picture;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, this.#size.width, this.#size.height);
    const spacing = 10 ** Math.ceil(Math.log10(24 / this.#zoom));
    this.#drawGrid(spacing);
    context.lineWidth = 1.5;
    context.lineJoin = "round";
    figures.forEach((figure) => paint(context, figure, this.#outline(figure)));
    const selected = figures.find((figure) => figure.id === this.#selected);
    if (selected) {
      const { path, centre, reach } = this.#outline(selected);
      context.strokeStyle = "#ffffff";
      context.stroke(path);
      context.strokeStyle = "#6cb6ff";
      context.setLineDash([4, 4]);
      context.beginPath();
      context.arc(centre.x, centre.y, reach + 7, 0, 2 * Math.PI);
      context.stroke();
      context.setLineDash([]);
    }
    const drawn = figures.length.toLocaleString("en");
    const thinned = figures.length < visible ? `, ${drawn} drawn: zoom in for the rest` : "";
    const grid = Number(spacing.toPrecision(1));
    const inSight = counted(visible, "entity", "entities");
    setText(byId("legend"), `grid ${grid} · ${inSight} in sight${thinned}`);
  }

  /**
   * @param {number} spacing
   * @returns {void}
   */
  #drawGrid(spacing) {
    const context = this.#context;
    const { width, height } = this.#size;
    const origin = this.#toScreen({ x: 0, y: 0 });
    const step = spacing * this.#zoom;
    context.fillStyle = "#151922";
    for (let x = origin.x % step; x < width; x += step) {
      context.fillRect(Math.round(x), 0, 1, height);
    }
    for (let y = origin.y % step; y < height; y += step) {
      context.fillRect(0, Math.round(y), width, 1);
    }
    context.fillStyle = "#222938";
    context.fillRect(Math.round(origin.x), 0, 1, height);
    context.fillRect(0, Math.round(origin.y), width, 1);
  }

  /**
   * The entity at a point: the smallest that it touches, or else the nearest within reach.
   * @param {Point} point
   * @returns {string | null}
   */
  #pick({ x, y }) {
    const context = this.#context;
    /** @type {string | null} */
    let best = null;
    let least = Infinity;
    context.resetTransform();
    context.lineWidth = PICK_DISTANCE;
    for (const figure of this.#picture.figures) {
      const place = this.#outline(figure);
      const { path, centre, reach } = place;
      const distance = Math.hypot(centre.x - x, centre.y - y);
      const isHit =
        (reach < PICK_DISTANCE && distance <= PICK_DISTANCE) ||
        context.isPointInPath(path, x, y) ||
        context.isPointInStroke(path, x, y) ||
        isOnText(context, figure, place, { x, y });
      // Something that can be seen wins over the bare origin of a group beneath it.
      const cost = distance + (figure.shape ? reach : 4 * PICK_DISTANCE);
      if (isHit && cost < least) {
        best = figure.id;
        least = cost;
      }
    }
    return best;
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #press(event) {
    const role = this.#judgePress(event);
    if (event.button < 2 && role !== "play") {
      const from = { x: event.offsetX, y: event.offsetY };
      this.#drag = { from, centre: this.#centre, hasMoved: false, selects: role === "select" };
      this.#canvas.setPointerCapture(event.pointerId);
    }
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #move(event) {
    const drag = this.#drag;
    if (!drag || !event.buttons) {
      return;
    }
    const x = event.offsetX - drag.from.x;
    const y = event.offsetY - drag.from.y;
    drag.hasMoved ||= Math.hypot(x, y) > DRAG_DISTANCE;
    if (drag.hasMoved) {
      this.#centre = { x: drag.centre.x - x / this.#zoom, y: drag.centre.y + y / this.#zoom };
      this.#redraw();
    }
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #release(event) {
    if (this.#drag?.selects && !this.#drag.hasMoved) {
      this.#onSelect(this.#pick({ x: event.offsetX, y: event.offsetY }));
    }
    this.#drag = null;
  }

  /**
   * Zooms about the pointer.
   * @param {WheelEvent} event
   * @returns {void}
   */
  #scroll(event) {
    event.preventDefault();
    const pointer = { x: event.offsetX, y: event.offsetY };
    const before = this.toWorld(pointer);
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.#zoom = Math.min(1e7, Math.max(1e-9, this.#zoom * Math.exp(-pixels / 500)));
    this.#span = { width: this.#size.width / this.#zoom, height: this.#size.height / this.#zoom };
    const after = this.toWorld(pointer);
    this.#centre = {
      x: this.#centre.x + before.x - after.x,
      y: this.#centre.y + before.y - after.y,
    };
    this.#redraw();
  }
}
