// What there is to say about a block or a function, for the tooltip, Details and screen readers.

import { amountOf, grouped, inUnit, percent, relativeChange } from "./amounts.js";
import { bareName } from "./labels.js";
/** @import { App } from "./app.js" */
/** @import { Column, Tree } from "./tree.js" */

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
 * @param {App} app
 * @param {number[]} cells
 */
function gatherEntries({ profile, selection }, cells) {
  const weights = selection.weights(selection.metricIndex);
  /** @type {Map<string, Entry>} */
  const entries = new Map();
  let leftOut = 0;
  for (const cell of cells) {
    const { json, origin, position, count } = /** @type {import("./payload.js").Metadata} */ (
      profile.cells.metadata.get(cell)
    );
    if (json === "{}") {
      leftOut += count;
      continue;
    }
    const entry = entries.get(json) ?? { json, weight: 0, origins: new Map() };
    const seen = entry.origins.get(origin) ?? { position, count: 0 };
    entry.weight += weights[cell];
    entry.origins.set(origin, {
      position: Math.min(seen.position, position),
      count: seen.count + count,
    });
    entries.set(json, entry);
  }
  return {
    entries: [...entries.values()].sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight)),
    leftOut,
  };
}

/**
 * @param {App} app
 * @param {number} frame
 */
function placeOfFrame({ profile }, frame) {
  if (frame < 0) return [];
  const { module, file, line, kind } = profile.frames.about(frame);
  return [
    ["File", file && line ? `${file}:${line}` : file],
    ["Module", module],
    ["Kind", kind],
  ];
}

/**
 * @param {App} app
 * @param {{now: Column, old: Column | null}} columns
 * @param {number} index
 * @param {number | undefined} calls
 */
export function numbersOf(app, { now, old }, index, calls) {
  const whole = app.selection.uprightTree.now.total[0];
  const rows = /** @type {const} */ ([
    ["Total", "total"],
    ["Self", "self"],
  ]).map(([term, part]) => {
    const value = now[part][index];
    if (!old) return [term, `${app.amount(value)} (${percent(value, whole)})`];
    return [
      term,
      `${app.amount(old[part][index])} \u2192 ${app.amount(value)} (${relativeChange(old[part][index], value)})`,
    ];
  });
  if (!calls) return rows;
  const mean = now.total[index] / calls;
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
  const { selection } = app;
  const { fn, frame, parent } = tree.shape;
  const isMain = tree === selection.tree;
  const numbers = numbersOf(app, tree, block, isMain ? selection.calls?.byBlock[block] : 0);
  const shown = tree.old && !tree.now.total[block] ? tree.old : tree.now;
  if (block)
    numbers.splice(2, 0, ["Of parent", percent(shown.total[block], shown.total[parent[block]])]);
  return {
    name: block ? bareName(app.profile.names[fn[block]]) : "all",
    fn: fn[block],
    place: block ? placeOfFrame(app, frame[block]) : app.profile.facts,
    numbers,
    ...gatherEntries(app, (isMain && selection.notedCells.get(block)) || []),
  };
}

/**
 * @param {App} app
 * @param {number} fn
 * @returns {Facts}
 */
export function factsOfFunction(app, fn) {
  const { selection, profile } = app;
  const cells = [...selection.notedCells.values()]
    .flat()
    .filter((cell) => selection.functionOfCell(cell) === fn);
  return {
    name: bareName(profile.names[fn]),
    fn,
    place: placeOfFrame(app, profile.firstFrames[fn]),
    numbers: numbersOf(app, selection.functions, fn, selection.calls?.byFunction[fn]),
    ...gatherEntries(app, cells),
  };
}

/**
 * Self and total in every metric: of a block, or of a function if `block` is -1.
 * @param {App} app
 * @param {number} block
 * @param {number} fn
 */
export function everyMetric({ profile, selection, settings }, block, fn) {
  return profile.metrics.map((metric, index) => {
    const tree = block < 0 ? selection.uprightTree : selection.tree;
    const column =
      block < 0
        ? tree.byFunction(selection.column(index, tree), profile.names.length)
        : selection.column(index, tree);
    const [self, total] = [column.self, column.total].map(
      (values) => values[block < 0 ? fn : block],
    );
    /** @param {number} weight */
    const text = (weight) =>
      metric === selection.metric
        ? amountOf(weight, metric, settings)
        : inUnit(weight / metric.scale, metric.unit);
    return {
      name: metric.name,
      unit: metric.unit,
      self: self / metric.scale,
      total: total / metric.scale,
      text: `${text(total)}, self ${text(self)}`,
    };
  });
}

/**
 * Numbers keep their digits, which ids of 64 bits would otherwise lose.
 * @param {string} json
 * @returns {Record<string, unknown>}
 */
export function parseNote(json) {
  return JSON.parse(
    json.replace(/"(?:[^"\\]+|\\.)*"|-?\d[\d.eE+-]{15,}/g, (token) =>
      token[0] === '"' ? token : `"${token}"`,
    ),
  );
}
