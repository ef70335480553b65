// The viewer in a page of another's, and on screens of every size.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  click,
  clickLabel,
  details,
  hover,
  keys,
  labels,
  newPage,
  open,
  openServed,
  painted,
  press,
  prof,
  save,
  tab,
  test,
  testInChromium,
  textOf,
  typeInto,
} from "./viewer_page.js";

const STACKS = "main;parse 3\nmain;emit 1\n";
const SHOP = readFileSync(new URL("../../examples/waiting/shop.txt.gz", import.meta.url));
const VIEWS = ["Flame", "Left heavy", "Time order", "Sandwich", "Heat map"];

async function openPage(t, html, options) {
  const page = await newPage(t, options);
  await page.goto(save(`<!DOCTYPE html><meta charset="utf-8">${html}`, "html"));
  return page;
}

/** The names of those among some elements that are not wholly in the window. */
function offScreen(locator) {
  return locator.evaluateAll((all) =>
    all.flatMap((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const isOut = left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
      return isOut ? [element.className || element.textContent] : [];
    }),
  );
}

test("markup in names and metadata stays text", async (t) => {
  const markup = `<img src=x onerror="window.ran=1"/>]]></script><script>window.ran=1</script>`;
  const page = await open(
    t,
    `${markup} 1 ${JSON.stringify({ [markup]: { [markup]: markup }, ["__proto__"]: 1 })}\n`,
    ["--title", markup],
  );
  assert.ok((await hover(page, 0.5, 1)).startsWith(markup));
  await click(page, 0.5, 1);
  assert.equal((await details(page).innerText()).split(markup).length - 1, 4);
  await tab(page, "Sandwich");
  assert.equal(await page.getByRole("cell").last().textContent(), markup);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

test("it works in an object and a sandboxed frame, and shows as an image", async (t) => {
  const svg = save(prof(STACKS, "svg"), "svg");
  const page = await newPage(t);
  await page.goto(
    save(
      `<object data="${svg}" width="900" height="300"></object><iframe sandbox="allow-scripts" src="${svg}" width="900" height="300"></iframe><img src="${svg}">`,
      "html",
    ),
  );
  const frames = page.mainFrame().childFrames();
  assert.equal(frames.length, 2);
  for (const frame of frames) {
    await frame.getByRole("tab", { name: "Sandwich" }).click();
    await typeInto(frame.getByRole("searchbox"), "parse");
    assert.match(await frame.getByRole("status").innerText(), /^75.00%/);
  }
  await page.waitForTimeout(300); // for the address to follow, which a sandbox might forbid
  assert.equal(await page.locator("img").evaluate((image) => image.naturalWidth), 1200);
});

testInChromium("without script the picture stays", async (t) => {
  const page = await newPage(t, { javaScriptEnabled: false });
  await page.goto(save(prof(STACKS, "svg"), "svg"));
  assert.ok(await page.locator("#frames text").filter({ hasText: "parse" }).isVisible());
});

test("a stack of 5,000 frames opens with its root in sight", async (t) => {
  const page = await open(t, `${"f;".repeat(5000)}g 1\n`);
  assert.match(await hover(page, 0.5, 0), /^all /);
  assert.match(await hover(page, 0.5, 20), /^f /);
});

test("a plain object has room for the graph, and leaves the keyboard to its page", async (t) => {
  const svg = save(prof(STACKS, "svg"), "svg");
  const page = await openPage(t, `<input autofocus><object data="${svg}"></object>`);
  await page.waitForFunction(() => document.querySelector("object").offsetHeight > 400);
  const [frame] = page.mainFrame().childFrames();
  assert.ok((await frame.getByRole("application").boundingBox()).height > 300);
  await keys(page, "4");
  assert.equal(await page.locator("input").inputValue(), "4");
  assert.equal(await frame.getByRole("tab", { selected: true }).innerText(), "Flame");
});

test("inline, two viewers leave the page's styles, keys and address alone", async (t) => {
  const own = `<style>h1 { color: red }</style><main><h1>Report</h1><p class="hint row">text</p><button>Go</button></main>`;
  const stylesOf = (page) =>
    page.locator("body, body > main, body > main *").evaluateAll((all) =>
      all.map((element) => {
        const { margin, display, color, font, borderRadius } = getComputedStyle(element);
        return [margin, display, color, font, borderRadius];
      }),
    );
  const usual = await stylesOf(await openPage(t, own));
  const page = await openPage(t, own + prof(STACKS, "svg") + prof("other;work 1\n", "svg"));
  await page.getByRole("tablist").nth(1).waitFor();
  assert.deepEqual(await stylesOf(page), usual);
  const title = page.getByRole("heading", { name: "Flame Graph" }).first();
  assert.equal(await title.evaluate((each) => getComputedStyle(each).color), "rgb(28, 30, 36)");
  await keys(page, "2");
  await clickLabel(page, "parse");
  await keys(page, "4");
  const chosen = await page.getByRole("tab", { selected: true }).allInnerTexts();
  assert.deepEqual(chosen, ["Sandwich", "Flame"]);
  assert.match(await textOf(details(page).first()), /^parse /);
  assert.ok(!page.url().includes("#"));
});

test("it works under a policy that allows inline script but not inline style", async (t) => {
  const policy = "default-src 'none'; script-src 'unsafe-inline'";
  const page = await openServed(t, prof(STACKS, "svg"), policy);
  await page.getByRole("tablist").waitFor();
  await clickLabel(page, "parse");
  assert.match(await textOf(details(page)), /^parse .*Total 3 /);
});

test("under a policy without script, the picture stays", async (t) => {
  const page = await openServed(t, prof(STACKS, "svg"), "default-src 'none'");
  assert.ok(await page.locator("#frames text").filter({ hasText: "parse" }).isVisible());
});

testInChromium("a phone gets a layout of its own width", async (t) => {
  const phone = { viewport: { width: 390, height: 700 }, isMobile: true, hasTouch: true };
  const page = await open(t, SHOP, ["--view", "time-order"], phone);
  await page.waitForFunction(() => innerWidth === 390);
  const axis = await labels(page);
  await page.getByRole("button", { name: "Zoom in" }).tap();
  assert.notDeepEqual(await labels(page), axis);
});

for (const [width, height] of [
  [390, 700],
  [640, 360],
])
  test(`at ${width} by ${height}, every view and control is on the screen`, async (t) => {
    const title = "The checkout service, while orders were slow on the second of its two machines";
    const page = await open(t, SHOP, ["--metric", "wall", "--title", title], {
      viewport: { width, height },
    });
    assert.ok((await page.getByRole("searchbox").boundingBox()).width >= 130);
    assert.ok(
      await page.locator(".heading").evaluate((each) => each.scrollHeight <= each.clientHeight),
    );
    for (const view of VIEWS) {
      await tab(page, view);
      await painted(page);
      assert.deepEqual(
        await offScreen(
          page.locator(":is(button, select, input, summary, [role=listitem]):visible"),
        ),
        [],
        view,
      );
      for (const graph of await page.getByRole("application").all())
        assert.ok((await graph.boundingBox()).height >= 36, view);
    }
    await page.getByText("All 3 threads").click();
    await page.getByRole("checkbox").first().waitFor();
    assert.deepEqual(await offScreen(page.getByRole("group", { name: "Threads" })), []);
  });

test("much metadata pushes neither the tooltip nor the legend off the screen", async (t) => {
  const members = (i) =>
    Array.from({ length: 12 }, (_, k) => [`key${k}`, `${i}${" word".repeat(90)}`]);
  const lines = Array.from(
    { length: 20 },
    (_, i) => `main;read_[k] 1 ${JSON.stringify(Object.fromEntries(members(i)))}\n`,
  );
  const page = await open(t, lines.join(""), [], { viewport: { width: 900, height: 420 } });
  assert.match(await hover(page, 0.5, 2), /word.{0,5}\u2026.* more items of metadata/);
  assert.deepEqual(await offScreen(page.getByRole("tooltip")), []);
  await click(page, 0.5, 2);
  await page.getByRole("listitem").filter({ hasText: "kernel" }).waitFor();
  assert.deepEqual(await offScreen(page.locator(".legend, .details")), []);
});

test("the thread menu tells what it leaves out, filters, and closes on Esc", async (t) => {
  const name = (i) => `a-pool-whose-threads-differ-only-at-the-very-end-of-their-long-names-${i}`;
  const samples = Array.from(
    { length: 1200 },
    (_, i) => `${name(i)} ${i + 1} 1.000000: 1000 cpu-clock:\n\t 1 f (/x)\n\n`,
  );
  const page = await open(t, samples.join(""));
  const menu = page.getByRole("group", { name: "Threads" });
  await page.getByText("All 1200 threads").click();
  await menu.getByText("900 lighter threads not listed").waitFor();
  await typeInto(page.getByLabel("Filter threads"), "s-1199");
  const label = menu.locator("label");
  assert.equal(await textOf(label), `${name(1199)} (1200)`);
  assert.ok(await label.evaluate((each) => each.scrollWidth <= each.clientWidth));
  await press(page, "Only these");
  await keys(page, "Escape");
  assert.ok(await menu.isHidden());
  assert.equal(await textOf(page.locator(":focus")), "1 of 1200 threads");
});
