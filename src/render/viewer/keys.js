// The keys that work everywhere, and the list of all keys.

import { STEP_BUTTONS } from "./details.js";
import { button, definitions, h } from "./dom.js";
import { VIEW_NAMES } from "./toolbar.js";
/** @import { App } from "./app.js" */

export function makeKeyHelp() {
  const keys = definitions([
    ["1 2 3 4 5", "Flame, Left heavy, Time order, Sandwich, Heat map"],
    ["/", "Search: text, or a regular expression"],
    ["n  N", "Next and previous match, heaviest first"],
    [
      "\u2190 \u2191 \u2192 \u2193",
      "Move through the tree or the heat map; in time order, pan and scroll",
    ],
    ["Enter", "Zoom to the frame; in the heat map, choose the column"],
    ["Shift+arrows", "Choose a range in the heat map"],
    ["+  -", "Zoom the time order; so does the wheel"],
    ["Shift+drag", "Choose a time range; so does a drag on the minimap"],
    ["Shift+wheel", "Scroll the lanes"],
    ["f  o  h  x", "Focus on the pinned function, root at it, hide it, ignore it"],
    ["s  S", "Its slices, slowest first, and back"],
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
  const { target } = event;
  const isTyping =
    target instanceof HTMLSelectElement ||
    (target instanceof HTMLInputElement && target.type !== "checkbox");
  if (key === "Escape" && app.toolbar.threadMenu.close()) return;
  if (isTyping && key === "Escape") app.focusView();
  if (app.help.open || event.altKey || (isCommand ? key !== "/" : isTyping)) return;
  const fn = app.pin?.fn ?? -1;
  /** @type {Record<string, () => unknown>} */
  const actions = {
    "/": () => {
      searchBox.input.focus();
      searchBox.input.select();
    },
    "?": () => app.help.showModal(),
    n: () => searchBox.step(1),
    N: () => searchBox.step(-1),
    s: () => app.stepSlice(1),
    S: () => app.stepSlice(-1),
    i: () => app.toggle("icicle"),
    v: () => app.toggle("invert"),
    r: () => app.toggle("fold"),
    t: () => app.toggleTheme(),
    Escape: () => app.change({ zoom: [], window: [], pin: [] }),
  };
  for (const [kind, , letter] of STEP_BUTTONS)
    actions[letter] = () => fn >= 0 && app.takeStep(kind, fn);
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
