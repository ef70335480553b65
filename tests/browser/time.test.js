// Time order's slices, samples and waits, and the heat map.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  clickLabel,
  details,
  downloaded,
  drag,
  hover,
  keys,
  labels,
  open,
  pointsOf,
  press,
  prof,
  save,
  tab,
  test,
  textOf,
  tooltipAt,
  typeInto,
  valueOf,
} from "./viewer_page.js";

const SHOP = readFileSync(new URL("../../examples/waiting/shop.txt.gz", import.meta.url));
const TIME_ORDER = ["--view", "time-order"];
const FIRST_LANE = { fromTop: true, offset: 24 };

const rangeField = (page) => page.getByRole("textbox", { name: "Range" });

/** A Chrome trace of [name, start, length, arguments], in milliseconds. */
const traceOf = (slices) =>
  JSON.stringify(
    slices.map(([name, start, length, args]) => ({
      name,
      ph: "X",
      pid: 1,
      tid: 1,
      ts: 1000 * start,
      dur: 1000 * length,
      args,
    })),
  );

/** A Jaeger trace of [id, parent, service, name, start, length], in milliseconds. */
function spansOf(rows) {
  const spans = rows.map(([spanID, parent, processID, operationName, start, length]) => ({
    traceID: "1",
    spanID,
    operationName,
    processID,
    references: parent ? [{ refType: "CHILD_OF", traceID: "1", spanID: parent }] : [],
    startTime: 1e15 + 1000 * start,
    duration: 1000 * length,
    tags: [{ key: "who", type: "string", value: spanID }],
  }));
  const processes = Object.fromEntries(rows.map(([, , name]) => [name, { serviceName: name }]));
  return JSON.stringify({ data: [{ traceID: "1", spans, processes }] });
}

/** perf's text for a sample of 10 ms. The stack starts at its leaf. */
const sample = (thread, milliseconds, ...stack) =>
  `${thread} ${(1 + milliseconds / 1000).toFixed(6)}: 10000000 cpu-clock:\n${stack.map((name) => `\t 1 ${name} (/x)\n`).join("")}\n`;

const INCLUDES = traceOf([
  ["Source", 0, 200, { file: "memory" }],
  ["Source", 200, 500, { file: "algorithm" }],
  ["Parse", 210, 480],
  ["Source", 700, 300, { file: "vector" }],
]);

test("touching slices stay apart, and each has its own arguments", async (t) => {
  const page = await open(t, INCLUDES, TIME_ORDER);
  const points = await pointsOf(page, "Source");
  assert.equal(points.length, 3);
  assert.match(
    await tooltipAt(page, points[1]),
    /^Source Length 500.00 ms Start 200 ms (?!.*(memory|vector)).*file algorithm$/,
  );
  await page.mouse.click(...points[2]);
  assert.match(
    await textOf(details(page)),
    /Length 300.00 ms Start 700 ms (?!.*(memory|algorithm)).*file vector/,
  );
  await press(page, "Focus");
  assert.equal((await pointsOf(page, "Source")).length, 3);
});

test("a function's slices can be stepped through, slowest first", async (t) => {
  const page = await open(t, INCLUDES, ["--meta-limit", "2"]);
  await clickLabel(page, "Source");
  await press(page, "Slowest slice");
  assert.equal(await textOf(page.getByRole("tab", { selected: true })), "Time order");
  assert.match(await textOf(details(page)), /1 of 3, slowest first.*file algorithm/);
  await press(page, "Faster");
  await keys(page, "Enter");
  assert.match(await textOf(details(page)), /Length 200.00 ms.*3 of 3/);
  await keys(page, "S");
  assert.match(await textOf(details(page)), /Length 300.00 ms.*2 of 3/);
  await press(page, "Slowest slice");
  assert.match(await textOf(details(page)), /1 of 3/);
});

test("parallel spans lie below their whole parent, each above its own child", async (t) => {
  const page = await open(
    t,
    spansOf([
      ["a0", "", "front", "dispatch", 0, 1000],
      ["b1", "a0", "routes", "route", 100, 800],
      ["b2", "a0", "routes", "route", 150, 700],
      ["c2", "b2", "db", "query", 200, 300],
      ["c1", "b1", "db", "query", 300, 400],
    ]),
    TIME_ORDER,
  );
  const rows = [];
  for (let row = 0; row < 5; row++)
    rows.push(
      /Length (\S+).* who (\w+)/
        .exec(await hover(page, 0.4, row, FIRST_LANE))
        ?.slice(1)
        .join(" "),
    );
  assert.deepEqual(rows, ["1.00 a0", "800.00 b1", "400.00 c1", "700.00 b2", "300.00 c2"]);
  assert.deepEqual(
    (await labels(page)).filter((text) => /lane/.test(text)),
    ["\u25be lane 1"],
  );
  await page.getByText("All 2 threads").click();
  await press(page, "Only lane 2");
  assert.ok((await labels(page)).includes("query"));
});

