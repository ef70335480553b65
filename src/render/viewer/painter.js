// Gives each frame its colour, and draws it.

import { isNoise, vividChange } from "./changes.js";
import { changeColor, mixColors, themed, waitingColor } from "./colors.js";
/** @import { App } from "./app.js" */
/** @import { Box, Surface } from "./surface.js" */
/** @import { Columns, Tree } from "./tree.js" */

export class Painter {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  /** Whether frames are coloured by how much of them is waiting. */
  get showsWaiting() {
    return this.app.settings.isByKind && this.app.selection.waitingIndex >= 0;
  }

  /** Labels with their colours. @returns {[string, number][]} */
  get legend() {
    const { settings, selection, theme } = this.app;
    if (this.showsWaiting)
      return ["running", "both", "waiting"].map((label, i) => [label, waitingColor(i / 2, theme)]);
    return settings.legend.map(([label, color], i) => [
      label,
      selection.isDiff ? changeColor(i - 1, settings.negate, theme) : themed(color, theme),
    ]);
  }

  /** Call it before drawing: what every frame needs is looked up once. */
  prepare() {
    const { settings, selection, state } = this.app;
    const tree = selection.storedTree;
    /** @type {"self" | "total"} */
    const part = state.change === "self" ? "self" : "total";
    const make = () => vividChange(settings.noise, tree, part, tree.old?.total[0] ?? 0);
    this.scheme = {
      part,
      vivid: selection.memo.get("vivid", [tree, part], make),
      showsWaiting: this.showsWaiting,
    };
  }

  /**
   * @param {Columns} columns
   * @param {number} index
   * @param {number} fn
   * @param {number} [waitingShare] of one stretch of time, in the place of the block's own
   */
  colorOf({ now, old, waiting }, index, fn, waitingShare) {
    const { settings, theme } = this.app;
    const { part = "total", vivid = 1, showsWaiting = false } = this.scheme ?? {};
    if (old) {
      const [before, after] = [old[part][index], now[part][index]];
      return changeColor(
        isNoise(settings.noise, before, after) ? 0 : (after - before) / vivid,
        settings.negate,
        theme,
      );
    }
    if (fn < 0) return theme.root;
    if (showsWaiting && waiting)
      return waitingColor(waitingShare ?? (waiting.total[index] / now.total[index] || 0), theme);
    return themed(parseInt(settings.colors.slice(6 * fn, 6 * fn + 6), 16), theme);
  }

  /**
   * @param {Surface} surface
   * @param {Tree} tree
   * @param {Box} box
   * @param {boolean} isAside it is shown only for what it says of the others
   * @param {number} [waitingShare]
   */
  paint(surface, tree, box, isAside, waitingShare) {
    const { search, theme, profile } = this.app;
    const fn = tree.shape.fn[box.block];
    const isMatch = Boolean(search?.matches[fn]);
    const isFaded = !isMatch && (isAside || Boolean(search && !search.error));
    const color = isMatch ? theme.match : this.colorOf(tree, box.block, fn, waitingShare);
    surface.frame(
      box,
      isFaded ? mixColors(color, theme.ground, 0.6) : color,
      fn < 0 ? "all" : profile.captions[fn],
      isFaded,
    );
  }
}
