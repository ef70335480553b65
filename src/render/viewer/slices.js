// Measured calls, each as one bar: which are shown, and in which row of their thread's lane.

/** @import { ProfileSelection } from "./selection.js" */

/**
 * A row's bars are in order of time and do not overlap. `slice` numbers them in the profile.
 * @typedef {{slice: number[], start: number[], end: number[]}} SliceRow
 * @typedef {object} SliceLayout
 * @property {Map<number, SliceRow[]>} rows by thread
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
    !state.invert && !state.fold && state.steps.every((step) => /^(hide|root):/.test(step));
  return profile.slices.cell.map((cell, i) => {
    const block = shape.blockOf[cell];
    return keepsCalls &&
      profile.slices.metric[i] === metricIndex &&
      shape.fn[block] === selection.functionOfCell(cell)
      ? block
      : -1;
  });
}

/**
 * Puts calls that overlap in rows of their own, each with all that it calls below it.
 * @param {number[]} order one thread's slices, each after its caller
 * @param {{start: Float64Array, length: Float64Array}} slices
 * @param {Int32Array} blockOf
 * @param {ProfileSelection} selection
 * @param {Int32Array} rowOf is filled in
 */
function packRows(order, { start, length }, blockOf, { shape, depths }, rowOf) {
  const top = -1;
  /** By slice, its callees; and by block, its slices that may still be open. */
  const [callees, open] = /** @type {Map<number, number[]>[]} */ ([new Map(), new Map()]);
  const end = (/** @type {number} */ slice) => start[slice] + length[slice];
  for (const slice of order) {
    let caller = top;
    for (
      let block = shape.parent[blockOf[slice]];
      block && caller === top;
      block = shape.parent[block]
    ) {
      const candidates = open.get(block) ?? [];
      caller = candidates.findLast((each) => end(each) >= end(slice)) ?? candidates.at(-1) ?? top;
    }
    if (!callees.get(caller)?.push(slice)) callees.set(caller, [slice]);
    const others = (open.get(blockOf[slice]) ?? []).filter((each) => end(each) > start[slice]);
    open.set(blockOf[slice], [...others.slice(-MOST_PARALLEL), slice]);
  }
  /** The rows that each slice takes with its callees. @type {Map<number, number>} */
  const heights = new Map();
  for (const caller of [top, ...order].reverse()) {
    /** @type {number[]} */
    let busy = [];
    let height = 1;
    for (const slice of callees.get(caller) ?? []) {
      busy = busy.filter((other) => end(other) > start[slice]).sort((a, b) => rowOf[a] - rowOf[b]);
      let row = depths[blockOf[slice]] - (caller === top ? 1 : depths[blockOf[caller]]);
      for (const other of busy.slice(0, MOST_PARALLEL))
        if (rowOf[other] < row + (heights.get(slice) ?? 1))
          row = Math.max(row, rowOf[other] + (heights.get(other) ?? 1));
      rowOf[slice] = row;
      height = Math.max(height, row + (heights.get(slice) ?? 1));
      if (busy.length <= MOST_PARALLEL) busy.push(slice);
    }
    heights.set(caller, height);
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
  for (const [thread, order] of orders) {
    order.sort(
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
    if (overlaps) packRows(order, profile.slices, blockOf, selection, rowOf);
    /** @type {SliceRow[]} */
    const own = [];
    for (const slice of order) {
      const row = (own[rowOf[slice]] ??= { slice: [], start: [], end: [] });
      row.slice.push(slice);
      row.start.push(start[slice]);
      row.end.push(Math.max(start[slice] + length[slice], row.end.at(-1) ?? 0));
    }
    rows.set(thread, own);
  }
  return { rows, blockOf, rowOf, hasSlices };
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
