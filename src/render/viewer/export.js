// The selection as folded stacks.

/** @import { Tree } from "./tree.js" */

/**
 * The lines of the stacks through a block, sorted; in a diff, with both counts.
 * @param {Tree} tree
 * @param {number} top
 * @param {string[]} names
 * @param {number} scale
 */
export function foldedLines(tree, top, names, scale) {
  const spelled = names.map((name) => name.replaceAll(";", ":").replace(/\r\n|[\r\n]/g, " "));
  const sides = tree.old ? [tree.old, tree.now] : [tree.now];
  const { first, next } = tree.links;
  const lines = [];
  const waiting = [
    {
      block: top,
      stack: tree
        .path(top)
        .map((block) => spelled[tree.shape.fn[block]])
        .join(";"),
    },
  ];
  for (let item; (item = waiting.pop());) {
    const { block, stack } = item;
    const counts = sides.map((side) => side.self[block] / scale);
    if (counts.some(Boolean)) lines.push({ stack: block ? stack : "(no stack)", counts });
    for (let child = first[block]; child; child = next[child])
      waiting.push({
        block: child,
        stack: (block ? `${stack};` : "") + spelled[tree.shape.fn[child]],
      });
  }
  return lines
    .sort((a, b) => (a.stack < b.stack ? -1 : 1))
    .map(({ stack, counts }) => `${stack} ${counts.join(" ")}\n`);
}
