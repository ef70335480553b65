// One metric's moments, laid end to end on each thread.

/** @import { Metric, Moments, Profile } from "./payload.js" */

/**
 * @typedef {{thread: number, total: number, cell: Int32Array, start: Float64Array, end: Float64Array}} Lane
 * @typedef {{list: Lane[], end: number, hasClock: boolean, metric: Metric}} Lanes
 */

/**
 * Whether the moments are samples, or measured durations.
 * @param {Profile} profile
 */
function isSampled({ metrics }) {
  return metrics.some(({ name, moments }) => name === "samples" && moments?.stamped);
}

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
  return sorted[sorted.length >> 1] ?? 1;
}

/**
 * A sample starts at its stamp or at the end of the one before, and a gap under half a period closes.
 * @param {Profile} profile
 * @param {Metric} metric
 * @returns {Lanes}
 */
export function buildLanes(profile, metric) {
  const { moments } = metric;
  if (!moments) return { list: [], end: 0, hasClock: false, metric };
  const { time, weight, stamped } = moments;
  const orders = profile.threads.map(() => /** @type {number[]} */ ([]));
  moments.cell.forEach((cell, i) => orders[profile.cells.thread[cell]].push(i));
  if (stamped) for (const order of orders) order.sort((a, b) => time[a] - time[b]);
  const interval = stamped && metric.unit !== "nanoseconds" ? usualInterval(moments, orders) : 0;
  const closesGaps = isSampled(profile);

  let latest = stamped ? profile.duration : 0;
  const list = orders.flatMap((order, thread) => {
    if (!order.length) return [];
    const lane = {
      thread,
      total: 0,
      cell: new Int32Array(order.length),
      start: new Float64Array(order.length),
      end: new Float64Array(order.length),
    };
    let [end, length] = [0, 0];
    order.forEach((moment, i) => {
      const gap = stamped ? time[moment] - end : 0;
      lane.start[i] = interval || gap > (closesGaps ? length / 2 : 0) ? time[moment] : end;
      const untilNext = time[order[i + 1]] - time[moment];
      length = !interval
        ? Math.abs(weight[moment]) / (stamped ? metric.scale : 1)
        : untilNext < 1.5 * interval
          ? untilNext
          : interval;
      lane.end[i] = end = lane.start[i] + length;
      lane.cell[i] = moments.cell[moment];
      lane.total += weight[moment];
    });
    latest = Math.max(latest, end);
    return [lane];
  });
  return { list: list.sort((a, b) => b.total - a.total), end: latest, hasClock: stamped, metric };
}

/**
 * The first of a lane's spans that ends after a time.
 * @param {Lane} lane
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
 * A metric by cell, within a range of the lanes' axis. As with --time, a sample is in or out by
 * its stamp, and a measured duration is cut to the range.
 * @param {Profile} profile
 * @param {Metric} metric
 * @param {Lanes} lanes
 * @param {number[]} range
 */
export function weightsBetween(profile, metric, lanes, [from, to]) {
  const weights = new Float64Array(metric.weights.length);
  /** @param {number} start @param {number} end */
  const overlap = (start, end) => Math.max(Math.min(end, to) - Math.max(start, from), 0);
  if (lanes.hasClock && metric.moments) {
    const { cell, time, weight } = metric.moments;
    const isMeasured = metric.unit === "nanoseconds" && !isSampled(profile);
    time.forEach((start, i) => {
      weights[cell[i]] += isMeasured
        ? overlap(start, start + weight[i])
        : start >= from && start < to
          ? weight[i]
          : 0;
    });
  } else if (metric === lanes.metric) {
    for (const { cell, start, end } of lanes.list)
      cell.forEach(
        (id, i) => (weights[id] += overlap(start[i], end[i]) * Math.sign(metric.weights[id])),
      );
  }
  return weights;
}
