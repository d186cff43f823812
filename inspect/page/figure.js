// One entity in the view: its outline on the screen, and how it is painted.

/**
 * @typedef {import("./view.js").Point} Point
 * @typedef {{text: string, size: number, align: CanvasTextAlign, color: string | null}} Label
 *
 * @typedef {object} Shape
 * @property {number} radius
 * @property {number[]} points
 * @property {string | null} color
 * @property {boolean} filled
 * @property {Label} [label]
 *
 * @typedef {{id: string, frame: number[], shape?: Shape | null}} Figure
 *
 * @typedef {object} Outline A figure on the screen.
 * @property {Path2D} path
 * @property {Point} centre
 * @property {number} reach
 * @property {number} scale Pixels for each of the entity's own units.
 * @property {boolean} isDot
 */

const PLAIN_COLOR = "#aab4c8";
const DOT_RADIUS = 2;
const LINE_HEIGHT = 1.25;
const SMALLEST_TEXT = 3; // pixels

/**
 * @param {Figure} figure
 * @param {Point} centre On the screen.
 * @param {number} zoom
 * @returns {Outline}
 */
export function outline({ frame: [a, b, c, d], shape }, centre, zoom) {
  const local = new Path2D();
  const points = shape?.points ?? [];
  let reach = points.length ? 0 : shape?.radius ?? 0;
  for (let i = 0; i < points.length; i += 2) {
    local.lineTo(points[i], points[i + 1]);
    reach = Math.max(reach, Math.hypot(points[i], points[i + 1]));
  }
  if (points.length === 0) {
    local.arc(0, 0, reach, 0, 2 * Math.PI);
  }
  local.closePath();
  const scale = zoom * Math.max(Math.hypot(a, b), Math.hypot(c, d));
  reach *= scale;
  const path = new Path2D();
  const isDot = reach < DOT_RADIUS;
  if (isDot) {
    path.arc(centre.x, centre.y, DOT_RADIUS, 0, 2 * Math.PI);
  } else {
    const turn = { a: a * zoom, b: -b * zoom, c: c * zoom, d: -d * zoom };
    path.addPath(local, { ...turn, e: centre.x, f: centre.y });
  }
  return { path, centre, reach, scale, isDot };
}

/**
 * Chooses the font of a label, and gives its lines with the height of each one's middle.
 * @param {CanvasRenderingContext2D} context
 * @param {Label | undefined} label
 * @param {Outline} place
 * @returns {{text: string, y: number}[]} None if it is too small to read.
 */
function typeset(context, label, { centre, scale }) {
  const size = (label?.size ?? 0) * scale;
  if (!label || size < SMALLEST_TEXT) {
    return [];
  }
  context.font = `${size}px system-ui, sans-serif`;
  context.textAlign = label.align;
  context.textBaseline = "middle";
  const lines = label.text.split(/\r?\n/);
  const top = centre.y - ((lines.length - 1) * size * LINE_HEIGHT) / 2;
  return lines.map((text, index) => ({ text, y: top + index * size * LINE_HEIGHT }));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Figure} figure
 * @param {Outline} place
 * @returns {void}
 */
export function paint(context, { shape }, place) {
  const lines = typeset(context, shape?.label, place);
  const isSolid = shape?.filled && shape.points.length !== 4;
  const style = place.isDot || isSolid ? "fillStyle" : "strokeStyle";
  context[style] = PLAIN_COLOR; // stays if the next is no colour
  context[style] = shape?.color ?? PLAIN_COLOR;
  if (style === "strokeStyle") {
    context.stroke(place.path);
  } else if (!place.isDot || lines.length === 0) {
    context.fill(place.path);
  }
  if (lines.length > 0) {
    context.fillStyle = "#ffffff";
    context.fillStyle = shape?.label?.color || ((place.isDot || !isSolid) && shape?.color) || "";
    lines.forEach(({ text, y }) => context.fillText(text, place.centre.x, y));
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Figure} figure
 * @param {Outline} place
 * @param {Point} point
 * @returns {boolean}
 */
export function isOnText(context, { shape }, place, point) {
  return typeset(context, shape?.label, place).some(({ text, y }) => {
    const box = context.measureText(text);
    const across = point.x - place.centre.x;
    const isBeside = across < -box.actualBoundingBoxLeft || across > box.actualBoundingBoxRight;
    return !isBeside && Math.abs(point.y - y) <= box.fontBoundingBoxAscent;
  });
}
