// What the views of time share: a field to type a range in, and why a profile has no time to show.

import { exactTime, parseRange } from "./amounts.js";
import { h } from "./dom.js";
/** @import { App } from "./app.js" */

export class RangeBox {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /** @type {HTMLInputElement} */
    this.input = h("input", {
      type: "text",
      placeholder: "1.5s..2s",
      spellcheck: "false",
      onchange: () => this.apply(),
    });
    this.element = h("label", { class: "range hint" }, "Range ", this.input);
  }

  apply() {
    const { app, input } = this;
    const range = parseRange(input.value, app.profile.duration + 1);
    const isInvalid = !range && input.value.trim() !== "";
    input.setAttribute("aria-invalid", String(isInvalid));
    input.title = isInvalid ? "Write FROM..TO, such as 1.5s..2s or ..300ms" : "";
    if (!isInvalid) app.change({ range: range?.map(String) ?? [] });
  }

  update() {
    const { range, metric } = this.app.selection;
    this.element.hidden = !metric.moments?.stamped;
    this.input.value = range?.map(exactTime).join("..") ?? "";
    this.input.removeAttribute("aria-invalid");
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
