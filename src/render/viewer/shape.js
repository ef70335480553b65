// Call trees without weights, and the ways to reshape one.

/** @import { Profile } from "./payload.js" */

/**
 * Blocks are numbered from the root, 0, and each after its parent. `blockOf` leads to them from
 * whatever the shape was made of, and is -1 for what was dropped.
 * @typedef {{parent: Int32Array, fn: Int32Array, frame: Int32Array, blockOf: Int32Array}} Shape
 */

/** Past this, inverted stacks are cut, as their size can be the square of the tree's. */
const MOST_INVERTED_STEPS = 2e7;

export class ShapeBuilder {
  constructor() {
    this.parent = [0];
    this.fn = [-1];
    this.frame = [-1];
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
   * @param {number} parent
   * @param {number} fn
   * @param {number} frame
   */
  child(parent, fn, frame) {
    const slot = this.slotOf(parent, fn);
    if (this.slots[slot]) return this.slots[slot];
    const added = (this.slots[slot] = this.parent.length);
    this.parent.push(parent);
    this.fn.push(fn);
    this.frame.push(frame);
    if (2 * added > this.slots.length) {
      this.slots = new Int32Array(4 * this.slots.length);
      for (let block = 1; block <= added; block++)
        this.slots[this.slotOf(this.parent[block], this.fn[block])] = block;
    }
    return added;
  }

  /**
   * @param {Int32Array} blockOf
   * @returns {Shape}
   */
  finish(blockOf) {
    return {
      parent: new Int32Array(this.parent),
      fn: new Int32Array(this.fn),
      frame: new Int32Array(this.frame),
      blockOf,
    };
  }
}

/**
 * Each block's first child and next sibling, or 0.
 * @param {Shape} shape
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

/**
 * For each block, the outermost block of the same function on its path: itself, unless it recurs.
 * @param {Shape} shape
 * @param {number} functionCount
 */
export function outermostBlocks(shape, functionCount) {
  const { first, next } = linkChildren(shape);
  const open = new Int32Array(functionCount);
  const outermost = new Int32Array(first.length);
  for (let block = first[0]; block;) {
    outermost[block] = open[shape.fn[block]] ||= block;
    if (first[block]) {
      block = first[block];
      continue;
    }
    for (; block; block = shape.parent[block]) {
      if (outermost[block] === block) open[shape.fn[block]] = 0;
      if (next[block]) break;
    }
    block = next[block];
  }
  return outermost;
}

/**
 * Rebuilds a shape. `place` gives a block's twin from its parent's, adding it with `keep`.
 * @param {Shape} shape
 * @param {number} root the twin of the root
 * @param {(block: number, above: number, keep: (parent: number) => number, builder: ShapeBuilder) => number} place
 */
function rebuild(shape, root, place) {
  const builder = new ShapeBuilder();
  const blockOf = new Int32Array(shape.parent.length).fill(root, 0, 1);
  let block = 1;
  /** @param {number} parent */
  const keep = (parent) => builder.child(parent, shape.fn[block], shape.frame[block]);
  for (; block < blockOf.length; block++)
    blockOf[block] = place(block, blockOf[shape.parent[block]], keep, builder);
  return builder.finish(blockOf);
}

/**
 * The stacks through a function, starting at it.
 * @param {Shape} shape
 * @param {number} fn
 */
export function rootAt(shape, fn) {
  return rebuild(shape, -1, (block, above, keep) =>
    above >= 0 ? keep(above) : shape.fn[block] === fn ? keep(0) : -1,
  );
}

/**
 * @param {Shape} shape
 * @param {number[]} hidden
 */
export function without(shape, hidden) {
  return rebuild(shape, 0, (block, above, keep) =>
    hidden.includes(shape.fn[block]) ? above : keep(above),
  );
}

/**
 * A call of a function that is already on the stack goes back to that frame.
 * @param {Shape} shape
 * @param {number} functionCount
 */
export function foldRecursion(shape, functionCount) {
  const outermost = outermostBlocks(shape, functionCount);
  return rebuild(shape, 0, (block, above, keep, builder) => {
    for (let open = outermost[block] === block ? 0 : above; open; open = builder.parent[open]) {
      if (builder.fn[open] === shape.fn[block]) return open;
    }
    return keep(above);
  });
}

/**
 * The paths from some blocks back to the root.
 * @param {Shape} shape
 * @param {number[]} leaves
 */
export function invert(shape, leaves) {
  const builder = new ShapeBuilder();
  const blockOf = new Int32Array(shape.parent.length).fill(-1);
  const deepest = Math.max(MOST_INVERTED_STEPS / leaves.length, 16);
  for (const leaf of leaves) {
    let twin = 0;
    for (
      let block = leaf, depth = 0;
      block && depth < deepest;
      block = shape.parent[block], depth++
    ) {
      twin = builder.child(twin, shape.fn[block], shape.frame[block]);
    }
    blockOf[leaf] = twin;
  }
  return builder.finish(blockOf);
}

/**
 * `second`, with a `blockOf` that starts where `first`'s does.
 * @param {Shape} first
 * @param {Shape} second
 */
export function chain(first, second) {
  return {
    ...second,
    blockOf: first.blockOf.map((block) => (block < 0 ? -1 : second.blockOf[block])),
  };
}

/**
 * The profile's tree with frames of one name merged, and a `blockOf` by cell.
 * @param {Profile} profile
 */
export function shapeOfProfile({ nodes, frames, cells, names }) {
  const fn = new Int32Array(nodes.frame.length).fill(-1, 0, 1);
  for (let node = 1; node < fn.length; node++) fn[node] = frames.fn[nodes.frame[node]];
  const shape = { parent: nodes.parent, frame: nodes.frame, fn, blockOf: cells.node };
  return names.length === frames.fn.length ? shape : chain(shape, without(shape, []));
}
