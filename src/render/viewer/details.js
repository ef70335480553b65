// The region Details: one line about what is hovered, or a panel about what is pinned.

import { counted, grouped } from "./amounts.js";
import { button, copyText, definitions, fill, h } from "./dom.js";
import {
  everyMetric,
  factsOfBlock,
  factsOfFunction,
  factsOfSlice,
  numbersOf,
  parseMetadata,
} from "./facts.js";
import { bareName } from "./labels.js";
import { weighLines } from "./lines.js";
import { slowestSlices } from "./slices.js";
import { linesTable } from "./source_panel.js";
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
    valueTree(parseMetadata(json), 0),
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
 * @param {number | undefined} calls
 */
function asJson({ name, place, entries, leftOut }, stack, metrics, calls) {
  const about = Object.fromEntries(
    place.filter(([, value]) => value).map(([term, value]) => [term.toLowerCase(), value]),
  );
  const weights = Object.fromEntries(
    metrics.map((metric) => [
      metric.name,
      { unit: metric.unit, self: metric.self, total: metric.total },
    ]),
  );
  // The metadata goes in as the text that it is, so that long numbers stay the numbers they are.
  const metadata = entries.map(({ json, origins }) => {
    const places = [...origins].map(([input, { position, count }]) => ({
      input,
      at: position,
      count,
    }));
    return `\n    {"data": ${json}, "origins": ${JSON.stringify(places)}}`;
  });
  const others = JSON.stringify(
    { name, ...about, stack, calls, metrics: weights, left_out: leftOut },
    null,
    2,
  );
  return `${others.slice(0, -"\n}".length)},\n  "metadata": [${metadata.join(",")}\n  ]\n}`;
}

/** What each view says while nothing is under the pointer. @type {Record<string, string>} */
const IDLE_HINTS = {
  "time-order": "Scroll to zoom. Drag to choose a range or, once zoomed, to pan.",
  "heat-map": "Time runs up each column, and from left to right. Drag to choose a range.",
};

/** The steps that Details offers, with their keys. */
export const STEP_BUTTONS = [
  ["focus", "Focus", "f", "Keep only the stacks through this function, as --focus does"],
  ["root", "Root", "o", "Start the stacks at this function, as --root does"],
  ["hide", "Hide", "h", "Count this function as its callers, as --hide does"],
  ["ignore", "Ignore", "x", "Drop the stacks through this function, as --ignore does"],
];

/**
 * @param {string} heading
 * @param {import("./dom.js").Child[]} children
 */
function detailsPart(heading, ...children) {
  return h("div", { class: "part" }, h("h3", {}, heading), ...children);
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
    if (app.pin) return;
    const idle =
      IDLE_HINTS[app.state.view] ??
      "Hover over a frame for its numbers; click it to zoom and pin them.";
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
    const [, , link, target] = app.attributesOf(fn);
    return [
      ...STEP_BUTTONS.map(([kind, label, key, title]) =>
        button(label, () => app.takeStep(kind, fn), { title: `${title} (${key})` }),
      ),
      app.state.view !== "sandwich" &&
        button("Callers", () =>
          app.change({ view: "sandwich", function: app.profile.captions[fn] }),
        ),
      link && h("a", { href: link, target: target || "_top", rel: "noopener" }, "Open link"),
    ];
  }

  /** @param {import("./app.js").Pin} pin */
  slicesPart({ fn, slice }) {
    const { app } = this;
    const slices = slowestSlices(app.selection, fn);
    const place = slices.indexOf(slice);
    if (!slices.length) return null;
    const steps = [
      button("Slower", () => app.stepSlice(-1), { title: "The next slower slice (S)" }),
      button("Faster", () => app.stepSlice(1), { title: "The next faster slice (s)" }),
    ];
    return detailsPart(
      "Slices",
      h(
        "p",
        {},
        place < 0
          ? counted(slices.length, "slice")
          : `${grouped(place + 1)} of ${grouped(slices.length)}, slowest first`,
      ),
      h(
        "div",
        { class: "actions" },
        button("Slowest slice", () => app.stepSlice(0), { title: "Show it in Time order" }),
        ...(place < 0 ? [] : steps),
      ),
    );
  }

  /** @param {import("./app.js").Pin} pin */
  linesPart({ fn, block, slice }) {
    const { app } = this;
    const isOfPath = block > 0 && !app.state.invert;
    const lines = fn < 0 || slice >= 0 ? [] : weighLines(app.selection, fn, isOfPath ? block : -1);
    const heading =
      (isOfPath ? "Lines on this call path" : "Lines, everywhere") +
      (app.selection.isDiff ? " (new)" : "");
    return lines.length > 0 && detailsPart(heading, linesTable(app, lines));
  }

  /** @param {Facts} facts */
  metadataPart({ entries, leftOut }) {
    const unshown = leftOut + Math.max(entries.length - MOST_ENTRIES, 0);
    return (
      entries.length + leftOut > 0 &&
      detailsPart(
        "Metadata",
        ...entries.slice(0, MOST_ENTRIES).map((entry) => entryPanel(this.app, entry)),
        unshown > 0 &&
          h(
            "p",
            { class: "hint" },
            `${counted(unshown, "lighter item")} left out${leftOut ? "; --meta-limit keeps more" : ""}`,
          ),
      )
    );
  }

  update() {
    const { app } = this;
    const { selection, pin } = app;
    if (!pin) return this.preview(null);
    const { block, fn, slice } = pin;
    const facts =
      slice >= 0
        ? factsOfSlice(app, slice)
        : block >= 0
          ? factsOfBlock(app, selection.tree, block)
          : factsOfFunction(app, fn);
    const stack = block < 0 ? [facts.name] : app.captionsOfPath(block);
    const metrics = slice >= 0 ? [] : everyMetric(app, block, fn);
    const calls =
      slice >= 0
        ? undefined
        : block < 0
          ? selection.calls?.byFunction[fn]
          : selection.calls?.byBlock[block];
    const everywhere =
      block > 0 &&
      numbersOf(app, selection.functions, fn, { calls: selection.calls?.byFunction[fn] });
    fill(this.element, [
      h(
        "header",
        {},
        h("h2", {}, facts.name),
        button("\u00d7", () => app.unpin(), { "aria-label": "Close details", class: "plain" }),
      ),
      definitions([...facts.numbers, ...facts.place]),
      fn >= 0 && h("div", { class: "actions" }, ...this.functionActions(fn)),
      this.slicesPart(pin),
      this.linesPart(pin),
      metrics.length > 1 &&
        !selection.isDiff &&
        detailsPart("Every metric", definitions(metrics.map(({ name, text }) => [name, text]))),
      slice < 0 && everywhere && detailsPart("This function, everywhere", definitions(everywhere)),
      this.metadataPart(facts),
      h(
        "div",
        { class: "actions" },
        copyButton("Copy name", () => (fn < 0 ? facts.name : bareName(app.profile.names[fn]))),
        copyButton("Copy stack", () => stack.join("\n")),
        copyButton("Copy JSON", () => asJson(facts, stack, metrics, calls)),
      ),
    ]);
  }
}
