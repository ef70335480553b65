// A shape with weights: what a flame graph shows.

import { linkChildren, outermostBlocks } from "./shape.js";
/** @import { Shape } from "./shape.js" */

/** @typedef {{self: Float64Array, total: Float64Array}} Column */

/**
 * @param {Shape} shape
 * @param {Float64Array} self
 * @returns {Column}
 */
function accumulate({ parent }, self) {
  const total = self.slice();
  for (let block = total.length - 1; block > 0; block--) total[parent[block]] += total[block];
  return { self, total };
}

/**
 * @param {Shape} shape
 * @param {Float64Array} weights of whatever the shape was made of
 */
export function weigh(shape, weights) {
  const self = new Float64Array(shape.parent.length);
  for (let i = 0; i < weights.length; i++)
    if (weights[i] && shape.blockOf[i] >= 0) self[shape.blockOf[i]] += weights[i];
  return accumulate(shape, self);
}

export class Tree {
  /**
   * @param {Shape} shape
   * @param {Float64Array} weights
   * @param {Float64Array | null} oldWeights in a diff
   * @param {string} side of a diff that gives the widths: "old", "new" or "both"
   */
  constructor(shape, weights, oldWeights, side) {
    this.shape = shape;
    this.side = side;
    this.links = linkChildren(shape);
    this.now = weigh(shape, weights);
    this.old = oldWeights && weigh(shape, oldWeights);
    const sides =
      !this.old || side === "new" ? [this.now] : side === "old" ? [this.old] : [this.now, this.old];
    const isPlain = sides.length === 1 && !sides[0].self.some((weight) => weight < 0);
    /** @param {number} _ @param {number} block */
    const larger = (_, block) =>
      Math.max(Math.abs(sides[0].self[block]), Math.abs(sides[sides.length - 1].self[block]));
    /** A negative weight takes the room of its magnitude. */
    this.room = isPlain ? sides[0] : accumulate(shape, this.now.self.map(larger));
    /** @type {Map<number, number[]>} */
    this.sorted = new Map();
    /** @type {Int32Array | null} */
    this.outermost = null;
  }

  /**
   * The children that have any width, by name or heaviest first.
   * @param {number} block
   * @param {boolean} byWeight
   */
  children(block, byWeight) {
    const { first, next } = this.links;
    const width = this.room.total;
    if (!next[first[block]]) return first[block] && width[first[block]] ? [first[block]] : [];
    const key = byWeight ? -1 - block : block;
    let list = this.sorted.get(key);
    if (!list) {
      list = [];
      for (let child = first[block]; child; child = next[child]) if (width[child]) list.push(child);
      list.sort((a, b) => (byWeight && width[b] - width[a]) || this.shape.fn[a] - this.shape.fn[b]);
      this.sorted.set(key, list);
    }
    return list;
  }

  /**
   * From the root's child down to the block.
   * @param {number} block
   */
  path(block) {
    const blocks = [];
    for (; block > 0; block = this.shape.parent[block]) blocks.push(block);
    return blocks.reverse();
  }

  /**
   * As far along a path of functions as the tree goes.
   * @param {number[]} functions
   */
  follow(functions) {
    let block = 0;
    for (const fn of functions) {
      const child = this.children(block, false).find(
        (candidate) => this.shape.fn[candidate] === fn,
      );
      if (!child) break;
      block = child;
    }
    return block;
  }

  /**
   * A column by function, with recursion counted once.
   * @param {Column} column
   * @param {number} functionCount
   * @returns {Column}
   */
  byFunction(column, functionCount) {
    const outermost = (this.outermost ??= outermostBlocks(this.shape, functionCount));
    const self = new Float64Array(functionCount);
    const total = new Float64Array(functionCount);
    for (let block = 1; block < outermost.length; block++) {
      self[this.shape.fn[block]] += column.self[block];
      if (outermost[block] === block) total[this.shape.fn[block]] += column.total[block];
    }
    return { self, total };
  }
}
