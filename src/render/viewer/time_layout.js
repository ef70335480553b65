// Where a lane's frames go in time order. At most one sample a pixel is looked at.

import { spanAfter } from "./lanes.js";
/** @import { Lane } from "./lanes.js" */
/** @import { Shape } from "./shape.js" */

/** @param {Shape} shape */
export function depthsOf({ parent }) {
  const depths = new Int32Array(parent.length);
  for (let block = 1; block < depths.length; block++) depths[block] = depths[parent[block]] + 1;
  return depths;
}

/**
 * Calls `emit` for each run of one block, with its place in pixels.
 * @param {Lane} lane
 * @param {Shape} shape
 * @param {Int32Array} depths
 * @param {{from: number, to: number, width: number}} view
 * @param {(block: number, x: number, width: number) => void} emit
 */
export function layOutLane(lane, { parent, blockOf }, depths, { from, to, width }, emit) {
  const scale = width / (to - from);
  /** @type {number[]} */
  const open = [];
  /** @type {number[]} */
  const starts = [];
  let edge = 0;
  /** @param {number} depth */
  const closeTo = (depth) => {
    for (; open.length > depth; open.pop())
      emit(open[open.length - 1], starts[open.length - 1], edge - starts[open.length - 1]);
  };
  for (
    let i = spanAfter(lane, from, 0);
    i < lane.cell.length && lane.start[i] < to;
    i = spanAfter(lane, from + edge / scale + 1e-6 / scale, i + 1)
  ) {
    const x = Math.max((lane.start[i] - from) * scale, edge);
    const leaf = Math.max(blockOf[lane.cell[i]], 0);
    let shared = x - edge > 0.5 ? 0 : leaf;
    while (shared && open[depths[shared] - 1] !== shared) shared = parent[shared];
    closeTo(depths[shared]);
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
 * When the run of a block that is nearest a time starts and ends, or null.
 * @param {Lane} lane
 * @param {Shape} shape
 * @param {number} block
 * @param {number} time
 */
export function runAround(lane, { parent, blockOf }, block, time) {
  /** @param {number} span */
  const isInside = (span) => {
    let above = blockOf[lane.cell[span]];
    while (above > block) above = parent[above];
    return above === block;
  };
  let first = Math.min(spanAfter(lane, time, 0), lane.cell.length - 1);
  if (!isInside(first)) return null;
  let last = first;
  while (first > 0 && lane.end[first - 1] >= lane.start[first] && isInside(first - 1)) first--;
  while (
    last + 1 < lane.cell.length &&
    lane.start[last + 1] <= lane.end[last] &&
    isInside(last + 1)
  )
    last++;
  return [lane.start[first], lane.end[last]];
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
