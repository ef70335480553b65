// Random choices in the viewer give what the same options give on the command line.
// ROUNDS=100 tries more of them, and SEED=N others.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { exactTime } from "../../src/render/viewer/amounts.js";
import { foldedLines } from "../../src/render/viewer/export.js";
import { buildHeat } from "../../src/render/viewer/heat.js";
import { weighLines } from "../../src/render/viewer/lines.js";
import { neighbourTree } from "../../src/render/viewer/neighbours.js";
import { chromeTrace, foldedStacks, perfScript, randomSource } from "./inputs.js";
import { fixture, openModel, prof } from "./model.js";

const ROUNDS = Number(process.env.ROUNDS ?? 6);
const SEED = Number(process.env.SEED ?? 1);

const recorded = (path) => () => readFileSync(fixture(path));
const INPUTS = {
  "samples with lines": perfScript,
  slices: chromeTrace,
  "signed fractions": (random) => foldedStacks(random, () => (random.below(900) - 200) / 100),
  "a diff": (random) => foldedStacks(random, () => `${random.below(9)} ${random.below(9)}`),
  pprof: recorded("pprof/allocs.pb.gz"),
  JFR: recorded("jfr/async-both.jfr.gz"),
  "a V8 profile": recorded("cpuprofile/primes.cpuprofile"),
  spans: recorded("jaeger/checkout.json"),
  "a call graph": recorded("callgrind/orchard.callgrind"),
};

