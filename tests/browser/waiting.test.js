// What Time order says of running and waiting.
import assert from "node:assert/strict";
import { ran, waited } from "../viewer/inputs.js";
import { open, pointsOf, test, tooltipAt } from "./viewer_page.js";

const openInOrder = (t, input, ...options) => open(t, input, ["--view", "time-order", ...options]);
const tooltipOf = async (page, label, place = 0) =>
  tooltipAt(page, (await pointsOf(page, label))[place]);

test("without metadata, a stack's run is not part of its wait", async (t) => {
  const page = await openInOrder(t, ran("f", 0) + waited("f", 10, 40), "-m", "wall", "--no-meta");
  assert.match(await tooltipOf(page, "f", 0), /^f This run 10.00 ms, from 0 ns/);
  assert.match(await tooltipOf(page, "f", 1), /^f This wait 30.00 ms, from 10.00 ms/);
});

test("a wait starts when it did, whatever the period of the sample before it", async (t) => {
  const page = await openInOrder(t, ran("f", 0) + waited("nap", 3, 40), "-m", "wall");
  assert.match(await tooltipOf(page, "nap"), /^nap This wait 37.00 ms, from 3.00 ms/);
});
