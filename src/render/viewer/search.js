// Which functions a search matches, and where they are in a tree.

/** @import { Tree } from "./tree.js" */

/** @typedef {{matches: Uint8Array, error: string}} Search */

/**
 * Text is looked for as it is; only if no name has it, or when asked, is it a regular expression.
 * Case matters once the text has a capital.
 * @param {string[]} names
 * @param {string} text
 * @param {boolean} isRegex
 * @returns {Search}
 */
export function searchNames(names, text, isRegex) {
  const flags = /(?<!\\)\p{Lu}/u.test(text) ? "" : "i";
  /** @param {RegExp} pattern */
  const matching = (pattern) => Uint8Array.from(names, (name) => Number(pattern.test(name)));
  const literal = matching(new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), flags));
  if (!isRegex && literal.includes(1)) return { matches: literal, error: "" };
  try {
    return { matches: matching(new RegExp(text, flags)), error: "" };
  } catch (error) {
    const reason = String(error).split(": ").pop();
    return {
      matches: literal.fill(0),
      error: `${isRegex ? "Invalid" : "No match, and an invalid"} regular expression: ${reason}`,
    };
  }
}

/**
 * `weight` counts a match inside another once. `holds` marks the blocks with a match at or below them.
 * @param {Tree} tree
 * @param {Search} search
 */
export function findMatches(tree, { matches }) {
  const { parent, fn } = tree.shape;
  const width = tree.room.total;
  const isInside = new Uint8Array(parent.length);
  const holds = new Uint8Array(parent.length);
  const isSeen = new Uint8Array(matches.length);
  const blocks = [];
  let [weight, oldWeight, functions] = [0, 0, 0];
  for (let block = 1; block < parent.length; block++) {
    isInside[block] = isInside[parent[block]];
    if (!matches[fn[block]] || !width[block]) continue;
    blocks.push(block);
    functions += 1 - isSeen[fn[block]];
    isSeen[fn[block]] = 1;
    for (let above = block; above && !holds[above]; above = parent[above]) holds[above] = 1;
    if (isInside[block]) continue;
    isInside[block] = 1;
    weight += tree.now.total[block];
    oldWeight += tree.old?.total[block] ?? 0;
  }
  return { blocks, holds, isInside, weight, oldWeight, functions };
}
