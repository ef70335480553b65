// Draws a profile and opens it in Chromium. $PROF names the prof to test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROW = 18;
export const folder = mkdtempSync(join(tmpdir(), "prof-"));
let browser;
let files = 0;

export function findProgram(name) {
  return execFileSync("sh", ["-c", `command -v ${name} || true`], { encoding: "utf8" }).trim();
}

before(async () => {
  browser = await chromium.launch({ executablePath: findProgram("chromium") });
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function prof(input, ...args) {
  return execFileSync(process.env.PROF, args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
}

export function save(text, ending) {
  const path = join(folder, `${++files}.${ending}`);
  writeFileSync(path, text);
  return pathToFileURL(path).href;
}

/** Any script error, and any request for something other than a file, fails the test. */
export async function newPage(t, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1224, height: 700 }, ...options });
  const faults = [];
  page.setDefaultTimeout(20000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "request",
    (request) => /^(file|blob):/.test(request.url()) || faults.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

export async function open(t, input, args = [], options = {}) {
  const page = await newPage(t, options);
  await page.goto(save(prof(input, "svg", ...args), "svg"));
  await page.getByRole("tab", { name: "Flame" }).waitFor();
  return page;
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

/** The tooltip's text there, or "". */
export async function hover(page, ...place) {
  await page.mouse.move(...(await pointAt(page, ...place)));
  const tooltip = page.getByRole("tooltip");
  return (await tooltip.isVisible()) ? (await tooltip.innerText()).replace(/\s+/g, " ") : "";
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

export async function downloaded(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}
