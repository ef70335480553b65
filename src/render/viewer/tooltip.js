// What hovering over a frame shows.

import { counted } from "./amounts.js";
import { definitions, fill, h } from "./dom.js";
import { parseMetadata } from "./facts.js";
/** @import { Facts } from "./facts.js" */

const ENTRIES_SHOWN = 3;
const MEMBERS_SHOWN = 8;

/**
 * @param {string} text
 * @param {number} most
 */
function clipped(text, most) {
  return text.length > most ? `${text.slice(0, most)}\u2026` : text;
}

/**
 * @param {string} json
 * @param {number} mostMembers
 */
function entryRows(json, mostMembers) {
  const members = Object.entries(parseMetadata(json));
  const rows = members
    .slice(0, mostMembers)
    .map(([key, value]) => [
      clipped(key, 60),
      clipped(typeof value === "string" ? value : JSON.stringify(value), 25 * mostMembers) || '""',
    ]);
  return definitions([
    ...rows,
    ["\u2026", members.length > mostMembers ? `${members.length - mostMembers} more` : ""],
  ]);
}

export class Tooltip {
  /** @param {HTMLElement} container that it must stay inside */
  constructor(container) {
    this.container = container;
    this.element = h("div", { class: "tooltip", role: "tooltip", hidden: true });
  }

  /**
   * @param {Facts} facts
   * @param {string | undefined} title
   * @param {MouseEvent} event
   */
  show({ name, fn, place, numbers, entries, leftOut }, title, { clientX, clientY }) {
    const { element, container } = this;
    const bounds = container.getBoundingClientRect();
    const rows = [["Title", title ?? ""], ...numbers, ...(fn < 0 ? [] : place)];
    element.hidden = false;
    // Less is shown until it fits.
    for (const [shown, members] of [
      [ENTRIES_SHOWN, MEMBERS_SHOWN],
      [1, MEMBERS_SHOWN],
      [1, 3],
      [0, 3],
    ]) {
      const more = Math.max(entries.length - shown, 0) + leftOut;
      fill(element, [
        h("strong", {}, clipped(name, 60 * members)),
        definitions(rows.map(([term, value]) => [term, clipped(value, 40 * members)])),
        ...entries.slice(0, shown).map(({ json }) => entryRows(json, members)),
        more > 0 &&
          h("p", { class: "hint" }, `${counted(more, "more item")} of metadata; click for details`),
      ]);
      if (element.offsetHeight <= bounds.height) break;
    }
    const { offsetWidth: width, offsetHeight: height } = element;
    const [x, y] = [clientX - bounds.left, clientY - bounds.top];
    const left = x + 14 + width > bounds.width ? x - 10 - width : x + 14;
    const top = y + 18 + height > bounds.height ? y - 10 - height : y + 18;
    element.style.transform = `translate(${Math.max(left, 0)}px,${Math.max(top, 0) + container.scrollTop}px)`;
  }

  hide() {
    this.element.hidden = true;
  }
}
