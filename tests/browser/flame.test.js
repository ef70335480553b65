import assert from "node:assert/strict";
import {
  click,
  details,
  downloaded,
  goBack,
  hover,
  open,
  pixelAt,
  press,
  prof,
  tab,
  test,
  testInChromium,
} from "./viewer_page.js";

const STACKS = `# prof: {"version":1,"metric":"time","unit":"nanoseconds"}
main;alpha 200000000 {"calls":4,"request":{"url":"/a","id":18446744073709551615},"prof.frames":[{},{"file":"a.c","line":7,"module":"liba.so"}]}
main;beta;walk;walk;foo( 599999000
main;beta;walk;speck 1000
main;gamma 200000000 user=ann
main;gamma 0 user=bob
`;

test("hover gives the numbers, the place and the metadata", async (t) => {
  const page = await open(t, STACKS);
  assert.match(
    await hover(page, 0.1, 2),
    /^alpha Total 200.00 ms \(20.00%\) Self 200.00 ms \(20.00%\) Of parent 20.00% Calls 4 Mean per call 50.00 ms File a.c:7 Module liba.so request \{"url":"\/a"/,
  );
  assert.match(
    await hover(page, 0.5, 3),
    /^walk Total 600.00 ms \(60.00%\) Self 0 ns \(0.00%\) Of parent 100.00%/,
  );
  assert.equal(await hover(page, 0.1, 3), "");
  assert.equal(await page.locator("#picture").count(), 0);
});

test("left heavy and the icicle rearrange the frames", async (t) => {
  const page = await open(t, STACKS);
  await page.keyboard.press("2");
  assert.equal(await page.getByRole("tab", { selected: true }).innerText(), "Left heavy");
  assert.match(await hover(page, 0.1, 2), /^beta /);
  await press(page, "Icicle");
  assert.match(await hover(page, 0.1, 2, { fromTop: true }), /^beta /);
});

test("a click zooms and pins, and the address brings it back", async (t) => {
  const page = await open(t, STACKS);
  await click(page, 0.5, 2);
  assert.match(await hover(page, 0.02, 3), /^walk /);
  assert.match(await details(page).innerText(), /^beta\s[^]*Total\s600.00 ms/);
  assert.match(page.url(), /#zoom=main,beta$/);
  await page.reload();
  await page.getByRole("button", { name: "Reset zoom" }).waitFor();
  assert.match(await hover(page, 0.02, 2), /^beta /);
  await goBack(page);
  await page.getByRole("button", { name: "Reset zoom" }).waitFor({ state: "detached" });
  assert.match(await hover(page, 0.02, 2), /^alpha /);
  await page.goto(
    `${page.url().split("#")[0]}#zoom=main,nope&view=x&search=%E0%A4&threads=9&range=a`,
  );
  await page.getByRole("status").getByText("No matches").waitFor();
});

testInChromium("details show metadata under its origins, and copy", async (t) => {
  const page = await open(t, STACKS, [], { permissions: ["clipboard-read", "clipboard-write"] });
  const copied = async (label) => {
    await press(page, label);
    await page.getByRole("button", { name: label }).waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  await click(page, 0.1, 2);
  assert.match(
    await details(page).innerText(),
    /Calls\s4[^]*stdin:2[^]*request\s+url \/a\s+id 18446744073709551615/,
  );
  assert.equal(await copied("Copy name"), "alpha");
  assert.equal(await copied("Copy stack"), "main\nalpha");
  const json = await copied("Copy JSON");
  assert.match(json, /"id": ?18446744073709551615\b/);
  assert.deepEqual(JSON.parse(json).metrics.time, {
    unit: "nanoseconds",
    self: 2e8,
    total: 2e8,
  });
  await page.keyboard.press("Escape");
  await click(page, 0.9, 2);
  assert.match(await details(page).innerText(), /stdin:5[^]*user ann[^]*stdin:6[^]*user bob/);
});

test("search is exact, tells its errors, and finds what is too narrow to see", async (t) => {
  const page = await open(t, STACKS);
  const status = async (text) => {
    await page.getByRole("searchbox", { name: "Search" }).fill(text);
    return page.getByRole("status").innerText();
  };
  assert.match(await status("walk"), /^60.00% .* 1 function . 2 frames$/);
  assert.match(await status("foo("), /^60.00% /);
  assert.match(await status("^(alpha|gamma)$"), /^40.00% .* 2 functions/);
  assert.match(await status("Alpha"), /^No matches/);
  await press(page, "Regular expression");
  assert.match(await status("foo("), /^Invalid regular expression: unterminated /i);
  assert.match(await status("speck"), /^0.00% . 1.00 µs/);
  assert.deepEqual(await pixelAt(page, 0.2005, 4), [0xd3, 0x6b, 0xff, 255]);
  await page.keyboard.press("Enter");
  assert.match(await hover(page, 0.5, 4), /^speck Total 1.00 µs/);
  await status("a$");
  for (const [button, name] of [
    ["Next match", "beta"],
    ["Next match", "alpha"],
    ["Previous match", "beta"],
  ]) {
    await press(page, button);
    assert.equal(await details(page).getByRole("heading").first().innerText(), name);
  }
});

test("focus, hide, fold and invert give what the command line gives", async (t) => {
  const page = await open(t, STACKS);
  assert.equal(await downloaded(page), prof(STACKS, "collapse"));
  await press(page, "Fold recursion");
  await press(page, "Invert");
  assert.equal(await downloaded(page), prof(STACKS, "collapse", "--fold-recursion", "--reverse"));
  await press(page, "Fold recursion");
  await press(page, "Invert");
  await click(page, 0.5, 2);
  await press(page, "Root");
  await click(page, 0.5, 2);
  await press(page, "Hide");
  assert.equal(
    await downloaded(page),
    prof(STACKS, "collapse", "--root", "beta", "--hide", "walk"),
  );
  await page.getByRole("button", { name: "Root: beta" }).click();
  assert.equal(await downloaded(page), prof(STACKS, "collapse", "--hide", "walk"));
});

test("the keyboard moves through the tree, and is announced", async (t) => {
  const page = await open(t, STACKS);
  for (const key of ["ArrowUp", "ArrowUp", "ArrowRight"]) await page.keyboard.press(key);
  assert.match(
    await page.locator("[aria-live]").textContent(),
    /^gamma, level 2\. Total 200.00 ms/,
  );
  await page.keyboard.press("Enter");
  assert.match(await hover(page, 0.02, 2), /^gamma /);
  await page.keyboard.press("?");
  assert.match(await page.getByRole("dialog").innerText(), /Next and previous match/);
});

testInChromium("it fills the window with the root in sight, sharply, light or dark", async (t) => {
  const page = await open(t, `${"f;".repeat(300)}g 1\n`, [], {
    deviceScaleFactor: 2,
    colorScheme: "dark",
  });
  const ground = () =>
    page.locator(".prof").evaluate((element) => getComputedStyle(element).backgroundColor);
  assert.match(await hover(page, 0.5, 0), /^all /);
  await page.setViewportSize({ width: 800, height: 500 });
  await page.waitForFunction(() => Math.abs(document.querySelector("canvas").width - 2 * 770) < 30);
  assert.match(await hover(page, 0.98, 0), /^all /);
  assert.equal(await ground(), "rgb(21, 23, 28)");
  await press(page, "Dark theme");
  assert.equal(await ground(), "rgb(255, 255, 255)");
});

test("a diff shows both sides, what is gone, and a table by change", async (t) => {
  const page = await open(t, "m;fresh 0 10\nm;gone 30 0\nm;p;leaf 20 60\n");
  assert.match(await hover(page, 0.3, 2), /^gone Total 30 → 0 \(gone\b/);
  assert.match(await hover(page, 0.9, 2), /^p Total 20 → 60 \(\+200.00%.*\) Self 0 → 0/);
  const [red, , blue] = await pixelAt(page, 0.3, 2);
  assert.ok(blue > red + 100);
  assert.notDeepEqual(await pixelAt(page, 0.9, 2), [0xe4, 0xe4, 0xe7, 255]);
  await page.getByLabel("Change").selectOption("self");
  assert.deepEqual(await pixelAt(page, 0.9, 2), [0xe4, 0xe4, 0xe7, 255]);
  await page.getByLabel("Side").selectOption("new");
  assert.match(await hover(page, 0.3, 2), /^p /);
  await page.getByLabel("Side").selectOption("old");
  assert.match(await hover(page, 0.05, 2), /^gone /);
  assert.deepEqual(await page.getByRole("listitem").allInnerTexts(), [
    "less",
    "same, or noise",
    "more",
  ]);
  await tab(page, "Sandwich");
  assert.deepEqual((await page.locator("tbody .name").allTextContents()).slice(0, 3), [
    "leaf",
    "gone",
    "fresh",
  ]);
  await tab(page, "Time order");
  assert.match(await page.getByRole("tabpanel").innerText(), /A diff has no time order/);
});

test("a run of frames too narrow to draw still shows", async (t) => {
  const page = await open(t, Array.from({ length: 5000 }, (_, i) => `f${i} 1\n`).join(""));
  assert.deepEqual(await pixelAt(page, 0.9, 1), [0xe3, 0xe5, 0xea, 255]);
});
