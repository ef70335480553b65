// The lines of source that a block or a function ran on, with their weights.

import { firstOfStacks } from "./reversed.js";
import { onward, outermostBlocks } from "./shape.js";
import { accumulate, sumInto } from "./tree.js";
/** @import { Profile } from "./payload.js" */
/** @import { ProfileSelection } from "./selection.js" */
/** @import { Shape } from "./shape.js" */

/** @typedef {{file: string, line: number, self: number, total: number}} Line */

/**
 * The profile's nodes, which know their lines, reshaped as the blocks were. A hidden node has an
 * ancestor as its stand-in, which takes its weight and its children. Of a recursion that was folded,
 * the inner call stays, as its line is the one that ran.
 * @param {Profile} profile
 * @param {Shape} shape
 */
function reshapeNodes(profile, shape) {
  const { nodes, frames, cells } = profile;
  const { blockOfNode } = shape;
  const parent = new Int32Array(nodes.parent.length);
  const standIn = new Int32Array(parent.length);
  for (let node = 1; node < parent.length; node++) {
    const block = blockOfNode[node];
    let above = (parent[node] = standIn[nodes.parent[node]]);
    if (block <= 0) continue;
    const isKept = shape.parent[block] === Math.max(blockOfNode[above], 0);
    while (!isKept && above && blockOfNode[above] !== block) above = parent[above];
    const isInner =
      !isKept && !profile.isReversed && frames.fn[nodes.frame[node]] === shape.fn[block];
    if (isInner) parent[node] = parent[above];
    standIn[node] = isKept || isInner ? node : above;
  }
  const nodeOfCell = cells.node.map((node, cell) => {
    const block = shape.blockOf[cell];
    let kept = standIn[node];
    // Root cuts a reversed stack short.
    while (block > 0 && kept && blockOfNode[kept] !== block) kept = parent[kept];
    return block < 0 ? -1 : kept;
  });
  const ranIn = profile.isReversed
    ? onward(nodeOfCell, firstOfStacks(profile, { parent, frame: nodes.frame }))
    : null;
  return { parent, nodeOfCell, ranIn };
}

/**
 * In order of file and line, as `prof source` gives them: a stack counts once in a line's total.
 * @param {ProfileSelection} selection
 * @param {number} fn
 * @param {number} block of the stored tree, or -1 for the function everywhere
 * @returns {Line[]}
 */
export function weighLines(selection, fn, block) {
  const { profile, memo, storedShape: shape } = selection;
  const { nodes, frames } = profile;
  /** Number 0 stands for every node that is not asked for. @type {Line[]} */
  const lines = [{ file: "", line: 0, self: 0, total: 0 }];
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const lineOfNode = nodes.frame.map((frame, node) => {
    if (frames.fn[frame] !== fn || (block >= 0 && shape.blockOfNode[node] !== block)) return 0;
    const { file, line } = frames.about(frame);
    const key = `${line} ${file}`;
    if (line && !numbers.has(key))
      numbers.set(key, lines.push({ file, line, self: 0, total: 0 }) - 1);
    return numbers.get(key) ?? 0;
  });
  if (!numbers.size) return [];
  const weights = selection.weights(selection.metricIndex);
  const tree = memo.get("reshaped nodes", [shape], () => reshapeNodes(profile, shape));
  const { self, total } = memo.get("node weights", [tree, weights], () => {
    const column = accumulate(tree, sumInto(tree.nodeOfCell, weights, tree.parent.length));
    if (tree.ranIn) column.self = sumInto(tree.ranIn, weights, tree.parent.length);
    return column;
  });
  const outermost = outermostBlocks(tree, lineOfNode, lines.length);
  lineOfNode.forEach((number, node) => {
    lines[number].self += self[node];
    if (outermost[node] === node) lines[number].total += total[node];
  });
  return lines
    .filter((line, i) => i && (line.self || line.total))
    .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}
