// Where a tree's blocks go in a flame graph.

/** @import { Tree } from "./tree.js" */

/** Narrower blocks are not drawn. */
const LEAST_PIXELS = 0.5;

/**
 * `marks` are the places of matches that are too narrow to draw.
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
  for (let i = zoomDepth; i < rows.length; i++) {
    const depth = rows[i].depth + 1;
    let [x, lastMark] = [rows[i].x, -1];
    for (const block of tree.children(rows[i].block, byWeight)) {
      const size = weight[block] * scale;
      if (size >= LEAST_PIXELS) rows.push({ block, depth, x, width: size });
      else if (holds?.[block] && x - lastMark >= 1) marks.push({ depth, x: (lastMark = x) });
      x += size;
    }
  }
  return { rows, marks, zoomDepth, depth: rows[rows.length - 1].depth + 1 };
}
