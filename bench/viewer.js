// Times the viewer beside speedscope in Chromium: opening, a zoom and a search, each to the next paint.
//
// usage: node viewer.js MEDIUM.folded LARGE.folded
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../tests/browser/browsers.js";

const RUNS = 5;
const SPEEDSCOPE = new URL("../node_modules/speedscope/dist/release/index.html", import.meta.url);
const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();
const browser = await launchChromium();

function countNodes(folded) {
  let [nodes, previous] = [0, []];
  for (const line of readFileSync(folded, "utf8").trimEnd().split("\n")) {
    const stack = line.slice(0, line.lastIndexOf(" ")).split(";");
    const shared = stack.findIndex((name, i) => name !== previous[i]);
    nodes += shared < 0 ? 0 : stack.length - shared;
    previous = stack;
  }
  return nodes;
}

async function timed(page, action) {
  const start = performance.now();
  await action();
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  return performance.now() - start;
}

function profViewer(folded) {
  run("prof", "svg", "--inverted", folded, "-o", `${folded}.svg`);
  return {
    file: `${folded}.svg`,
    url: pathToFileURL(`${folded}.svg`).href,
    isReady: () => document.querySelector(".sheet canvas"),
    zoom: (page) => page.mouse.click(300, 190),
  };
}

/** Loads the profile as speedscope's own command line does. */
function speedscope(folded) {
  run("prof", "convert", folded, "-o", `${folded}.json`);
  writeFileSync(
    `${folded}.js`,
    `speedscope.loadFileFromBase64("p.json", "${readFileSync(`${folded}.json`, "base64")}")`,
  );
  return {
    file: `${folded}.json`,
    url: `${SPEEDSCOPE}#localProfilePath=${resolve(`${folded}.js`)}`,
    isReady: () => document.querySelectorAll("canvas").length > 2,
    zoom: (page) => page.mouse.dblclick(300, 260),
  };
}

async function measure(viewer) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const open = await timed(page, () =>
    page
      .goto(viewer.url)
      .then(() => page.waitForFunction(viewer.isReady, null, { timeout: 300000 })),
  );
  const zoom = await timed(page, () => viewer.zoom(page));
  await timed(page, () => page.keyboard.press("Control+f"));
  const search = await timed(page, () => page.keyboard.insertText("step_12"));
  await page.close();
  return [open, zoom, search];
}

const [medium, large] = process.argv.slice(2);
const rows = [
  ["prof", medium, profViewer(medium)],
  ["speedscope", medium, speedscope(medium)],
  ["prof", large, profViewer(large)],
];
const times = rows.map(() => []);
for (let i = 0; i < RUNS; i++)
  for (const [row, [, , viewer]] of rows.entries()) times[row].push(await measure(viewer));
await browser.close();

const median = (runs, step) =>
  Math.round(runs.map((steps) => steps[step]).sort((a, b) => a - b)[RUNS >> 1]);
console.table(
  rows.map(([name, folded, { file }], row) => ({
    name,
    nodes: countNodes(folded),
    megabytes: Number((statSync(file).size / 1e6).toFixed(1)),
    open_ms: median(times[row], 0),
    zoom_ms: median(times[row], 1),
    search_ms: median(times[row], 2),
  })),
);
