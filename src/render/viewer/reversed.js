// Stacks that were stored by --reverse: the roots of --group-by, the function that ran, its callers.

import { MOST_TURNED_STEPS, RESHAPINGS, ShapeBuilder, onward } from "./shape.js";
/** @import { Profile } from "./payload.js" */
/** @import { Shape } from "./shape.js" */

/**
 * For each of a tree's blocks or nodes, the one on its path that ran.
 * @param {Profile} profile
 * @param {{parent: Int32Array, frame: Int32Array}} tree
 */
export function firstOfStacks({ frames }, { parent, frame }) {
  const first = new Int32Array(parent.length);
  for (let i = 1; i < first.length; i++) {
    const above = first[parent[i]];
    first[i] = above && !frames.isGroup(frame[above]) ? above : i;
  }
  return first;
}

/**
 * What Root leaves: each stack from the function that ran to the outermost call of `fn`.
 * @param {Profile} profile
 * @param {Shape} shape
 * @param {number} fn
 * @returns {Shape}
 */
export function rootReversed(profile, shape, fn) {
  const first = firstOfStacks(profile, shape);
  const ends = new Int32Array(first.length).fill(-1);
  for (let block = 1; block < ends.length; block++) {
    const isChosen = shape.fn[block] === fn;
    if (isChosen && first[block] === block && profile.frames.isGroup(shape.frame[block]))
      return RESHAPINGS.root(profile, shape, fn);
    ends[block] = isChosen ? block : ends[shape.parent[block]];
  }
  const blockOf = onward(shape.blockOf, ends);
  return { ...shape, blockOf, ownerOf: blockOf };
}

/**
 * Gives Self and metadata to the functions that ran.
 * @param {Profile} profile
 * @param {Shape} shape
 * @returns {Shape}
 */
export function markReversed(profile, shape) {
  const ownerOf = onward(shape.blockOf, firstOfStacks(profile, shape));
  return { ...shape, ownerOf, isInverted: true };
}

/**
 * The tree as it is without --reverse. The roots of --group-by stay roots.
 * @param {Profile} profile
 * @param {Shape} shape
 * @returns {Shape}
 */
export function turnBack(profile, shape) {
  const builder = new ShapeBuilder(profile);
  const first = firstOfStacks(profile, shape);
  const twins = new Int32Array(first.length);
  for (let block = 1; block < first.length; block++)
    if (first[block] === block && profile.frames.isGroup(shape.frame[block]))
      twins[block] = builder.child(twins[shape.parent[block]], shape, block);
  const ends = twins.slice();
  const outermost = [...new Set(shape.blockOf)].filter((block) => block > 0);
  const deepest = Math.max(MOST_TURNED_STEPS / outermost.length, 16);
  for (const start of outermost) {
    const ran = first[start];
    let twin = twins[shape.parent[ran]];
    for (let block = start, depth = 1; block !== ran && depth < deepest; depth++) {
      twin = builder.child(twin, shape, block);
      block = shape.parent[block];
    }
    ends[start] = builder.child(twin, shape, ran);
  }
  const blockOf = onward(shape.blockOf, ends);
  return {
    ...builder.finish(),
    blockOf,
    ownerOf: blockOf,
    blockOfNode: new Int32Array(),
    isInverted: false,
  };
}
