// Call trees without weights, and the ways to reshape one.

/** @import { Profile } from "./payload.js" */

/**
 * Blocks are numbered from the root, 0, and each after its parent. `frame` is one of the frames that
 * a block merges, a typical one if it has any, and `isMixed` says that they are on several lines.
 * @typedef {{parent: Int32Array, fn: Int32Array, frame: Int32Array, isMixed: Uint8Array}} Blocks
 */

/**
 * Blocks that were made from a profile. Each map is -1 for what was dropped.
 * `blockOf` is where each cell's weight goes. `ownerOf` is the block that shows that weight as its
 * own, with the cell's metadata: the same one, unless the tree is inverted. `blockOfNode` is where
 * each node's frame went, or its caller's if it is hidden.
 * @typedef {Blocks & {blockOf: Int32Array, ownerOf: Int32Array, blockOfNode: Int32Array, isInverted: boolean}} Shape
 */

/** Past this, turned stacks are cut, as their size can be the square of the tree's. */
export const MOST_TURNED_STEPS = 2e7;

export class ShapeBuilder {
  /** @param {Profile} profile */
  constructor({ frames }) {
    this.shareLine = frames.shareLine;
    this.isTypical = frames.isTypical;
    this.parent = [0];
    this.fn = [-1];
    this.frame = [-1];
    this.isMixed = [0];
    this.slots = new Int32Array(1024);
  }

  /**
   * @param {number} parent
   * @param {number} fn
   */
  slotOf(parent, fn) {
    const mixed = Math.imul(Math.imul(parent, 0x9e3779b1) ^ fn, 0x85ebca6b);
    const mask = this.slots.length - 1;
    let slot = (mixed ^ (mixed >>> 15)) & mask;
    for (let block; (block = this.slots[slot]); slot = (slot + 1) & mask) {
      if (this.parent[block] === parent && this.fn[block] === fn) break;
    }
    return slot;
  }

  /**
   * @param {number} twin
   * @param {Blocks} from
   * @param {number} block
   */
  join(twin, from, block) {
    if (from.isMixed[block] || !this.shareLine(this.frame[twin], from.frame[block]))
      this.isMixed[twin] = 1;
    if (!this.isTypical[this.frame[twin]] && this.isTypical[from.frame[block]])
      this.frame[twin] = from.frame[block];
    return twin;
  }

  /**
   * The twin of another tree's block, below `parent`.
   * @param {number} parent
   * @param {Blocks} from
   * @param {number} block
   */
  child(parent, from, block) {
    const slot = this.slotOf(parent, from.fn[block]);
    if (this.slots[slot]) return this.join(this.slots[slot], from, block);
    const added = (this.slots[slot] = this.parent.length);
    this.parent.push(parent);
    this.fn.push(from.fn[block]);
    this.frame.push(from.frame[block]);
    this.isMixed.push(from.isMixed[block]);
    if (2 * added > this.slots.length) {
      this.slots = new Int32Array(4 * this.slots.length);
      for (let each = 1; each <= added; each++)
        this.slots[this.slotOf(this.parent[each], this.fn[each])] = each;
    }
    return added;
  }

  /** @returns {Blocks} */
  finish() {
    return {
      parent: new Int32Array(this.parent),
      fn: new Int32Array(this.fn),
      frame: new Int32Array(this.frame),
      isMixed: new Uint8Array(this.isMixed),
    };
  }
}

/**
 * Each block's first child and next sibling, or 0.
 * @param {{parent: Int32Array}} blocks
 */
export function linkChildren({ parent }) {
  const first = new Int32Array(parent.length);
  const next = new Int32Array(parent.length);
  for (let block = parent.length - 1; block > 0; block--) {
    next[block] = first[parent[block]];
    first[parent[block]] = block;
  }
  return { first, next };
}

/** @param {Blocks} blocks */
export function depthsOf({ parent }) {
  const depths = new Int32Array(parent.length);
  for (let block = 1; block < depths.length; block++) depths[block] = depths[parent[block]] + 1;
  return depths;
}

/**
 * For each block, the outermost block with the same key on its path: itself, unless that recurs.
 * @param {{parent: Int32Array}} blocks
 * @param {ArrayLike<number>} keys by block
 * @param {number} keyCount
 */
export function outermostBlocks(blocks, keys, keyCount) {
  const { first, next } = linkChildren(blocks);
  const open = new Int32Array(keyCount);
  const outermost = new Int32Array(first.length);
  for (let block = first[0]; block;) {
    outermost[block] = open[keys[block]] ||= block;
    if (first[block]) {
      block = first[block];
      continue;
    }
    for (; block; block = blocks.parent[block]) {
      if (outermost[block] === block) open[keys[block]] = 0;
      if (next[block]) break;
    }
    block = next[block];
  }
  return outermost;
}

/**
 * @param {Int32Array} map
 * @param {Int32Array} twins
 */
