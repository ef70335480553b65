// Chooses the threads that every view shows.

import { counted } from "./amounts.js";
import { button, fill, h } from "./dom.js";
/** @import { App } from "./app.js" */

const MOST_LISTED = 300;

export class ThreadMenu {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.threads = [...new Set(app.profile.cells.thread)];
    this.summary = h("summary");
    this.filter = h("input", {
      type: "text",
      "aria-label": "Filter threads",
      placeholder: "Filter",
      oninput: () => this.fillList(),
    });
    this.list = h("div", { class: "list" });
    const actions = [
      button("Show all", () => this.choose(this.threads)),
      button("Only these", () => this.choose(this.matching), {
        title: "Show the threads that the filter leaves",
      }),
    ];
    this.menu = h(
      "div",
      { class: "menu", role: "group", "aria-label": "Threads" },
      h("div", {}, this.filter, ...actions),
      this.list,
    );
    /** @type {HTMLDetailsElement} */
    this.element = h(
      "details",
      {
        class: "threads",
        hidden: this.threads.length < 2,
        ontoggle: () => this.element.open && this.open(),
      },
      this.summary,
      this.menu,
    );
    /** @type {Map<number, HTMLInputElement>} */
    this.boxes = new Map();
    addEventListener(
      "pointerdown",
      ({ target }) => (this.element.open &&= this.element.contains(/** @type {Node} */ (target))),
    );
  }

  /** Keeps the menu inside the viewer, wherever its button is. */
  open() {
    const [own, all] = [this.element, this.app.element].map((each) => each.getBoundingClientRect());
    const width = Math.min(520, all.width - 16);
    const left = Math.min(0, all.right - 8 - width - own.left);
    this.menu.style.cssText = `width:${width}px;left:${left}px;max-height:${Math.max(all.bottom - own.bottom - 16, 120)}px`;
    this.fillList();
  }

  /** Says whether it was open. */
  close() {
    if (!this.element.open) return false;
    this.element.open = false;
    this.summary.focus();
    return true;
  }

  get matching() {
    const text = this.filter.value.toLowerCase();
    return this.threads.filter((thread) =>
      this.app.profile.threads[thread].toLowerCase().includes(text),
    );
  }

  /** @param {number[]} chosen */
  choose(chosen) {
    // No thread has the number -1, and an empty list would mean all.
    this.app.change({
      threads:
        chosen.length === this.threads.length ? [] : chosen.length ? chosen.map(String) : ["-1"],
    });
  }

  fillList() {
    const { app } = this;
    const { profile, selection } = app;
    const totals = selection.threadTotals;
    const matching = this.matching.sort((a, b) => totals[b] - totals[a]);
    this.boxes.clear();
    const rows = matching.slice(0, MOST_LISTED).map((thread) => {
      const toggle = () => {
        const { threadMask } = selection;
        this.choose(this.threads.filter((each) => Boolean(threadMask[each]) !== (each === thread)));
      };
      const box = h("input", { type: "checkbox", onchange: toggle });
      this.boxes.set(thread, box);
      const only = button("only", () => this.choose([thread]), {
        class: "plain",
        "aria-label": `Only ${profile.threads[thread]}`,
      });
      return h(
        "div",
        {},
        h("label", {}, box, profile.threads[thread]),
        h("span", { class: "hint" }, app.amount(totals[thread])),
        only,
      );
    });
    const unlisted = matching.length - rows.length;
    fill(this.list, [
      ...rows,
      unlisted > 0 &&
        h(
          "p",
          { class: "hint" },
          `${counted(unlisted, "lighter thread")} not listed; the filter finds them`,
        ),
    ]);
    this.update();
  }

  update() {
    const { threadMask } = this.app.selection;
    const chosen = this.threads.filter((thread) => threadMask[thread]).length;
    this.summary.textContent = `${chosen === this.threads.length ? "All" : `${chosen} of`} ${this.threads.length} threads`;
    for (const [thread, box] of this.boxes) box.checked = Boolean(threadMask[thread]);
  }
}
