// Holds the state, and keeps every part of the viewer in step with it.

import { amountOf } from "./amounts.js";
import { DARK_THEME, LIGHT_THEME, changeColor, mixColors, themed } from "./colors.js";
import { Details } from "./details.js";
import { download, fill, h } from "./dom.js";
import { foldedLines } from "./export.js";
import { factsOfBlock } from "./facts.js";
import { FlameView } from "./flame_view.js";
import { handleKey, makeKeyHelp } from "./keys.js";
import { Labels } from "./labels.js";
import { SandwichView } from "./sandwich_view.js";
import { findMatches, searchNames } from "./search.js";
import { ProfileSelection } from "./selection.js";
import { hashOfState, initialState, stateOfHash } from "./state.js";
import { TimeView } from "./time_view.js";
import { Toolbar, VIEW_NAMES } from "./toolbar.js";
import { Tooltip } from "./tooltip.js";
/** @import { Profile } from "./payload.js" */
/** @import { Settings, State } from "./state.js" */
/** @import { Box, Surface } from "./surface.js" */
/** @import { Tree } from "./tree.js" */

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 150;

export class App {
  /**
   * @param {Profile} profile
   * @param {Settings} settings
   */
  constructor(profile, settings) {
    this.profile = profile;
    this.settings = settings;
    this.initial = initialState(settings);
    this.state = stateOfHash(location.hash, this.initial);
    this.selection = new ProfileSelection(profile, this.state);
    this.font = `${settings.fontSize}px ${settings.font}`;
    this.labels = new Labels(this.font);
    this.colors = Int32Array.from(profile.names, (_, fn) =>
      parseInt(settings.colors.slice(6 * fn, 6 * fn + 6), 16),
    );
    this.prefersDark = matchMedia("(prefers-color-scheme: dark)");
    this.theme = LIGHT_THEME;
    /** @type {import("./search.js").Search | null} */
    this.search = null;
    /** @type {WeakMap<Tree, ReturnType<typeof findMatches>>} */
    this.matches = new WeakMap();
    /** What Details shows: a block, by its path of functions, or a function. @type {number[] | number | null} */
    this.pinned = null;
    this.addressTimer = 0;

    this.flameView = new FlameView(this);
    this.timeView = new TimeView(this);
    this.sandwichView = new SandwichView(this);
    this.toolbar = new Toolbar(this);
    this.details = new Details(this);
    this.tooltip = new Tooltip();
    this.help = makeKeyHelp();
    this.announcer = h("div", { class: "unseen", "aria-live": "polite" });
    this.panel = h("main", { role: "tabpanel" });
    this.element = h(
      "div",
      {},
      this.toolbar.element,
      this.panel,
      this.details.element,
      this.toolbar.legend,
      this.tooltip.element,
      this.help,
      this.announcer,
    );
  }

  start() {
    addEventListener("keydown", (event) => handleKey(this, event));
    addEventListener("hashchange", () => {
      clearTimeout(this.addressTimer);
      Object.assign(this.state, stateOfHash(location.hash, this.initial));
      this.update();
    });
    addEventListener("resize", () => this.view.update()); // which a move to a denser screen is too
    this.prefersDark.addEventListener("change", () => this.update());
    this.update();
    this.focusView();
  }

  get view() {
    return this.state.view === "time-order"
      ? this.timeView
      : this.state.view === "sandwich"
        ? this.sandwichView
        : this.flameView;
  }

  focusView() {
    /** @type {HTMLElement | null} */ (this.panel.querySelector("[tabindex='0']"))?.focus({
      preventScroll: true,
    });
  }

