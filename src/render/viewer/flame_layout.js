// Where a tree's blocks go in a flame graph.

/** @import { Tree } from "./tree.js" */

/** Narrower blocks are not drawn. */
const LEAST_PIXELS = 0.5;

/**
 * `marks` are the places of matches that are too narrow to draw, and `crowds` are runs of such blocks.
 * @param {Tree} tree
 * @param {number} zoom the block that fills the width
 * @param {number} width in pixels
 * @param {{byWeight: boolean, leastWhole: number, holds: Uint8Array | undefined}} options
 */
export function layOutFlame(tree, zoom, width, { byWeight, leastWhole, holds }) {
  const weight = tree.room.total;
  const scale = width / Math.max(weight[zoom], zoom ? 0 : leastWhole);
  const rows = [0, ...tree.path(zoom)].map((block, depth) => ({ block, depth, x: 0, width }));
  const zoomDepth = rows.length - 1;
  const marks = [];
  const crowds = [];
  for (let i = zoomDepth; i < rows.length; i++) {
    const depth = rows[i].depth + 1;
    let [x, lastMark, crowdStart] = [rows[i].x, -1, rows[i].x];
    for (const block of tree.children(rows[i].block, byWeight)) {
      const size = weight[block] * scale;
      if (size >= LEAST_PIXELS) {
        if (x - crowdStart >= 1) crowds.push({ depth, x: crowdStart, width: x - crowdStart });
        rows.push({ block, depth, x, width: size });
        crowdStart = x + size;
      } else if (holds?.[block] && x - lastMark >= 1) {
        marks.push({ depth, x: (lastMark = x) });
      }
      x += size;
    }
    if (x - crowdStart >= 1) crowds.push({ depth, x: crowdStart, width: x - crowdStart });
  }
  return { rows, marks, crowds, zoomDepth, scale, depth: rows[rows.length - 1].depth + 1 };
}

/**
 * Where a block below the zoomed one starts, however narrow it is: the weight to its left.
 * @param {Tree} tree
 * @param {number} zoom
 * @param {number} block
 * @param {boolean} byWeight
 */
export function offsetOfBlock(tree, zoom, block, byWeight) {
  let offset = 0;
  for (; block !== zoom && block; block = tree.shape.parent[block]) {
    const siblings = tree.children(tree.shape.parent[block], byWeight);
    for (let i = 0; i < siblings.length && siblings[i] !== block; i++)
      offset += tree.room.total[siblings[i]];
  }
  return offset;
}
