// The lines of source that a block or a function ran on, with their weights.

import { outermostBlocks } from "./shape.js";
import { accumulate, sumInto } from "./tree.js";
/** @import { ProfileSelection } from "./selection.js" */

/** @typedef {{file: string, line: number, self: number, total: number}} Line */

/**
 * In order of file and line, as `prof source` gives them: a stack counts once in a line's total.
 * @param {ProfileSelection} selection
 * @param {number} fn
 * @param {number} block of the upright tree, or -1 for the function everywhere
 * @returns {Line[]}
 */
export function weighLines(selection, fn, block) {
  const { profile, uprightShape: shape } = selection;
  const { nodes, frames, cells } = profile;
  const weights = selection.weights(selection.metricIndex);
  const { ending, total } = selection.memo.get("node weights", [shape, weights], () => {
    const kept = cells.node.map((node, cell) => (shape.blockOf[cell] < 0 ? -1 : node));
    return accumulate(nodes, sumInto(kept, weights, nodes.parent.length));
  });
  /** Number 0 stands for every node that is not asked for. @type {Line[]} */
  const lines = [{ file: "", line: 0, self: 0, total: 0 }];
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const lineOfNode = nodes.frame.map((frame, node) => {
    const shownAt = shape.blockOfNode[node];
    if (frames.fn[frame] !== fn || shape.fn[shownAt] !== fn || (block >= 0 && shownAt !== block))
      return 0;
    const { file, line } = frames.about(frame);
    const key = `${line} ${file}`;
    if (line && !numbers.has(key))
      numbers.set(key, lines.push({ file, line, self: 0, total: 0 }) - 1);
    return numbers.get(key) ?? 0;
  });
  if (!numbers.size) return [];
  const outermost = outermostBlocks(nodes, lineOfNode, lines.length);
  // A hidden callee's weight is its caller's own.
  const owner = new Int32Array(lineOfNode.length);
  for (let node = 1; node < owner.length; node++) {
    const isHidden = shape.fn[shape.blockOfNode[node]] !== frames.fn[nodes.frame[node]];
    owner[node] = isHidden ? owner[nodes.parent[node]] : lineOfNode[node];
    lines[owner[node]].self += ending[node];
    if (outermost[node] === node) lines[lineOfNode[node]].total += total[node];
  }
  return lines
    .filter((line, i) => i && (line.self || line.total))
    .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}
