// The view Time order: every thread as a lane, on one clock.

import { NO_STEP } from "./address.js";
import { counted, inUnit } from "./amounts.js";
import { HEADING_HEIGHT, arrangeBands, drawBand, drawHeading, pausesOf } from "./bands.js";
import { cssColor } from "./colors.js";
import { button, fill, h, trackPointer } from "./dom.js";
import { factsOfMoment, factsOfSlice } from "./facts.js";
import { Minimap } from "./minimap.js";
import { RangeBox, lackOfOrder } from "./range_box.js";
import { Surface } from "./surface.js";
import { isOnStack, runAround } from "./time_layout.js";
import { tracksOf } from "./tracks.js";
import { WAITING } from "./waits.js";
/** @import { App } from "./app.js" */
/** @import { Band } from "./bands.js" */

/** By activity. */
const RUN_TERMS = ["This run", "Running or waiting", "This wait"];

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
    this.rangeBox = new RangeBox(app, ([from, to]) => ({
      window: this.windowAround(from, to - from),
    }));
    this.notice = h("p", { class: "hint" });
    this.more = button(
      "",
      () => this.surface.element.scrollBy(0, this.surface.height - HEADING_HEIGHT),
      { class: "plain", title: "Scroll down; so do Shift and the wheel" },
    );
    const zooms = [
      button("\u2212", () => this.zoom(2, 0.5), {
        "aria-label": "Zoom out",
        title: "Zoom out (-)",
      }),
      button("+", () => this.zoom(0.5, 0.5), { "aria-label": "Zoom in", title: "Zoom in (+)" }),
    ];
    this.footer = h(
      "div",
      { class: "row" },
      ...zooms,
      this.rangeBox.element,
      this.notice,
      this.more,
    );
    this.element = h("div", { class: "time" });
    /** @type {Band[]} */
    this.bands = [];
    /** The threads whose headings were clicked, to open or close their lanes. @type {Set<number>} */
    this.toggled = new Set();
    /** The range being dragged out. @type {number[] | null} */
    this.draft = null;
    /** Whether the last press moved, so that its release is no click. */
    this.hasDragged = false;
    const { element } = this.surface;
    element.addEventListener("click", (event) => this.onClick(event));
    element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    element.addEventListener("pointerdown", (event) => this.onPress(event));
    element.addEventListener("mousemove", (event) => this.onHover(event));
    element.addEventListener("keydown", (event) => this.onKey(event));
  }

  get lanes() {
    return this.app.selection.lanes;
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

  get sight() {
    const [from, to] = this.window;
    return { from, to, width: this.surface.width };
  }

  update() {
    const lack = lackOfOrder(this.app);
    if (lack) {
      fill(this.element, [h("p", { class: "notice" }, ...lack)]);
      return;
    }
    fill(this.notice, [
      !this.lanes.hasClock && "This profile has no time stamps, so this is the order of its input.",
    ]);
    this.rangeBox.update();
    if (!this.element.contains(this.footer))
      fill(this.element, [this.minimap.element, this.surface.element, this.footer]);
    this.draw();
  }

  /** @param {number} place */
  xOf(place) {
    const [from, to] = this.window;
    return Math.min(Math.max((place - from) / (to - from), 0), 1) * this.surface.width;
  }

  draw() {
    const { app, surface, range, sight } = this;
    if (!surface.width) return;
    this.bands = arrangeBands(app, surface.height, this.toggled);
    const last = this.bands.at(-1);
    surface.setExtent(last ? last.top + last.height : 0);
    surface.begin();
    const inSight = this.bands.filter((band) => surface.shows(band.top, band.height));
    for (const band of inSight) drawBand(app, surface, band, sight);
    const { block = -1, slice = -1 } = app.pin ?? {};
    for (const box of surface.boxes)
      if (slice >= 0 ? box.slice === slice : box.block === block && box.width > 4 && box.height > 8)
        surface.ring(box);
    if (range) {
      surface.context.fillStyle = `${cssColor(app.theme.ground)}90`;
      surface.context.fillRect(0, surface.top, this.xOf(range[0]), surface.height);
      surface.context.fillRect(this.xOf(range[1]), surface.top, surface.width, surface.height);
    }
    for (const band of inSight) drawHeading(app, surface, band);
    const below = this.bands.filter((band) => band.top + HEADING_HEIGHT > surface.bottom).length;
    this.more.textContent = `${counted(below, "more lane")} \u2193`;
    this.more.style.visibility = below ? "" : "hidden";
    this.minimap.draw();
  }

  /**
   * The state's window that is nearest to a stretch of the axis.
   * @param {number} from
   * @param {number} length
   */
  windowOf(from, length) {
    const { end } = this.lanes;
    length = Math.min(Math.max(length, Math.min(end, 4)), end);
    from = Math.min(Math.max(from, 0), end - length);
    return length < end ? [from, Math.min(from + length, end)].map(String) : [];
  }

  /**
   * @param {number} from
   * @param {number} length
   * @param {string} gesture
   */
  moveWindow(from, length, gesture = "window") {
    this.app.change({ window: this.windowOf(from, length) }, gesture);
  }

  /**
   * A window in which a stretch is plain to see: the present one, if it is.
   * @param {number} start
   * @param {number} length
   */
  windowAround(start, length) {
    const [from, to] = this.window;
    const isPlain = start >= from && start + length <= to && length * 20 > to - from;
    return isPlain ? this.app.state.window : this.windowOf(start - length, 3 * length);
  }

  /**
   * Opens a thread's lane, and scrolls to one of its rows.
   * @param {number} thread
   * @param {number} row
   */
  revealRow(thread, row) {
    const find = () => this.bands.find((band) => band.thread === thread);
    if (find()?.isOpen === false) this.toggle(thread);
    const band = find();
    if (band) this.surface.reveal(band.top + row * band.rowHeight, HEADING_HEIGHT + band.rowHeight);
    this.draw();
  }

  /** @param {number} slice */
  revealSlice(slice) {
    const { profile, selection } = this.app;
    this.revealRow(
      profile.cells.thread[profile.slices.cell[slice]],
      selection.sliceLayout.rowOf[slice],
    );
  }

  /**
   * Pins a block, and shows the longest stretch in which it ran.
   * @param {number} block
   */
  revealBlock(block) {
    const { app } = this;
    const { shape, depths } = app.selection;
    const isBelow = shape.blockOf.map((_, cell) => Number(isOnStack(shape, block, cell)));
    let best = { thread: -1, row: 0, start: 0, length: -1 };
    for (const { lane, row } of tracksOf(app).flatMap((track) => track.strips)) {
      for (let i = 0, start = 0; i < lane.cell.length; i++) {
        if (!i || !isBelow[lane.cell[i - 1]] || lane.start[i] > lane.end[i - 1])
          start = lane.start[i];
        if (isBelow[lane.cell[i]] && lane.end[i] - start > best.length)
          best = { thread: lane.thread, row, start, length: lane.end[i] - start };
      }
    }
    if (best.thread >= 0) app.state.window = this.windowAround(best.start, best.length);
    app.pinBlock(block);
    this.revealRow(best.thread, best.row + depths[block] - 1);
  }

  /** @param {number} thread */
  toggle(thread) {
    if (!this.toggled.delete(thread)) this.toggled.add(thread);
    this.draw();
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
      this.moveWindow(
        from + (to - from) * (event.key === "ArrowLeft" ? -0.2 : 0.2),
        to - from,
        NO_STEP,
      );
    else if ("+=-".includes(event.key)) this.zoom(event.key === "-" ? 2 : 0.5, 0.5);
  }

  /**
   * @param {PointerEvent} press
   * @param {number[]} axis what the width stands for
   * @param {(hasMoved: boolean, place: number) => void} onRelease
   */
  dragRange(press, [from, to], onRelease) {
    /** @param {PointerEvent} event */
    const placeOf = (event) =>
      Math.round(
        from +
          (to - from) *
            Math.min(Math.max(this.surface.pointOf(event).x / this.surface.width, 0), 1),
      );
    /** @param {PointerEvent} event */
    const stretch = (event) => {
      this.draft = [placeOf(press), placeOf(event)].sort((a, b) => a - b);
      this.draw();
    };
    trackPointer(press, stretch, (hasMoved) => {
      const range = this.draft?.map(String) ?? [];
      this.draft = null;
      if (hasMoved) this.app.change({ range });
      onRelease(hasMoved, placeOf(press));
    });
  }

  /** @param {number} place */
  centerOn(place) {
    const [from, to] = this.window;
    this.moveWindow(place - (to - from) / 2, to - from);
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
    const { x } = surface.pointOf(press);
    const [from, to] = this.window;
    const { scrollTop } = surface.element;
    if (press.button || x >= surface.width) return;
    const release = (/** @type {boolean} */ hasMoved) => (this.hasDragged = hasMoved);
    /** @param {PointerEvent} event */
    const pan = (event) => {
      surface.element.scrollTop = scrollTop + press.clientY - event.clientY;
      this.moveWindow(
        from + ((to - from) * (press.clientX - event.clientX)) / surface.width,
        to - from,
      );
    };
    if (press.shiftKey || (to - from === this.lanes.end && press.pointerType !== "touch"))
      this.dragRange(press, [from, to], release);
    else trackPointer(press, pan, release);
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    const { x, y } = this.surface.pointOf(event);
    if (this.hasDragged || x >= this.surface.width) return;
    const band = this.bandAt(y);
    if (band && y < band.top + HEADING_HEIGHT) return this.toggle(band.thread);
    // After the first click of a double click, another frame may lie under the pointer.
    const box = event.detail < 2 ? this.surface.boxAt(event) : undefined;
    if (box?.slice !== undefined) this.app.change({ pin: ["slice", String(box.slice)] });
    else if (box) this.app.pinBlock(box.block);
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  stretchText(start, length) {
    return `${this.placeText(length)}, from ${this.placeText(start)}`;
  }

  /**
   * Where nothing says how long samples lasted, their weight stands in the place of a length.
   * @param {import("./lanes.js").Lane} lane
   * @param {NonNullable<ReturnType<typeof runAround>>} run
   */
  rowOfRun({ metric, hasLengths }, { start, end, activity, moments }) {
    const weights = metric.moments?.weight;
    if (hasLengths || !weights) return [RUN_TERMS[activity], this.stretchText(start, end - start)];
    const weight = moments.reduce((sum, moment) => sum + weights[moment], 0);
    const term = activity === WAITING ? "Waiting here" : "Here";
    return [term, `${this.app.amountIn(metric, weight)}, from ${this.placeText(start)}`];
  }

  /**
   * @param {MouseEvent} event
   * @returns {import("./facts.js").Facts | null}
   */
  factsAt(event) {
    const { app, surface, sight } = this;
    const { selection } = app;
    const { x, y } = surface.pointOf(event);
    const [band, box] = [this.bandAt(y), surface.boxAt(event)];
    if (!band) return null;
    if (box?.slice !== undefined) return factsOfSlice(app, box.slice);
    if (box?.lane) {
      const time = sight.from + ((sight.to - sight.from) * x) / sight.width;
      const { lane } = box;
      const run = runAround(lane, selection.shape, box.block, time);
      // A callee's arguments are not its caller's, but the reason for a wait is the whole stack's.
      const isOwn =
        run && (run.activity === WAITING || selection.shape.ownerOf[run.cell] === box.block);
      const facts = factsOfMoment(
        app,
        box.block,
        run ? [this.rowOfRun(lane, run)] : [],
        isOwn ? run.cell : -1,
      );
      // The metric that is shown has no total for what fills its gaps.
      return box.isGap ? { ...facts, numbers: facts.numbers.slice(0, 1) } : facts;
    }
    const rise = y - band.top - HEADING_HEIGHT;
    const { pause } =
      pausesOf(app, band, sight).find(
        (each) => x >= each.x && x < each.x + each.width && rise >= 0 && rise < each.height,
      ) ?? {};
    const numbers = pause && [["This pause", this.stretchText(pause.start, pause.length)]];
    return pause && numbers
      ? { name: pause.reason, fn: -1, place: [], numbers, entries: [], leftOut: 0 }
      : null;
  }

  /** @param {MouseEvent} event */
  onHover(event) {
    this.app.hover(event.buttons ? null : this.factsAt(event), event);
  }
}
