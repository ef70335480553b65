// The search field, its status, and stepping through the matches.

import { counted, percent } from "./amounts.js";
import { button, h } from "./dom.js";
/** @import { App } from "./app.js" */

export class SearchBox {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /** @type {HTMLInputElement} */
    this.input = h("input", {
      type: "search",
      "aria-label": "Search",
      placeholder: "Search  /",
      spellcheck: "false",
      oninput: () => app.change({ search: this.input.value }, "search"),
      onkeydown: (event) => event.key === "Enter" && this.step(event.shiftKey ? -1 : 1),
    });
    this.regex = button(".*", () => app.change({ regex: !app.state.regex }), {
      "aria-label": "Regular expression",
      title: "Always read the text as a regular expression",
    });
    this.status = h("span", { role: "status", class: "status" });
    const steps = [
      button("\u2191", () => this.step(-1), { "aria-label": "Previous match" }),
      button("\u2193", () => this.step(1), { "aria-label": "Next match" }),
    ];
    this.element = h("div", { class: "search" }, this.input, this.regex, ...steps);
  }

  /** The matching blocks, heaviest first. */
  get ranked() {
    const { tree, memo } = this.app.selection;
    const found = this.app.matchesIn(tree);
    return memo.get(
      "ranked matches",
      [found],
      () => found?.blocks.slice().sort((a, b) => tree.room.total[b] - tree.room.total[a]) ?? [],
    );
  }

  /** @param {number} direction */
  step(direction) {
    const { app, ranked } = this;
    if (!ranked.length) return;
    if (app.state.view === "sandwich") return this.stepFunctions(direction);
    const index = ranked.indexOf(app.pin?.block ?? -1);
    const block =
      ranked[
        index < 0 && direction < 0
          ? ranked.length - 1
          : (index + direction + ranked.length) % ranked.length
      ];
    if (app.state.view === "time-order") app.timeView.revealBlock(block);
    else app.zoomTo(block);
  }

  /** @param {number} direction */
  stepFunctions(direction) {
    const { app } = this;
    const functions = [...new Set(this.ranked.map((block) => app.selection.shape.fn[block]))];
    const index = functions.indexOf(app.pin?.fn ?? -1);
    app.pinFunction(
      functions.at(index < 0 ? Math.min(direction, 0) : (index + direction) % functions.length) ??
        0,
    );
  }

  statusText() {
    const { app } = this;
    const { tree } = app.selection;
    const found = app.matchesIn(tree);
    if (!found || app.search?.error) return app.search?.error ?? "";
    const shares = [
      tree.old && percent(found.oldWeight, tree.old.total[0]),
      percent(found.weight, tree.old ? tree.now.total[0] : app.whole),
    ]
      .filter(Boolean)
      .join(" \u2192 ");
    if (!found.blocks.length) return `No matches (${shares})`;
    const place =
      app.pin && found.holds[app.pin.block] ? this.ranked.indexOf(app.pin.block) + 1 : 0;
    return `${shares} \u00b7 ${app.amount(found.weight)} \u00b7 ${counted(found.functions, "function")} \u00b7 ${place ? `${place} of ` : ""}${counted(found.blocks.length, "frame")}`;
  }

  update() {
    const { state, search } = this.app;
    if (this.input.value !== state.search) this.input.value = state.search;
    this.input.setAttribute("aria-invalid", String(Boolean(search?.error)));
    this.regex.setAttribute("aria-pressed", String(state.regex));
    this.status.className = search?.error ? "status error" : "status";
    this.status.textContent = this.statusText();
  }
}
