// Numbers for people, as prof's reports write them.

/** @import { Metric } from "./payload.js" */
/** @import { Settings } from "./state.js" */

/** @type {Record<string, [string, number][]>} */
const UNIT_STEPS = {
  nanoseconds: [
    ["ns", 1],
    ["\u00b5s", 1e3],
    ["ms", 1e6],
    ["s", 1e9],
  ],
  bytes: [
    ["B", 1],
    ["KiB", 2 ** 10],
    ["MiB", 2 ** 20],
    ["GiB", 2 ** 30],
    ["TiB", 2 ** 40],
  ],
};

/** @param {number} value */
export function grouped(value) {
  const [whole, fraction] = String(Number(value.toFixed(Math.abs(value) < 1e6 ? 9 : 2))).split(".");
  return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? `.${fraction}` : "");
}

/**
 * @param {number} value
 * @param {string} unit
 * @param {number} [resolution] the least difference that must show
 */
export function inUnit(value, unit, resolution) {
  const steps = UNIT_STEPS[unit];
  if (!steps) return grouped(value);
  const [symbol, factor] = steps.findLast(([, size]) => Math.abs(value) >= size) ?? steps[0];
  const digits = resolution
    ? Math.min(Math.max(Math.ceil(Math.log10(factor / resolution) - 1e-9), 0), 9)
    : 2;
  return `${factor === 1 ? grouped(value) : (value / factor).toFixed(digits)} ${symbol}`;
}

/**
 * @param {number} weight
 * @param {Metric} metric
 * @param {Settings} settings
 * @param {number} [resolution]
 */
export function amountOf(weight, metric, { countName, factor }, resolution) {
  const value = (weight * factor) / metric.scale;
  return countName ? `${grouped(value)} ${countName}` : inUnit(value, metric.unit, resolution);
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  return whole ? `${((100 * part) / Math.abs(whole)).toFixed(2)}%` : "-";
}

/**
 * @param {number} old
 * @param {number} now
 */
export function relativeChange(old, now) {
  if (old === now) return "same";
  return !old ? "new" : !now ? "gone" : (now > old ? "+" : "") + percent(now - old, old);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}
