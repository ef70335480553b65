// What the tooltip and Details say of a frame.
import assert from "node:assert/strict";
import { test } from "node:test";
import { everyMetric, factsOfBlock, factsOfFunction } from "../../src/render/viewer/facts.js";
import { neighbourTree } from "../../src/render/viewer/neighbours.js";
import { fixture, openModel, prof } from "./model.js";

const open = (input, ...options) => openModel(prof(input, "svg", ...options));

/** The rows of the block at the end of a path, with its metadata. */
function rowsAt(app, tree, ...path) {
  const block = tree.follow(path.map((name) => app.selection.functionNamed(name)));
  assert.equal(tree.path(block).length, path.length);
  const { numbers, place, entries } = factsOfBlock(app, tree, block);
  return {
    ...Object.fromEntries([...numbers, ...place]),
    metadata: entries.map(({ json }) => json),
  };
}

test("in a turned tree, Self and metadata are the function's that ran", async () => {
  const app = await open('main;hot 6 {"rows":7}\nmain 2\n');
  const { profile, selection, state } = app;
  state.invert = true;
  const callers = neighbourTree(
    profile,
    selection.uprightTree,
    selection.functionNamed("hot"),
    true,
  );
  for (const tree of [selection.tree, callers]) {
    const [hot, caller] = [rowsAt(app, tree, "hot"), rowsAt(app, tree, "hot", "main")];
    assert.deepEqual([hot.Self, hot.metadata], ["6 (75.00%)", ['{"rows":7}']]);
    assert.deepEqual([caller.Total, caller.Self, caller.metadata], ["6 (75.00%)", undefined, []]);
  }
});

test("an inverted diff shows the change in Self", async () => {
  const app = await open("main;hot 1000 2000\nmain 1000 1000\n");
  app.state.invert = true;
  assert.equal(
    rowsAt(app, app.selection.tree, "hot").Self,
    "1,000 → 2,000 (+100.00%, +50.00% of all)",
  );
});

test("a hidden function gives its caller its weight, and not its calls", async () => {
  const slice = (name, ts, dur) => ({ ph: "X", pid: 1, tid: 1, name, ts, dur });
  const app = await open(
    JSON.stringify([slice("main", 0, 10), slice("f", 1, 2), slice("f", 5, 2)]),
  );
  app.state.steps = ["hide:f"];
  const { Self, Calls } = rowsAt(app, app.selection.tree, "main");
  assert.deepEqual([Self, Calls], ["10.00 µs (100.00%)", "1"]);
  const { numbers } = factsOfFunction(app, app.selection.functionNamed("main"));
  assert.equal(Object.fromEntries(numbers).Calls, "1");
});

test("a line is named only where a frame has just one", async () => {
  const sample = (line) =>
    `a 1 1.0: 1 cycles:\n\t1 f (/a)\n  a.c:${line}\n\t1 main (/a)\n  a.c:30\n\n`;
  const app = await open(sample(5) + sample(6), "--no-comm");
  assert.equal(rowsAt(app, app.selection.tree, "main").File, "a.c:30");
  assert.equal(rowsAt(app, app.selection.tree, "main", "f").File, "a.c");
});

test("--countname and --factor leave other metrics alone", async () => {
  const options = ["--metric=samples", "--countname=ticks", "--factor=2"];
  const app = await open("", fixture("pprof/cpu.pb.gz"), ...options);
  assert.equal(rowsAt(app, app.selection.tree).Total, "76 ticks (100.00%)");
  app.state.metric = "cpu";
  assert.equal(rowsAt(app, app.selection.tree).Total, "380.00 ms (100.00%)");
});

test("a range without a clock splits waiting, and says nothing of other metrics", async () => {
  const app = await open("", fixture("jstack/clients.txt"), "--metric=wall");
  const whole = rowsAt(app, app.selection.tree);
  assert.match(whole.Waiting, /^[1-9]/);
  assert.ok(everyMetric(app, 0, -1).length > 1);
  app.state.range = ["0", String(app.selection.lanes.end)];
  assert.deepEqual(rowsAt(app, app.selection.tree), whole);
  assert.deepEqual(
    everyMetric(app, 0, -1).map(({ name }) => name),
    ["wall"],
  );
});
