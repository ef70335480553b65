// The view Sandwich: all functions, and the chosen one between its callers and its callees.

import { h } from "./dom.js";
import { factsOfBlock } from "./facts.js";
import { FlameGraph } from "./flame_view.js";
import { FunctionTable } from "./function_table.js";
import { neighbourTree } from "./neighbours.js";
/** @import { App } from "./app.js" */

export class SandwichView {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.table = new FunctionTable(app);
    this.graphs = ["Callers", "Callees"].map((label) => this.makeGraph(label));
    const halves = this.graphs.map((graph, i) =>
      h("div", { class: "half" }, h("h2", {}, i ? "Callees" : "Callers"), graph.element),
    );
    this.element = h(
      "div",
      { class: "sandwich" },
      this.table.element,
      h("div", { class: "halves" }, ...halves),
    );
  }

  /** @param {string} label */
  makeGraph(label) {
    /** @type {FlameGraph} */
    const graph = new FlameGraph(this.app, label, {
      choose: (block) =>
        block && graph.scene && this.app.pinFunction(graph.scene.tree.shape.fn[block]),
      move: (cursor) => {
        if (!graph.scene || !cursor) return;
        graph.show({ ...graph.scene, cursor });
        this.app.announce(factsOfBlock(this.app, graph.scene.tree, cursor));
      },
    });
    return graph;
  }

  update() {
    const { state, selection } = this.app;
    this.table.update();
    const fn = state.function
      ? selection.functionNamed(state.function)
      : (this.table.order[0] ?? -1);
    this.table.highlight(fn);
    const tree = selection.uprightTree;
    const trees = selection.memo.get("sandwich", [tree, fn], () =>
      [true, false].map((wantsCallers) => neighbourTree(this.app.profile, tree, fn, wantsCallers)),
    );
    this.graphs.forEach((graph, i) =>
      graph.show({
        tree: trees[i],
        zoom: 0,
        cursor: -1,
        byWeight: true,
        icicle: i === 1,
        firstDepth: 1,
      }),
    );
  }
}
