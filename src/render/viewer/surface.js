// A canvas the size of its window over a scrolling height, which remembers the frames drawn on it.

import { cssColor, isDarkColor } from "./colors.js";
import { h } from "./dom.js";
/** @import { App } from "./app.js" */

/**
 * In time order a box may be one slice, or stand in a gap for a stack that waited.
 * @typedef {{block: number, x: number, y: number, width: number, height: number, slice?: number, lane?: import("./lanes.js").Lane, isGap?: boolean}} Box
 */

export class Surface {
  /**
   * @param {App} app
   * @param {string} label
   * @param {() => void} draw called when the surface is resized or scrolled
   */
  constructor(app, label, draw) {
    this.app = app;
    this.canvas = h("canvas");
    this.outline = h("div", { class: "outline", hidden: true });
    this.sheet = h("div", { class: "sheet" }, this.canvas, this.outline);
    this.element = h(
      "div",
      { class: "surface", tabindex: 0, role: "application", "aria-label": label, onscroll: draw },
      this.sheet,
    );
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    /** @type {Box[]} */
    this.boxes = [];
    this.top = 0;
    this.bottom = 0;
    this.element.addEventListener("mouseleave", (event) => {
      this.outline.hidden = true;
      app.hover(null, event);
    });
    new ResizeObserver(draw).observe(this.element);
  }

  get width() {
    return this.element.clientWidth;
  }

  get height() {
    return this.element.clientHeight;
  }

  /** @param {number} height of all that can be scrolled to */
  setExtent(height) {
    this.sheet.style.height = `${Math.max(height, this.height)}px`;
  }

  /** Clears the canvas. From here on, y counts from the top of the extent. */
  begin() {
    const { width, height } = this;
    this.top = this.element.scrollTop;
    this.bottom = this.top + height;
    this.boxes = [];
    this.outline.hidden = true;
    prepareCanvas(this.canvas, width, height, this.app.font).translate(0, -this.top);
  }

  /**
   * @param {number} y
   * @param {number} height
   */
  shows(y, height) {
    return y + height > this.top && y < this.bottom;
  }

  /**
   * Scrolls as little as shows a row.
   * @param {number} y
   * @param {number} height
   */
  reveal(y, height) {
    this.element.scrollTop = Math.min(
      Math.max(this.element.scrollTop, y + 2 * height - this.height),
      y - height,
    );
  }

  /**
   * @param {Box} box
   * @param {number} color
   * @param {string} name
   * @param {boolean} isFaded
   */
  frame(box, color, name, isFaded) {
    const { context, app } = this;
    const { x, y, width, height } = box;
    const left = snap(x);
    const drawn = Math.max(snap(x + width) - left - (width > 3 ? 1 : 0), 1 / devicePixelRatio);
    this.boxes.push(box);
    context.fillStyle = cssColor(color);
    if (drawn < 12 || height < 8) {
      context.fillRect(left, y, drawn, height - (height > 4 ? 1 : 0));
      return;
    }
    context.beginPath();
    context.roundRect(left, y, drawn, height - 1, 2);
    context.fill();
    if (drawn < 24 || height <= app.settings.labelSize) return;
    context.fillStyle = isFaded ? app.theme.faint : isDarkColor(color) ? "#f6f7f9" : "#1c1e24";
    context.fillText(
      app.labels.fit(name, drawn - 7),
      left + 4,
      y + (height - 1) / 2 + app.settings.labelSize * 0.35,
    );
  }

  /** @param {Box} box */
  ring({ x, y, width, height }) {
    this.context.strokeStyle = this.app.theme.strong;
    this.context.lineWidth = 1.5;
    this.context.strokeRect(x + 0.75, y + 0.25, Math.max(width - 2, 2), height - 1.5);
  }

  /** @param {MouseEvent} event */
  pointOf(event) {
    const bounds = this.sheet.getBoundingClientRect();
    return { x: event.clientX - bounds.left, y: event.clientY - bounds.top };
  }

  /**
   * The frame under the pointer, which is outlined.
   * @param {MouseEvent} event
   */
  boxAt(event) {
    const { x, y } = this.pointOf(event);
    const box = this.boxes.findLast(
      (each) =>
        y >= each.y &&
        y < each.y + each.height &&
        x >= each.x &&
        x < each.x + Math.max(each.width, 1),
    );
    this.outline.hidden = !box;
    this.element.style.cursor = box ? "pointer" : "";
    if (box)
      this.outline.style.cssText = `left:${box.x}px;top:${box.y}px;width:${Math.max(box.width - 1, 1)}px;height:${box.height - 1}px`;
    return box;
  }
}

/**
 * To the screen's own pixels, so that edges are sharp.
 * @param {number} x
 */
function snap(x) {
  return Math.round(x * devicePixelRatio) / devicePixelRatio;
}

/**
 * Sizes and clears a canvas, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {string} font
 */
export function prepareCanvas(canvas, width, height, font) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  canvas.style.cssText = `width:${width}px;height:${height}px`;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = font;
  return context;
}
