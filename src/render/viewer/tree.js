// Blocks with weights: what a flame graph shows.

import { linkChildren, outermostBlocks } from "./shape.js";
/** @import { Blocks, Shape } from "./shape.js" */

/**
 * By block. `ending` is the weight of the stacks that end there. `self` is what the function ran
 * itself, which is the same unless the tree is turned round.
 * @typedef {{ending: Float64Array, self: Float64Array, total: Float64Array}} Column
 */

/**
 * @param {{parent: Int32Array}} blocks
 * @param {Float64Array} ending
 * @returns {Column}
 */
export function accumulate({ parent }, ending) {
  const total = ending.slice();
  for (let block = total.length - 1; block > 0; block--) total[parent[block]] += total[block];
  return { ending, self: ending, total };
}

/**
 * @param {Int32Array} places by cell, or -1
 * @param {Float64Array} weights by cell
 * @param {number} count of places
 */
export function sumInto(places, weights, count) {
  const sums = new Float64Array(count);
  for (let cell = 0; cell < weights.length; cell++)
    if (weights[cell] && places[cell] >= 0) sums[places[cell]] += weights[cell];
  return sums;
}

/**
 * @param {Shape} shape
 * @param {Float64Array} weights by cell
 */
export function weigh(shape, weights) {
  const column = accumulate(shape, sumInto(shape.blockOf, weights, shape.parent.length));
  if (shape.isInverted) column.self = sumInto(shape.ownerOf, weights, shape.parent.length);
  return column;
}

/**
 * The old side is there in a diff, and the waiting part in wall-clock time.
 * @typedef {{now: Column, old: Column | null, waiting: Column | null}} Columns
 */

/**
 * @param {Columns} columns
 * @param {(column: Column) => Column} change
 * @returns {Columns}
 */
export function mapColumns({ now, old, waiting }, change) {
  return { now: change(now), old: old && change(old), waiting: waiting && change(waiting) };
}

export class Tree {
  /**
   * @param {Blocks} shape
   * @param {Columns} columns
   * @param {string} side of a diff that gives the widths: "old", "new" or "both"
   * @param {(block: number) => number[]} ownedCells those with metadata that a block shows
   */
  constructor(shape, { now, old, waiting }, side, ownedCells) {
    this.shape = shape;
    this.side = side;
    this.links = linkChildren(shape);
    this.now = now;
    this.old = old;
    this.waiting = waiting;
    this.ownedCells = ownedCells;
    /** The stacks run from a function to its callers, which have no Self here. */
    this.isTurned = false;
    const sides = !old || side === "new" ? [now] : side === "old" ? [old] : [now, old];
    const isPlain = sides.length === 1 && !sides[0].ending.some((weight) => weight < 0);
    /** @param {number} _ @param {number} block */
    const larger = (_, block) =>
      Math.max(Math.abs(sides[0].ending[block]), Math.abs(sides[sides.length - 1].ending[block]));
    /** A negative weight takes the room of its magnitude. */
    this.room = isPlain ? { ...sides[0] } : accumulate(shape, now.ending.map(larger));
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
   * @param {boolean} [needsWidth] otherwise, it also goes through blocks that weigh nothing
   */
  follow(functions, needsWidth = true) {
    const { first, next } = this.links;
    let block = 0;
    for (const fn of functions) {
      let child = first[block];
      while (child && this.shape.fn[child] !== fn) child = next[child];
      if (!child || (needsWidth && !this.room.total[child])) break;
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
    const outermost = (this.outermost ??= outermostBlocks(
      this.shape,
      this.shape.fn,
      functionCount,
    ));
    const self = new Float64Array(functionCount);
    const total = new Float64Array(functionCount);
    for (let block = 1; block < outermost.length; block++) {
      self[this.shape.fn[block]] += column.self[block];
      if (outermost[block] === block) total[this.shape.fn[block]] += column.total[block];
    }
    return { ending: self, self, total };
  }
}
