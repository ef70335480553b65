// When slices stand for a block, so that Time order draws its runs only at other times.

import { spanAfter } from "./lanes.js";
import { weigh } from "./tree.js";
/** @import { Lane } from "./lanes.js" */
/** @import { ProfileSelection } from "./selection.js" */

/** @typedef {{start: number[], end: number[]}} Stretches in order of time, and apart */

/** Runs and slices are rounded to pixels, so up to this much of a run may stick out. */
const SLIVER = 1.5;

/**
 * By block, whether its slices hold all of its weight, as in most traces. It spares finding when.
 * @param {ProfileSelection} selection
 */
function findFullyCovered({ profile, sliceLayout: { blockOf, hasSlices }, shape, metric }) {
  const left = weigh(shape, metric.weights).total;
  for (let i = 0; i < blockOf.length; i++)
    if (blockOf[i] >= 0) left[blockOf[i]] -= profile.slices.length[i];
  return hasSlices.map((has, block) => has && Number(left[block] <= 0));
}

/**
 * @param {ProfileSelection} selection
 * @param {number} block
 */
function isFullyCovered(selection, block) {
  const { memo, sliceLayout } = selection;
  return memo.get("fully covered", [sliceLayout], () => findFullyCovered(selection))[block];
}

/**
 * By block and thread.
 * @param {ProfileSelection} selection
 */
function findCover({ profile, sliceLayout }) {
  const { start, length } = profile.slices;
  /** @type {Map<number, Map<number, Stretches>>} */
  const cover = new Map();
  for (const [thread, order] of sliceLayout.orders)
    for (const slice of order) {
      const block = sliceLayout.blockOf[slice];
      let byThread = cover.get(block);
      if (!byThread) cover.set(block, (byThread = new Map()));
      let own = byThread.get(thread);
      if (!own) byThread.set(thread, (own = { start: [], end: [] }));
      const [last, end] = [own.end.length - 1, start[slice] + length[slice]];
      if (own.end[last] >= start[slice]) own.end[last] = Math.max(own.end[last], end);
      else {
        own.start.push(start[slice]);
        own.end.push(end);
      }
    }
  return cover;
}

/**
 * @param {ProfileSelection} selection
 * @param {number} block
 */
function coverOf(selection, block) {
  if (!selection.sliceLayout.hasSlices[block]) return undefined;
  return selection.memo
    .get("cover", [selection.sliceLayout], () => findCover(selection))
    .get(block);
}

/**
 * Whether a span is drawn as a slice of another thread, as a span's parallel children are.
 * @param {ProfileSelection} selection
 * @param {Lane} lane
 * @param {number} span
 */
export function isDrawnElsewhere(selection, { thread, cell, start, end }, span) {
  const { shape, depths, sliceLayout } = selection;
  const [block, time] = [shape.blockOf[cell[span]], (start[span] + end[span]) / 2];
  // Mostly the slice is right there, which spares finding the cover.
  const row = sliceLayout.rows.get(thread)?.[depths[block] - 1];
  const near = row ? spanAfter(row, time, 0) : 0;
  if (row && row.start[near] <= time && sliceLayout.blockOf[row.slice[near]] === block)
    return false;
  const byThread = coverOf(selection, block);
  /** @param {Stretches | undefined} own */
  const covers = (own) => own && own.start[spanAfter(own, time, 0)] <= time;
  if (!byThread || covers(byThread.get(thread))) return false;
  for (const [other, own] of byThread) if (selection.threadMask[other] && covers(own)) return true;
  return false;
}

/**
 * The parts of a run that none of its block's slices on that thread covers, in pixels.
 * @param {ProfileSelection} selection
 * @param {{thread: number, block: number, x: number, width: number}} run
 * @param {import("./bands.js").Sight} sight
 */
export function uncoveredParts(selection, { thread, block, x, width }, sight) {
  if (isFullyCovered(selection, block)) return [];
  const own = coverOf(selection, block)?.get(thread);
  if (!own) return [{ x, width }];
  const scale = sight.width / (sight.to - sight.from);
  const timeAt = (/** @type {number} */ pixel) => sight.from + pixel / scale;
  const parts = [];
  let [edge, isWhole] = [x, true];
  for (
    let i = spanAfter(own, timeAt(x - 1), 0);
    edge < x + width && own.start[i] < timeAt(x + width);
    i = spanAfter(own, timeAt(edge + 1), i + 1)
  ) {
    parts.push({ x: edge, width: (own.start[i] - sight.from) * scale - edge });
    edge = Math.max(edge, (own.end[i] - sight.from) * scale);
    isWhole = false;
  }
  parts.push({ x: edge, width: x + width - edge });
  return parts.filter((part) => isWhole || part.width > SLIVER);
}
