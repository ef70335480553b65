// What the views of time share: a field to type a range in, and why a profile has no time to show.

import { exactTime, parseRange } from "./amounts.js";
import { h } from "./dom.js";
/** @import { App } from "./app.js" */

export class RangeBox {
  /**
   * @param {App} app
   * @param {(range: number[]) => Partial<import("./state.js").State>} [show] what brings a range into sight
   */
  constructor(app, show) {
    this.app = app;
    this.show = show;
    /** The range that the field was last given. */
    this.text = "";
    /** @type {HTMLInputElement} */
    this.input = h("input", {
      type: "text",
      "aria-label": "Range",
      placeholder: "1.5s..2s",
      spellcheck: "false",
      onchange: () => this.apply(),
    });
    this.advice = h("span", { class: "error", role: "alert" });
    this.element = h(
      "div",
      { class: "range hint" },
      h("label", {}, "Range ", this.input),
      this.advice,
    );
  }

  apply() {
    const { app, input } = this;
    const range = parseRange(input.value, app.profile.duration + 1);
    const isInvalid = !range && input.value.trim() !== "";
    this.setInvalid(isInvalid);
    if (!isInvalid)
      app.change({ range: range?.map(String) ?? [], ...(range && this.show?.(range)) });
  }

  /** @param {boolean} isInvalid */
  setInvalid(isInvalid) {
    this.input.setAttribute("aria-invalid", String(isInvalid));
    this.advice.textContent = isInvalid ? " Write FROM..TO, such as 1.5s..2s or ..300ms" : "";
  }

  update() {
    const { range, metric } = this.app.selection;
    const text = range?.map(exactTime).join("..") ?? "";
    this.element.hidden = !metric.moments?.stamped;
    // What is being typed stays, as when a phone's keyboard resizes the window.
    if (text === this.text) return;
    this.input.value = this.text = text;
    this.setInvalid(false);
  }
}

/**
 * The words for a view that cannot be shown, or null.
 * @param {App} app
 */
export function lackOfOrder({ profile, selection }) {
  if (selection.isDiff)
    return ["A diff has no time order. Draw each side by itself to see its own."];
  if (profile.isOrderLost)
    return [
      "The order of these samples was lost when their stacks were sorted. To keep it, draw straight from the profiler's output: ",
      h("code", {}, "perf script | prof svg"),
    ];
  return selection.metric.moments?.cell.length
    ? null
    : ["There is nothing to show for this metric."];
}
