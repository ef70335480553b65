// The heat map's cells: time cut into columns, and each column into rows.

import { isCutByRange } from "./lanes.js";
/** @import { ProfileSelection } from "./selection.js" */

export const HEAT_ROWS = 50;

/** A second is the column that people expect, and is kept while it gives this many. */
const SECONDS_AS_COLUMNS = [8, 240];
const USUAL_COLUMNS = 60;

/**
 * A column's length: a second, or for a very short or long recording, 1, 2 or 5 times a power of ten.
 * @param {number} duration in nanoseconds
 */
export function columnLength(duration) {
  if (duration >= SECONDS_AS_COLUMNS[0] * 1e9 && duration <= SECONDS_AS_COLUMNS[1] * 1e9)
    return 1e9;
  const wanted = Math.max(duration / USUAL_COLUMNS, 100);
  const power = 10 ** Math.floor(Math.log10(wanted));
  return power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
}

/**
 * By cell of the map, in order of time: the weight on the chosen threads, and the part of it in
 * stacks that match the search. Each is what --time gives for that cell's range.
 * @param {ProfileSelection} selection
 * @param {Uint8Array | undefined} isMatch by block of the stored tree
 */
export function buildHeat(selection, isMatch) {
  const { profile, metric, threadMask, storedShape } = selection;
  const column = columnLength(profile.duration);
  const step = column / HEAT_ROWS;
  const columns = Math.floor(profile.duration / column) + 1;
  const [all, matching] = [0, 1].map(() => new Float64Array(columns * HEAT_ROWS));
  const { cell, time, weight } = /** @type {import("./payload.js").Moments} */ (metric.moments);
  const isCut = isCutByRange(metric);
  for (let i = 0; i < cell.length; i++) {
    const block = storedShape.blockOf[cell[i]];
    if (block < 0 || !threadMask[profile.cells.thread[cell[i]]]) continue;
    const spreads = isCut && weight[i] > 0;
    const end = time[i] + weight[i];
    for (let place = Math.floor(time[i] / step); place < all.length; place++) {
      const part = spreads
        ? Math.min(end, (place + 1) * step) - Math.max(time[i], place * step)
        : weight[i];
      all[place] += part;
      if (isMatch?.[block]) matching[place] += part;
      if (!spreads || end <= (place + 1) * step) break;
    }
  }
  return { column, step, columns, all, matching: isMatch ? matching : null };
}
