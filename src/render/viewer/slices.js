// Measured calls, each as one bar: which are shown, and in which row of their thread's lane.

/** @import { ProfileSelection } from "./selection.js" */

/**
 * A row's bars are in order of time and do not overlap. `slice` numbers them in the profile.
 * @typedef {{slice: number[], start: number[], end: number[]}} SliceRow
 * @typedef {object} SliceLayout
 * @property {Map<number, SliceRow[]>} rows by thread
 * @property {Map<number, number[]>} orders by thread, its slices in order of time
 * @property {Int32Array} blockOf by slice, or -1 if it is not shown
 * @property {Int32Array} rowOf by slice
 * @property {Uint8Array} hasSlices by block
 */

/** Beyond so many calls side by side, further ones share the last row. */
const MOST_PARALLEL = 500;

/**
 * By slice, its block or -1. A slice stands for a whole call, so none is shown once some of the
 * stacks below it may be gone, or once the tree no longer has the calls' own shape.
 * @param {ProfileSelection} selection
 */
function blocksOfSlices(selection) {
  const { profile, state, shape, metricIndex } = selection;
  const keepsCalls =
    !state.invert && !state.fold && state.steps.every((step) => /^(focus|hide|root):/.test(step));
  return profile.slices.cell.map((cell, i) => {
    const block = shape.blockOf[cell];
    return keepsCalls &&
      profile.slices.metric[i] === metricIndex &&
      shape.fn[block] === selection.functionOfCell(cell)
      ? block
      : -1;
  });
}

/** Stands for the caller of the outermost slices. */
const NO_CALLER = -1;

/**
 * By slice, its callees: a slice belongs to the last one before it in the nearest block above its own.
 * @param {number[]} order one thread's slices
 * @param {Int32Array} blockOf
 * @param {Int32Array} parent by block
 */
function findCallees(order, blockOf, parent) {
  /** @type {Map<number, number[]>} */
  const callees = new Map();
  /** By block. @type {Map<number, number>} */
  const latest = new Map();
  for (const slice of order) {
    let block = parent[blockOf[slice]];
    while (block && !latest.has(block)) block = parent[block];
    const caller = latest.get(block) ?? NO_CALLER;
    if (!callees.get(caller)?.push(slice)) callees.set(caller, [slice]);
    latest.set(blockOf[slice], slice);
  }
  return callees;
}

/**
 * Whether one thread's slices each come after their caller, as those of spans do.
 * @param {number[]} order
 * @param {Int32Array} blockOf
 * @param {Int32Array} parent by block
 */
function hasCallersFirst(order, blockOf, parent) {
  const unseen = new Set(order.map((slice) => blockOf[slice]));
  return order.every((slice) => {
    unseen.delete(blockOf[slice]);
    return !unseen.has(parent[blockOf[slice]]);
  });
}

/**
 * Whether each slice lies within the last one before it in its parent's block, if that has any.
 * @param {number[]} order
 * @param {Int32Array} blockOf
 * @param {ProfileSelection} selection
 */
function isNested(order, blockOf, { profile, shape }) {
  const { start, length } = profile.slices;
  /** By block; -1 until it has had one. */
  const latest = new Map(order.map((slice) => [blockOf[slice], -1]));
  return order.every((slice) => {
    const caller = latest.get(shape.parent[blockOf[slice]]) ?? slice;
    latest.set(blockOf[slice], slice);
    return (
      start[caller] <= start[slice] &&
      start[slice] + length[slice] <= start[caller] + length[caller]
    );
  });
}

/**
 * Puts calls that overlap in rows of their own, each with all that it calls below it.
 * @param {number[]} order one thread's slices, each after its caller
 * @param {Int32Array} blockOf
 * @param {ProfileSelection} selection
 * @param {Int32Array} rowOf is filled in
 */
