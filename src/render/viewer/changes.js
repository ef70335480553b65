// What a diff says of a block: its change, whether that is noise, and how vivid its colour is.

import { percent, relativeChange } from "./amounts.js";
/** @import { Columns } from "./tree.js" */

/** @typedef {{whole: number, variance: number, rise: number, share: number}} Noise */

/** Changes are coloured against the largest, but a graph of only tiny ones stays pale. */
const LEAST_VIVID_SHARE = 0.02;

/**
 * model/diff_noise.h has the same rule.
 * @param {Noise} noise
 * @param {number} old
 * @param {number} now
 */
export function isNoise({ whole, variance, rise, share }, old, now) {
  const weight = (Math.abs(old) + Math.abs(now)) / 2;
  const spread = variance + rise * Math.log(Math.max(whole / weight, 1));
  return old === now || Math.abs(now - old) <= Math.max(Math.sqrt(spread * weight), share * weight);
}

/**
 * The change that gets the full colour.
 * @param {Noise} noise
 * @param {Columns} columns
 * @param {"self" | "total"} part
 * @param {number} oldWhole
 */
export function vividChange(noise, { now, old }, part, oldWhole) {
  let largest = LEAST_VIVID_SHARE * Math.abs(oldWhole);
  old?.[part].forEach((before, i) => {
    const change = Math.abs(now[part][i] - before);
    if (change > largest && !isNoise(noise, before, now[part][i])) largest = change;
  });
  return largest;
}

/**
 * "+20.00%, +2.00% of all". Shares of all add up from callees to their caller.
 * @param {Noise} noise
 * @param {number} old
 * @param {number} now
 * @param {number} oldWhole
 */
export function describeChange(noise, old, now, oldWhole) {
  const parts = [relativeChange(old, now)];
  if (old !== now && oldWhole)
    parts.push(`${now > old ? "+" : ""}${percent(now - old, oldWhole)} of all`);
  if (old !== now && isNoise(noise, old, now)) parts.push("noise");
  return parts.join(", ");
}