test("a trace that is given twice has each call above its own callee", async (t) => {
  const file = fileURLToPath(save(INCLUDES, "json"));
  const page = await open(t, "", [...TIME_ORDER, file, file]);
  const rows = [];
  for (let row = 0; row < 4; row++)
    rows.push((await hover(page, 0.5, row, FIRST_LANE)).split(" ")[0]);
  assert.deepEqual(rows, ["Source", "Parse", "Source", "Parse"]);
});

test("a caller is drawn above its callees also where it has no slice", async (t) => {
  const request = (path, start) => ({
    startedDateTime: new Date(start).toISOString(),
    time: 100,
    request: { method: "GET", url: `https://shop.example${path}` },
    response: { status: 200 },
    timings: {},
  });
  const entries = [request("/", 0), request("/api/cart", 150), request("/api/user", 180)];
  const page = await open(t, JSON.stringify({ log: { version: "1.2", entries } }), TIME_ORDER);
  assert.equal((await pointsOf(page, "shop.example")).length, 3);
  assert.match(await hover(page, 0.2, 0, FIRST_LANE), /^shop.example Length 100.00 ms/);
  assert.match(await hover(page, 0.7, 0, FIRST_LANE), /^shop.example This run 100.00 ms, from 150/);
});

test("the slowest of parallel spans keeps its arguments", async (t) => {
  const spans = spansOf([
    ["a0", "", "front", "dispatch", 0, 1000],
    ["b1", "a0", "routes", "route", 100, 800],
    ["b2", "a0", "routes", "route", 700, 290],
    ["c1", "b1", "db", "query", 101, 798],
  ]);
  const page = await open(t, spans, ["--meta-limit", "1"]);
  await clickLabel(page, "route");
  await keys(page, "s");
  assert.match(await textOf(details(page)), /Length 800.00 ms.* who b1 /);
});

test("rare samples are as wide as their period, and the gaps show", async (t) => {
  const page = await open(
    t,
    [0, 500, 990].map((time) => sample("app 1", time, "tick")).join(""),
    TIME_ORDER,
  );
  for (const metric of ["cpu-clock", "samples"]) {
    await page.getByLabel("Metric").selectOption(metric);
    assert.match(
      await hover(page, 0.505, 1, FIRST_LANE),
      /^tick This run 10.00 ms, from 500.00 ms/,
    );
    assert.equal(await hover(page, 0.52, 1, FIRST_LANE), "");
  }
});

test("each processor's idle task has a lane, so the axis is the recording's", async (t) => {
  const idle = (_, i) => sample(`swapper 0 [00${i % 3}]`, 10 * Math.floor(i / 3), "idle");
  const page = await open(t, Array.from({ length: 30 }, idle).join(""), TIME_ORDER);
  const points = await pointsOf(page, "idle");
  assert.equal(points.length, 3);
  assert.match(await tooltipAt(page, points[2]), /This run 100.00 ms, from 0 ns/);
});

test("samples of one thread that overlap lie one below the other, at their own times", async (t) => {
  const steadily = (name) => Array.from({ length: 20 }, (_, i) => sample("app 1", 10 * i, name));
  const page = await open(t, [...steadily("f"), ...steadily("g")].join(""), TIME_ORDER);
  assert.match(await hover(page, 0.5, 1, FIRST_LANE), /^f This run 200.00 ms, from 0 ns/);
  assert.match(await hover(page, 0.5, 4, FIRST_LANE), /^g This run 200.00 ms, from 0 ns/);
});

test("a typed range is shown exactly, and the lanes' totals follow it", async (t) => {
  const page = await open(t, INCLUDES, TIME_ORDER);
  const field = rangeField(page);
  await typeInto(field, "soon");
  await keys(page, "Enter");
  assert.match(await textOf(page.getByRole("alert")), /Write FROM..TO/);
  await typeInto(field, "0.200001s..");
  await page.setViewportSize({ width: 1000, height: 500 });
  await labels(page);
  await page.keyboard.type("205ms\n");
  await page.getByRole("button", { name: "Time: 200.001ms..205ms" }).waitFor();
  const drawn = await labels(page);
  assert.ok(drawn.includes("5.00 ms") && drawn.includes("204 ms"), String(drawn));
});

test("lanes keep their labels, close on a click, and those below are a click away", async (t) => {
  const stack = Array.from({ length: 15 }, (_, i) => `f${i}`);
  const page = await open(
    t,
    [1, 2, 3, 4].map((id) => sample(`t${id} ${id}`, 0, ...stack)).join(""),
    TIME_ORDER,
  );
  assert.ok((await pointsOf(page, "f7")).length >= 2);
  await page.getByRole("button", { name: /^\d more lanes?/ }).click();
  await clickLabel(page, "\u25be t4 (4)");
  await pointsOf(page, "\u25b8 t4 (4)");
});

