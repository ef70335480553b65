import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  click,
  details,
  downloaded,
  drag,
  hover,
  labels,
  open,
  pointAt,
  press,
  prof,
  tab,
  tableRows,
  test,
} from "./viewer_page.js";

const RECORDING = readFileSync(new URL("../../examples/perf-script.txt.gz", import.meta.url));
const sample = (thread, second, name) =>
  `${thread} ${second}.000000: 1000000000 cpu-clock:\n\t 1 ${name} (/x)\n\n`;
const TEN_SECONDS = [
  ...[0, 1, 2].map((second) => sample("app 1", second, "first")),
  "app 1 3.000000: PERF_RECORD_SWITCH OUT\napp 1 8.000000: PERF_RECORD_SWITCH IN\n",
  ...[8, 9].map((second) => sample("app 1", second, "last")),
  sample("io 2", 5, "late"),
].join("");
const FIRST_LANE = { fromTop: true, offset: 24 };
const SECOND_LANE = { fromTop: true, offset: 24 + 2 * 18 + 6 + 24 };

test("the table agrees with prof top, by any metric and thread", async (t) => {
  const page = await open(t, RECORDING, ["--view", "sandwich"]);
  const check = async (...args) => {
    const rows = prof(RECORDING, "top", "--limit", "0", ...args)
      .split("\n")
      .slice(3, -1)
      .map((line) => line.trim().split(/ {2,}/));
    const expected = new Map(
      rows.map((row) => [row[4], [`${row[0]} ${row[1]}`, `${row[2]} ${row[3]}`]]),
    );
    const shown = await tableRows(page);
    assert.ok(shown.length > 100);
    for (const [self, total, name] of shown)
      assert.deepEqual([self, total], expected.get(name), name);
    return shown;
  };
  await check();
  await page.getByLabel("Metric").selectOption("samples");
  await press(page, "Total");
  assert.equal((await check("--metric", "samples"))[0][2], "node");
  const { tid } = JSON.parse(prof(RECORDING, "info", "--to", "json")).threads[1];
  await page.getByText(/All \d+ threads/).click();
  await press(page, `Only node (${tid})`);
  await check("--metric", "samples", "--thread", `^${tid}$`);
});

test("the sandwich shows callers, callees and the function's metadata", async (t) => {
  const page = await open(t, "a;f;f;x 3 k=1\nb;f 1 k=2\nb 9\n", ["--view", "sandwich"]);
  await page.getByRole("row").filter({ hasText: /f$/ }).last().click();
  assert.match(await details(page).innerText(), /^f\s[^]*Total\s4 \(30.77%\)[^]*k 2/);
  assert.match(await hover(page, 0.5, 1), /^f Total 3 /);
  assert.match(await hover(page, 0.5, 2), /^a Total 3 /);
  assert.match(await hover(page, 0.9, 1), /^b Total 1 /);
  assert.match(await hover(page, 0.6, 1, { canvas: 1, fromTop: true }), /^x Total 3 /);
});

test("lanes share one clock, and a gap is labelled", async (t) => {
  const page = await open(t, TEN_SECONDS);
  await page.keyboard.press("3");
  assert.match(await hover(page, 0.1, 1, FIRST_LANE), /^first This run 3.00 s, from 0 ns/);
  assert.equal(await hover(page, 0.5, 1, FIRST_LANE), "");
  assert.match(await hover(page, 0.55, 1, SECOND_LANE), /^late This run 1.00 s, from 5.00 s/);
  assert.ok((await labels(page)).includes("off CPU"));
  await click(page, 0.9, 1, FIRST_LANE);
  assert.match(await details(page).innerText(), /^last\s/);
});

test("the wheel zooms, a drag pans, and a range filters every view", async (t) => {
  const page = await open(t, TEN_SECONDS, ["--flamechart"]);
  await page.mouse.move(...(await pointAt(page, 0.001, 1, FIRST_LANE)));
  await page.mouse.wheel(0, -240);
  await page.getByRole("button", { name: "Reset zoom" }).waitFor();
  assert.match(await hover(page, 0.5, 1, FIRST_LANE), /^first /);
  await drag(
    page,
    await pointAt(page, 0.99, 8, FIRST_LANE),
    await pointAt(page, 0.01, 8, FIRST_LANE),
  );
  assert.match(await hover(page, 0.9, 1, FIRST_LANE), /^last /);

  const { x, y, width } = await page.getByRole("img", { name: "Minimap" }).boundingBox();
  await drag(page, [x + 0.15 * width, y + 10], [x + 0.55 * width, y + 10]);
  await tab(page, "Flame");
  assert.equal(await downloaded(page), prof(TEN_SECONDS, "collapse", "--time", "1.5s..5.5s"));
  await page.getByRole("button", { name: /^Time: / }).click();
  assert.equal(await downloaded(page), prof(TEN_SECONDS, "collapse"));
});

test("without time stamps the order is the input's, unless sorting lost it", async (t) => {
  const ordered = await open(t, "b 1\na 2\nb 1\n", ["--view", "time-order"]);
  assert.match(await ordered.getByRole("tabpanel").innerText(), /order of its input/);
  assert.match(await hover(ordered, 0.9, 0, FIRST_LANE), /^b This run 1, from 3 /);
  const sorted = await open(t, "a 2\nb 2\n", ["--view", "time-order"]);
  assert.match(
    await sorted.getByRole("tabpanel").innerText(),
    /was lost[^]*perf script \| prof svg/,
  );
});
