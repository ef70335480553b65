// What Time order says of running and waiting.
import assert from "node:assert/strict";
import { ran, waited } from "../viewer/inputs.js";
import {
  clickLabel,
  details,
  hover,
  open,
  pointsOf,
  test,
  textOf,
  tooltipAt,
  typeInto,
} from "./viewer_page.js";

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

test("off-cpu has waits with their reasons, and a count has no length", async (t) => {
  const page = await openInOrder(t, waited("nap", 0, 40) + ran("f", 40), "-m", "wall");
  await page.getByLabel("Metric").selectOption("off-cpu");
  assert.match(await tooltipOf(page, "app"), /^app This wait 40.00 ms, from 0 ns .*sleeping/);
  await page.getByLabel("Metric").selectOption("context-switches");
  assert.match(await hover(page, 0, 1, { fromTop: true, offset: 24 }), /^nap Here 1, from 0 ns/);
});

test("a thread that only waited has a lane under a metric of running", async (t) => {
  const page = await openInOrder(t, waited("nap", 0, 40, 2) + ran("f", 40), "-m", "cpu-clock");
  assert.match(await tooltipOf(page, "nap"), /^nap This wait 40.00 ms, from 0 ns/);
  await pointsOf(page, "\u25be app (2)");
});

test("a click pins a grey wait, and a frame outside the range", async (t) => {
  const input = ran("f", 0) + waited("nap", 10, 40) + ran("g", 40);
  const page = await openInOrder(t, input, "-m", "cpu-clock");
  await clickLabel(page, "nap");
  assert.match(await textOf(details(page)), /^nap .*off-cpu 30.00 ms.*state sleeping/);
  await typeInto(page.getByRole("textbox", { name: "Range" }), "35ms..50ms\n");
  await clickLabel(page, "f");
  assert.match(await textOf(details(page)), /^f . Total 0 ns/);
});
