// The keys that work everywhere, and the list of all keys.

import { button, definitions, h } from "./dom.js";
import { VIEW_NAMES } from "./toolbar.js";
/** @import { App } from "./app.js" */

export function makeKeyHelp() {
  const keys = definitions([
    ["1 2 3 4", "Flame, Left heavy, Time order, Sandwich"],
    ["/", "Search: text, or a regular expression"],
    ["n  N", "Next and previous match, heaviest first"],
    ["\u2190 \u2191 \u2192 \u2193", "Move through the tree; in time order, pan"],
    ["Enter", "Zoom to the frame"],
    ["+  -", "Zoom the time order; so does the wheel"],
    ["Shift+drag", "Choose a time range; so does a drag on the minimap"],
    ["Shift+wheel", "Scroll the lanes"],
    ["f  h", "Focus on the pinned function, or hide it"],
    ["i  v  r", "Icicle, invert, fold recursion"],
    ["t", "Light or dark"],
    ["Esc", "Close the details and reset the zoom"],
    ["?", "This list"],
  ]);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": "Keys" },
    h(
      "header",
      {},
      h("h2", {}, "Keys"),
      button("\u00d7", () => dialog.close(), { "aria-label": "Close", class: "plain" }),
    ),
    keys,
  );
  return dialog;
}

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
export function handleKey(app, event) {
  const { searchBox } = app.toolbar;
  const isCommand = event.ctrlKey || event.metaKey;
  const key = isCommand && event.key === "f" ? "/" : event.key;
  const isTyping = event.target === searchBox.input || event.target instanceof HTMLSelectElement;
  if (isTyping && key === "Escape") app.focusView();
  if (app.help.open || event.altKey || (isCommand ? key !== "/" : isTyping)) return;
  const fn =
    app.pinnedBlock > 0 ? app.selection.tree.shape.fn[app.pinnedBlock] : app.pinnedFunction;
  /** @type {Record<string, () => unknown>} */
  const actions = {
    "/": () => {
      searchBox.input.focus();
      searchBox.input.select();
    },
    "?": () => app.help.showModal(),
    n: () => searchBox.step(1),
    N: () => searchBox.step(-1),
    f: () => fn >= 0 && app.change({ focus: app.profile.names[fn], zoom: [] }),
    h: () => fn >= 0 && app.hideFunction(fn),
    i: () => app.toggle("icicle"),
    v: () => app.toggle("invert"),
    r: () => app.toggle("fold"),
    t: () => app.toggleTheme(),
    Escape: () => {
      app.pinned = null;
      app.change({ zoom: [], window: [] });
    },
  };
  [...VIEW_NAMES.keys()].forEach((view, i) => {
    actions[i + 1] = () => {
      app.change({ view });
      app.focusView();
    };
  });
  if (!Object.hasOwn(actions, key)) return;
  event.preventDefault();
  actions[key]();
}
