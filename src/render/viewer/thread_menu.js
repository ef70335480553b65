// Chooses the threads that every view shows.

import { button, fill, h } from "./dom.js";
/** @import { App } from "./app.js" */

const MOST_LISTED = 1000;

export class ThreadMenu {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.threads = [...new Set(app.profile.cells.thread)];
    this.summary = h("summary");
    this.list = h("div", { class: "menu", role: "group", "aria-label": "Threads" });
    /** @type {HTMLDetailsElement} */
    this.element = h(
      "details",
      {
        class: "threads",
        hidden: this.threads.length < 2,
        ontoggle: () => this.element.open && this.fillList(),
      },
      this.summary,
      this.list,
    );
    /** @type {Map<number, HTMLInputElement>} */
    this.boxes = new Map();
    addEventListener(
      "pointerdown",
      ({ target }) => (this.element.open &&= this.element.contains(/** @type {Node} */ (target))),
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
    const totals = new Float64Array(profile.threads.length);
    selection.metric.weights.forEach(
      (weight, cell) => (totals[profile.cells.thread[cell]] += weight),
    );
    const rows = this.threads
      .sort((a, b) => totals[b] - totals[a])
      .slice(0, MOST_LISTED)
      .map((thread) => {
        const toggle = () =>
          this.choose(
            this.threads.filter(
              (each) => Boolean(selection.threadMask[each]) !== (each === thread),
            ),
          );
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
    fill(this.list, [button("Show all", () => this.choose(this.threads)), ...rows]);
    this.update();
  }

  update() {
    const { threadMask } = this.app.selection;
    const chosen = this.threads.filter((thread) => threadMask[thread]).length;
    this.summary.textContent = `${chosen === this.threads.length ? "All" : `${chosen} of`} ${this.threads.length} threads`;
    for (const [thread, box] of this.boxes) box.checked = Boolean(threadMask[thread]);
  }
}
