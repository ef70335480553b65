// Where each of a lane's moments starts and ends.

/**
 * By moment. An exact one was measured. The length of any other, such as a sample, is an estimate.
 * @typedef {{time: Float64Array, length: Float64Array, isExact: Uint8Array}} Timing
 */

/** Stretches in order of time that do not overlap, each with its moment. */
class Spans {
  /** @param {number} most */
  constructor(most) {
    this.moment = new Int32Array(most);
    this.start = new Float64Array(most);
    this.end = new Float64Array(most);
    this.count = 0;
    this.edge = 0;
  }

  /**
   * Adds what lies after the last one, if anything does.
   * @param {number} moment
   * @param {number} start
   * @param {number} end
   */
  add(moment, start, end) {
    if (start < this.edge && end <= this.edge) return;
    this.moment[this.count] = moment;
    this.start[this.count] = Math.max(start, this.edge);
    this.end[this.count++] = this.edge = end;
  }

  finish() {
    const { moment, start, end, count } = this;
    return {
      moment: moment.subarray(0, count),
      start: start.subarray(0, count),
      end: end.subarray(0, count),
    };
  }
}

/**
 * A sample ends at the next one's stamp, unless that leaves a gap of half a period or more. Those
 * with one stamp, as from a coarse clock, share the room.
 * @param {number[]} order
 * @param {Timing} timing
 * @param {Float64Array} length by moment: how far it reaches, which may be more than its period
 */
function placeSamples(order, { time, length: period }, length = period) {
  const spans = new Spans(order.length);
  for (let first = 0, next = 0; first < order.length; first = next) {
    const stamp = time[order[first]];
    let sum = 0;
    while (next < order.length && time[order[next]] === stamp) sum += length[order[next++]];
    const room = next < order.length ? time[order[next]] - stamp : Infinity;
    const size = room < sum + period[order[next - 1]] / 2 ? room : sum;
    for (let i = first, done = 0; i < next; i++) {
      done += length[order[i]];
      const start = Math.max(stamp, spans.edge);
      spans.add(order[i], start, Math.max(stamp + size * (done / sum || 0), start));
    }
  }
  return spans.finish();
}

/**
 * By moment, its length with that of the waits that interrupt it. A thread's last wait has no end.
 * @param {number[]} order
 * @param {Timing} timing
 */
function lengthsWithWaits(order, { time, length, isExact }) {
  const lengths = length.slice();
  for (let i = 0, sample = -1; i + 1 < order.length; i++) {
    const moment = order[i];
    if (!isExact[moment]) sample = moment;
    else if (time[moment] < time[sample] + lengths[sample]) lengths[sample] += length[moment];
  }
  return lengths;
}

/**
 * Every moment stays at its stamp, where a range finds it. A sample gives way to an exact moment,
 * such as a wait, and what is left of its period comes after that.
 * @param {number[]} order moments, by their stamps
 * @param {Timing} timing
 */
export function placeAtStamps(order, timing) {
  const { time, length, isExact } = timing;
  let exactCount = 0;
  for (let i = 0; i < order.length; i++) exactCount += isExact[order[i]];
  if (!exactCount) return placeSamples(order, timing);
  const estimated = exactCount < order.length ? order.filter((moment) => !isExact[moment]) : [];
  const samples = placeSamples(
    estimated,
    timing,
    estimated.length ? lengthsWithWaits(order, timing) : length,
  );
  // Each exact moment may cut a sample in two.
  const spans = new Spans(order.length + (estimated.length && exactCount));
  let next = 0;
  /** @param {number} limit */
  const addSamplesUntil = (limit) => {
    for (; next < samples.moment.length && samples.start[next] < limit; next++) {
      spans.add(samples.moment[next], samples.start[next], Math.min(samples.end[next], limit));
      if (samples.end[next] > limit) break;
    }
  };
  for (let i = 0; i < order.length; i++) {
    const moment = order[i];
    if (!isExact[moment]) continue;
    addSamplesUntil(time[moment]);
    spans.add(moment, time[moment], time[moment] + length[moment]);
  }
  addSamplesUntil(Infinity);
  return spans.finish();
}

/**
 * Without a clock, the axis is the weight so far.
 * @param {number[]} order
 * @param {Timing} timing
 */
export function placeEndToEnd(order, { length }) {
  const spans = new Spans(order.length);
  for (const moment of order) spans.add(moment, spans.edge, spans.edge + length[moment]);
  return spans.finish();
}
