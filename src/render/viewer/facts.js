// What there is to say about a block, a function or a slice, for the tooltip, Details and screen readers.

import { exactTime, grouped, inUnit, percent } from "./amounts.js";
import { describeChange } from "./changes.js";
import { bareName } from "./labels.js";
import { weigh } from "./tree.js";
/** @import { App } from "./app.js" */
/** @import { Columns, Tree } from "./tree.js" */

/**
 * @typedef {{json: string, weight: number, origins: Map<string, {position: number, count: number}>}} Entry
 * @typedef {object} Facts
 * @property {string} name
 * @property {number} fn -1 for the root
 * @property {string[][]} place
 * @property {string[][]} numbers
 * @property {Entry[]} entries heaviest first
 * @property {number} leftOut entries that were over the limit
 */

/**
 * By cell: how long its slices lasted, callees included.
 * @param {App} app
 */
function sliceTotals({ profile, selection }) {
  return selection.memo.get("slice totals", [], () => {
    const totals = new Float64Array(profile.slices.cell.length && profile.cells.node.length);
    profile.slices.cell.forEach((cell, i) => (totals[cell] += profile.slices.length[i]));
    return totals;
  });
}

/**
 * @param {App} app
 * @param {number[]} cells
 */
function gatherEntries(app, cells) {
  const { profile, selection } = app;
  const weights = selection.weights(selection.metricIndex);
  const withCallees = sliceTotals(app);
  /** @type {Map<string, Entry & {rank: number}>} */
  const entries = new Map();
  let leftOut = 0;
  for (const cell of cells) {
    const metadata = profile.cells.metadata.get(cell);
    if (!metadata) continue;
    const { json, origin, position, count } = metadata;
    if (json === "{}") {
      leftOut += count;
      continue;
    }
    const entry = entries.get(json) ?? { json, weight: 0, rank: 0, origins: new Map() };
    const seen = entry.origins.get(origin) ?? { position, count: 0 };
    entry.weight += weights[cell];
    entry.rank += Math.max(Math.abs(weights[cell]), withCallees[cell] ?? 0);
    entry.origins.set(origin, {
      position: Math.min(seen.position, position),
      count: seen.count + count,
    });
    entries.set(json, entry);
  }
  return { entries: [...entries.values()].sort((a, b) => b.rank - a.rank), leftOut };
}

/**
 * The line that ran is named only if there is just one; otherwise the function's first.
 * @param {App} app
 * @param {number} frame
 * @param {boolean} hasOneLine
 */
function placeOfFrame({ profile }, frame, hasOneLine) {
  const { module, file, line, kind, declaredIn, firstLine } = profile.frames.about(frame);
  const hasLine = hasOneLine && line > 0;
  return [
    ["File", hasLine && file ? `${file}:${line}` : declaredIn || file],
    ["Line", hasLine && !file ? String(line) : ""],
    ["Starts at", firstLine && !hasLine ? `line ${firstLine}` : ""],
    ["Module", module],
    ["Kind", kind],
  ];
}

/**
 * @param {App} app
 * @param {Columns} columns
 * @param {number} index
 * @param {{calls?: number, hasSelf?: boolean}} options
 */
export function numbersOf(app, { now, old, waiting }, index, { calls, hasSelf = true }) {
  const oldWhole = app.selection.storedTree.old?.total[0] ?? 0;
  /** @param {"self" | "total"} part */
  const text = (part) => {
    const value = now[part][index];
    if (!old) return `${app.amount(value)} (${percent(value, app.whole)})`;
    const before = old[part][index];
    return `${app.amount(before)} \u2192 ${app.amount(value)} (${describeChange(app.settings.noise, before, value, oldWhole)})`;
  };
  const total = now.total[index];
  const rows = [["Total", text("total")]];
  if (waiting) {
    const parts = { Running: total - waiting.total[index], Waiting: waiting.total[index] };
    for (const [term, part] of Object.entries(parts))
      rows.push([term, `${app.amount(part)} (${percent(part, total)} of it)`]);
  }
  if (hasSelf) rows.push(["Self", text("self")]);
  if (!calls) return rows;
  const mean = total / calls;
  return [
    ...rows,
    ["Calls", grouped(calls)],
    [
      "Mean per call",
      app.amount(Math.abs(mean) < 1 ? Number(mean.toPrecision(2)) : Number(mean.toFixed(2))),
    ],
  ];
}

/**
 * @param {App} app
 * @param {Tree} tree
 * @param {number} block
 * @returns {Facts}
 */
