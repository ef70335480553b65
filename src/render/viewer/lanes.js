// One metric's moments, in order of time on each thread.

import { splitOverlaps } from "./overlaps.js";
import { placeAtStamps, placeEndToEnd } from "./spans.js";
import { WAITING, activitiesOf } from "./waits.js";
/** @import { Metric, Moments, Profile } from "./payload.js" */

/**
 * The arrays are by span. A thread has several lanes if its moments overlap, and `total` is that
 * of them all.
 * @typedef {object} Lane
 * @property {Metric} metric
 * @property {boolean} hasLengths otherwise, how wide a span is drawn is a guess
 * @property {number} thread
 * @property {number} total
 * @property {Int32Array} moment
 * @property {Int32Array} cell
 * @property {Uint8Array} activity whether it ran or waited
 * @property {Float64Array} start
 * @property {Float64Array} end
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
 * @param {Float64Array} values
 * @param {number} scale
 */
function magnitudes(values, scale = 1) {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) result[i] = Math.abs(values[i]) / scale;
  return result;
}

/**
 * By moment, the nanoseconds that it lasted, or null if that is not known.
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {Moments} moments
 */
function ownLengths({ metrics }, metric, moments) {
  if (metric.unit === "nanoseconds") return magnitudes(moments.weight, metric.scale);
  const clock = metrics[metric.clock]?.moments;
  return clock?.time === moments.time ? magnitudes(clock.weight) : null;
}

/**
 * The same by the mean period, for samples whose time is known only in all.
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {Moments} moments
 */
function meanLengths({ metrics }, metric, moments) {
  const clock = metrics[metric.clock]?.moments;
  if (!clock?.stamped) return null;
  const sum = (/** @type {Float64Array} */ values) => values.reduce((a, b) => a + Math.abs(b), 0);
  const period = sum(clock.weight) / sum(moments.weight);
  return moments.weight.map((weight) => Math.abs(weight) * period);
}

/**
 * By moment, whether its length was measured. Beside measured waits, the running is still samples.
 * @param {Metric} metric
 * @param {Uint8Array} activities
 */
function findExact(metric, activities) {
  const isExact = new Uint8Array(activities.length);
  if (!isCutByRange(metric)) return isExact;
  return metric.waiting < 0
    ? isExact.fill(1)
    : activities.map((activity) => Number(activity === WAITING));
}

/**
 * @param {Profile} profile
 * @param {Metric} metric
 * @returns {Lanes}
 */
export function buildLanes(profile, metric) {
  const { moments } = metric;
  if (!moments) return { list: [], end: 0, hasClock: false };
  const { time, weight, stamped } = moments;
  const orders = profile.threads.map(() => /** @type {number[]} */ ([]));
  for (let i = 0; i < time.length; i++) orders[profile.cells.thread[moments.cell[i]]].push(i);
  if (stamped) for (const order of orders) order.sort((a, b) => time[a] - time[b]);
  const own = stamped ? ownLengths(profile, metric, moments) : magnitudes(weight);
  const lengths = own ?? meanLengths(profile, metric, moments);
  const activities = activitiesOf(profile, metric, moments);
  const timing = {
    time,
    length: lengths ?? new Float64Array(time.length).fill(usualInterval(moments, orders)),
    isExact: findExact(metric, activities),
  };

  const list = orders.flatMap((order, thread) => {
    if (!order.length) return [];
    let total = 0;
    for (let i = 0; i < order.length; i++) total += weight[order[i]];
    const parts = stamped && own ? splitOverlaps(order, timing) : [order];
    return parts.map((part) => {
      const spans = stamped ? placeAtStamps(part, timing) : placeEndToEnd(part, timing);
      const cell = new Int32Array(spans.moment.length);
      const activity = new Uint8Array(cell.length);
      for (let i = 0; i < cell.length; i++) {
        cell[i] = moments.cell[spans.moment[i]];
        activity[i] = activities[spans.moment[i]];
      }
      return { ...spans, metric, hasLengths: Boolean(lengths), thread, total, cell, activity };
    });
  });
  return {
    list: list.sort((a, b) => b.total - a.total),
    end: list.reduce(
      (latest, { end }) => Math.max(latest, end[end.length - 1]),
      stamped ? profile.duration : 0,
    ),
    hasClock: stamped,
  };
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
