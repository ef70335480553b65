// Where a lane's frames go in time order. At most one sample a pixel is looked at.

import { spanAfter } from "./lanes.js";
/** @import { Lane } from "./lanes.js" */
/** @import { Shape } from "./shape.js" */

/**
 * Calls `emit` for each run of one block, with its place in pixels. A run ends where running turns
 * into waiting, or back.
 * @param {Lane} lane
 * @param {Shape} shape
 * @param {Int32Array} depths
 * @param {{from: number, to: number, width: number, skips?: (span: number) => boolean}} view
 * @param {(block: number, x: number, width: number, activity: number) => void} emit
 */
export function layOutLane(lane, { parent, blockOf }, depths, { from, to, width, skips }, emit) {
  const scale = width / (to - from);
  /** @type {number[]} */
  const open = [];
  /** @type {number[]} */
  const starts = [];
  let edge = 0;
  let activity = 0;
  /** @param {number} depth */
  const closeTo = (depth) => {
    for (; open.length > depth; open.pop())
      emit(
        open[open.length - 1],
        starts[open.length - 1],
        edge - starts[open.length - 1],
        activity,
      );
  };
  for (
    let i = spanAfter(lane, from, 0);
    i < lane.cell.length && lane.start[i] < to;
    i = spanAfter(lane, from + edge / scale + 1e-6 / scale, i + 1)
  ) {
    const x = Math.max((lane.start[i] - from) * scale, edge);
    const leaf = skips?.(i) ? 0 : Math.max(blockOf[lane.cell[i]], 0);
    let shared = x - edge > 0.5 || activity !== lane.activity[i] ? 0 : leaf;
    while (shared && open[depths[shared] - 1] !== shared) shared = parent[shared];
    closeTo(depths[shared]);
    activity = lane.activity[i];
    open.length = depths[leaf];
    for (let block = leaf; block !== shared; block = parent[block]) {
      open[depths[block] - 1] = block;
      starts[depths[block] - 1] = x;
    }
    edge = Math.min(Math.max((lane.end[i] - from) * scale, x + 1), width);
    if (edge === width) break;
  }
  closeTo(0);
}

/**
 * Calls `emit` for each of a row's slices, with its place in pixels. Of several in one pixel, it
 * takes the first.
 * @param {import("./slices.js").SliceRow} row
 * @param {{from: number, to: number, width: number}} view
 * @param {(slice: number, x: number, width: number) => void} emit
 */
export function layOutSliceRow(row, { from, to, width }, emit) {
  const scale = width / (to - from);
  for (
    let i = spanAfter(row, from - 1e-6, 0), edge = 0;
    i < row.slice.length && row.start[i] < to && edge < width;
  ) {
    const x = Math.max((row.start[i] - from) * scale, edge);
    edge = Math.min(Math.max((row.end[i] - from) * scale, x + 1), width);
    emit(row.slice[i], x, edge - x);
    i = spanAfter(row, from + edge / scale - 1e-6, i + 1);
  }
}

/**
 * Whether a block is a cell's own, or one of its callers.
 * @param {Shape} shape
 * @param {number} block
 * @param {number} cell
 */
export function isOnStack({ parent, blockOf }, block, cell) {
  let above = blockOf[cell];
  while (above > block) above = parent[above];
  return above === block;
}

/**
 * When the run of a block that is nearest a time starts and ends, with its moments, and its cell
 * there; or null.
 * @param {Lane} lane
 * @param {Shape} shape
 * @param {number} block
 * @param {number} time
 */
export function runAround(lane, shape, block, time) {
  const next = Math.min(spanAfter(lane, time, 0), lane.cell.length - 1);
  // A brief one is drawn a pixel wide, so the pointer may be past its end.
  const candidates = lane.start[next] <= time ? [next, next - 1] : [next - 1, next];
  const own = candidates.find((span) => span >= 0 && isOnStack(shape, block, lane.cell[span]));
  if (own === undefined) return null;
  /** @param {number} span */
  const isInside = (span) =>
    isOnStack(shape, block, lane.cell[span]) && lane.activity[span] === lane.activity[own];
  let first = own;
  let last = first;
  while (first > 0 && lane.end[first - 1] >= lane.start[first] && isInside(first - 1)) first--;
  while (
    last + 1 < lane.cell.length &&
    lane.start[last + 1] <= lane.end[last] &&
    isInside(last + 1)
  )
    last++;
  return {
    start: lane.start[first],
    end: lane.end[last],
    moments: lane.moment.subarray(first, last + 1),
    cell: lane.cell[own],
    activity: lane.activity[own],
  };
}

/**
 * Round places on an axis, about so far apart.
 * @param {number} from
 * @param {number} to
 * @param {number} distance
 */
export function ticksBetween(from, to, distance) {
  const power = 10 ** Math.floor(Math.log10(Math.max(distance, 1)));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= distance) ?? 10);
  const first = Math.ceil(from / step);
  return {
    step,
    places: Array.from(
      { length: Math.max(Math.ceil(to / step) - first, 0) },
      (_, i) => (first + i) * step,
    ),
  };
}
