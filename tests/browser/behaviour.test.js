// Scrolling, the history, the keyboard's focus, and the lines in Details.
import assert from "node:assert/strict";
import { basename, dirname, relative } from "node:path";
import { fileURLToPath } from "node:url";
import {
  clickLabel,
  details,
  downloaded,
  goBack,
  hover,
  keys,
  labels,
  open,
  painted,
  pointAt,
  press,
  prof,
  save,
  tableRows,
  test,
  textOf,
  typeInto,
} from "./viewer_page.js";

const STACKS = "main;alpha;inner 5\nmain;beta 3\nmain;gamma 2\n";
const chain = (name, length) => Array.from({ length }, (_, i) => name + i).join(";");
const pinned = (page) => textOf(details(page).getByRole("heading").first());
const historyLength = (page) => page.evaluate(() => history.length);

test("a zoom or a match scrolls into sight, and no further than it must", async (t) => {
  const page = await open(t, `${chain("a", 120)} 1\n${chain("b", 9)} 1\n`);
  await clickLabel(page, "a5");
  assert.match(await hover(page, 0.5, 0), /^all /);
  await typeInto(page.getByRole("searchbox"), "a100");
  await keys(page, "Enter");
  const drawn = await labels(page);
  assert.ok(drawn.includes("a100") && drawn.includes("a105"));
  await press(page, "Reset zoom");
  assert.ok((await labels(page)).includes("all"));
});

test("Sandwich scrolls to the function that it is opened on", async (t) => {
  const page = await open(t, Array.from({ length: 400 }, (_, i) => `main;f${i} 1\n`).join(""));
  await clickLabel(page, "main");
  await press(page, "Callers");
  const { y } = await page.getByRole("row", { selected: true }).boundingBox();
  assert.ok(y > 0 && y < 700, String(y));
});

test("arrow keys move without zooming, and add no history", async (t) => {
  const page = await open(t, `${STACKS}main;alpha 1\n`);
  const before = await historyLength(page);
  await keys(page, "ArrowUp", "ArrowUp", "ArrowRight");
  assert.equal(await pinned(page), "beta");
  assert.match(await hover(page, 0.1, 2), /^alpha /);
  assert.equal(await historyLength(page), before);
  await keys(page, "3", "+", "t", "1", "3");
  const zoomed = await historyLength(page);
  await keys(page, "ArrowRight", "ArrowLeft");
  assert.equal(await historyLength(page), zoomed);
});

test("Back undoes one step at a time, and Details follows it", async (t) => {
  const page = await open(t, STACKS);
  await clickLabel(page, "alpha");
  await clickLabel(page, "inner");
  await keys(page, "2", "t");
  await goBack(page);
  assert.equal(await textOf(page.getByRole("tab", { selected: true })), "Flame");
  assert.equal(await page.locator(".prof.dark").count(), 1);
  assert.equal(await pinned(page), "inner");
  await goBack(page);
  assert.equal(await pinned(page), "alpha");
  await keys(page, "h");
  assert.equal(await downloaded(page), prof(STACKS, "collapse", "--hide", "alpha"));
});

test("the keyboard's focus survives every button", async (t) => {
  const page = await open(t, STACKS);
  const isFocusKept = () =>
    page.evaluate(() => document.activeElement.matches(".prof :is(button, [tabindex='0'])"));
  for (const [name, key] of [
    ["Focus", "Enter"],
    ["Hide", "Enter"],
    ["Reset zoom", "Enter"],
    ["Close details", "Enter"],
    ["Close details", "Escape"],
    ["Hide: alpha", "Enter"],
    ["Callers", "Enter"],
    ["Total", "Enter"],
  ]) {
    const drawn = await labels(page);
    await clickLabel(page, drawn.includes("alpha") ? "alpha" : "inner");
    await page.getByRole("button", { name }).first().press(key);
    await painted(page);
    assert.ok(await isFocusKept(), `${key} on ${name}`);
  }
});

test("a double click cannot land on Hide", async (t) => {
  const page = await open(t, `${chain("f", 60)} 1\n`);
  await page.mouse.click(...(await pointAt(page, 0.1, 28)));
  const { x, y } = await page.getByRole("button", { name: "Hide" }).boundingBox();
  await keys(page, "Escape");
  await painted(page);
  await page.mouse.dblclick(x + 10, y + 10);
  assert.match(await pinned(page), /^f\d+$/);
  assert.equal(await page.getByRole("button", { name: "Hide: " }).count(), 0);
});

test("Details weighs the lines of a call path, with their source and links", async (t) => {
  const source = fileURLToPath(save('void f() {\n    cheap();\n    dear("<b>");\n}\n', "c"));
  const file = `my app/${basename(source)}`;
  const at = (line) => JSON.stringify({ "prof.frames": [{}, { file, line }] });
  const stacks = `a;f 1 ${at(2)}\na;f 7 ${at(3)}\nb;f 5 ${at(2)}\n`;
  const rows = async (page, place) => {
    await clickLabel(page, "f", place);
    const all = page.getByRole("table", { name: "Lines" }).locator("tr:has(.code)");
    return all.evaluateAll((each) =>
      each.map((row) => [...row.cells].map((cell) => cell.textContent).join("|")),
    );
  };
  assert.deepEqual(await rows(await open(t, stacks), 1), ["5|5|2|"]);
  const page = await open(t, stacks, [
    "--source",
    "--source-path",
    dirname(source),
    "--source-url",
    "https://code.example/{file}#L{line}",
  ]);
  assert.deepEqual(await rows(page, 0), [
    "||1|void f() {",
    "1|1|2|    cheap();",
    '7|7|3|    dear("<b>");',
    "||4|}",
  ]);
  assert.equal(
    await page.getByRole("link", { name: "3" }).getAttribute("href"),
    `https://code.example/my%20app/${basename(source)}#L3`,
  );
});

test("A link to a code host has the file's path from the working folder", async (t) => {
  const here = relative(process.cwd(), fileURLToPath(import.meta.url));
  const frames = JSON.stringify({ "prof.frames": [{ file: `/build/${here}`, line: 3 }] });
  const page = await open(t, `f 1 ${frames}\n`, ["--source-url", "https://code.example/{file}"]);
  await clickLabel(page, "f");
  const link = page.getByRole("link", { name: "3" });
  assert.equal(await link.getAttribute("href"), `https://code.example/${here}`);
});

test("Sandwich sorts negative weights by their magnitude", async (t) => {
  const page = await open(t, "grew 5\nshrank -13\nslipped -2\n", ["--view", "sandwich"]);
  assert.deepEqual(
    (await tableRows(page)).map((row) => row.at(-1)),
    ["shrank", "grew", "slipped"],
  );
});
