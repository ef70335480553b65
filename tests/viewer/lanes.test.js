// Where Time order puts each sample and wait.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tracksOf } from "../../src/render/viewer/tracks.js";
import { ran, waited } from "./inputs.js";
import { fixture, openModel, prof } from "./model.js";

const open = (input, ...options) => openModel(prof(input, "svg", ...options));

/** Each lane's spans, in milliseconds. */
function spansOf({ profile, selection }) {
  return selection.lanes.list.map(({ cell, activity, start, end }) =>
    Array.from(cell, (id, i) => {
      const verb = ["runs", "may wait", "waits"][activity[i]];
      return `${profile.names[selection.functionOfCell(id)]} ${verb} ${start[i] / 1e6}..${end[i] / 1e6}`;
    }),
  );
}

const RUNS_AND_WAITS = ran("f", 0) + waited("f", 10, 40) + ran("f", 40);

test("one stack's running and waiting are told apart without metadata", async () => {
  assert.deepEqual(spansOf(await open(RUNS_AND_WAITS, "-m", "wall", "--no-meta")), [
    ["f runs 0..10", "f waits 10..40", "f runs 40..50"],
  ]);
});

test("a flame chart counts only the waits as waiting, also without metadata", () => {
  assert.match(
    prof(RUNS_AND_WAITS, "svg", "-m", "wall", "--no-meta", "--flamechart", "--static"),
    />f \(50.00 ms, 100.00%, 30.00 ms of it waiting\)/,
  );
});

test("a sample gives way to a wait, which stays where it was", async () => {
  const input = ran("f", 0) + waited("nap", 2, 5) + ran("g", 8) + waited("pause", 9, 50);
  assert.deepEqual(spansOf(await open(input, "-m", "wall")), [
    ["f runs 0..2", "nap waits 2..5", "f runs 5..8", "g runs 8..9", "pause waits 9..50"],
  ]);
});

test("samples with one stamp share the time until the next", async () => {
  assert.deepEqual(spansOf(await open(ran("f", 0) + ran("g", 0) + ran("h", 18))), [
    ["f runs 0..9", "g runs 9..18", "h runs 18..28"],
  ]);
});

/** Samples of one function, 10 ms apart. */
const steadily = (name, from, count) =>
  Array.from({ length: count }, (_, i) => ran(name, from + 10 * i)).join("");

test("samples that overlap get a lane of their own, and stay at their stamps", async () => {
  for (const offset of [0, 3, 5]) {
    const app = await open(steadily("f", 0, 20) + steadily("g", offset, 20));
    const expected = (name, from) =>
      Array.from({ length: 20 }, (_, i) => `${name} runs ${from + 10 * i}..${from + 10 * i + 10}`);
    assert.deepEqual(spansOf(app), [expected("f", 0), expected("g", offset)]);
    assert.equal(app.selection.lanes.end, (200 + offset) * 1e6);
  }
});

test("a sampler's uneven ticks make no second lane", async () => {
  const burst = [0, 1, 1.5, 2, 4, 4.5, 5, 60];
  const burstInStream = [0, 10, 20, 20.1, 20.2, 20.3, 20.4, 20.5, 20.6, 20.7];
  for (let at = 30.4; at < 300; at += 10) burstInStream.push(at);
  for (const stamps of [[0, 19, 20, 30, 48, 49, 50, 70], burst, burstInStream]) {
    const app = await open(stamps.map((at) => ran("f", at)).join(""));
    assert.equal(app.selection.lanes.list.length, 1);
  }
});

test("a trace given twice is as long as once, and has only its slices' rows", async () => {
  const file = fixture("jaeger/checkout.json");
  const [once, twice] = [await open("", file), await open("", file, file)];
  assert.equal(twice.selection.lanes.end, once.selection.lanes.end);
  assert.ok(tracksOf(twice).every(({ strips }) => strips.length === 1));
});

test("what is left of a sample's period is drawn after the waits that interrupt it", async () => {
  const input = ran("f", 0) + waited("nap", 4, 24) + waited("nap", 28, 48) + ran("g", 50);
  assert.deepEqual(spansOf(await open(input, "-m", "wall")), [
    [
      "f runs 0..4",
      "nap waits 4..24",
      "f runs 24..28",
      "nap waits 28..48",
      "f runs 48..50",
      "g runs 50..60",
    ],
  ]);
});

test("overlapping calls whose callers have no slices get a lane each", async () => {
  const file = fixture("jaeger/checkout.json");
  const tracks = tracksOf(await open("", "--group-by=process", file, file));
  assert.ok(
    tracks.length && tracks.every(({ strips, slices }) => strips.length > 1 && !slices.length),
  );
});
