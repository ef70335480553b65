// What the state chooses of the profile: its tree, weights and metadata, each made when first asked for.

import { chain, foldRecursion, invert, rootAt, shapeOfProfile, without } from "./shape.js";
import { buildLanes, weightsBetween } from "./lanes.js";
import { Tree, weigh } from "./tree.js";
/** @import { Profile } from "./payload.js" */
/** @import { State } from "./state.js" */

/** Keeps one value of each name, for as long as what it depends on is the same. */
class Memo {
  constructor() {
    /** @type {Map<string, {inputs: unknown[], value: any}>} */
    this.kept = new Map();
  }

  /**
   * @template T
   * @param {string} name
   * @param {unknown[]} inputs
   * @param {() => T} make
   * @returns {T}
   */
  get(name, inputs, make) {
    let entry = this.kept.get(name);
    if (!entry?.inputs.every((input, i) => input === inputs[i]))
      this.kept.set(name, (entry = { inputs, value: make() }));
    return entry.value;
  }
}

export class ProfileSelection {
  /**
   * @param {Profile} profile
   * @param {State} state
   */
  constructor(profile, state) {
    this.profile = profile;
    this.state = state;
    this.memo = new Memo();
    this.callsMetric = profile.metrics.findIndex((metric) => metric.name === "calls");
  }

  /** @param {string} name */
  functionNamed(name) {
    return (
      this.memo
        .get("names", [], () => new Map(this.profile.names.map((text, fn) => [text, fn])))
        .get(name) ?? -1
    );
  }

  get isDiff() {
    return this.profile.baseline >= 0;
  }

  get metricIndex() {
    const index = this.profile.metrics.findIndex((metric) => metric.name === this.state.metric);
    return index < 0 || this.isDiff ? this.profile.metric : index;
  }

  get metric() {
    return this.profile.metrics[this.metricIndex];
  }

  /** By thread, whether it is chosen. */
  get threadMask() {
    return this.memo.get("threads", [this.state.threads.join()], () => {
      const mask = new Uint8Array(this.profile.threads.length).fill(
        this.state.threads.length ? 0 : 1,
      );
      for (const thread of this.state.threads) mask[Number(thread)] = 1;
      return mask;
    });
  }

  get lanes() {
    return this.memo.get("lanes", [this.metric], () => buildLanes(this.profile, this.metric));
  }

  /** @returns {number[] | null} */
  get range() {
    const [from, to] = this.state.range.map(Number);
    return to > from && this.metric.moments ? [from, to] : null;
  }

  /**
   * A metric by cell, on the chosen threads and in the chosen time.
   * @param {number} index
   */
  weights(index) {
    const { threadMask, range, profile } = this;
    return this.memo.get(
      `weights ${index}`,
      [threadMask, String(range), range && this.metric],
      () => {
        const all = range
          ? weightsBetween(profile, profile.metrics[index], this.lanes, range)
          : profile.metrics[index].weights;
        return this.state.threads.length
          ? all.map((weight, cell) => weight * threadMask[profile.cells.thread[cell]])
          : all;
      },
    );
  }

  /** With callers towards the root, even while the view is inverted. */
  get uprightShape() {
    const { focus, hide, fold } = this.state;
    return this.memo.get("upright shape", [focus, JSON.stringify(hide), fold], () => {
      let shape = this.memo.get("whole shape", [], () => shapeOfProfile(this.profile));
      if (focus) shape = chain(shape, rootAt(shape, this.functionNamed(focus)));
      if (hide.length)
        shape = chain(
          shape,
          without(
            shape,
            hide.map((name) => this.functionNamed(name)),
          ),
        );
      return fold ? chain(shape, foldRecursion(shape, this.profile.names.length)) : shape;
    });
  }

  /**
   * @param {string} name
   * @param {import("./shape.js").Shape} shape
   */
  treeOf(name, shape) {
    const now = this.weights(this.metricIndex);
    const old = this.isDiff ? this.weights(this.profile.baseline) : null;
    return this.memo.get(
      name,
      [shape, now, old, this.state.side],
      () => new Tree(shape, now, old, this.state.side),
    );
  }

  get uprightTree() {
    return this.treeOf("upright tree", this.uprightShape);
  }

  get tree() {
    if (!this.state.invert) return this.uprightTree;
    const upright = this.uprightShape;
    const shape = this.memo.get("inverted shape", [upright], () =>
      chain(
        upright,
        invert(
          upright,
          [...new Set(upright.blockOf)].filter((block) => block >= 0),
        ),
      ),
    );
    return this.treeOf("inverted tree", shape);
  }

  /**
   * Any metric by block.
   * @param {number} index
   * @param {Tree} tree
   */
  column(index, { shape }) {
    const weights = this.weights(index);
    return this.memo.get(`column ${index}`, [shape, weights], () => weigh(shape, weights));
  }

  /** @param {number} cell */
  functionOfCell(cell) {
    const { frames, nodes, cells } = this.profile;
    return frames.fn[nodes.frame[cells.node[cell]]];
  }

  /** How often each block and each function was called, or null if the profile does not say. */
  get calls() {
    if (this.callsMetric < 0 || this.callsMetric === this.metricIndex) return null;
    const { shape } = this.tree;
    const weights = this.weights(this.callsMetric);
    return this.memo.get("calls", [shape, weights], () => {
      const byBlock = new Float64Array(shape.parent.length);
      const byFunction = new Float64Array(this.profile.names.length);
      weights.forEach((calls, cell) => {
        const [block, fn] = [shape.blockOf[cell], this.functionOfCell(cell)];
        if (block >= 0) byFunction[fn] += calls;
        if (shape.fn[block] === fn && !this.state.invert) byBlock[block] += calls;
      });
      return { byBlock, byFunction };
    });
  }

  /** Self and total by function. */
  get functions() {
    const tree = this.uprightTree;
    const count = this.profile.names.length;
    return this.memo.get("functions", [tree], () => ({
      now: tree.byFunction(tree.now, count),
      old: tree.old && tree.byFunction(tree.old, count),
    }));
  }

  /** The cells with metadata that the selection holds, by block. */
  get notedCells() {
    const { shape } = this.tree;
    const weights = this.weights(this.metricIndex);
    return this.memo.get("notes", [shape, weights], () => {
      /** @type {Map<number, number[]>} */
      const byBlock = new Map();
      for (const cell of this.profile.cells.metadata.keys()) {
        const block = shape.blockOf[cell];
        const isOutOfRange = !weights[cell] && this.metric.weights[cell];
        if (block < 0 || isOutOfRange || !this.threadMask[this.profile.cells.thread[cell]])
          continue;
        if (!byBlock.get(block)?.push(cell)) byBlock.set(block, [cell]);
      }
      return byBlock;
    });
  }
}
