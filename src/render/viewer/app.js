// Holds the state, and keeps every part of the viewer in step with it.

import { Address, NO_STEP } from "./address.js";
import { amountOf } from "./amounts.js";
import { DARK_THEME, LIGHT_THEME } from "./colors.js";
import { Details } from "./details.js";
import { download, fill, h, keepDoubleClicksInside, keepingFocus } from "./dom.js";
import { foldedLines } from "./export.js";
import { factsOfBlock } from "./facts.js";
import { FlameView } from "./flame_view.js";
import { HeatView } from "./heat_view.js";
import { handleKey, makeKeyHelp } from "./keys.js";
import { Labels } from "./labels.js";
import { Painter } from "./painter.js";
import { SandwichView } from "./sandwich_view.js";
import { findMatches, searchNames } from "./search.js";
import { ProfileSelection } from "./selection.js";
import { slowestSlices } from "./slices.js";
import { hashOfState, initialState, stateOfHash } from "./state.js";
import { TimeView } from "./time_view.js";
import { Toolbar, VIEW_NAMES } from "./toolbar.js";
import { Tooltip } from "./tooltip.js";
/** @import { Facts } from "./facts.js" */
/** @import { Metric, Profile } from "./payload.js" */
/** @import { Settings, State } from "./state.js" */
/** @import { Tree } from "./tree.js" */

/**
 * What Details shows: a function, perhaps at one block, perhaps in one slice. The rest are -1.
 * @typedef {{fn: number, block: number, slice: number}} Pin
 */

/** Below these sizes the layout changes. They are the viewer's own, which need not be the window's. */
const SIZE_CLASSES = {
  tiny: [540, Infinity],
  narrow: [720, Infinity],
  cramped: [1150, Infinity],
  short: [Infinity, 480],
};