export function onward(map, twins) {
  return map.map((block) => (block < 0 ? -1 : twins[block]));
}

/**
 * Rebuilds a shape. `place` gives a block's twin from its parent's, or -1.
 * @param {Profile} profile
 * @param {Shape} shape
 * @param {number} root the twin of the root
 * @param {(block: number, above: number, builder: ShapeBuilder) => number} place
 * @returns {Shape}
 */
function rebuild(profile, shape, root, place) {
  const builder = new ShapeBuilder(profile);
  const twins = new Int32Array(shape.parent.length).fill(root, 0, 1);
  for (let block = 1; block < twins.length; block++)
    twins[block] = place(block, twins[shape.parent[block]], builder);
  const blockOf = onward(shape.blockOf, twins);
  return {
    ...builder.finish(),
    blockOf,
    ownerOf: blockOf,
    blockOfNode: onward(shape.blockOfNode, twins),
    isInverted: false,
  };
}

/**
 * Keeps the stacks that pass through a function, or those that do not.
 * @param {Shape} shape
 * @param {number} fn
 * @param {boolean} keepsPassing
 * @returns {Shape}
 */
function sift(shape, fn, keepsPassing) {
  const passes = new Uint8Array(shape.parent.length);
  for (let block = 1; block < passes.length; block++)
    passes[block] = passes[shape.parent[block]] | Number(shape.fn[block] === fn);
  const blockOf = shape.blockOf.map((block) =>
    block >= 0 && Boolean(passes[block]) === keepsPassing ? block : -1,
  );
  return { ...shape, blockOf, ownerOf: blockOf };
}

/**
 * What the command line's options of the same names do.
 * @type {Record<string, (profile: Profile, shape: Shape, fn: number) => Shape>}
 */
export const RESHAPINGS = {
  focus: (_, shape, fn) => sift(shape, fn, true),
  ignore: (_, shape, fn) => sift(shape, fn, false),
  root: (profile, shape, fn) =>
    rebuild(profile, shape, -1, (block, above, builder) =>
      above >= 0 || shape.fn[block] === fn ? builder.child(Math.max(above, 0), shape, block) : -1,
    ),
  hide: (profile, shape, fn) =>
    rebuild(profile, shape, 0, (block, above, builder) =>
      shape.fn[block] === fn ? above : builder.child(above, shape, block),
    ),
};

/**
 * A call of a function that is already on the stack goes back to that frame.
 * @param {Profile} profile
 * @param {Shape} shape
 */
export function foldRecursion(profile, shape) {
  const outermost = outermostBlocks(shape, shape.fn, profile.names.length);
  return rebuild(profile, shape, 0, (block, above, builder) => {
    for (let open = outermost[block] === block ? 0 : above; open; open = builder.parent[open]) {
      if (builder.fn[open] === shape.fn[block]) return builder.join(open, shape, block);
    }
    return builder.child(above, shape, block);
  });
}

/**
 * Each stack from its last frame back to its first.
 * @param {Profile} profile
 * @param {Shape} shape
 * @returns {Shape}
 */
export function invert(profile, shape) {
  const builder = new ShapeBuilder(profile);
  const leaves = [...new Set(shape.blockOf)].filter((block) => block >= 0);
  const [ends, owners] = [0, 1].map(() => new Int32Array(shape.parent.length).fill(-1));
  const deepest = Math.max(MOST_TURNED_STEPS / leaves.length, 16);
  for (const leaf of leaves) {
    let twin = (owners[leaf] = leaf && builder.child(0, shape, leaf));
    for (
      let block = shape.parent[leaf], depth = 1;
      block && depth < deepest;
      block = shape.parent[block], depth++
    )
      twin = builder.child(twin, shape, block);
    ends[leaf] = twin;
  }
  return {
    ...builder.finish(),
    blockOf: onward(shape.blockOf, ends),
    ownerOf: onward(shape.blockOf, owners),
    blockOfNode: new Int32Array(),
    isInverted: true,
  };
}

/**
 * The profile's tree, with the frames of each function merged.
 * @param {Profile} profile
 * @returns {Shape}
 */
export function shapeOfProfile(profile) {
  const { nodes, frames, cells, names } = profile;
  const fn = new Int32Array(nodes.frame.length).fill(-1, 0, 1);
  const blockOfNode = new Int32Array(fn.length);
  for (let node = 1; node < fn.length; node++) {
    fn[node] = frames.fn[nodes.frame[node]];
    blockOfNode[node] = node;
  }
  const blocks = {
    parent: nodes.parent,
    frame: nodes.frame,
    fn,
    isMixed: new Uint8Array(fn.length),
  };
  const shape = {
    ...blocks,
    blockOf: cells.node,
    ownerOf: cells.node,
    blockOfNode,
    isInverted: false,
  };
  return names.length === frames.fn.length ? shape : RESHAPINGS.hide(profile, shape, -1);
}
