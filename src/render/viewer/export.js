// The selection as folded stacks.

import { plainNumber } from "./amounts.js";
/** @import { Tree } from "./tree.js" */

/**
 * Its lines, sorted; in a diff, with both counts.
 * @param {Tree} tree
 * @param {string[]} names
 * @param {number} scale
 */
export function foldedLines(tree, names, scale) {
  const spelled = names.map((name) => name.replaceAll(";", ":").replace(/\r\n|[\r\n]/g, " "));
  const sides = tree.old ? [tree.old, tree.now] : [tree.now];
  const { first, next } = tree.links;
  /** Functions of one name share a line. @type {Map<string, number[]>} */
  const lines = new Map();
  const waiting = [{ block: 0, stack: "(no stack)" }];
  for (let item; (item = waiting.pop());) {
    const { block, stack } = item;
    if (sides.some((side) => side.ending[block]))
      lines.set(
        stack,
        sides.map((side, i) => side.ending[block] + (lines.get(stack)?.[i] ?? 0)),
      );
    for (let child = first[block]; child; child = next[child])
      waiting.push({
        block: child,
        stack: (block ? `${stack};` : "") + spelled[tree.shape.fn[child]],
      });
  }
  const texts = [...lines]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(
      ([stack, counts]) =>
        `${stack} ${counts.map((count) => plainNumber(count / scale)).join(" ")}\n`,
    );
  const readsAsDiff =
    !tree.old && lines.size && [...lines.keys()].every((stack) => /\s-?[\d.]+$/.test(stack));
  return readsAsDiff ? ['# prof: {"version":1,"counts":1}\n', ...texts] : texts;
}
