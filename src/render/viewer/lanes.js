// One metric's moments, laid end to end on each thread.

import { activitiesOf } from "./waits.js";
/** @import { Metric, Moments, Profile } from "./payload.js" */

/**
 * `activity` says whether each span ran or waited.
 * @typedef {{thread: number, total: number, cell: Int32Array, activity: Uint8Array, start: Float64Array, end: Float64Array}} Lane
 * @typedef {{list: Lane[], end: number, hasClock: boolean}} Lanes
 */

/** A sample of unknown length says no more than this about the time around it: a sampler's tick. */
const LONGEST_GUESS_NS = 11e6;

/**
 * How long a sample of something other than time is drawn: the usual distance between two.
 * @param {Moments} moments
 * @param {number[][]} orders
 */
function usualInterval({ time }, orders) {
  const steps = [];
  for (const order of orders) {
    const stride = Math.ceil(order.length / 1000);
    for (let i = 1; i < order.length; i += stride) steps.push(time[order[i]] - time[order[i - 1]]);
  }
  const sorted = steps.filter((step) => step > 0).sort((a, b) => a - b);
  return Math.min(sorted[sorted.length >> 1] ?? 1, LONGEST_GUESS_NS);
}

/**
 * By moment, the nanoseconds that it lasted, or null if that is not known.
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {Moments} moments
 */
function knownLengths({ metrics }, metric, moments) {
  if (metric.unit === "nanoseconds")
    return moments.weight.map((weight) => Math.abs(weight) / metric.scale);
  const clock = metrics[metric.clock]?.moments;
  if (!clock?.stamped) return null;
  if (clock.time === moments.time) return clock.weight;
  const sum = (/** @type {Float64Array} */ values) => values.reduce((a, b) => a + Math.abs(b), 0);
  const period = sum(clock.weight) / sum(moments.weight);
  return moments.weight.map((weight) => Math.abs(weight) * period);
}

/**
 * As model/timeline.c has it: a moment starts at its stamp or at the end of the one before, and
 * between samples a gap under half a period closes.
 * @param {Profile} profile
 * @param {Metric} metric
 * @returns {Lanes}
 */
export function buildLanes(profile, metric) {
  const { moments } = metric;
  if (!moments) return { list: [], end: 0, hasClock: false };
  const { time, weight, stamped } = moments;
  const orders = profile.threads.map(() => /** @type {number[]} */ ([]));
  moments.cell.forEach((cell, i) => orders[profile.cells.thread[cell]].push(i));
  if (stamped) for (const order of orders) order.sort((a, b) => time[a] - time[b]);
  const lengths = stamped ? knownLengths(profile, metric, moments) : weight.map(Math.abs);
  const interval = lengths ? 0 : usualInterval(moments, orders);
  const activities = activitiesOf(profile, metric, moments);

  let latest = stamped ? profile.duration : 0;
  const list = orders.flatMap((order, thread) => {
    if (!order.length) return [];
    const lane = {
      thread,
      total: 0,
      cell: new Int32Array(order.length),
      activity: new Uint8Array(order.length),
      start: new Float64Array(order.length),
      end: new Float64Array(order.length),
    };
    let [end, length] = [0, 0];
    order.forEach((moment, i) => {
      const gap = stamped ? time[moment] - end : 0;
      const closes = gap <= 0 || (metric.isSampled && gap < length / 2);
      lane.start[i] = lengths && closes ? end : time[moment];
      const untilNext = time[order[i + 1]] - time[moment];
      length = lengths ? lengths[moment] : untilNext < 1.5 * interval ? untilNext : interval;
      lane.end[i] = end = lane.start[i] + length;
      lane.cell[i] = moments.cell[moment];
      lane.activity[i] = activities[moment];
      lane.total += weight[moment];
    });
    latest = Math.max(latest, end);
    return [lane];
  });
  return { list: list.sort((a, b) => b.total - a.total), end: latest, hasClock: stamped };
}

/**
 * The first of some spans in a row that ends after a time.
 * @param {{end: ArrayLike<number>}} spans
 * @param {number} time
 * @param {number} low
 * @returns {number}
 */
export function spanAfter({ end }, time, low) {
  for (let high = end.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (end[middle] > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Whether a metric's weights are durations that were measured, which a range cuts.
 * @param {Metric} metric
 */
export function isCutByRange(metric) {
  return metric.unit === "nanoseconds" && !metric.isSampled && metric.scale === 1;
}

/**
 * @param {number[]} range
 * @param {number} start
 * @param {number} end
 */
function overlap([from, to], start, end) {
  return Math.max(Math.min(end, to) - Math.max(start, from), 0);
}

/**
 * A metric by cell, within a range of time. As with --time, a sample is in or out by its stamp, and
 * a measured duration is cut to the range.
 * @param {Metric} metric
 * @param {number[]} range
 */
export function weightsBetween(metric, range) {
  const weights = new Float64Array(metric.weights.length);
  if (!metric.moments) return weights;
  const { cell, time, weight } = metric.moments;
  const isCut = isCutByRange(metric);
  for (let i = 0; i < time.length; i++) {
    if (isCut && weight[i] > 0)
      weights[cell[i]] += overlap(range, time[i], time[i] + weight[i]) || 0;
    else if (time[i] >= range[0] && time[i] < range[1]) weights[cell[i]] += weight[i];
  }
  return weights;
}

/**
 * The same for lanes without a clock, whose axis is the weight so far.
 * @param {Metric} metric that of the lanes
 * @param {Lanes} lanes
 * @param {number[]} range
 */
export function weightsAlong(metric, lanes, range) {
  const weights = new Float64Array(metric.weights.length);
  for (const { cell, start, end } of lanes.list)
    cell.forEach(
      (id, i) => (weights[id] += overlap(range, start[i], end[i]) * Math.sign(metric.weights[id])),
    );
  return weights;
}