test("a pause has a tooltip", async (t) => {
  const pause = "app 1 1.010000: PERF_RECORD_SWITCH OUT\napp 1 1.090000: PERF_RECORD_SWITCH IN\n";
  const page = await open(
    t,
    sample("app 1", 0, "f") + pause + sample("app 1", 90, "f"),
    TIME_ORDER,
  );
  const [point] = await pointsOf(page, "off CPU");
  assert.equal(await tooltipAt(page, point), "off CPU This pause 80.00 ms, from 10.00 ms");
});

test("wall splits a frame into running and waiting, as the command line does", async (t) => {
  const page = await open(t, SHOP, ["--metric", "wall"]);
  const waited = /^\S+ \S+ +\S+ +(\S+ \S+) .* take_orders$/m.exec(
    prof(SHOP, "top", "--limit", "0", "--metric", "off-cpu").replace(/^ +/gm, ""),
  )[1];
  const [point] = await pointsOf(page, "take_orders");
  assert.match(await tooltipAt(page, point), new RegExp(`Running 80.16 ms .* Waiting ${waited} `));
  assert.deepEqual(await page.getByRole("listitem").allInnerTexts(), [
    "running",
    "both",
    "waiting",
  ]);
  await tab(page, "Time order");
  assert.match(
    (await labels(page)).find((text) => text.startsWith("\u25be")),
    /pages/,
  );
});

test("a gap shows the stack that waited, and why", async (t) => {
  const page = await open(t, SHOP, TIME_ORDER);
  await page.getByRole("listitem").filter({ hasText: "waiting" }).waitFor();
  await press(page, "Zoom in");
  await press(page, "Zoom in");
  const [point] = await pointsOf(page, "lock_ledger");
  assert.match(
    await tooltipAt(page, point),
    /^lock_ledger This wait \S+ ms, from \S+ ms Module .*wait lock.*pages/,
  );
});

/** Ten seconds of work, and on another thread a burst from 3.2 s to 3.3 s. */
const BURST = Array.from(
  { length: 1000 },
  (_, i) =>
    sample("app 1", 10 * i, "work") + (i >= 320 && i < 330 ? sample("gc 2", 10 * i, "sweep") : ""),
).join("");

/** Where the heat map of BURST shows a time. */
async function heatPoint(page, seconds) {
  const { x, y, width, height } = await page
    .getByRole("application", { name: "Heat map" })
    .boundingBox();
  const columns = Math.floor(JSON.parse(prof(BURST, "info", "--to", "json")).duration_ns / 1e9) + 1;
  return [
    x + 58 + ((width - 58) * (Math.floor(seconds) + 0.5)) / columns,
    y + (height - 20) * (1 - (seconds % 1)),
  ];
}

test("a drag on the heat map chooses a range, with its flame graph beside it", async (t) => {
  const page = await open(t, BURST, ["--view", "heat-map"]);
  const burst = await heatPoint(page, 3.21);
  assert.equal(await tooltipAt(page, burst), "3.2s..3.22s Total 40.00 ms");
  assert.ok(!(await labels(page)).includes("sweep"));
  await drag(page, burst, await heatPoint(page, 3.29));
  assert.match(
    await tooltipAt(page, (await pointsOf(page, "sweep"))[0]),
    /^sweep Total 100.00 ms \(50.00%\)/,
  );
  assert.equal(await downloaded(page), prof(BURST, "collapse", "--time", "3.2s..3.3s"));
});

test("the heat map follows keys, the search, the metric and the threads", async (t) => {
  const page = await open(t, BURST);
  const range = () => valueOf(rangeField(page));
  await keys(page, "5", "ArrowRight", "ArrowRight", "Enter");
  assert.equal(await range(), "2s..3s");
  await keys(page, "Shift+ArrowRight", "Shift+ArrowUp");
  assert.equal(await range(), "2s..3.04s");
  await typeInto(page.getByRole("searchbox"), "sweep");
  const atBurst = async () => tooltipAt(page, await heatPoint(page, 3.21));
  assert.match(await atBurst(), /Total 40.00 ms In matches 20.00 ms$/);
  await page.getByLabel("Metric").selectOption("samples");
  await page.getByText("All 2 threads").click();
  await press(page, "Only app (1)");
  await keys(page, "Escape");
  assert.match(await atBurst(), /Total 2 In matches 0$/);
});

test("the heat map's keys go on from a click or a drag", async (t) => {
  const page = await open(t, BURST, ["--view", "heat-map"]);
  await page.mouse.click(...(await heatPoint(page, 3.21)));
  await keys(page, "Shift+ArrowRight");
  assert.equal(await valueOf(rangeField(page)), "3.2s..4.22s");
  await drag(page, await heatPoint(page, 5.11), await heatPoint(page, 6.51));
  await keys(page, "Shift+ArrowUp");
  assert.equal(await valueOf(rangeField(page)), "5.1s..6.54s");
});
