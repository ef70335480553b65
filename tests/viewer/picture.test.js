// The viewer says of each frame what the static picture says, and gives it the same colour.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cssColor } from "../../src/render/viewer/colors.js";
import { factsOfBlock } from "../../src/render/viewer/facts.js";
import { foldedStacks, perfScript, randomSource } from "./inputs.js";
import { fixture, openModel, prof, unescapeXml } from "./model.js";

/** The picture's title, from the viewer's rows. */
function titleOf(app, block) {
  const { name, numbers } = factsOfBlock(app, app.selection.tree, block);
  const { Total, Waiting } = Object.fromEntries(numbers);
  let text = Total.replace(" (", ", ").slice(0, -1);
  if (!block) text = text.replace(/, \S+ of all/, "");
  if (app.painter.showsWaiting && app.selection.tree.waiting.total[block])
    text += `, ${Waiting.split(" (")[0]} of it waiting`;
  return `${name} (${text})`;
}

async function checkPicture(input, ...options) {
  const svg = prof(input, ...options, "--minwidth=0");
  const app = await openModel(svg);
  const { tree, metric } = app.selection;
  app.painter.prepare();
  const frames = [...tree.shape.fn.keys()]
    .filter((block) => tree.room.total[block])
    .map((block) => {
      const color = app.painter.colorOf(tree, block, tree.shape.fn[block]);
      return `${titleOf(app, block)} ${cssColor(color)}`;
    });
  // Only the picture, which has no menu of metrics, names what it counts.
  const drawn = Array.from(
    svg.matchAll(/<g><title>([^<]*)<\/title><rect [^>]*fill="(#\w+)"/g),
    ([, title, fill]) =>
      `${unescapeXml(title).replace(new RegExp(`(?<=\\d) ${metric.name},`), ",")} ${fill}`,
  );
  assert.ok(drawn.length > 3);
  assert.deepEqual(frames.sort(), drawn.sort());
  return drawn.join("\n");
}

const random = randomSource(1);
const counts = foldedStacks(random, () => random.below(90));
const samples = perfScript(random);

test("plain counts, under --total, --factor and --countname", async () => {
  await checkPicture(counts, "svg");
  await checkPicture(counts, "svg", "--total=8000", "--factor=2.5", "--countname=pages");
  await checkPicture(counts, "svg", "--colors=mem");
});

test("time, bytes and namesakes", async () => {
  await checkPicture(samples, "svg", "--metric=cpu-clock", "--factor=0.001", "--countname=us");
  await checkPicture("", "svg", fixture("pprof/allocs.pb.gz"));
  await checkPicture("", "svg", fixture("cpuprofile/primes.cpuprofile"));
});

test("negative weights, as in a pprof diff", () =>
  checkPicture(
    foldedStacks(random, () => (random.below(900) - 400) / 10),
    "svg",
  ));

test("a diff, with its noise", async () => {
  const diff = foldedStacks(random, () => `${random.below(5) * 9} ${random.below(5) * 9}`);
  await checkPicture(diff, "svg", "--negate");
  const sides = ["-", fixture("perf-script/threads.txt")];
  assert.match(
    await checkPicture(samples, "diff", ...sides, "--to=svg", "-m", "cpu-clock"),
    /noise/,
  );
});

test("running and waiting", async () => {
  const file = fixture("jfr/async-both.jfr.gz");
  assert.match(await checkPicture("", "svg", "--metric=wall", file), /of it waiting/);
});
