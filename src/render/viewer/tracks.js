// What Time order shows of each thread, and in which rows.

import { buildLanes } from "./lanes.js";
import { sumInto } from "./tree.js";
/** @import { Lane } from "./lanes.js" */
/** @import { ProfileSelection } from "./selection.js" */

/**
 * A track has one thread's lanes, each from its `row` down. `gaps` has the stacks that waited,
 * where the metric that is shown has only running.
 * @typedef {{lane: Lane, row: number}} Strip
 * @typedef {{thread: number, strips: Strip[], gaps: Strip[], slices: import("./slices.js").SliceRow[], rowCount: number}} Track
 */

/**
 * Busiest first. Where waiting counts, every thread weighs as much as it lived, so running decides.
 * @param {ProfileSelection} selection
 */
function lanesInOrder({ profile, lanes, waitingIndex }) {
  if (waitingIndex < 0) return lanes.list;
  const { weights } = profile.metrics[waitingIndex];
  const waited = sumInto(profile.cells.thread, weights, profile.threads.length);
  return lanes.list.toSorted((a, b) => b.total - waited[b.thread] - (a.total - waited[a.thread]));
}

/** @param {ProfileSelection} selection */
function lanesOfGaps({ profile, metric, lanes }) {
  const waiting = profile.metrics.find((each, i) => each.waiting === i && each.moments?.stamped);
  return waiting && metric.waiting < 0 && lanes.hasClock ? buildLanes(profile, waiting).list : [];
}

/** @param {Lane[]} lanes */
function groupByThread(lanes) {
  /** @type {Map<number, Lane[]>} */
  const groups = new Map();
  for (const lane of lanes)
    if (!groups.get(lane.thread)?.push(lane)) groups.set(lane.thread, [lane]);
  return groups;
}

/**
 * @param {ProfileSelection} selection
 * @param {number} thread
 * @param {Lane[]} lanes
 * @param {Lane[]} gaps
 * @returns {Track[]} none, if other tracks show all that it has
 */
function makeTrack({ state, shape, depths, sliceLayout }, thread, lanes, gaps) {
  /** @param {number} cell */
  const hasBareCaller = (cell) => {
    let block = shape.blockOf[cell];
    while (block > 0 && sliceLayout.hasSlices[block]) block = shape.parent[block];
    return block > 0;
  };
  // Overlapping slices leave no rows for callers without slices, such as a request's host.
  const needsRuns = lanes.slice(1).some((lane) => [...new Set(lane.cell)].some(hasBareCaller));
  const slices = (!needsRuns && sliceLayout.rows.get(thread)) || [];
  /** @param {Lane} lane */
  const isAllSlices = (lane) =>
    lane.cell.every((cell) => sliceLayout.hasSlices[shape.blockOf[cell]]);
  /** @param {Lane | undefined} lane */
  const deepest = (lane) =>
    lane?.cell.reduce((most, cell) => Math.max(most, depths[shape.blockOf[cell]] ?? 0), 0) ?? 0;
  // A span's parallel children weigh on threads of their own, but are drawn below their parent.
  const isElsewhere = !needsRuns && !slices.length && !gaps.length && lanes.every(isAllSlices);
  if (isElsewhere && !state.threads.length) return [];
  // Slices that overlap have rows of their own already.
  if (slices.length) lanes = lanes.slice(0, 1);
  /** @type {Track} */
  const track = { thread, strips: [], gaps: [], slices, rowCount: 0 };
  for (let i = 0; i < lanes.length || i < gaps.length; i++) {
    const row = i && track.rowCount + 1;
    if (lanes[i]) track.strips.push({ lane: lanes[i], row });
    if (gaps[i]) track.gaps.push({ lane: gaps[i], row });
    track.rowCount = Math.max(
      row + Math.max(deepest(lanes[i]), deepest(gaps[i]), 1),
      slices.length,
    );
  }
  return [track];
}

/** @param {ProfileSelection} selection */
function findTracks(selection) {
  const [lanes, gaps] = [lanesInOrder(selection), lanesOfGaps(selection)].map(groupByThread);
  return [...new Set([...lanes.keys(), ...gaps.keys()])]
    .filter((thread) => selection.threadMask[thread])
    .flatMap((thread) =>
      makeTrack(selection, thread, lanes.get(thread) ?? [], gaps.get(thread) ?? []),
    );
}

/** @param {{selection: ProfileSelection}} app */
export function tracksOf({ selection }) {
  const { memo, lanes, threadMask, shape } = selection;
  return memo.get("tracks", [lanes, threadMask, shape], () => findTracks(selection));
}
