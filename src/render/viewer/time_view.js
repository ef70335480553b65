// The view Time order: every thread as a lane, on one clock.

import { inUnit } from "./amounts.js";
import { cssColor } from "./colors.js";
import { fill, h } from "./dom.js";
import { Minimap } from "./minimap.js";
import { Surface } from "./surface.js";
import { depthsOf, layOutLane, runAround } from "./time_layout.js";
/** @import { App } from "./app.js" */
/** @import { Lane } from "./lanes.js" */

/** @typedef {{lane: Lane, top: number, height: number, rowHeight: number}} Band */

const HEADING_HEIGHT = 24;
const LEAST_BAND_HEIGHT = 72;
/** A pointer that moves less than this has clicked. */
const DRAG_PIXELS = 4;

export class TimeView {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.surface = new Surface(
      app,
      "Threads in time order. Arrow keys pan, plus and minus zoom.",
      () => this.draw(),
    );
    this.minimap = new Minimap(this);
    this.notice = h("p", { class: "notice" });
    this.element = h("div", { class: "time" });
    /** @type {Band[]} */
    this.bands = [];
    /** The threads whose lanes have rows of full height. @type {Set<number>} */
    this.expanded = new Set();
    /** The range being dragged out. @type {number[] | null} */
    this.draft = null;
    const { element } = this.surface;
    element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    element.addEventListener("pointerdown", (event) => this.onPress(event));
    element.addEventListener("mousemove", (event) => this.onHover(event));
    element.addEventListener("mouseleave", (event) =>
      app.hover(app.selection.tree, undefined, event),
    );
    element.addEventListener("keydown", (event) => this.onKey(event));
  }

  get lanes() {
    return this.app.selection.lanes;
  }

  get shown() {
    const { memo, threadMask, lanes } = this.app.selection;
    return memo.get("shown lanes", [lanes, threadMask], () =>
      lanes.list.filter((lane) => threadMask[lane.thread]),
    );
  }

  get shape() {
    return this.app.selection.tree.shape;
  }

  get depths() {
    return this.app.selection.memo.get("depths", [this.shape], () => depthsOf(this.shape));
  }

  get window() {
    const [from, to] = this.app.state.window.map(Number);
    return from >= 0 && to > from && to <= this.lanes.end ? [from, to] : [0, this.lanes.end];
  }

  get range() {
    return this.draft ?? this.app.selection.range;
  }

  /**
   * @param {number} place on the axis
   * @param {number} [resolution]
   */
  placeText(place, resolution) {
    return this.lanes.hasClock
      ? inUnit(place, "nanoseconds", resolution)
      : this.app.amount(place, resolution);
  }

  update() {
    const { profile, selection } = this.app;
    const canShow = !selection.isDiff && this.lanes.end > 0;
    const advice = h("code", {}, "perf script | prof svg");
    if (selection.isDiff)
      fill(this.notice, ["A diff has no time order. Draw each side by itself to see its own."]);
    else if (profile.isOrderLost)
      fill(this.notice, [
        "The order of these samples was lost when their stacks were sorted. To keep it, draw straight from the profiler's output: ",
        advice,
      ]);
    else
      fill(this.notice, [
        !canShow
          ? "There is nothing to show for this metric."
          : !this.lanes.hasClock &&
            "This profile has no time stamps, so this is the order of its input.",
      ]);
    this.notice.className = canShow ? "hint" : "notice";
    const parts = canShow
      ? [this.notice, this.minimap.element, this.surface.element]
      : [this.notice];
    if (this.element.childElementCount !== parts.length) fill(this.element, parts);
    this.draw();
  }

  /** Lanes share the window, with rows as low as that takes, until their heading is clicked. */
  arrange() {
    const { shown, depths, shape, surface } = this;
    const fullRow = this.app.settings.rowHeight;
    const deepest = this.app.selection.memo.get("lane depths", [shown, shape], () =>
      shown.map((lane) =>
        lane.cell.reduce((most, cell) => Math.max(most, depths[shape.blockOf[cell]] ?? 0), 1),
      ),
    );
    const rows = deepest.reduce((sum, depth) => sum + depth, 0);
    const fitting = Math.floor((surface.height - shown.length * (HEADING_HEIGHT + 6)) / rows);
    let top = 0;
    this.bands = shown.map((lane, i) => {
      const isFull = this.expanded.has(lane.thread) !== (shown.length === 1);
      const rowHeight = isFull
        ? fullRow
        : Math.min(Math.max(fitting, Math.floor(LEAST_BAND_HEIGHT / deepest[i]), 2), fullRow);
      const band = { lane, top, rowHeight, height: HEADING_HEIGHT + deepest[i] * rowHeight + 6 };
      top += band.height;
      return band;
    });
    surface.setExtent(top);
  }

  /** @param {number} place */
  xOf(place) {
    const [from, to] = this.window;
    return Math.min(Math.max((place - from) / (to - from), 0), 1) * this.surface.width;
  }

  /** @param {Band} band */
  drawBand({ lane, top, rowHeight }) {
    const { app, surface, depths } = this;
    const { context, width } = surface;
    const { tree } = app.selection;
    const [from, to] = this.window;
    const first = top + HEADING_HEIGHT;
    const holds = app.matchesIn(tree)?.holds;
    context.fillStyle = app.theme.line;
    context.fillRect(0, top, width, 1);
    context.fillStyle = app.theme.strong;
    const heading = `${rowHeight < app.settings.rowHeight ? "\u25b8" : "\u25be"} ${app.profile.threads[lane.thread]}`;
    context.fillText(heading, 0, top + 17);
    context.fillStyle = app.theme.faint;
    context.fillText(app.amount(lane.total), context.measureText(heading).width + 10, top + 17);

    for (const pause of app.profile.pauses) {
      if (
        pause.thread !== lane.thread ||
        !this.lanes.hasClock ||
        pause.length < ((to - from) * 3) / width
      )
        continue;
      const x = this.xOf(pause.start);
      const size = this.xOf(pause.start + pause.length) - x;
      context.fillStyle = app.theme.line;
      context.fillRect(x, first, size, Math.max(rowHeight, 14) - 1);
      context.fillStyle = app.theme.faint;
      context.fillText(
        app.labels.fit(pause.reason, size - 8),
        x + 4,
        first + Math.max(rowHeight, 14) / 2 + 4,
      );
    }
    layOutLane(lane, tree.shape, depths, { from, to, width }, (block, x, size) => {
      const y = first + (depths[block] - 1) * rowHeight;
      if (surface.shows(y, rowHeight))
        app.paint(surface, tree, { block, x, y, width: size, height: rowHeight }, false);
    });
    if (holds) this.markMatches(lane, first - 3);
  }

  /**
   * A line above the lane wherever a stack has a match, however briefly.
   * @param {Lane} lane
   * @param {number} y
   */
  markMatches(lane, y) {
    const { context, width } = this.surface;
    const [from, to] = this.window;
    const isInside = this.app.matchesIn(this.app.selection.tree)?.isInside;
    const { blockOf } = this.shape;
    context.fillStyle = cssColor(this.app.theme.match);
    for (let i = 0, edge = 0; i < lane.cell.length && lane.start[i] < to; i++) {
      const end = Math.min(((lane.end[i] - from) / (to - from)) * width, width);
      if (end <= edge || !isInside?.[blockOf[lane.cell[i]]]) continue;
      const x = Math.max(((lane.start[i] - from) / (to - from)) * width, edge);
      edge = Math.max(end, x + 1);
      context.fillRect(x, y, edge - x, 2);
    }
  }

  draw() {
    const { surface, range } = this;
    if (!surface.width) return;
    this.arrange();
    surface.begin();
    for (const band of this.bands) if (surface.shows(band.top, band.height)) this.drawBand(band);
    for (const box of surface.boxes)
      if (box.block === this.app.pinnedBlock && box.width > 4 && box.height > 8) surface.ring(box);
    if (range) {
      surface.context.fillStyle = `${cssColor(this.app.theme.ground)}b0`;
      surface.context.fillRect(0, surface.top, this.xOf(range[0]), surface.height);
      surface.context.fillRect(this.xOf(range[1]), surface.top, surface.width, surface.height);
    }
    this.minimap.draw();
  }

  /**
   * @param {number} from
   * @param {number} length
   */
  moveWindow(from, length) {
    const { end } = this.lanes;
    length = Math.min(Math.max(length, Math.min(end, 4)), end);
    from = Math.min(Math.max(from, 0), end - length);
    this.app.change(
      { window: length < end ? [from, Math.min(from + length, end)].map(String) : [] },
      true,
    );
  }

  /**
   * @param {number} factor by which the window's length grows
   * @param {number} share of the width at which the time stays put
   */
  zoom(factor, share) {
    const [from, to] = this.window;
    this.moveWindow(from + (to - from) * share * (1 - factor), (to - from) * factor);
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    const [from, to] = this.window;
    const [across, down] = [event.deltaX, event.deltaY].map((delta) =>
      event.deltaMode ? 30 * delta : delta,
    );
    event.preventDefault();
    if (event.shiftKey) this.surface.element.scrollTop += down || across;
    else if (Math.abs(across) > Math.abs(down))
      this.moveWindow(from + ((to - from) * across) / this.surface.width, to - from);
    else this.zoom(1.003 ** down, this.surface.pointOf(event).x / this.surface.width);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const [from, to] = this.window;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowLeft" || event.key === "ArrowRight")
      this.moveWindow(from + (to - from) * (event.key === "ArrowLeft" ? -0.2 : 0.2), to - from);
    else if ("+=-".includes(event.key)) this.zoom(event.key === "-" ? 2 : 0.5, 0.5);
  }

  /**
   * Follows a pressed pointer until it is released.
   * @param {PointerEvent} press
   * @param {(event: PointerEvent) => void} onMove
   * @param {(hasMoved: boolean) => void} onRelease
   */
  track(press, onMove, onRelease) {
    const stop = new AbortController();
    let hasMoved = false;
    /** @param {PointerEvent} event */
    const move = (event) => {
      hasMoved ||=
        Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) >= DRAG_PIXELS;
      if (hasMoved) onMove(event);
    };
    const release = () => {
      stop.abort();
      onRelease(hasMoved);
    };
    addEventListener("pointermove", move, { signal: stop.signal });
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, release, { signal: stop.signal });
  }

  /**
   * @param {PointerEvent} press
   * @param {number[]} axis what the width stands for
   * @param {() => void} [onClick]
   */
  dragRange(press, [from, to], onClick) {
    /** @param {PointerEvent} event */
    const placeOf = (event) =>
      Math.round(
        from +
          (to - from) *
            Math.min(Math.max(this.surface.pointOf(event).x / this.surface.width, 0), 1),
      );
    const length = this.window[1] - this.window[0];
    /** @param {PointerEvent} event */
    const stretch = (event) => {
      this.draft = [placeOf(press), placeOf(event)].sort((a, b) => a - b);
      this.draw();
    };
    this.track(press, stretch, (hasMoved) => {
      const range = this.draft?.map(String) ?? [];
      this.draft = null;
      if (hasMoved) this.app.change({ range });
      else if (onClick) onClick();
      else this.moveWindow(placeOf(press) - length / 2, length);
    });
  }

  /** @param {number} y */
  bandAt(y) {
    return this.bands.find((band) => y < band.top + band.height);
  }

  /**
   * A drag pans; with Shift, or with nowhere to pan to, it chooses a range.
   * @param {PointerEvent} press
   */
  onPress(press) {
    const { surface } = this;
    const { x, y } = surface.pointOf(press);
    const [from, to] = this.window;
    const { scrollTop } = surface.element;
    if (press.button || x >= surface.width) return;
    const click = () => {
      const [band, box] = [this.bandAt(y), surface.boxAt(press)];
      if (box) return this.app.pinBlock(box.block, false);
      if (band && y < band.top + HEADING_HEIGHT && !this.expanded.delete(band.lane.thread))
        this.expanded.add(band.lane.thread);
      this.draw();
    };
    /** @param {PointerEvent} event */
    const pan = (event) => {
      surface.element.scrollTop = scrollTop + press.clientY - event.clientY;
      this.moveWindow(
        from + ((to - from) * (press.clientX - event.clientX)) / surface.width,
        to - from,
      );
    };
    if (press.shiftKey || to - from === this.lanes.end) this.dragRange(press, [from, to], click);
    else this.track(press, pan, (hasMoved) => hasMoved || click());
  }

  /** @param {MouseEvent} event */
  onHover(event) {
    const { x, y } = this.surface.pointOf(event);
    const [from, to] = this.window;
    const box = event.buttons ? undefined : this.surface.boxAt(event);
    const lane = this.bandAt(y)?.lane;
    const run =
      box &&
      lane &&
      runAround(lane, this.shape, box.block, from + ((to - from) * x) / this.surface.width);
    this.app.hover(
      this.app.selection.tree,
      box?.block,
      event,
      run
        ? [["This run", `${this.placeText(run[1] - run[0])}, from ${this.placeText(run[0])}`]]
        : [],
    );
  }
}
