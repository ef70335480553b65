// Moments of one thread that overlap, as those of several inputs do, go on lanes of their own.

/** @import { Timing } from "./spans.js" */

/** Beyond so many, further moments squeeze into the lanes that there are. */
const MOST_LANES = 64;

/** A sample may interrupt a context switch, and so have a stamp this far inside a wait. */
const LONGEST_SWITCH_NS = 2e6;

/** Inputs round their times, so measured moments may overlap by this much. */
const ROUNDING_NS = 1000;

/**
 * A sampler's ticks are uneven, so one early sample proves nothing. Samples overlap once they come
 * this much faster than their periods allow, for long enough to fall so many periods behind.
 */
const CROWDED_RATE = 1.5;
const CROWDED_PERIODS = 2;

/** One lane, as it is filled in order of time. */
class LaneFiller {
  /**
   * @param {Timing} timing
   * @param {boolean} trustsPeriods otherwise, samples never clash with each other
   */
  constructor(timing, trustsPeriods) {
    this.timing = timing;
    this.trustsPeriods = trustsPeriods;
    /** @type {number[]} */
    this.order = [];
    this.exactStart = this.exactEnd = this.sampleStart = -Infinity;
    this.sampleLength = 0;
    /** How far behind the samples were before the last stamp, and the length of those that have it. */
    this.backlog = this.load = 0;
  }

  /** @param {number} stamp */
  backlogAt(stamp) {
    const passed = stamp - this.sampleStart;
    return passed ? Math.max(this.backlog + this.load - CROWDED_RATE * passed, 0) : this.backlog;
  }

  /**
   * Whether the moment surely happened beside what the lane has.
   * @param {number} moment
   */
  clashesWith(moment) {
    const { time, length, isExact } = this.timing;
    const inExact = this.exactEnd - time[moment];
    if (isExact[moment]) return inExact > ROUNDING_NS;
    return (
      (inExact > length[moment] && time[moment] - this.exactStart > LONGEST_SWITCH_NS) ||
      (this.trustsPeriods && this.backlogAt(time[moment]) > CROWDED_PERIODS * length[moment])
    );
  }

  /**
   * How far from the lane's end the moment starts, or Infinity if it starts too soon.
   * @param {number} moment
   */
  distanceTo(moment) {
    const { time, isExact } = this.timing;
    const afterSample = time[moment] - this.sampleStart - this.sampleLength;
    const isEarly = !isExact[moment] && afterSample <= -this.sampleLength / 2;
    return isEarly || this.clashesWith(moment)
      ? Infinity
      : Math.abs(Math.min(afterSample, time[moment] - this.exactEnd));
  }

  get end() {
    return Math.max(this.exactEnd, this.sampleStart + this.load);
  }

  /** @param {number} moment */
  add(moment) {
    const [stamp, length] = [this.timing.time[moment], this.timing.length[moment]];
    this.order.push(moment);
    if (this.timing.isExact[moment]) {
      this.exactStart = stamp;
      this.exactEnd = Math.max(this.exactEnd, stamp + length);
      return;
    }
    this.backlog = this.backlogAt(stamp);
    this.load = stamp === this.sampleStart ? this.load + length : length;
    this.sampleStart = stamp;
    this.sampleLength = length;
  }
}

/**
 * Each moment goes to the lane that it continues best, which tends to keep an input on one.
 * @param {number[]} order
 * @param {Timing} timing
 * @param {boolean} trustsPeriods
 * @param {number} known how many lanes are known to be needed
 * @returns {number[][]}
 */
function dealOut(order, timing, trustsPeriods, known = 1) {
  const lanes = [new LaneFiller(timing, trustsPeriods)];
  for (const moment of order) {
    let [best, least] = [lanes[0], Infinity];
    for (const lane of lanes) {
      const distance = lane.distanceTo(moment);
      if (distance < least || (least === Infinity && lane.end < best.end)) {
        best = lane;
        least = distance;
      }
    }
    const needsAnother =
      least === Infinity && best.order.length && (lanes.length < known || best.clashesWith(moment));
    if (needsAnother && lanes.length < MOST_LANES)
      lanes.push((best = new LaneFiller(timing, trustsPeriods)));
    best.add(moment);
  }
  // It takes some samples to see that they overlap, and the first of them belong apart too.
  if (known === 1 && lanes.length > 1) return dealOut(order, timing, trustsPeriods, lanes.length);
  return lanes.map((lane) => lane.order);
}

/**
 * Whether most of the samples come one period after the one before, as a sampler's own do. Two
 * with no other moment between them show no second sampler, and so do not count.
 * @param {number[][]} lanes
 * @param {number[]} all the thread's moments, by their stamps
 * @param {Timing} timing
 */
function keepsTime(lanes, all, { time, length, isExact }) {
  const following = new Int32Array(lanes.length ? time.length : 0);
  for (let i = 1; lanes.length && i < all.length; i++) following[all[i - 1]] = all[i];
  let votes = 0;
  for (const order of lanes)
    order.forEach((moment, i) => {
      const next = order[i + 1];
      const miss = Math.abs(time[next] - time[moment] - length[moment]);
      if (!isExact[moment] && !isExact[next])
        votes += miss <= length[moment] / 5 ? Number(following[moment] !== next) : -1;
    });
  return votes >= 0;
}

/**
 * A quick test, which most threads fail: whether any moment starts well inside the one before.
 * @param {number[]} order
 * @param {Timing} timing
 */
function mayOverlap(order, { time, length, isExact }) {
  for (let i = 1; i < order.length; i++) {
    const before = order[i - 1];
    const least = isExact[before] ? length[before] : length[before] / CROWDED_RATE;
    if (time[order[i]] - time[before] < least) return true;
  }
  return false;
}

/**
 * @param {number[]} order one thread's moments, by their stamps
 * @param {Timing} timing
 * @returns {number[][]} the same for each lane
 */
export function splitOverlaps(order, timing) {
  if (!mayOverlap(order, timing)) return [order];
  const lanes = dealOut(order, timing, true);
  // Some producers, such as Firefox, state a period that their bursts of samples do not keep.
  return keepsTime(lanes.slice(1), order, timing) ? lanes : dealOut(order, timing, false);
}
