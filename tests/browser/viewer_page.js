// Draws a profile, and opens it in each browser. $PROF names the prof to test, and $BROWSERS may
// name fewer browsers than "chromium firefox".
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test as testOnce } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium, launchFirefox } from "./browsers.js";

export const ROW = 18;
const PATIENCE_MS = 20000;
const LAUNCHERS = { chromium: launchChromium, firefox: launchFirefox };
const chosen = process.env.BROWSERS?.split(" ") ?? Object.keys(LAUNCHERS);
const folder = mkdtempSync(join(tmpdir(), "prof-"));
const downloadsPath = mkdtempSync(join(folder, "downloads-"));
/** By name, each started when a test first needs it. */
const browsers = {};
const browserOfTest = new WeakMap();
let files = 0;

after(async () => {
  for (const browser of Object.values(browsers)) await browser.close();
  rmSync(folder, { recursive: true });
});

function testIn(names, title, body) {
  for (const name of names)
    testOnce(`${title} (${name})`, async (t) => {
      browserOfTest.set(t, (browsers[name] ??= await LAUNCHERS[name]({ downloadsPath })));
      await body(t);
    });
}

export const test = (title, body) => testIn(chosen, title, body);

/** For what only Chromium lets a test do, such as to pose as a phone or to read the clipboard. */
export const testInChromium = (title, body) =>
  testIn(
    chosen.filter((name) => name === "chromium"),
    title,
    body,
  );

/** Runs in the page. Each canvas keeps the texts that were drawn since it was last cleared. */
function recordTexts() {
  const { prototype } = CanvasRenderingContext2D;
  const { fillText, scale } = prototype;
  prototype.scale = function (...args) {
    this.canvas.texts = [];
    scale.apply(this, args);
  };
  prototype.fillText = function (text, x, y) {
    const place = this.getTransform().transformPoint({ x, y });
    this.canvas.texts.push({ text, x: place.x / devicePixelRatio, y: place.y / devicePixelRatio });
    fillText.call(this, text, x, y);
  };
}

export function prof(input, ...args) {
  return execFileSync(process.env.PROF, args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
}

export function save(text, ending) {
  const path = join(folder, `${++files}.${ending}`);
  writeFileSync(path, text);
  return pathToFileURL(path).href;
}

/** Firefox tells what a content policy blocked as if it were an error of the script's. */
const isPolicyReport = ({ name }) => name === "Content-Security-Policy";

/** Any script error, and any request for what the test did not set up, fails the test. */
export async function newPage(t, options = {}) {
  const page = await browserOfTest
    .get(t)
    .newPage({ viewport: { width: 1224, height: 700 }, ...options });
  const faults = [];
  page.setDefaultTimeout(PATIENCE_MS);
  await page.addInitScript(recordTexts);
  page.on("pageerror", (error) => isPolicyReport(error) || faults.push(error.stack));
  page.on(
    "request",
    (request) =>
      /^(file:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

export async function open(t, input, args = [], options = {}) {
  const page = await newPage(t, options);
  await page.goto(save(prof(input, "svg", "-q", ...args), "svg"));
  await page.getByRole("tab", { name: "Flame" }).waitFor();
  await painted(page);
  return page;
}

/** Opens an SVG from a server of the test's own, which sends a content policy with it. */
export async function openServed(t, svg, policy) {
  const headers = { "Content-Type": "image/svg+xml", "Content-Security-Policy": policy };
  const server = createServer((_, response) => response.writeHead(200, headers).end(svg));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const page = await newPage(t);
  await page.goto(`http://127.0.0.1:${server.address().port}/out.svg`);
  return page;
}

/** Waits until what follows from the last click or key has been drawn. */
export function painted(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

export async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

/** Replaces a field's text, key by key. */
export async function typeInto(field, text) {
  await field.click();
  await keys(field.page(), "Control+a", "Backspace");
  await field.page().keyboard.type(text);
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

/** The texts that can be seen on the canvases, each with a point on it. */
export async function drawnTexts(page) {
  await painted(page);
  return page.evaluate(() =>
    [...document.querySelectorAll("canvas")].flatMap(({ texts = [] }, i) => {
      const bounds = document.querySelectorAll("canvas")[i].getBoundingClientRect();
      return texts
        .filter(({ y }) => y > 4 && y <= bounds.height)
        .map(({ text, x, y }) => ({ text, point: [bounds.x + x + 4, bounds.y + y - 4] }));
    }),
  );
}

export const labels = async (page) => (await drawnTexts(page)).map(({ text }) => text);

/** The points of the labels that read so, from left to right. */
export async function pointsOf(page, label) {
  const found = (await drawnTexts(page)).filter(({ text }) => text === label);
  assert.ok(found.length, `nothing is labelled ${label}`);
  return found.map(({ point }) => point).sort((a, b) => a[0] - b[0]);
}

export const clickLabel = async (page, label, place = 0) =>
  page.mouse.click(...(await pointsOf(page, label))[place]);

export const valueOf = (field) => field.evaluate(({ value }) => value);

export function goBack(page) {
  return page.evaluate(
    () =>
      new Promise((done) => {
        addEventListener("hashchange", () => done());
        history.back();
      }),
  );
}

export const textOf = async (locator) => (await locator.innerText()).replace(/\s+/g, " ");

/** The tooltip's text there, or "". */
export async function tooltipAt(page, point) {
  await page.mouse.move(...point);
  const tooltip = page.getByRole("tooltip");
  return (await tooltip.isVisible()) ? textOf(tooltip) : "";
}

export const details = (page) => page.getByRole("region", { name: "Details" });
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const tab = (page, name) => page.getByRole("tab", { name }).click();

/** The middle of a flame graph's row, at a share of the width. */
export async function pointAt(
  page,
  share,
  depth,
  { fromTop = false, canvas = 0, offset = 0 } = {},
) {
  const { x, y, width, height } = await page.locator(".sheet canvas").nth(canvas).boundingBox();
  const rise = offset + (depth + 0.5) * ROW;
  return [x + share * width, fromTop ? y + rise : y + height - rise];
}

export async function hover(page, ...place) {
  return tooltipAt(page, await pointAt(page, ...place));
}

export async function click(page, ...place) {
  await page.mouse.click(...(await pointAt(page, ...place)));
}

export async function pixelAt(page, share, depth) {
  const read = (canvas, [x, rise]) => [
    ...canvas
      .getContext("2d")
      .getImageData(x * canvas.width, canvas.height - rise * devicePixelRatio, 1, 1).data,
  ];
  return page.locator(".sheet canvas").evaluate(read, [share, depth * ROW + 3]);
}

export async function tableRows(page) {
  const rows = page.getByRole("table", { name: "Functions" }).locator("tbody tr");
  return rows.evaluateAll((all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
}

/** Firefox sends Playwright no word of a download, so this watches the folder. */
export async function downloaded(page) {
  const earlier = readdirSync(downloadsPath);
  const isNew = (name) =>
    !earlier.includes(name) &&
    !/\.(part|crdownload)$/.test(name) &&
    statSync(join(downloadsPath, name), { throwIfNoEntry: false })?.size;
  await press(page, "Download");
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await page.waitForTimeout(50)) {
    const name = readdirSync(downloadsPath).find(isNew);
    if (name) return readFileSync(join(downloadsPath, name), "utf8");
  }
  assert.fail("nothing was downloaded");
}
