// What the tooltip and Details say of a frame.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { foldedLines } from "../../src/render/viewer/export.js";
import { everyMetric, factsOfBlock, factsOfFunction } from "../../src/render/viewer/facts.js";
import { weighLines } from "../../src/render/viewer/lines.js";
import { neighbourTree } from "../../src/render/viewer/neighbours.js";
import { perfScript, randomSource } from "./inputs.js";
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

/** perf's text for a sample of `f` in a module, on a line. */
const sampleIn = (module, line, weight = 1) =>
  `a 1 1.0: ${weight} cycles:\n\t1 f (${module})\n  a.c:${line}\n\n`;

/** What Details says of `f` as a function and as a block, and its colour. */
function lookOfF(app) {
  const fn = app.selection.functionNamed("f");
  const places = [
    Object.fromEntries(factsOfFunction(app, fn).place),
    rowsAt(app, app.selection.tree, "f"),
  ];
  return {
    places: places.map(({ Module, Kind }) => `${Module} ${Kind}`),
    color: app.painter.colorOf(app.selection.functions, fn, fn),
  };
}

test("a function has the kind, module and colour of its heaviest own code", async () => {
  const own = sampleIn("/z", 7, 2) + sampleIn("/z", 8, 2);
  const all = sampleIn("inlined", 1, 9) + sampleIn("/a", 2, 3) + own;
  const look = lookOfF(await open(all, "--no-comm"));
  assert.deepEqual(look.places, ["/z native", "/z native"]);
  assert.deepEqual(look, lookOfF(await open(own, "--no-comm")));
});

test("in a diff, a function has the new side's module", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "prof-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "old"), sampleIn("/a", 1, 9));
  const options = ["--to=svg", "--no-comm", join(folder, "old"), "-"];
  const app = await openModel(prof(sampleIn("/z", 1), "diff", ...options));
  assert.deepEqual(lookOfF(app).places, ["/z native", "/z native"]);
});

test("--reverse leaves Self, lines, callers and callees as they are", async () => {
  const input = perfScript(randomSource(1));
  const summary = ({ profile, selection }) =>
    profile.names.map((name, fn) => [
      name,
      selection.functions.now.self[fn],
      weighLines(selection, fn, -1),
      foldedLines(neighbourTree(profile, selection.uprightTree, fn, true), profile.names, 1),
    ]);
  for (const options of [[], ["--group-by=thread"]]) {
    const [plain, reversed] = [
      await open(input, ...options),
      await open(input, "--reverse", ...options),
    ];
    assert.deepEqual(summary(reversed), summary(plain));
    plain.state.steps = reversed.state.steps = ["root:eval"];
    if (!options.length) assert.deepEqual(summary(reversed), summary(plain));
    plain.state.steps = reversed.state.steps = [];
    reversed.state.invert = true;
    assert.deepEqual(
      foldedLines(reversed.selection.tree, reversed.profile.names, 1),
      foldedLines(plain.selection.tree, plain.profile.names, 1),
    );
  }
});

test("under --reverse a frame has the Self and metadata that Invert gives it", async () => {
  const input = 'main;hot 6 {"rows":7}\nmain 2\n';
  const [inverted, reversed] = [await open(input), await open(input, "--reverse")];
  inverted.state.invert = true;
  for (const path of [["hot"], ["hot", "main"], ["main"]])
    assert.deepEqual(
      rowsAt(reversed, reversed.selection.tree, ...path),
      rowsAt(inverted, inverted.selection.tree, ...path),
    );
});
