// Numbers for people, as prof's reports write them.

/** @import { Metric } from "./payload.js" */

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

/**
 * As C's printf rounds: a number that is exactly half way goes to the even digit.
 * @param {number} value
 * @param {number} digits
 */
function fixed(value, digits) {
  const isHalfWay = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
  const even = 2 * Math.round((value * 10 ** digits) / 2);
  return (isHalfWay ? even / 10 ** digits : value).toFixed(digits);
}

/**
 * With up to nine decimals, but none beyond the 15 digits that are exact, and no exponent.
 * @param {number} value
 */
export function plainNumber(value) {
  const digits = Math.min(Math.max(14 - Math.floor(Math.log10(Math.abs(value))), 0), 9);
  return value.toFixed(digits).replace(/\.0*$|(?<=\.\d*[1-9])0+$/, "");
}

/** @param {number} value */
export function grouped(value) {
  return plainNumber(value).replace(/(?<!\..*)\B(?=(\d{3})+(\.|$))/g, ",");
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
  return `${factor === 1 ? grouped(value) : fixed(value / factor, digits)} ${symbol}`;
}

/**
 * @param {number} weight
 * @param {Metric} metric
 * @param {{countName?: string, factor: number}} options what was asked for this metric
 * @param {number} [resolution]
 */
export function amountOf(weight, metric, { countName, factor }, resolution) {
  const scaled = factor === 1 ? weight : Math.sign(weight) * Math.round(Math.abs(weight * factor));
  const value = scaled / metric.scale;
  return countName ? `${grouped(value)} ${countName}` : inUnit(value, metric.unit, resolution);
}

/**
 * A time with all its digits, as --time takes it: "1.500000001s", "250ms".
 * @param {number} nanoseconds
 */
export function exactTime(nanoseconds) {
  const [symbol, factor] = UNIT_STEPS.nanoseconds.findLast(([, size]) => nanoseconds >= size) ?? [
    "s",
    1e9,
  ];
  return `${Number((nanoseconds / factor).toFixed(Math.log10(factor)))}${symbol}`;
}

/** The spellings of model/unit.c. A number alone is seconds. @type {[RegExp, number][]} */
const TIME_UNITS = [
  [/^n(s|sec|anoseconds?)$/i, 1],
  [/^([u\u00b5\u03bc]s|usec|microseconds?)$/i, 1e3],
  [/^m(s|sec|illiseconds?)$/i, 1e6],
  [/^(|s|sec|seconds?)$/i, 1e9],
  [/^m(|in|inutes?)$/i, 6e10],
  [/^h(|ours?)$/i, 36e11],
];

/**
 * "1.5s..2s" as --time reads it, or null. Either end may be left out.
 * @param {string} text
 * @param {number} end
 */
export function parseRange(text, end) {
  const places = text.split(/\.\.|\u2013/).map((part, i) => {
    const [, number, unit] = /^\s*([\d.]*)\s*(.*?)\s*$/.exec(part) ?? [];
    const factor = TIME_UNITS.find(([spelling]) => spelling.test(unit))?.[1] ?? NaN;
    return number || unit ? Math.round(Number(number || NaN) * factor) : i * end;
  });
  return places.length === 2 && places[1] > places[0] ? places : null;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  return whole ? `${fixed((100 * part) / Math.abs(whole), 2)}%` : "-";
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