export function factsOfBlock(app, tree, block) {
  const { selection, profile } = app;
  const { fn, frame, parent, isMixed } = tree.shape;
  const isCaller =
    tree.isTurned &&
    (!block || (parent[block] > 0 && !profile.frames.isGroup(frame[parent[block]])));
  const calls = tree === selection.tree && !tree.isTurned ? selection.calls?.byBlock[block] : 0;
  const numbers = numbersOf(app, tree, block, { calls, hasSelf: !isCaller });
  const shown = tree.old && !tree.now.total[block] ? tree.old : tree.now;
  if (block)
    numbers.splice(calls ? -2 : numbers.length, 0, [
      "Of parent",
      percent(shown.total[block], shown.total[parent[block]]),
    ]);
  return {
    name: block ? bareName(profile.captions[fn[block]]) : "all",
    fn: fn[block],
    place: block ? placeOfFrame(app, frame[block], !isMixed[block]) : profile.facts,
    numbers,
    ...gatherEntries(app, tree.ownedCells(block)),
  };
}

/**
 * @param {App} app
 * @param {number} fn
 * @returns {Facts}
 */
export function factsOfFunction(app, fn) {
  const { selection, profile } = app;
  const shape = selection.storedShape;
  const cells = [...selection.annotatedCells(shape)].flatMap(([block, own]) =>
    shape.fn[block] === fn ? own : [],
  );
  return {
    name: bareName(profile.captions[fn]),
    fn,
    place: placeOfFrame(app, profile.typicalFrames[fn], false),
    numbers: numbersOf(app, selection.functions, fn, { calls: selection.calls?.byFunction[fn] }),
    ...gatherEntries(app, cells),
  };
}

/**
 * A block's facts, narrowed to one stretch of time and to the metadata of that alone.
 * @param {App} app
 * @param {number} block
 * @param {string[][]} rows
 * @param {number} cell
 * @returns {Facts}
 */
export function factsOfMoment(app, block, rows, cell) {
  const facts = factsOfBlock(app, app.selection.tree, block);
  const {
    json = "",
    origin = "",
    position = 0,
    count = 0,
  } = app.profile.cells.metadata.get(cell) ?? {};
  const origins = new Map([[origin, { position: count > 1 ? 0 : position, count: 1 }]]);
  return {
    ...facts,
    numbers: [...rows, ...facts.numbers.slice(0, 1).map(([, total]) => ["All such calls", total])],
    entries: json && json !== "{}" ? [{ json, weight: 0, origins }] : [],
    leftOut: Number(json === "{}"),
  };
}

/**
 * @param {App} app
 * @param {number} slice
 */
export function factsOfSlice(app, slice) {
  const { start, length, cell } = app.profile.slices;
  const rows = [
    ["Length", inUnit(length[slice], "nanoseconds")],
    ["Start", exactTime(start[slice]).replace(/(?<=\d)(?=[^\d.])/, " ")],
    ["Thread", app.profile.threads[app.profile.cells.thread[cell[slice]]]],
  ];
  return factsOfMoment(app, app.selection.sliceLayout.blockOf[slice], rows, cell[slice]);
}

/** More metrics than this, as from a recording of many events, are only in the menu. */
const MOST_METRICS_LISTED = 24;

/**
 * Self and total in every metric: of a block, or of a function if `block` is -1. Calls have no
 * total, and Details shows them with the other numbers.
 * @param {App} app
 * @param {number} block
 * @param {number} fn
 */
export function everyMetric(app, block, fn) {
  const { profile, selection } = app;
  const shape = block < 0 ? selection.storedShape : selection.shape;
  return profile.metrics.slice(0, MOST_METRICS_LISTED).flatMap((metric, index) => {
    if (index === selection.callsMetric && index !== selection.metricIndex) return [];
    if (!selection.followsRange(index)) return [];
    const weights = selection.weights(index);
    const byBlock = selection.memo.get(`column ${index}`, [shape, weights], () =>
      weigh(shape, weights),
    );
    const column =
      block < 0 ? selection.storedTree.byFunction(byBlock, profile.names.length) : byBlock;
    const [self, total] = [column.self, column.total].map(
      (values) => values[block < 0 ? fn : block],
    );
    const text = `${app.amountIn(metric, total)}, self ${app.amountIn(metric, self)}`;
    return [
      {
        name: metric.name,
        unit: metric.unit,
        self: self / metric.scale,
        total: total / metric.scale,
        text,
      },
    ];
  });
}

/**
 * Long numbers become strings, as ids of 64 bits would otherwise lose digits.
 * @param {string} json
 * @returns {Record<string, unknown>}
 */
export function parseMetadata(json) {
  return JSON.parse(
    json.replace(/"(?:[^"\\]+|\\.)*"|-?\d[\d.eE+-]{15,}/g, (token) =>
      token[0] === '"' ? token : `"${token}"`,
    ),
  );
}
