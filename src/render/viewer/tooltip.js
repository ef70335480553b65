// What hovering over a frame shows.

import { counted } from "./amounts.js";
import { definitions, fill, h } from "./dom.js";
import { parseNote } from "./facts.js";
/** @import { Facts } from "./facts.js" */

const ENTRIES_SHOWN = 3;
const MEMBERS_SHOWN = 8;

/** @param {string} json */
function entryRows(json) {
  const members = Object.entries(parseNote(json)).slice(0, MEMBERS_SHOWN);
  return definitions(
    members.map(([key, value]) => [
      key,
      (typeof value === "string" ? value : JSON.stringify(value)).slice(0, 200) || '""',
    ]),
  );
}

export class Tooltip {
  constructor() {
    this.element = h("div", { class: "tooltip", role: "tooltip", hidden: true });
  }

  /**
   * @param {Facts} facts
   * @param {string[][]} extraRows
   * @param {MouseEvent} event
   */
  show({ name, fn, place, numbers, entries, leftOut }, extraRows, { clientX, clientY }) {
    const { element } = this;
    const more = Math.max(entries.length - ENTRIES_SHOWN, 0) + leftOut;
    fill(element, [
      h("strong", {}, name.slice(0, 500)),
      definitions([...extraRows, ...numbers, ...(fn < 0 ? [] : place)]),
      ...entries.slice(0, ENTRIES_SHOWN).map(({ json }) => entryRows(json)),
      more > 0 &&
        h("p", { class: "hint" }, `${counted(more, "more item")} of metadata; click for details`),
    ]);
    element.hidden = false;
    const { offsetWidth: width, offsetHeight: height } = element;
    const left = clientX + 14 + width > innerWidth ? clientX - 10 - width : clientX + 14;
    const top = clientY + 18 + height > innerHeight ? clientY - 10 - height : clientY + 18;
    element.style.transform = `translate(${Math.max(left, 0)}px,${Math.max(top, 0)}px)`;
  }

  hide() {
    this.element.hidden = true;
  }
}
