// What the state chooses of the profile: its tree, weights and metadata, each made when first asked for.

import { buildLanes, weightsAlong, weightsBetween } from "./lanes.js";
import { markReversed, rootReversed, turnBack } from "./reversed.js";
import { RESHAPINGS, depthsOf, foldRecursion, invert, shapeOfProfile } from "./shape.js";
import { layOutSlices } from "./slices.js";
import { Tree, mapColumns, sumInto, weigh } from "./tree.js";
/** @import { Profile } from "./payload.js" */
/** @import { Shape } from "./shape.js" */
/** @import { State } from "./state.js" */

/**
 * "hide:main" as its two parts.
 * @param {string} step
 */
export function partsOfStep(step) {
  const colon = step.indexOf(":");
  return [step.slice(0, colon), step.slice(colon + 1)];
}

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
    this.callsMetric = profile.metrics.findIndex((metric) => metric.role === "calls");
  }

  /** @param {string} caption */
  functionNamed(caption) {
    /** Of two with one caption, the later is on no stack. */
    const make = () =>
      new Map(this.profile.captions.map((text, fn) => /** @type {const} */ ([text, fn])).reverse());
    return this.memo.get("names", [], make).get(caption) ?? -1;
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

  /** The metric of the part of it that is waiting, where it has running too; otherwise -1. */
  get waitingIndex() {
    return this.metric.waiting === this.metricIndex ? -1 : this.metric.waiting;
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

  /** @returns {import("./slices.js").SliceLayout} */
  get sliceLayout() {
    return this.memo.get("slices", [this.shape, this.metric], () => layOutSlices(this));
  }

  /** @returns {number[] | null} */
  get range() {
    const [from, to] = this.state.range.map(Number);
    return to > from && this.metric.moments ? [from, to] : null;
  }

  /**
   * A metric by cell, in the chosen time.
   * @param {number} index
   */
  weightsInRange(index) {
    const { range, profile } = this;
    const metric = profile.metrics[index];
    if (!range) return metric.weights;
    const inputs = [String(range), this.metric];
    return this.memo.get(`range ${index}`, inputs, () => {
      if (this.metric.moments?.stamped) return weightsBetween(metric, range);
      const shown = weightsAlong(this.metric, this.lanes, range);
      if (metric === this.metric) return shown;
      // Waiting has the share that it has of the whole cell. Other metrics have no place on this axis.
      return shown.map((weight, cell) =>
        index === this.waitingIndex && weight
          ? weight * (metric.weights[cell] / this.metric.weights[cell]) || 0
          : 0,
      );
    });
  }

  /**
   * Whether it is known how much of a metric lies in the range.
   * @param {number} index
   */
  followsRange(index) {
    const { moments } = this.profile.metrics[index];
    return (
      !this.range ||
      index === this.metricIndex ||
      Boolean(this.metric.moments?.stamped && moments?.stamped)
    );
  }

  /**
   * The same on the chosen threads.
   * @param {number} index
   */
  weights(index) {
    const { threadMask, profile } = this;
    const all = this.weightsInRange(index);
    if (!this.state.threads.length) return all;
    return this.memo.get(`weights ${index}`, [all, threadMask], () =>
      all.map((weight, cell) => weight * threadMask[profile.cells.thread[cell]]),
    );
  }

  /** The way round that the file has its stacks, even while the view is inverted. */
  get storedShape() {
    const { profile, state } = this;
    return this.memo.get("stored shape", [JSON.stringify(state.steps), state.fold], () => {
      let shape = this.memo.get("whole shape", [], () => shapeOfProfile(profile));
      for (const [kind, name] of state.steps.map(partsOfStep))
        if (kind === "root" && profile.isReversed)
          shape = rootReversed(profile, shape, this.functionNamed(name));
        else if (Object.hasOwn(RESHAPINGS, kind))
          shape = RESHAPINGS[kind](profile, shape, this.functionNamed(name));
      if (state.fold) shape = foldRecursion(profile, shape);
      return profile.isReversed ? markReversed(profile, shape) : shape;
    });
  }

  /** The other way round. */
  get turnedShape() {
    const { profile, storedShape } = this;
    const turn = profile.isReversed ? turnBack : invert;
    return this.memo.get("turned shape", [storedShape], () => turn(profile, storedShape));
  }

  get shape() {
    return this.state.invert ? this.turnedShape : this.storedShape;
  }

  get depths() {
    return this.memo.get("depths", [this.shape], () => depthsOf(this.shape));
  }

  /**
   * @param {string} name
   * @param {Shape} shape
   */
  treeOf(name, shape) {
    const indices = [this.metricIndex, this.profile.baseline, this.waitingIndex];
    const weights = indices.map((index) => (index < 0 ? null : this.weights(index)));
    return this.memo.get(name, [shape, ...weights, this.state.side], () => {
      const [now, old, waiting] = weights.map((each) => each && weigh(shape, each));
      const columns = { now: /** @type {import("./tree.js").Column} */ (now), old, waiting };
      const tree = new Tree(
        shape,
        columns,
        this.state.side,
        (block) => this.annotatedCells(shape).get(block) ?? [],
      );
      tree.isTurned = shape.isInverted;
      return tree;
    });
  }

  get storedTree() {
    return this.treeOf("stored tree", this.storedShape);
  }

  get turnedTree() {
    return this.treeOf("turned tree", this.turnedShape);
  }

  /** With callers towards the root. */
  get uprightTree() {
    return this.profile.isReversed ? this.turnedTree : this.storedTree;
  }

  get tree() {
    return this.state.invert ? this.turnedTree : this.storedTree;
  }

  /** @param {number} cell */
  functionOfCell(cell) {
    const { frames, nodes, cells } = this.profile;
    return frames.fn[nodes.frame[cells.node[cell]]];
  }

  /** How often each block and each function was called, or null if the profile does not say. */
  get calls() {
    if (this.callsMetric < 0 || this.callsMetric === this.metricIndex) return null;
    const { shape } = this;
    const weights = this.weights(this.callsMetric);
    return this.memo.get("calls", [shape, weights], () => {
      const byBlock = new Float64Array(shape.parent.length);
      const byFunction = new Float64Array(this.profile.names.length);
      weights.forEach((calls, cell) => {
        // The calls of a hidden function are not its caller's.
        const [block, fn] = [shape.ownerOf[cell], this.functionOfCell(cell)];
        if (shape.fn[block] !== fn) return;
        byFunction[fn] += calls;
        byBlock[block] += calls;
      });
      return { byBlock, byFunction };
    });
  }

  /** Self and total by function. */
  get functions() {
    const tree = this.storedTree;
    return this.memo.get("functions", [tree], () =>
      mapColumns(tree, (column) => tree.byFunction(column, this.profile.names.length)),
    );
  }

  /** By thread: the chosen metric in the chosen time, after the steps. */
  get threadTotals() {
    const { profile, storedShape } = this;
    const weights = this.weightsInRange(this.metricIndex);
    return this.memo.get("thread totals", [weights, storedShape], () => {
      const threads = profile.cells.thread.map((thread, cell) =>
        storedShape.blockOf[cell] < 0 ? -1 : thread,
      );
      return sumInto(threads, weights, profile.threads.length);
    });
  }

  /** By cell, whether it has a slice in the chosen time. */
  get hasSlice() {
    const { slices, cells } = this.profile;
    const [from, to] = this.range ?? [-Infinity, Infinity];
    return this.memo.get("cells with slices", [from, to, this.metric], () => {
      const found = new Uint8Array(cells.node.length);
      slices.cell.forEach((cell, i) => {
        if (
          slices.metric[i] === this.metricIndex &&
          slices.start[i] < to &&
          slices.start[i] + slices.length[i] >= from
        )
          found[cell] = 1;
      });
      return found;
    });
  }

  /**
   * The cells with metadata that the selection holds, by the block that shows it.
   * @param {Shape} shape
   */
  annotatedCells(shape) {
    const weights = this.weights(this.metricIndex);
    return this.memo.get(`annotated ${shape.isInverted}`, [shape, weights], () => {
      /** @type {Map<number, number[]>} */
      const byBlock = new Map();
      const { hasSlice, threadMask, range, profile } = this;
      const all = this.metric.weights;
      for (const cell of profile.cells.metadata.keys()) {
        const block = shape.ownerOf[cell];
        const isOutOfRange =
          range && !weights[cell] && !hasSlice[cell] && (all[cell] || profile.slices.cell.length);
        if (block < 0 || isOutOfRange || !threadMask[profile.cells.thread[cell]]) continue;
        if (!byBlock.get(block)?.push(cell)) byBlock.set(block, [cell]);
      }
      return byBlock;
    });
  }
}