const exactly = (text) => `^${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
const timeOption = (range) => ["--time", range.map(exactTime).join("..")];
const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();

/** A function that has weight, and that a pattern can name alone. */
function pickFunction({ profile: { names }, selection }, random) {
  const { total } = selection.functions.now;
  const isAlone = (fn) => names.indexOf(names[fn]) === names.lastIndexOf(names[fn]);
  return random.pick([...names.keys()].filter((fn) => total[fn] && isAlone(fn)));
}

/** Sets the metric, threads and range, and returns the options that do the same. */
function chooseSamples({ profile, state, selection }, { below, pick }) {
  const options = [];
  if (!selection.isDiff) {
    state.metric = pick(profile.metrics.filter(({ weights }) => weights.some(Boolean))).name;
    options.push("--metric", state.metric);
  }
  const busy = [...profile.threads.keys()].filter((thread) => selection.threadTotals[thread]);
  const canTell = busy.length > 1 && new Set(profile.threads).size === profile.threads.length;
  state.threads = canTell && below(2) ? [pick(busy), pick(busy)].map(String) : [];
  for (const thread of state.threads) options.push("--thread", exactly(profile.threads[thread]));
  if (selection.metric.moments?.stamped && below(2)) {
    // An end that falls on a sample's stamp shows whether that is in or out.
    const from = below(2) ? pick(selection.metric.moments.time) : below(profile.duration / 2);
    state.range = [from, from + 1 + below(profile.duration)].map(String);
    options.push(...timeOption(selection.range));
  }
  return options;
}

/** Takes steps, and returns the options for each. */
function chooseSteps(app, random) {
  const { profile, state } = app;
  const stages = [];
  for (let count = random.below(4); count > 0; count--) {
    const kind = random.pick(["focus", "ignore", "root", "hide", "hide"]);
    const fn = pickFunction(app, random);
    if (fn === undefined) break;
    state.steps = [...state.steps, `${kind}:${profile.captions[fn]}`];
    stages.push([`--${kind}`, exactly(profile.names[fn])]);
  }
  state.fold = !random.below(3);
  return state.fold ? [...stages, ["--fold-recursion"]] : stages;
}

/** Each side of a diff is a metric, which `prof collapse` prints alone. */
function checkStacks({ profile, state, selection }, svg) {
  const sides = selection.isDiff ? [profile.baseline, profile.metric] : [selection.metricIndex];
  for (const invert of [true, false]) {
    state.invert = invert;
    const saved = foldedLines(selection.tree, profile.names, selection.metric.scale).join("");
    for (const side of sides) {
      const options = selection.isDiff ? ["--metric", profile.metrics[side].name] : [];
      assert.deepEqual(
        (selection.isDiff ? prof(saved, "collapse", ...options) : saved).split("\n").sort(),
        prof(svg, "collapse", ...options, ...(invert ? ["--reverse"] : []))
          .split("\n")
          .sort(),
      );
    }
  }
}

function checkFunctions({ profile, selection }, report) {
  const { scale } = selection.metric;
  const { self, total } = selection.functions.now;
  const calls = selection.calls?.byFunction;
  const rows = profile.names.map((name, fn) => [
    name,
    self[fn] / scale,
    total[fn] / scale,
    calls?.[fn] ?? 0,
  ]);
  const expected = report
    .filter(({ name }) => name !== "(no stack)" || profile.names.includes(name))
    .map((row) => [row.name, row.self, row.total, (calls && row.calls) ?? 0]);
  const weighs = (row) => row[1] || row[2];
  assert.deepEqual(sorted(rows.filter(weighs)), sorted(expected.filter(weighs)));
}

function checkNeighbours({ profile, selection }, fn, row) {
  for (const side of ["callers", "callees"]) {
    const tree = neighbourTree(profile, selection.uprightTree, fn, side === "callers");
    const weightOf = (block) => tree.now.total[block] / selection.metric.scale;
    const rows = tree
      .children(1, true)
      .map((block) => [profile.names[tree.shape.fn[block]], weightOf(block)]);
    const expected = row[side].map(({ name, weight }) => [name, weight]);
    const weighs = ([, weight]) => weight;
    assert.deepEqual(sorted(rows.filter(weighs)), sorted(expected.filter(weighs)), side);
    assert.equal(weightOf(1), row.total);
  }
}

function checkLines({ profile, selection }, fn, svg) {
  const rows = weighLines(selection, fn, -1).map(({ line, self, total }) => [line, self, total]);
  if (!profile.frames.fn.some((_, frame) => profile.frames.about(frame).line)) return;
  const { functions } = JSON.parse(prof(svg, "source", "--to=json", exactly(profile.names[fn])));
  const expected = functions
    .flatMap(({ lines }) => lines)
    .filter(({ line, self, total }) => line && (self || total))
    .map(({ line, self, total }) => [line, self, total]);
  assert.deepEqual(sorted(rows), sorted(expected));
}

/** The heat map shows all of the time, whatever the range. */
function checkHeat({ selection }, random, svg) {
  const { all, step } = buildHeat(selection, undefined);
  const place = random.pick([...all.keys()].filter((each) => all[each]));
  const options = timeOption([place * step, (place + 1) * step]);
  assert.equal(all[place], JSON.parse(prof(svg, "top", "--to=json", ...options)).total);
  assert.equal(
    all.reduce((sum, weight) => sum + weight),
    selection.tree.now.total[0],
  );
}

/** Each moment is drawn from its stamp on, and about as long as it weighs. */
function checkLanes({ selection }) {
  const { time, weight } = selection.metric.moments;
  const drawn = new Set();
  for (const { moment, start, end } of selection.lanes.list)
    moment.forEach((id, i) => {
      assert.ok(start[i] <= end[i] && (!i || end[i - 1] <= start[i]));
      if (!i || time[moment[i - 1]] !== time[id]) assert.equal(start[i], time[id]);
      assert.ok(end[i] - start[i] <= 1.5 * weight[id]);
      drawn.add(id);
    });
  assert.equal(drawn.size, time.length);
}

function checkChoices(app, random, svg) {
  const { profile, selection } = app;
  checkStacks(app, svg);
  if (selection.isDiff) return;
  const { functions } = JSON.parse(prof(svg, "top", "--to=json", "--limit=0", "--function=."));
  checkFunctions(app, functions);
  const fn = pickFunction(app, random);
  if (fn !== undefined) {
    checkNeighbours(
      app,
      fn,
      functions.find(({ name }) => name === profile.names[fn]),
    );
    checkLines(app, fn, svg);
  }
  if (selection.metric.moments?.stamped && !selection.range) checkHeat(app, random, svg);
}

for (const [name, makeInput] of Object.entries(INPUTS)) {
  test(`choices in ${name}`, async (context) => {
    const random = randomSource(SEED);
    const input = makeInput(random);
    const whole = prof(input, "svg");
    for (let round = 0; round < ROUNDS; round++) {
      const app = await openModel(whole);
      const stages = [chooseSamples(app, random), ...chooseSteps(app, random)];
      if (!app.selection.tree.room.total[0]) continue;
      try {
        checkChoices(
          app,
          random,
          stages.reduce((data, options) => prof(data, "svg", ...options), input),
        );
      } catch (error) {
        context.diagnostic(`after ${JSON.stringify(stages)}`);
        throw error;
      }
    }
  });
}

for (const name of ["samples with lines", "slices", "JFR", "a V8 profile", "spans"]) {
  test(`lanes of ${name} have each moment at its stamp`, async () => {
    const input = INPUTS[name](randomSource(SEED));
    const app = await openModel(prof(input, "svg"));
    const clocks = app.profile.metrics.filter(
      ({ unit, moments }) => unit === "nanoseconds" && moments?.stamped,
    );
    assert.ok(clocks.length);
    for (const clock of clocks) {
      app.state.metric = clock.name;
      checkLanes(app);
    }
  });
}

test("a download reads back, with tiny weights and names that end in numbers", async () => {
  const input = '# prof: {"version":1,"counts":1}\nm;worker 1 0.000000012\nm;worker 2 3\n';
  const { profile, selection } = await openModel(prof(input, "svg"));
  assert.equal(foldedLines(selection.tree, profile.names, selection.metric.scale).join(""), input);
});
