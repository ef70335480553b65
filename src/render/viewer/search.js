// Which functions a search matches, and where they are in a tree.

/** @import { Tree } from "./tree.js" */

/** @typedef {{matches: Uint8Array, error: string}} Search */

/** @type {Record<string, string>} */
const POSIX_CLASSES = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  blank: " \\t",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@\\[-`{-~",
  space: " \\t-\\r",
  upper: "A-Z",
  xdigit: "0-9a-fA-F",
};

/** The edges of words, and the start of a bound such as {,3}. @type {Record<string, string>} */
const RESPELLED = { "\\<": "\\b(?=\\w)", "\\>": "\\b(?<=\\w)", "{": "{0" };

/**
 * A POSIX extended expression as JavaScript spells it. They differ mostly in brackets.
 * @param {string} text
 * @param {string} flags
 */
export function posixPattern(text, flags) {
  /** @param {string} part @param {string | undefined} name */
  const member = (part, name) => {
    if (name && !Object.hasOwn(POSIX_CLASSES, name)) throw new SyntaxError(`Unknown class ${part}`);
    return name ? POSIX_CLASSES[name] : `\\${part}`;
  };
  const source = text.replace(
    /\\[^]|\{(?=,\d+\})|\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]/g,
    (token, negation, members) => {
      if (members !== undefined)
        return `[${negation}${members.replace(/\[:(\w+):\]|[\\\][]/g, member)}]`;
      return RESPELLED[token] ?? token;
    },
  );
  return new RegExp(source, `s${flags}`);
}

/**
 * Text is looked for as it is; only if no name has it, or when asked, is it a regular expression.
 * Case matters once the text has a capital.
 * @param {{names: string[], captions: string[]}} profile
 * @param {string} text
 * @param {boolean} isRegex
 * @returns {Search}
 */
export function searchNames({ names, captions }, text, isRegex) {
  const flags = /(?<!\\)\p{Lu}|\[:(upper|lower):\]/u.test(text) ? "" : "i";
  /** @param {string[]} texts @param {RegExp} pattern */
  const matching = (texts, pattern) => Uint8Array.from(texts, (name) => Number(pattern.test(name)));
  const literal = matching(
    captions,
    new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), flags),
  );
  if (!isRegex && literal.includes(1)) return { matches: literal, error: "" };
  try {
    return { matches: matching(names, posixPattern(text, flags)), error: "" };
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