  /**
   * @param {Partial<State>} changes
   * @param {boolean} [isSlight] one of many small steps, which Back should not go through
   */
  change(changes, isSlight = false) {
    Object.assign(this.state, changes);
    const hash = hashOfState(this.state, this.initial);
    clearTimeout(this.addressTimer);
    if (isSlight)
      this.addressTimer = setTimeout(() => history.replaceState(null, "", hash), ADDRESS_DELAY_MS);
    else if (hash !== (location.hash || "#")) history.pushState(null, "", hash);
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
      return state.search ? searchNames(this.profile.names, state.search, state.regex) : null;
    });
    element.className = `prof${this.theme.isDark ? " dark" : ""}${this.isPinned ? " pinned" : ""}`;
    this.panel.style.background = (state.theme === settings.theme && settings.background) || "";
    this.panel.setAttribute("aria-label", VIEW_NAMES.get(state.view) ?? "");
    if (this.panel.firstChild !== this.view.element) fill(this.panel, [this.view.element]);
    this.tooltip.hide();
    this.toolbar.update();
    this.details.update();
    this.view.update();
  }

  /** @param {"icicle" | "invert" | "fold"} key */
  toggle(key) {
    if (key !== "icicle") this.pinned = null;
    this.change({ [key]: !this.state[key], ...(key === "invert" && { zoom: [] }) });
  }

  toggleTheme() {
    this.change({ theme: this.theme.isDark ? "light" : "dark" }, true);
  }

  /** @param {number} fn */
  hideFunction(fn) {
    const name = this.profile.names[fn];
    this.pinned = null;
    this.change({
      hide: [...this.state.hide, name],
      zoom: this.state.zoom.filter((other) => other !== name),
    });
  }

  get zoomBlock() {
    return this.selection.tree.follow(
      this.state.zoom.map((name) => this.selection.functionNamed(name)),
    );
  }

  /** -1 if none is, or if the tree no longer has it. */
  get pinnedBlock() {
    const { pinned } = this;
    const { tree, memo } = this.selection;
    return memo.get("pinned", [pinned, tree], () => {
      const block = Array.isArray(pinned) ? tree.follow(pinned) : -1;
      return Array.isArray(pinned) && tree.path(block).length === pinned.length ? block : -1;
    });
  }

  get pinnedFunction() {
    return typeof this.pinned === "number" ? this.pinned : -1;
  }

  get isPinned() {
    return this.pinnedBlock >= 0 || this.pinnedFunction >= 0;
  }

  /** @param {number} block */
  namesOfPath(block) {
    const { tree } = this.selection;
    return tree.path(block).map((step) => this.profile.names[tree.shape.fn[step]]);
  }

  /**
   * Without `andZoom`, the zoom changes only if the block would be out of sight.
   * @param {number} block
   * @param {boolean} andZoom
   */
  pinBlock(block, andZoom) {
    const { tree } = this.selection;
    const path = tree.path(block);
    const zoom = this.zoomBlock;
    const isInSight =
      ((!zoom || path.includes(zoom)) && tree.room.total[block] * 500 > tree.room.total[zoom]) ||
      tree.path(zoom).includes(block) ||
      !block;
    this.pinned = path.map((step) => tree.shape.fn[step]);
    this.change(
      andZoom || (!isInSight && this.view === this.flameView)
        ? { zoom: this.namesOfPath(block) }
        : {},
      !andZoom,
    );
    this.announce(tree, block);
  }

  /** @param {number} fn */
  pinFunction(fn) {
    this.pinned = fn;
    this.change({ function: this.profile.names[fn] });
  }

  unpin() {
    this.pinned = null;
    this.update();
    this.focusView();
  }

  /**
   * @param {Tree} tree
   * @param {number} block
   */
  announce(tree, block) {
    const { name, numbers } = factsOfBlock(this, tree, block);
    this.announcer.textContent = `${name}, level ${tree.path(block).length}. ${numbers.map((row) => row.join(" ")).join(", ")}`;
  }

  /**
   * @param {Tree} tree
   * @param {number | undefined} block
   * @param {MouseEvent} event
   * @param {string[][]} [extraRows]
   */
  hover(tree, block, event, extraRows = []) {
    const facts = block === undefined ? null : factsOfBlock(this, tree, block);
    const [, title] =
      (facts && this.settings.attributes.find(([name]) => name === this.profile.names[facts.fn])) ??
      [];
    if (facts) this.tooltip.show(facts, [["Title", title], ...extraRows], event);
    else this.tooltip.hide();
    this.details.preview(facts);
  }

  /**
   * @param {number} weight in the metric that is shown
   * @param {number} [resolution]
   */
  amount(weight, resolution) {
    return amountOf(weight, this.selection.metric, this.settings, resolution);
  }

  /** @param {Tree} tree */
  matchesIn(tree) {
    if (this.search && !this.matches.has(tree))
      this.matches.set(tree, findMatches(tree, this.search));
    return this.matches.get(tree);
  }

  /**
   * @param {{now: import("./tree.js").Column, old: import("./tree.js").Column | null}} columns
   * @param {number} index
   * @param {number} fn
   */
  colorOf({ now, old }, index, fn) {
    const part = this.state.change === "self" ? "self" : "total";
    if (old)
      return changeColor(old[part][index], now[part][index], this.settings.negate, this.theme);
    return fn < 0 ? this.theme.root : themed(this.colors[fn], this.theme);
  }

  /** @param {number} fn */
  functionColor(fn) {
    return this.colorOf(this.selection.functions, fn, fn);
  }

  /**
   * @param {Surface} surface
   * @param {Tree} tree
   * @param {Box} box
   * @param {boolean} isAboveZoom
   */
  paint(surface, tree, box, isAboveZoom) {
    const { search, theme } = this;
    const fn = tree.shape.fn[box.block];
    const isMatch = Boolean(search?.matches[fn]);
    const isFaded = !isMatch && (isAboveZoom || Boolean(search && !search.error));
    const color = isMatch ? theme.match : this.colorOf(tree, box.block, fn);
    surface.frame(
      box,
      isFaded ? mixColors(color, theme.ground, 0.6) : color,
      fn < 0 ? "all" : this.profile.names[fn],
      isFaded,
    );
  }

  downloadSelection() {
    const { tree, metric } = this.selection;
    download(
      "selection.folded",
      foldedLines(
        tree,
        this.view === this.flameView ? this.zoomBlock : 0,
        this.profile.names,
        metric.scale,
      ),
    );
  }
}