export class App {
  /**
   * @param {Profile} profile
   * @param {Settings} settings
   * @param {import("./host.js").Host} host
   */
  constructor(profile, settings, host) {
    this.profile = profile;
    this.settings = settings;
    this.host = host;
    this.address = new Address(!host.isInline);
    this.initial = initialState(settings);
    this.state = stateOfHash(this.address.hash, this.initial);
    this.selection = new ProfileSelection(profile, this.state);
    this.font = `${settings.labelSize}px ${settings.font}`;
    const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));
    ruler.font = this.font;
    this.labels = new Labels((letter) => ruler.measureText(letter).width);
    this.prefersDark = matchMedia("(prefers-color-scheme: dark)");
    this.theme = LIGHT_THEME;
    /** @type {import("./search.js").Search | null} */
    this.search = null;
    /** @type {WeakMap<Tree, ReturnType<typeof findMatches>>} */
    this.matches = new WeakMap();
    /** @type {Pin | null} */
    this.pin = null;

    this.painter = new Painter(this);
    this.flameView = new FlameView(this);
    this.timeView = new TimeView(this);
    /** @type {Record<string, {element: HTMLElement, update: () => void}>} */
    this.views = {
      "time-order": this.timeView,
      sandwich: new SandwichView(this),
      "heat-map": new HeatView(this),
    };
    this.toolbar = new Toolbar(this);
    this.details = new Details(this);
    this.help = makeKeyHelp();
    this.announcer = h("div", { class: "unseen", "aria-live": "polite" });
    this.panel = h("main", { role: "tabpanel" });
    this.element = h("div", { class: "prof", tabindex: -1 });
    this.element.classList.toggle("has-source", Object.keys(settings.sources ?? {}).length > 0);
    this.tooltip = new Tooltip(this.element);
    fill(this.element, [
      this.toolbar.element,
      this.panel,
      this.details.element,
      this.toolbar.legend,
      this.tooltip.element,
      this.help,
      this.announcer,
    ]);
  }

  start() {
    /** @type {EventTarget} */
    const keyboard = this.host.isInline ? this.element : window;
    keyboard.addEventListener("keydown", (event) =>
      handleKey(this, /** @type {KeyboardEvent} */ (event)),
    );
    this.address.watch(() => {
      // The theme is no step, so Back leaves it as it is.
      const usual = { ...this.initial, theme: this.state.theme };
      Object.assign(this.state, stateOfHash(this.address.hash, usual));
      this.update();
    });
    keepDoubleClicksInside(this.panel, this.element);
    addEventListener("resize", () => this.view.update()); // which a move to a denser screen is too
    new ResizeObserver(() => this.fitLayout()).observe(this.element);
    this.prefersDark.addEventListener("change", () => this.update());
    this.fitLayout();
    this.update();
    if (this.host.isAlone) this.focusView();
  }

  fitLayout() {
    const { offsetWidth, offsetHeight, classList } = this.element;
    for (const [name, [width, height]] of Object.entries(SIZE_CLASSES))
      classList.toggle(name, offsetWidth < width && offsetHeight < height);
  }

  get view() {
    return this.views[this.state.view] ?? this.flameView;
  }

  focusView() {
    const first = /** @type {HTMLElement | null} */ (this.panel.querySelector("[tabindex='0']"));
    (first ?? this.element).focus({ preventScroll: true });
  }

  /**
   * @param {Partial<State>} changes
   * @param {string} [gesture] changes of one gesture in a row are one step of the history
   */
  change(changes, gesture = "") {
    Object.assign(this.state, changes);
    this.address.record(hashOfState(this.state, this.initial), gesture);
    this.update();
  }

  update() {
    const { state, selection, settings, element } = this;
    if (!VIEW_NAMES.has(state.view)) state.view = "flame";
    this.theme = (state.theme ? state.theme === "dark" : this.prefersDark.matches)
      ? DARK_THEME
      : LIGHT_THEME;
    this.search = selection.memo.get("search", [state.search, state.regex], () => {
      this.matches = new WeakMap();
      return state.search ? searchNames(this.profile, state.search, state.regex) : null;
    });
    this.pin = this.findPin();
    this.painter.prepare();
    element.classList.toggle("dark", this.theme.isDark);
    element.classList.toggle("pinned", Boolean(this.pin));
    this.panel.style.background = (state.theme === settings.theme && settings.background) || "";
    this.panel.setAttribute("aria-label", VIEW_NAMES.get(state.view) ?? "");
    this.tooltip.hide();
    const redraw = () => {
      if (this.panel.firstChild !== this.view.element) fill(this.panel, [this.view.element]);
      this.toolbar.update();
      this.details.update();
      this.view.update();
    };
    keepingFocus(element, redraw, () => this.focusView());
  }

  /** @param {"icicle" | "invert" | "fold"} key */
  toggle(key) {
    this.change({ [key]: !this.state[key], ...(key !== "icicle" && { zoom: [], pin: [] }) });
  }

  toggleTheme() {
    this.change({ theme: this.theme.isDark ? "light" : "dark" }, NO_STEP);
  }

  /**
   * @param {string} kind "focus", "root", "hide" or "ignore"
   * @param {number} fn
   */
  takeStep(kind, fn) {
    const step = `${kind}:${this.profile.captions[fn]}`;
    const steps = this.state.steps.includes(step) ? this.state.steps : [...this.state.steps, step];
    this.change({ steps, zoom: [], pin: [] });
  }

  /**
   * @param {string[]} captions from the root
   * @param {boolean} [needsWidth]
   */
  follow(captions, needsWidth) {
    return this.selection.tree.follow(
      captions.map((caption) => this.selection.functionNamed(caption)),
      needsWidth,
    );
  }

  get zoomBlock() {
    return this.follow(this.state.zoom);
  }

  /** Null if nothing is pinned, or if the selection no longer has it. @returns {Pin | null} */
  findPin() {
    const { state, selection } = this;
    const [kind, ...names] =
      state.pin.length || !state.zoom.length ? state.pin : ["all", ...state.zoom];
    const { fn } = selection.shape;
    if (kind === "function") {
      const named = selection.functionNamed(names[0]);
      return named < 0 ? null : { fn: named, block: -1, slice: -1 };
    }
    if (kind === "slice") {
      const block = selection.sliceLayout.blockOf[Number(names[0])] ?? -1;
      return block < 0 ? null : { fn: fn[block], block, slice: Number(names[0]) };
    }
    // Time order also draws what weighs nothing: waits in the gaps, and frames outside the range.
    const block = kind === "all" ? this.follow(names, state.view !== "time-order") : -1;
    return block >= 0 && selection.tree.path(block).length === names.length
      ? { fn: fn[block], block, slice: -1 }
      : null;
  }

  /** @param {number} block */
  captionsOfPath(block) {
    const { tree } = this.selection;
    return tree.path(block).map((step) => this.profile.captions[tree.shape.fn[step]]);
  }

  /** @param {number} block */
  zoomTo(block) {
    this.change({ zoom: this.captionsOfPath(block), pin: block ? [] : ["all"] });
    this.announce(factsOfBlock(this, this.selection.tree, block));
  }

  /**
   * @param {number} block
   * @param {string} [gesture]
   */
  pinBlock(block, gesture) {
    this.change({ pin: ["all", ...this.captionsOfPath(block)] }, gesture);
    this.announce(
      factsOfBlock(this, this.selection.tree, block),
      this.selection.tree.path(block).length,
    );
  }

  /**
   * @param {number} fn
   * @param {string} [gesture]
   */
  pinFunction(fn, gesture) {
    const caption = this.profile.captions[fn];
    this.change({ function: caption, pin: ["function", caption] }, gesture);
  }

  /** @param {number} direction 1 for the pinned function's next faster slice, -1 for the next slower, 0 for its slowest */
  stepSlice(direction) {
    const slices = this.pin ? slowestSlices(this.selection, this.pin.fn) : [];
    const place = slices.indexOf(this.pin?.slice ?? -1);
    const slice = slices[place < 0 || !direction ? 0 : place + direction];
    if (slice === undefined) return;
    const { start, length } = this.profile.slices;
    const window = this.timeView.windowAround(start[slice], length[slice]);
    this.change({ view: "time-order", pin: ["slice", String(slice)], window }, "slices");
    this.timeView.revealSlice(slice);
  }

  unpin() {
    this.change({ pin: this.state.zoom.length ? ["none"] : [] }, NO_STEP);
    this.focusView();
  }

  /**
   * @param {Facts} facts
   * @param {number} [level]
   */
  announce({ name, numbers }, level) {
    const place = level === undefined ? "" : `, level ${level}`;
    this.announcer.textContent = `${name}${place}. ${numbers.map((row) => row.join(" ")).join(", ")}`;
  }

  /**
   * Its line of --nameattr: the name, a title, a link and its target.
   * @param {number} fn
   */
  attributesOf(fn) {
    return this.settings.attributes.find(([name]) => name === this.profile.names[fn]) ?? [];
  }

  /**
   * @param {Facts | null} facts
   * @param {MouseEvent} event
   */
  hover(facts, event) {
    if (facts) this.tooltip.show(facts, this.attributesOf(facts.fn)[1], event);
    else this.tooltip.hide();
    this.details.preview(facts);
  }

  /**
   * --countname and --factor are about the metric that the file was drawn by, and no other.
   * @param {Metric} metric
   * @param {number} weight
   * @param {number} [resolution]
   */
  amountIn(metric, weight, resolution) {
    const isDrawn = metric === this.profile.metrics[this.profile.metric] || this.selection.isDiff;
    return amountOf(weight, metric, isDrawn ? this.settings : { factor: 1 }, resolution);
  }

  /**
   * @param {number} weight in the metric that is shown
   * @param {number} [resolution]
   */
  amount(weight, resolution) {
    return this.amountIn(this.selection.metric, weight, resolution);
  }

  /** The weight that is 100%, as in the picture: --total, or else the sum of the magnitudes. */
  get whole() {
    const { selection, settings, profile } = this;
    const least =
      selection.metricIndex === profile.metric ? settings.total * selection.metric.scale : 0;
    return Math.max(selection.storedTree.room.total[0], least);
  }

  /** @param {Tree} tree */
  matchesIn(tree) {
    if (this.search && !this.matches.has(tree))
      this.matches.set(tree, findMatches(tree, this.search));
    return this.matches.get(tree);
  }

  downloadSelection() {
    const { tree, metric } = this.selection;
    download("selection.folded", foldedLines(tree, this.profile.names, metric.scale));
  }
}
