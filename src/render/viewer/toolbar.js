// The title, the tabs and the controls above the view, and the legend below it.

import { exactTime } from "./amounts.js";
import { gapColor } from "./bands.js";
import { describeChange } from "./changes.js";
import { cssColor } from "./colors.js";
import { button, fill, h } from "./dom.js";
import { bareName } from "./labels.js";
import { SearchBox } from "./search_box.js";
import { partsOfStep } from "./selection.js";
import { ThreadMenu } from "./thread_menu.js";
import { tracksOf } from "./tracks.js";
/** @import { App } from "./app.js" */
/** @import { State } from "./state.js" */

export const VIEW_NAMES = new Map([
  ["flame", "Flame"],
  ["left-heavy", "Left heavy"],
  ["time-order", "Time order"],
  ["sandwich", "Sandwich"],
  ["heat-map", "Heat map"],
]);

/** A heading of more letters gets a row to itself, unless the viewer is wide. */
const LONG_HEADING = 40;

export class Toolbar {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /** What each control does to follow the state. @type {(() => void)[]} */
    this.followers = [];
    this.searchBox = new SearchBox(app);
    this.threadMenu = new ThreadMenu(app);
    this.summary = h("p", { class: "hint" });
    this.chips = h("div", { class: "chips" });
    this.legend = h("div", { class: "legend", role: "list", "aria-label": "Legend" });
    this.download = button("Download", () => app.downloadSelection(), { "aria-label": "Download" });
    const tools = h("div", { class: "tools" }, this.searchBox.element, this.download);
    const corner = h(
      "div",
      { class: "corner" },
      button("\u25d0", () => app.toggleTheme(), {
        "aria-label": "Dark theme",
        title: "Light or dark (t)",
      }),
      button("?", () => app.help.showModal(), { "aria-label": "Keys", title: "Keys (?)" }),
    );
    const isLong = `${app.settings.title}${app.settings.subtitle ?? ""}`.length > LONG_HEADING;
    const heading = h("div", { class: "heading" }, h("h1", {}, app.settings.title), this.summary);
    this.element = h(
      "header",
      { class: "toolbar" },
      h("div", { class: isLong ? "top long" : "top" }, heading, tools, corner),
      h(
        "div",
        { class: "row" },
        this.makeTabs(),
        ...this.makeControls(),
        this.chips,
        this.searchBox.status,
      ),
    );
  }

  makeTabs() {
    const views = [...VIEW_NAMES.keys()];
    const tabs = [...VIEW_NAMES].map(([view, label], i) => {
      const tab = button(label, () => this.app.change({ view }), {
        role: "tab",
        title: `Key ${i + 1}`,
      });
      this.followers.push(() =>
        tab.setAttribute("aria-selected", String(this.app.state.view === view)),
      );
      return tab;
    });
    /** @param {KeyboardEvent} event */
    const onkeydown = ({ key }) => {
      const tab =
        tabs[
          views.indexOf(this.app.state.view) +
            (key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : NaN)
        ];
      tab?.click();
      tab?.focus();
    };
    return h("div", { role: "tablist", "aria-label": "Views", onkeydown }, ...tabs);
  }

  /**
   * @param {string} label
   * @param {"icicle" | "invert" | "fold"} key
   * @param {string} title
   */
  makeToggle(label, key, title) {
    const toggle = button(label, () => this.app.toggle(key), { title });
    this.followers.push(() => {
      toggle.setAttribute("aria-pressed", String(this.app.state[key]));
      toggle.hidden =
        key !== "fold" &&
        (this.app.state.view === "sandwich" ||
          (key === "icicle" && this.app.state.view === "time-order"));
    });
    return toggle;
  }

  /**
   * @param {string} label
   * @param {string[][]} options of a value and its text
   * @param {() => string} current
   * @param {(value: string) => Partial<State>} changes
   */
  makeSelect(label, options, current, changes) {
    /** @type {HTMLSelectElement} */
    const select = h(
      "select",
      { "aria-label": label, title: label, onchange: () => this.app.change(changes(select.value)) },
      ...options.map(([value, text]) => h("option", { value }, text)),
    );
    this.followers.push(() => (select.value = current()));
    return select;
  }

  makeControls() {
    const { profile, selection, state } = this.app;
    /** A range or a window that is not on the clock means nothing in another metric. @param {string} metric */
    const toMetric = (metric) =>
      selection.metric.moments?.stamped &&
      profile.metrics.find(({ name }) => name === metric)?.moments?.stamped
        ? { metric }
        : { metric, range: [], window: [] };
    const selects = selection.isDiff
      ? [
          this.makeSelect(
            "Side",
            [
              ["both", "Old and new"],
              ["old", "Old"],
              ["new", "New"],
            ],
            () => state.side,
            (side) => ({ side }),
          ),
          this.makeSelect(
            "Change",
            [
              ["total", "Total change"],
              ["self", "Self change"],
            ],
            () => state.change,
            (change) => ({ change }),
          ),
        ]
      : [
          profile.metrics.length > 1 &&
            this.makeSelect(
              "Metric",
              profile.metrics.map(({ name }) => [name, name]),
              () => selection.metric.name,
              toMetric,
            ),
        ];
    return [
      ...selects,
      this.threadMenu.element,
      this.makeToggle("Icicle", "icicle", "Put the root on top (i)"),
      this.makeToggle(
        "Invert",
        "invert",
        "Start from the leaves, with their callers above them (v)",
      ),
      this.makeToggle("Fold recursion", "fold", "Show a recursive function once (r)"),
    ];
  }

  summaryText() {
    const { app } = this;
    const { settings, selection, profile } = app;
    const { now, old } = selection.storedTree;
    const { name, unit } = selection.metric;
    const total = app.amount(now.total[0]);
    const hasName =
      unit === "none" ||
      name === "time" ||
      (settings.countName && selection.metricIndex === profile.metric);
    const weight = old
      ? `${app.amount(old.total[0])} \u2192 ${total} (${describeChange(settings.noise, old.total[0], now.total[0], 0)})`
      : hasName
        ? total
        : `${total} ${name}`;
    const paths = profile.facts.find(([key]) => key === "paths");
    return [settings.subtitle, weight, paths && `paths are ${paths[1]}`]
      .filter(Boolean)
      .join(" \u00b7 ");
  }

  makeChips() {
    const { state, selection } = this.app;
    const { range } = selection;
    /** @param {string} text @param {Partial<State>} undo */
    const chip = (text, undo) =>
      button(text, () => this.app.change(undo), { class: "chip", title: `Remove: ${text}` });
    const isZoomed =
      state.view === "time-order"
        ? state.window.length
        : state.view !== "sandwich" && this.app.zoomBlock;
    const hasClock = selection.metric.moments?.stamped;
    return [
      Boolean(isZoomed) && button("Reset zoom", () => this.app.change({ zoom: [], window: [] })),
      range &&
        chip(
          `Time: ${range.map((place) => (hasClock ? exactTime(place) : this.app.amount(place))).join("..")}`,
          { range: [] },
        ),
      ...state.steps.map((step) => {
        const [kind, name] = partsOfStep(step);
        const label = `${kind.charAt(0).toUpperCase()}${kind.slice(1)}: ${bareName(name)}`;
        return chip(label, { steps: state.steps.filter((other) => other !== step), zoom: [] });
      }),
    ];
  }

  makeLegend() {
    const { app } = this;
    const entries = [...app.painter.legend];
    if (
      app.state.view === "time-order" &&
      !app.selection.isDiff &&
      tracksOf(app).some(({ gaps }) => gaps.length)
    )
      entries.push(["waiting", gapColor(app.theme)]);
    return entries.map(([label, color]) => {
      const swatch = h("i", { class: "swatch" });
      swatch.style.background = cssColor(color);
      return h("span", { role: "listitem" }, swatch, label);
    });
  }

  describeDownload() {
    const { app } = this;
    const amount = app.selection.isDiff
      ? "both sides"
      : app.amount(app.selection.tree.now.total[0]);
    fill(this.download, ["Download", h("span", { class: "hint extra" }, ` ${amount}`)]);
    this.download.title = `Save all that is selected (${amount}) as folded stacks, whatever the zoom. Root saves one part.`;
  }

  update() {
    for (const follow of this.followers) follow();
    this.summary.textContent = this.summaryText();
    this.describeDownload();
    fill(this.chips, this.makeChips());
    fill(this.legend, this.makeLegend());
    this.threadMenu.update();
    this.searchBox.update();
  }
}
