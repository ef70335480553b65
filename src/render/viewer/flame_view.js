// A flame graph or an icicle, with its pointer and keyboard handling.

import { NO_STEP } from "./address.js";
import { cssColor } from "./colors.js";
import { factsOfBlock } from "./facts.js";
import { layOutFlame, offsetOfBlock } from "./flame_layout.js";
import { Surface } from "./surface.js";
/** @import { App } from "./app.js" */
/** @import { Tree } from "./tree.js" */

/**
 * @typedef {object} FlameScene
 * @property {Tree} tree
 * @property {number} zoom
 * @property {number} cursor the block with a ring around it, or -1
 * @property {boolean} byWeight
 * @property {boolean} icicle
 * @property {number} firstDepth 1 leaves out the root
 */

export class FlameGraph {
  /**
   * @param {App} app
   * @param {string} label
   * @param {{choose: (block: number) => void, move: (block: number) => void}} actions
   */
  constructor(app, label, actions) {
    this.app = app;
    this.actions = actions;
    this.surface = new Surface(app, label, () => this.draw());
    this.element = this.surface.element;
    /** @type {FlameScene | null} */
    this.scene = null;
    /** @type {ReturnType<typeof layOutFlame> | null} */
    this.layout = null;
    this.laidOutFor = "";
    this.extent = 0;
    /** How far it is scrolled. The element cannot tell, as a change of its height scrolls it too. */
    this.fromRoot = 0;
    /** What has been scrolled into sight. */
    this.revealed = { zoom: 0, cursor: -1, icicle: false };
    this.element.addEventListener("mousemove", (event) => {
      const box = this.surface.boxAt(event);
      app.hover(box && this.scene ? factsOfBlock(app, this.scene.tree, box.block) : null, event);
    });
    this.element.addEventListener("click", (event) => {
      const box = this.surface.boxAt(event);
      // After the first click of a double click, another frame lies under the pointer.
      if (box && event.detail < 2) actions.choose(box.block);
    });
    this.element.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** @param {FlameScene} scene */
  show(scene) {
    this.scene = scene;
    this.layout = null;
    this.draw();
  }

  /** @param {number} depth */
  yOf(depth) {
    const { icicle, firstDepth } = /** @type {FlameScene} */ (this.scene);
    const offset = (depth - firstDepth) * this.app.settings.rowHeight;
    return icicle ? offset : this.extent - offset - this.app.settings.rowHeight;
  }

  /**
   * Keeps the rows where they are on screen, and the root in sight at first.
   * @param {FlameScene} scene
   */
  arrange({ tree, zoom, cursor, byWeight, icicle, firstDepth }) {
    const { app, surface, element } = this;
    const { rowHeight } = app.settings;
    const { revealed } = this;
    const isTurned = icicle !== revealed.icicle;
    const fromRoot = isTurned ? 0 : this.fromRoot;
    const leastWhole = firstDepth ? 0 : app.whole;
    const layout = layOutFlame(tree, zoom, surface.width, {
      byWeight,
      leastWhole,
      holds: app.matchesIn(tree)?.holds,
    });
    const cursorDepth = cursor > 0 ? tree.path(cursor).length : 0;
    this.extent = Math.max(
      (Math.max(layout.depth, cursorDepth + 1) - firstDepth + 1) * rowHeight,
      surface.height,
    );
    surface.setExtent(this.extent);
    element.scrollTop = icicle ? fromRoot : this.extent - surface.height - fromRoot;
    if (zoom !== revealed.zoom || isTurned) {
      // The zoomed frame needs room for what it calls, but no more than half of the height.
      const callees = Math.min(layout.depth - 1 - layout.zoomDepth, surface.height / rowHeight / 2);
      surface.reveal(this.yOf(layout.zoomDepth + Math.floor(callees)), rowHeight);
      surface.reveal(this.yOf(layout.zoomDepth), rowHeight);
    }
    if (cursor >= 0 && (cursor !== revealed.cursor || isTurned))
      surface.reveal(this.yOf(cursorDepth), rowHeight);
    this.revealed = { zoom, cursor, icicle };
    return layout;
  }

  draw() {
    const { app, surface, scene } = this;
    if (!scene || !surface.width) return;
    const size = `${surface.height} ${surface.width}`;
    if (!this.layout || size !== this.laidOutFor) this.layout = this.arrange(scene);
    this.laidOutFor = size;

    const height = app.settings.rowHeight;
    surface.begin();
    this.fromRoot = scene.icicle ? surface.top : this.extent - surface.bottom;
    for (const { block, depth, x, width } of this.layout.rows) {
      const y = this.yOf(depth);
      if (depth >= scene.firstDepth && surface.shows(y, height))
        app.painter.paint(
          surface,
          scene.tree,
          { block, x, y, width, height },
          depth < this.layout.zoomDepth,
        );
    }
    for (const { depth, x, width } of this.layout.crowds) {
      const y = this.yOf(depth);
      if (!surface.shows(y, height)) continue;
      surface.context.fillStyle = app.theme.line;
      surface.context.fillRect(x, y, width, height - 1);
      surface.context.fillStyle = app.theme.faint;
      if (width > 330)
        surface.context.fillText(
          "Frames too narrow to draw: search, or see Sandwich",
          x + 4,
          y + height * 0.7,
        );
    }
    surface.context.fillStyle = cssColor(app.theme.match);
    for (const { depth, x } of this.layout.marks)
      surface.context.fillRect(Math.min(x, surface.width - 2), this.yOf(depth), 2, height - 1);
    const { tree, zoom, cursor, byWeight } = scene;
    const ringed = surface.boxes.find((box) => box.block === cursor);
    const path = ringed || cursor <= 0 ? [] : tree.path(cursor);
    if (ringed) surface.ring(ringed);
    // A frame that is too narrow to draw still shows where it is.
    if (
      path.length &&
      (!zoom || path.includes(zoom)) &&
      tree.room.total[cursor] * this.layout.scale < 1
    ) {
      const x = Math.min(
        offsetOfBlock(tree, zoom, cursor, byWeight) * this.layout.scale,
        surface.width - 3,
      );
      surface.ring({ block: cursor, x, y: this.yOf(path.length), width: 3, height });
    }
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (!this.scene || event.altKey || event.ctrlKey || event.metaKey) return;
    const { tree, zoom, cursor, icicle, byWeight } = this.scene;
    const block = cursor < 0 ? zoom : cursor;
    const parent = tree.shape.parent[block];
    // From the zoomed frame to the root, only its own path is in sight.
    const zoomPath = [0, ...tree.path(zoom)];
    const place = zoomPath.indexOf(block);
    const siblings = place >= 0 ? [block] : tree.children(parent, byWeight);
    /** @type {Record<string, number | undefined>} */
    const targets = {
      [icicle ? "ArrowDown" : "ArrowUp"]:
        (place >= 0 ? zoomPath[place + 1] : 0) || tree.children(block, true)[0],
      [icicle ? "ArrowUp" : "ArrowDown"]: parent,
      ArrowLeft: siblings[siblings.indexOf(block) - 1],
      ArrowRight: siblings[siblings.indexOf(block) + 1],
      Home: 0,
    };
    if (event.key === "Enter") this.actions.choose(block);
    else if (Object.hasOwn(targets, event.key)) this.actions.move(targets[event.key] ?? block);
    else return;
    event.preventDefault();
  }
}

/** The views Flame and Left heavy. */
export class FlameView {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.graph = new FlameGraph(app, "Flame graph. Arrow keys move, Enter zooms.", {
      choose: (block) => app.zoomTo(block),
      move: (block) => app.pinBlock(block, NO_STEP),
    });
    this.element = this.graph.element;
  }

  update() {
    const { state, selection } = this.app;
    this.graph.show({
      tree: selection.tree,
      zoom: this.app.zoomBlock,
      cursor: this.app.pin?.block ?? -1,
      byWeight: state.view === "left-heavy",
      icicle: state.icicle,
      firstDepth: 0,
    });
  }
}
