// The view Heat map: when the weight came, and beside it the flame graph of the chosen range.

import { exactTime, inUnit } from "./amounts.js";
import { cssColor, mixColors } from "./colors.js";
import { fill, h, trackPointer } from "./dom.js";
import { FlameView } from "./flame_view.js";
import { HEAT_ROWS, buildHeat } from "./heat.js";
import { RangeBox, lackOfOrder } from "./range_box.js";
import { prepareCanvas } from "./surface.js";
import { ticksBetween } from "./time_layout.js";
/** @import { App } from "./app.js" */

/** Room for the axes, on the left and below. */
const HEAT_MARGINS = { left: 58, bottom: 20 };

export class HeatView {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.flame = new FlameView(app);
    this.rangeBox = new RangeBox(app);
    this.scale = h("span", { class: "hint" });
    this.canvas = h("canvas");
    /** @type {HTMLDivElement} */
    this.map = h(
      "div",
      {
        class: "map",
        tabindex: 0,
        role: "application",
        "aria-label":
          "Heat map. Arrow keys move, with Shift they choose a range, and Enter chooses a column.",
        onpointerdown: (event) => this.onPress(event),
        onmousemove: (event) =>
          app.hover(event.buttons ? null : this.factsOf(this.cellAt(event)), event),
        onmouseleave: (event) => app.hover(null, event),
        onkeydown: (event) => this.onKey(event),
      },
      this.canvas,
    );
    this.side = h(
      "div",
      { class: "side" },
      this.map,
      h("div", { class: "row" }, this.rangeBox.element, this.scale),
    );
    this.element = h("div", { class: "heat" });
    /** The keyboard's cell, and the one at which its range starts; -1 until a key or a click. */
    this.cursor = this.anchor = -1;
    /** The range being dragged out. @type {number[] | null} */
    this.draft = null;
    new ResizeObserver(() => this.draw()).observe(this.map);
  }

  get heat() {
    const { app } = this;
    const { memo, metric, threadMask, storedShape } = app.selection;
    return memo.get("heat", [metric, threadMask, storedShape, app.search], () => {
      const { parent, fn } = storedShape;
      const matches = app.search && !app.search.error ? app.search.matches : null;
      const isMatch = matches ? new Uint8Array(parent.length) : undefined;
      for (let block = 1; matches && isMatch && block < parent.length; block++)
        isMatch[block] = isMatch[parent[block]] | matches[fn[block]];
      return buildHeat(app.selection, isMatch);
    });
  }

  /** Of one cell, in pixels. */
  get cellSize() {
    const { clientWidth, clientHeight } = this.map;
    return {
      width: (clientWidth - HEAT_MARGINS.left) / this.heat.columns,
      height: (clientHeight - HEAT_MARGINS.bottom) / HEAT_ROWS,
    };
  }

  update() {
    const { app } = this;
    const lack =
      lackOfOrder(app) ??
      (app.selection.metric.moments?.stamped
        ? null
        : ["This profile has no time stamps, which a heat map needs."]);
    if (lack) {
      fill(this.element, [h("p", { class: "notice" }, ...lack)]);
      return;
    }
    if (!this.element.contains(this.side)) fill(this.element, [this.side, this.flame.element]);
    this.rangeBox.update();
    this.draw();
    this.flame.update();
  }

  draw() {
    const { app, map } = this;
    if (!map.clientWidth || !this.element.contains(map) || !app.selection.metric.moments?.stamped)
      return;
    const { all, matching, step, column } = this.heat;
    const context = prepareCanvas(
      this.canvas,
      map.clientWidth,
      map.clientHeight,
      `11px ${app.settings.font}`,
    );
    const { width, height } = this.cellSize;
    const shown = matching ?? all;
    const most = shown.reduce((top, weight) => Math.max(top, Math.abs(weight)), 0);
    const hot = matching ? 0x9b2fd6 : app.theme.isDark ? 0xff8a4c : 0xc2300f;
    const [from, to] = this.draft ?? app.selection.range ?? [-Infinity, Infinity];
    const bottom = HEAT_ROWS * height;
    /** @param {number} place */
    const boxOf = (place) => {
      const [x, row] = [
        HEAT_MARGINS.left + Math.floor(place / HEAT_ROWS) * width,
        place % HEAT_ROWS,
      ];
      const [left, top] = [Math.round(x), Math.round(bottom - (row + 1) * height)];
      return /** @type {const} */ ([
        left,
        top,
        Math.round(x + width) - left - Number(width > 5),
        Math.round(bottom - row * height) - top,
      ]);
    };
    const empty = mixColors(app.theme.ground, app.theme.root, 0.25);
    for (let place = 0; place * step <= app.profile.duration; place++) {
      const color = shown[place]
        ? mixColors(empty, hot, 0.08 + (0.92 * Math.abs(shown[place])) / most)
        : empty;
      const isChosen = (place + 1) * step > from && place * step < to;
      context.fillStyle = cssColor(isChosen ? color : mixColors(color, app.theme.ground, 0.65));
      context.fillRect(...boxOf(place));
    }
    context.strokeStyle = app.theme.strong;
    if (this.cursor >= 0) context.strokeRect(...boxOf(this.cursor));
    this.drawAxes(context, bottom);
    this.scale.textContent = `A column is ${exactTime(column)}. Strongest cell: ${app.amount(most)}${matching ? " in matches" : ""}`;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} bottom
   */
  drawAxes(context, bottom) {
    const { column, columns } = this.heat;
    const { width } = this.cellSize;
    context.fillStyle = this.app.theme.faint;
    const across = ticksBetween(0, columns * column, Math.max(70 / width, 1) * column);
    for (const place of across.places) {
      const x = HEAT_MARGINS.left + (place / column) * width;
      const text = place ? inUnit(place, "nanoseconds", across.step) : "0";
      if (x + context.measureText(text).width < this.map.clientWidth)
        context.fillText(text, x, bottom + 14);
    }
    const up = ticksBetween(0, column, (column * 40) / bottom);
    context.textAlign = "right";
    for (const place of up.places)
      context.fillText(
        place ? `+${inUnit(place, "nanoseconds", up.step)}` : "0",
        HEAT_MARGINS.left - 6,
        bottom * (1 - place / column),
      );
  }

  /**
   * The nearest cell.
   * @param {MouseEvent} event
   */
  cellAt({ clientX, clientY }) {
    const bounds = this.map.getBoundingClientRect();
    const { width, height } = this.cellSize;
    /** @param {number} value @param {number} count */
    const within = (value, count) => Math.min(Math.max(Math.floor(value), 0), count - 1);
    const row = HEAT_ROWS - 1 - within((clientY - bounds.top) / height, HEAT_ROWS);
    return (
      within((clientX - bounds.left - HEAT_MARGINS.left) / width, this.heat.columns) * HEAT_ROWS +
      row
    );
  }

  /**
   * @param {number} place
   * @returns {import("./facts.js").Facts}
   */
  factsOf(place) {
    const { app } = this;
    const { all, matching } = this.heat;
    const numbers = [
      ["Total", app.amount(all[place])],
      ...(matching ? [["In matches", app.amount(matching[place])]] : []),
    ];
    return {
      name: this.rangeOf(place, place).map(exactTime).join(".."),
      fn: -1,
      place: [],
      numbers,
      entries: [],
      leftOut: 0,
    };
  }

  /**
   * @param {number} first
   * @param {number} last
   */
  rangeOf(first, last) {
    return [Math.min(first, last), Math.max(first, last) + 1].map(
      (place) => place * this.heat.step,
    );
  }

  /**
   * @param {number} first
   * @param {number} last
   * @param {string} [gesture]
   */
  choose(first, last, gesture) {
    this.app.change({ range: this.rangeOf(first, last).map(String), zoom: [] }, gesture);
  }

  /** @param {number} place */
  chooseColumn(place) {
    const first = place - (place % HEAT_ROWS);
    this.choose(first, first + HEAT_ROWS - 1);
  }

  /**
   * A drag chooses from one cell to another, and a click its column.
   * @param {PointerEvent} press
   */
  onPress(press) {
    if (press.button) return;
    const first = this.cellAt(press);
    let last = first;
    /** @param {PointerEvent} event */
    const stretch = (event) => {
      this.draft = this.rangeOf(first, (last = this.cellAt(event)));
      this.draw();
    };
    trackPointer(press, stretch, (hasMoved) => {
      this.draft = null;
      [this.anchor, this.cursor] = [first, hasMoved ? last : first];
      if (hasMoved) this.choose(first, last);
      else this.chooseColumn(first);
    });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const move = {
      ArrowUp: 1,
      ArrowDown: -1,
      ArrowRight: HEAT_ROWS,
      ArrowLeft: -HEAT_ROWS,
      Enter: 0,
    }[event.key];
    if (move === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.cursor = Math.min(Math.max(Math.max(this.cursor, 0) + move, 0), this.heat.all.length - 1);
    this.anchor = event.shiftKey ? Math.max(this.anchor, 0) : this.cursor;
    if (!move) this.chooseColumn(this.cursor);
    else if (event.shiftKey) this.choose(this.anchor, this.cursor, "heat");
    else this.draw();
    this.app.announce(this.factsOf(this.cursor));
  }
}
