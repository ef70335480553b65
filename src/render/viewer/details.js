// The region Details: one line about what is hovered, or a panel about what is pinned.

import { counted, grouped } from "./amounts.js";
import { button, copyText, definitions, fill, h } from "./dom.js";
import { everyMetric, factsOfBlock, factsOfFunction, numbersOf, parseNote } from "./facts.js";
/** @import { App } from "./app.js" */
/** @import { Entry, Facts } from "./facts.js" */

const MOST_ENTRIES = 200;
const OPEN_LEVELS = 3;

/**
 * A deep value's levels are made as they are opened.
 * @param {object} value
 * @param {number} level
 * @returns {HTMLElement}
 */
function valueTree(value, level) {
  const items = Object.entries(value).map(([key, member]) => {
    const term = h("span", { class: "key" }, key);
    if (typeof member !== "object" || !member || !Object.keys(member).length)
      return h("li", {}, term, " ", typeof member === "string" ? member : JSON.stringify(member));
    const branch = h("details", { open: level < OPEN_LEVELS }, h("summary", {}, term));
    const grow = () => branch.childElementCount < 2 && branch.append(valueTree(member, level + 1));
    if (branch.open) grow();
    branch.addEventListener("toggle", grow);
    return h("li", {}, branch);
  });
  return fill(h("ul", { class: "tree" }), items);
}

/**
 * @param {App} app
 * @param {Entry} entry
 */
function entryPanel(app, { json, weight, origins }) {
  const places = [...origins].map(
    ([input, { position, count }]) =>
      input + (position ? `:${position}` : "") + (count > 1 ? ` \u00d7${grouped(count)}` : ""),
  );
  return h(
    "div",
    { class: "entry" },
    h(
      "p",
      { class: "hint" },
      [places.join(", "), weight && app.amount(weight)].filter(Boolean).join(" \u00b7 "),
    ),
    valueTree(parseNote(json), 0),
  );
}

/**
 * @param {string} label
 * @param {() => string} text
 */
function copyButton(label, text) {
  const element = button(label, async () => {
    element.textContent = await copyText(text());
    setTimeout(() => (element.textContent = label), 1500);
  });
  return element;
}

/**
 * @param {Facts} facts
 * @param {string[]} stack
 * @param {ReturnType<typeof everyMetric>} metrics
 */
function asJson({ name, place, entries, leftOut }, stack, metrics) {
  const about = Object.fromEntries(
    place.filter(([, value]) => value).map(([term, value]) => [term.toLowerCase(), value]),
  );
  const weights = Object.fromEntries(
    metrics.map((metric) => [
      metric.name,
      { unit: metric.unit, self: metric.self, total: metric.total },
    ]),
  );
  const metadata = entries.map(({ json, origins }) => ({
    data: parseNote(json),
    origins: [...origins].map(([input, { position, count }]) => ({ input, at: position, count })),
  }));
  return JSON.stringify(
    { name, ...about, stack, metrics: weights, metadata, left_out: leftOut },
    null,
    2,
  );
}

export class Details {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.element = h("section", { class: "details", "aria-label": "Details" });
  }

  /** @param {Facts | null} facts */
  preview(facts) {
    const { app } = this;
    if (app.isPinned) return;
    const idle =
      app.state.view === "time-order"
        ? "Scroll to zoom. Drag to choose a range or, once zoomed, to pan."
        : "Hover over a frame for its numbers; click it to zoom and pin them.";
    const numbers = facts?.numbers.map((row) => row.join(" ")).join(" \u00b7 ");
    fill(
      this.element,
      facts
        ? [
            app.settings.nameType && `${app.settings.nameType} `,
            h("strong", {}, facts.name),
            ` ${numbers}`,
          ]
        : [idle],
    );
  }

  /** @param {number} fn */
  functionActions(fn) {
    const { app } = this;
    const name = app.profile.names[fn];
    const [, , link] = app.settings.attributes.find(([key]) => key === name) ?? [];
    return [
      button("Focus", () => app.change({ focus: name, zoom: [] }), {
        title: "Show only this function and what it calls (f)",
      }),
      button("Hide", () => app.hideFunction(fn), {
        title: "Count this function as its callers (h)",
      }),
      app.state.view !== "sandwich" &&
        button("Callers", () => app.change({ view: "sandwich", function: name })),
      link &&
        /^(https?:|[^:]*$)/i.test(link) &&
        h("a", { href: link, target: "_blank", rel: "noopener" }, "Open link"),
    ];
  }

  update() {
    const { app } = this;
    const { selection, pinnedBlock: block } = app;
    if (!app.isPinned) return this.preview(null);
    const facts =
      block < 0
        ? factsOfFunction(app, app.pinnedFunction)
        : factsOfBlock(app, selection.tree, block);
    const { fn, entries, leftOut } = facts;
    const stack = block < 0 ? [facts.name] : app.namesOfPath(block);
    const metrics = everyMetric(app, block, fn);
    const unshown = leftOut + Math.max(entries.length - MOST_ENTRIES, 0);
    /** @param {string} heading @param {import("./dom.js").Child[]} children */
    const part = (heading, ...children) =>
      h("div", { class: "part" }, h("h3", {}, heading), ...children);
    fill(this.element, [
      h(
        "header",
        {},
        h("h2", {}, facts.name),
        button("\u00d7", () => app.unpin(), { "aria-label": "Close details", class: "plain" }),
      ),
      definitions([...facts.numbers, ...facts.place]),
      fn >= 0 && h("div", { class: "actions" }, ...this.functionActions(fn)),
      metrics.length > 1 &&
        !selection.isDiff &&
        part("Every metric", definitions(metrics.map(({ name, text }) => [name, text]))),
      block > 0 &&
        part(
          "This function, everywhere",
          definitions(numbersOf(app, selection.functions, fn, selection.calls?.byFunction[fn])),
        ),
      entries.length + leftOut > 0 &&
        part(
          "Metadata",
          ...entries.slice(0, MOST_ENTRIES).map((entry) => entryPanel(app, entry)),
          unshown > 0 && h("p", { class: "hint" }, `${counted(unshown, "lighter item")} left out`),
        ),
      h(
        "div",
        { class: "actions" },
        copyButton("Copy name", () => facts.name),
        copyButton("Copy stack", () => stack.join("\n")),
        copyButton("Copy JSON", () => asJson(facts, stack, metrics)),
      ),
    ]);
  }
}
