// The sandwich's sortable table.

import { NO_STEP } from "./address.js";
import { grouped, percent } from "./amounts.js";
import { isNoise } from "./changes.js";
import { cssColor } from "./colors.js";
import { button, fill, h } from "./dom.js";
import { bareName, shortForms } from "./labels.js";
/** @import { App } from "./app.js" */

/**
 * Rows are sorted by `rank`, highest first. `share` draws a bar behind a cell.
 * @typedef {{heading: string, rank: (fn: number) => number, text: (fn: number) => string, share?: (fn: number) => number}} TableColumn
 */

/** More rows are made as the table is scrolled. */
const ROWS_AT_ONCE = 150;

/** To make all the rows above one that lies further down would take seconds. */
const MOST_ROWS_REVEALED = 3000;

/**
 * The package, which gives way first, and the rest.
 * @param {string} name
 */
function nameParts(name) {
  const own = shortForms(name).slice(1).at(-2) ?? name;
  const split = name.endsWith(own) ? name.length - own.length : 0;
  return [h("span", { class: "package" }, name.slice(0, split)), h("span", {}, name.slice(split))];
}

export class FunctionTable {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.head = h("tr");
    this.body = h("tbody", { onkeydown: (event) => this.onKey(event) });
    this.element = h(
      "div",
      { class: "functions", onscroll: () => this.addRows() },
      h("table", { "aria-label": "Functions" }, h("thead", {}, this.head), this.body),
    );
    /** @type {TableColumn[]} */
    this.columns = [];
    /** @type {number[]} */
    this.order = [];
    /** The function whose row was last scrolled into sight. */
    this.revealed = -1;
  }

  /**
   * The numeric columns; the first is the one to sort by at first.
   * @returns {TableColumn[]}
   */
  chooseColumns() {
    const { app } = this;
    const { functions, calls, storedTree } = app.selection;
    const { whole } = app;
    /** @param {string} heading @param {Float64Array} values @returns {TableColumn} */
    const plain = (heading, values) => ({
      heading,
      rank: (fn) => Math.abs(values[fn]),
      text: (fn) => app.amount(values[fn]),
    });
    if (functions.old) {
      const [old, now] = [functions.old, functions.now].map((side) =>
        app.state.change === "self" ? side.self : side.total,
      );
      const rank = (/** @type {number} */ fn) => Math.abs(now[fn] - old[fn]);
      const oldWhole = storedTree.old?.total[0] ?? 0;
      /** @param {number} fn */
      const text = (fn) => {
        const [change, sign] = [now[fn] - old[fn], now[fn] > old[fn] ? "+" : ""];
        const isChance = change && isNoise(app.settings.noise, old[fn], now[fn]);
        return `${sign}${app.amount(change)}\t${isChance ? "noise" : (oldWhole ? sign : "") + percent(change, oldWhole)}`;
      };
      return [
        { heading: "Change", rank, text, share: (fn) => rank(fn) / storedTree.room.total[0] },
        plain("Old", old),
        plain("New", now),
      ];
    }
    /** @param {string} heading @param {Float64Array} values @returns {TableColumn} */
    const shared = (heading, values) => ({
      ...plain(heading, values),
      text: (fn) => `${app.amount(values[fn])}\t${percent(values[fn], whole)}`,
      share: (fn) => values[fn] / whole,
    });
    const columns = [shared("Self", functions.now.self), shared("Total", functions.now.total)];
    return calls
      ? [
          ...columns,
          { ...plain("Calls", calls.byFunction), text: (fn) => grouped(calls.byFunction[fn]) },
        ]
      : columns;
  }

  /** @param {TableColumn[]} columns */
  sort(columns) {
    const { state, selection, search, profile } = this.app;
    const { now, old } = selection.functions;
    const isReversed = state.sort.startsWith("-");
    const byName = { heading: "Function", rank: (/** @type {number} */ fn) => -fn };
    const key =
      [...columns, byName].find(({ heading }) => heading === state.sort.replace("-", "")) ??
      columns[0];
    const order = [...profile.names.keys()].filter(
      (fn) => (now.total[fn] || now.self[fn] || old?.total[fn]) && (!search || search.matches[fn]),
    );
    order.sort(
      (a, b) =>
        (isReversed ? -1 : 1) *
        (key.rank(b) - key.rank(a) || Math.abs(now.total[b]) - Math.abs(now.total[a])),
    );
    const headings = [...columns, byName].map(({ heading }) => {
      const isKey = heading === key.heading;
      const direction = isKey && (isReversed === (key === byName) ? "descending" : "ascending");
      return h(
        "th",
        { scope: "col", "aria-sort": direction },
        button(heading, () =>
          this.app.change({ sort: isKey && !isReversed ? `-${heading}` : heading }),
        ),
      );
    });
    fill(this.head, headings);
    fill(this.body, []);
    this.element.scrollTop = 0;
    this.columns = columns;
    return order;
  }

  update() {
    const { state, selection, search, theme } = this.app;
    this.order = selection.memo.get(
      "table",
      [selection.functions, selection.calls?.byFunction, search, state.sort, state.change, theme],
      () => this.sort(this.chooseColumns()),
    );
    this.addRows();
  }

  /** @param {number} chosen */
  highlight(chosen) {
    const place = this.order.indexOf(chosen);
    if (chosen !== this.revealed) this.reveal(place);
    this.revealed = chosen;
    const tabStop = place >= 0 && place < this.body.rows.length ? place : 0;
    [...this.body.rows].forEach((row, i) => {
      row.setAttribute("aria-selected", String(i === place));
      row.tabIndex = i === tabStop ? 0 : -1;
    });
  }

  /** @param {number} place in the order */
  reveal(place) {
    const { element, body } = this;
    if (place < 0 || place >= MOST_ROWS_REVEALED) return;
    while (body.rows.length <= place) this.appendRows();
    // scrollIntoView would scroll a host page too.
    const { offsetTop, offsetHeight } = body.rows[place];
    element.scrollTop = Math.min(
      Math.max(element.scrollTop, offsetTop + offsetHeight - element.clientHeight),
      offsetTop - this.head.offsetHeight,
    );
  }

  /** @param {number} fn */
  makeRow(fn) {
    const { app } = this;
    const cells = this.columns.map(({ text, share }) => {
      const [value, aside] = text(fn).split("\t");
      const cell = h("td", {}, value, aside && " ", aside && h("span", { class: "aside" }, aside));
      if (share) cell.style.backgroundSize = `${100 * Math.min(Math.abs(share(fn)) || 0, 1)}% 18px`;
      return cell;
    });
    const swatch = h("i", { class: "swatch" });
    swatch.style.background = cssColor(app.painter.colorOf(app.selection.functions, fn, fn));
    const name = bareName(app.profile.captions[fn]);
    return h(
      "tr",
      { tabindex: -1, onclick: () => app.pinFunction(fn) },
      ...cells,
      h("td", { title: name }, h("div", { class: "name" }, swatch, ...nameParts(name))),
    );
  }

  appendRows() {
    const count = this.body.rows.length;
    this.body.append(
      ...this.order.slice(count, count + ROWS_AT_ONCE).map((fn) => this.makeRow(fn)),
    );
  }

  addRows() {
    const { element, body } = this;
    if (!body.rows.length || element.scrollTop + 2 * element.clientHeight > element.scrollHeight)
      this.appendRows();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const row = /** @type {HTMLElement} */ (event.target);
    const target = {
      ArrowDown: row.nextElementSibling,
      ArrowUp: row.previousElementSibling,
      Enter: row,
    }[event.key];
    if (!(target instanceof HTMLElement)) return;
    event.preventDefault();
    target.focus();
    this.app.pinFunction(
      this.order[[...this.body.children].indexOf(target)],
      event.key === "Enter" ? "" : NO_STEP,
    );
  }
}