function packRows(order, blockOf, { profile, shape, depths }, rowOf) {
  const { start, length } = profile.slices;
  const callees = findCallees(order, blockOf, shape.parent);
  /**
   * What a slice takes up with its callees, which may outlive it.
   * @typedef {{slice: number, from: number, to: number, rows: number}} Area
   * @type {Map<number, Area>}
   */
  const areas = new Map();
  for (const caller of [NO_CALLER, ...order].reverse()) {
    const own = { slice: caller, from: start[caller], to: start[caller] + length[caller], rows: 1 };
    const inner = (callees.get(caller) ?? []).flatMap((slice) => areas.get(slice) ?? []);
    /** @type {Area[]} */
    let busy = [];
    for (const area of inner.sort((a, b) => a.from - b.from || b.to - a.to)) {
      busy = busy
        .filter(({ to }) => to > area.from)
        .sort((a, b) => rowOf[a.slice] - rowOf[b.slice]);
      let row = depths[blockOf[area.slice]] - (caller === NO_CALLER ? 1 : depths[blockOf[caller]]);
      for (const other of busy)
        if (rowOf[other.slice] < row + area.rows)
          row = Math.max(row, rowOf[other.slice] + other.rows);
      rowOf[area.slice] = row;
      own.rows = Math.max(own.rows, row + area.rows);
      own.from = Math.min(own.from, area.from);
      own.to = Math.max(own.to, area.to);
      if (busy.length < MOST_PARALLEL) busy.push(area);
    }
    areas.set(caller, own);
  }
  for (const caller of order)
    for (const slice of callees.get(caller) ?? []) rowOf[slice] += rowOf[caller];
}

/**
 * @param {ProfileSelection} selection
 * @returns {SliceLayout}
 */
export function layOutSlices(selection) {
  const { profile, depths, shape } = selection;
  const { start, length, cell } = profile.slices;
  const blockOf = blocksOfSlices(selection);
  const rowOf = new Int32Array(blockOf.length);
  const hasSlices = new Uint8Array(shape.parent.length);
  /** @type {Map<number, number[]>} */
  const orders = new Map();
  blockOf.forEach((block, slice) => {
    if (block < 0) return;
    hasSlices[block] = 1;
    const thread = profile.cells.thread[cell[slice]];
    if (!orders.get(thread)?.push(slice)) orders.set(thread, [slice]);
  });
  const rows = new Map();
  for (const [thread, given] of orders) {
    const order = given.toSorted(
      (a, b) =>
        start[a] - start[b] || depths[blockOf[a]] - depths[blockOf[b]] || length[a] - length[b],
    );
    /** @type {number[]} */
    const ends = [];
    const overlaps = order.some((slice) => {
      const row = (rowOf[slice] = depths[blockOf[slice]] - 1);
      const isTaken = ends[row] > start[slice];
      ends[row] = start[slice] + length[slice];
      return isTaken;
    });
    if (overlaps) {
      // The input's order tells whose callee a slice is. Traces of events list calls as they end.
      const backwards = given.toReversed();
      const nested = isNested(backwards, blockOf, selection)
        ? backwards
        : hasCallersFirst(given, blockOf, shape.parent)
          ? given
          : order;
      packRows(nested, blockOf, selection, rowOf);
    }
    /** @type {SliceRow[]} */
    const own = [];
    for (const slice of order) {
      const row = (own[rowOf[slice]] ??= { slice: [], start: [], end: [] });
      row.slice.push(slice);
      row.start.push(start[slice]);
      row.end.push(Math.max(start[slice] + length[slice], row.end.at(-1) ?? 0));
    }
    rows.set(thread, own);
    orders.set(thread, order);
  }
  return { rows, orders, blockOf, rowOf, hasSlices };
}

/**
 * A function's slices on the chosen threads and in the chosen time, slowest first.
 * @param {ProfileSelection} selection
 * @param {number} fn
 */
export function slowestSlices(selection, fn) {
  const { profile, shape, threadMask, range, sliceLayout } = selection;
  const { start, length, cell } = profile.slices;
  return selection.memo.get("slowest slices", [sliceLayout, threadMask, String(range), fn], () => {
    const [from, to] = range ?? [-Infinity, Infinity];
    const found = [];
    for (let i = 0; i < cell.length; i++)
      if (
        fn >= 0 &&
        shape.fn[sliceLayout.blockOf[i]] === fn &&
        threadMask[profile.cells.thread[cell[i]]] &&
        start[i] < to &&
        start[i] + length[i] >= from
      )
        found.push(i);
    return found.sort((a, b) => length[b] - length[a] || start[a] - start[b]);
  });
}
