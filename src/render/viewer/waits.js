// Which of a metric's moments were spent waiting.

/** @import { Metric, Moments, Profile } from "./payload.js" */

export const RUNNING = 0;
/** Partly each, or not known to be either. */
export const BOTH = 1;
export const WAITING = 2;

/**
 * The moments in some cells, in order of time.
 * @param {Moments} moments
 * @param {(cell: number) => boolean} isWanted
 */
function momentsIn({ cell, time }, isWanted) {
  const found = [];
  for (let i = 0; i < cell.length; i++) if (isWanted(cell[i])) found.push(i);
  return found.sort((a, b) => time[a] - time[b]);
}

/**
 * A wait is stored in both metrics, with the same cell and stamp.
 * @param {Moments} all
 * @param {Moments} waits
 * @param {Uint8Array} activities by moment; those in mixed cells are filled in
 * @param {(cell: number) => boolean} isMixed
 * @param {number} cellCount
 */
function matchWaits(all, waits, activities, isMixed, cellCount) {
  const first = new Int32Array(cellCount).fill(-1);
  const next = new Int32Array(waits.cell.length);
  for (const wait of momentsIn(waits, isMixed).reverse()) {
    next[wait] = first[waits.cell[wait]];
    first[waits.cell[wait]] = wait;
  }
  const order = momentsIn(all, isMixed);
  order.forEach((moment, i) => {
    const [cell, time] = [all.cell[moment], all.time[moment]];
    while (waits.time[first[cell]] < time) first[cell] = next[first[cell]];
    const wait = first[cell];
    const later = order[i + 1];
    // A sample may have the stamp of the wait that follows it.
    const isLaters =
      all.time[later] === time &&
      all.cell[later] === cell &&
      all.weight[moment] !== waits.weight[wait] &&
      all.weight[later] === waits.weight[wait];
    activities[moment] = RUNNING;
    if (waits.time[wait] !== time || isLaters) return;
    activities[moment] = Math.round(WAITING * Math.min(waits.weight[wait] / all.weight[moment], 1));
    first[cell] = next[wait];
  });
}

/**
 * By moment: RUNNING, BOTH or WAITING. Without metadata, one cell may have moments of each.
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {Moments} moments
 */
export function activitiesOf({ metrics }, metric, moments) {
  const activities = new Uint8Array(moments.cell.length);
  const part = metrics[metric.waiting];
  if (!part || part === metric) return activities.fill(part ? WAITING : RUNNING);
  const [whole, waited] = [metric.weights, part.weights];
  const isMixed = (/** @type {number} */ cell) =>
    waited[cell] !== 0 && waited[cell] !== whole[cell];
  moments.cell.forEach(
    (cell, i) => (activities[i] = isMixed(cell) ? BOTH : waited[cell] ? WAITING : RUNNING),
  );
  if (moments.stamped && part.moments?.stamped)
    matchWaits(moments, part.moments, activities, isMixed, whole.length);
  return activities;
}
