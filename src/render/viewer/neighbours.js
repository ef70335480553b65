// A function's callers and callees, as trees. Their first rows are what `prof top --function` lists:
// each call with the stacks that make it, counted once. Under recursion one stack makes several
// calls, so a row may weigh more than the function does.

import { MOST_TURNED_STEPS, ShapeBuilder, outermostBlocks } from "./shape.js";
import { Tree, accumulate, mapColumns } from "./tree.js";
/** @import { Profile } from "./payload.js" */
/** @import { Column } from "./tree.js" */

/** The function's own block, in both trees. */
const CENTRE = 1;

/**
 * The blocks at which a stack first makes each call to the function, or from it.
 * @param {Profile} profile
 * @param {Tree} tree
 * @param {number} fn
 * @param {boolean} isToIt
 */
function firstCalls({ names }, { shape }, fn, isToIt) {
  const none = names.length;
  const others = shape.fn.map((own, block) => {
    const caller = block ? shape.fn[shape.parent[block]] : -1;
    return caller < 0 || (isToIt ? own : caller) !== fn ? none : isToIt ? caller : own;
  });
  const outermost = outermostBlocks(shape, others, none + 1);
  const calls = [];
  for (let block = 1; block < others.length; block++)
    if (others[block] !== none && outermost[block] === block) calls.push(block);
  return calls;
}

/**
 * @param {Profile} profile
 * @param {Tree} tree upright
 * @param {number} fn
 * @param {boolean} wantsCallers
 */
export function neighbourTree(profile, tree, fn, wantsCallers) {
  const { shape, links } = tree;
  const builder = new ShapeBuilder(profile);
  /** @type {number[]} */
  const own = [];
  for (let block = 1; block < shape.fn.length; block++) if (shape.fn[block] === fn) own.push(block);
  for (const block of own) builder.child(0, shape, block);
  const calls = firstCalls(profile, tree, fn, wantsCallers);
  const most = Math.max(MOST_TURNED_STEPS / calls.length, 16);
  /** Pairs of a block of the upright tree and the twin that takes its weight. @type {number[]} */
  const pairs = [];
  /** Likewise, where a huge tree is cut, and the twin takes all that is below too. @type {number[]} */
  const wholePairs = [];
  for (const call of calls) {
    if (wantsCallers) {
      let twin = CENTRE;
      for (
        let block = shape.parent[call], steps = 0;
        block && steps++ < most;
        block = shape.parent[block]
      )
        twin = builder.child(twin, shape, block);
      wholePairs.push(call, twin);
      continue;
    }
    const waiting = [call, CENTRE];
    for (let steps = 0; waiting.length; steps++) {
      const [block, above] = waiting.splice(-2);
      const twin = builder.child(above, shape, block);
      (steps < most ? pairs : wholePairs).push(block, twin);
      for (let child = steps < most ? links.first[block] : 0; child; child = links.next[child])
        waiting.push(child, twin);
    }
  }
  const blocks = builder.finish();

  /** @param {Column} from */
  const carry = (from) => {
    const ending = new Float64Array(blocks.parent.length);
    for (let i = 0; i < pairs.length; i += 2) ending[pairs[i + 1]] += from.self[pairs[i]];
    const self = ending.slice();
    for (let i = 0; i < wholePairs.length; i += 2)
      ending[wholePairs[i + 1]] += from.total[wholePairs[i]];
    const whole = tree.byFunction(from, profile.names.length);
    const inCalls = ending.reduce((sum, weight) => sum + weight, 0);
    self[CENTRE] = whole.self[fn];
    ending[CENTRE] = wantsCallers ? Math.max(whole.total[fn] - inCalls, 0) : whole.self[fn];
    const { total } = accumulate(blocks, ending);
    return { ending, self, total, own: whole.total[fn] };
  };
  /** @param {number} twin */
  const ownedCells = (twin) =>
    (twin === CENTRE ? own : pairs.filter((_, i) => i % 2 === 0 && pairs[i + 1] === twin)).flatMap(
      tree.ownedCells,
    );
  const columns = mapColumns(tree, carry);
  const result = new Tree(blocks, columns, tree.side, ownedCells);
  result.isTurned = wantsCallers;
  result.room.total = result.room.total.slice();
  for (const column of /** @type {ReturnType<typeof carry>[]} */ (Object.values(columns)))
    column?.total.fill(column.own, 0, CENTRE + 1);
  return result;
}
