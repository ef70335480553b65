// prof's speedscope output, judged by speedscope's own schema and by the app itself.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import Ajv from "ajv";

import { launchChromium } from "./browsers.js";

const data = fileURLToPath(new URL("../data", import.meta.url));
const release = resolve(
  createRequire(import.meta.url).resolve("speedscope/package.json"),
  "../dist/release",
);

function convert(args, input) {
  return execFileSync(resolve(process.env.PROF), ["convert", "-q", ...args], {
    input,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Infinity,
  });
}

/** The arguments of every case that prof reads, in one folder of fixtures. */
function readableCases(folder) {
  return readFileSync(join(data, folder, "cases"), "utf8")
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([input, expected]) => expected && !/^#/.test(input) && !/^refuse:/.test(expected))
    .map(([input, , ...options]) => [...options, join(data, folder, input)]);
}

/** What the schema cannot say, and speedscope relies on. */
function checkProfile(profile, frames) {
  const used = profile.samples?.flat() ?? profile.events.map((event) => event.frame);
  assert.ok(used.every((frame) => frame in frames));
  if (profile.type === "sampled") {
    assert.equal(profile.weights.length, profile.samples.length);
    assert.ok(profile.weights.every((weight) => weight > 0));
    return;
  }
  const open = [];
  let now = profile.startValue;
  for (const { type, frame, at } of profile.events) {
    assert.ok(at >= now && at <= profile.endValue);
    now = at;
    if (type === "O") open.push(frame);
    else assert.equal(open.pop(), frame);
  }
  assert.deepEqual(open, []);
}

describe("the schema", () => {
  const schema = JSON.parse(readFileSync(join(release, "file-format-schema.json"), "utf8"));
  const validate = new Ajv().compile(schema);

  for (const folder of readdirSync(data).filter((name) => existsSync(join(data, name, "cases")))) {
    test(`accepts what prof makes of ${folder}`, () => {
      for (const args of readableCases(folder)) {
        let file;
        try {
          file = JSON.parse(convert(args));
        } catch (error) {
          assert.match(error.stderr ?? error.message, /negative weights/);
          continue;
        }
        assert.ok(validate(file), `${args}: ${JSON.stringify(validate.errors)}`);
        assert.equal(new Set(file.profiles.map((profile) => profile.startValue)).size, 1);
        for (const profile of file.profiles) checkProfile(profile, file.shared.frames);
      }
    });
  }
});

describe("the app", () => {
  let browser;

  before(async () => {
    browser = await launchChromium({ args: ["--enable-unsafe-swiftshader"] });
  });

  after(() => browser?.close());

  /** Opens the JSON in the Sandwich view, whose table is text and not a canvas. */
  async function open(json) {
    const page = await browser.newPage({ offline: true });
    await page.goto(pathToFileURL(join(release, "index.html")).href);
    await page.setInputFiles("input[type=file]", {
      name: "converted.json",
      mimeType: "application/json",
      buffer: Buffer.from(json),
    });
    await page.getByText("Sandwich").click();
    return page;
  }

  /** Each function's total and self weight as the table shows them, once `title` is on screen. */
  async function table(page, title) {
    await page.getByText(title).first().waitFor();
    const rows = page.locator("tr:visible", { has: page.locator("td") });
    await rows.first().waitFor();
    const entries = (await rows.allInnerTexts()).map((row) => {
      const [total, self, name] = row.trim().split(/\s*[\t\n]\s*/);
      return [name, [total, self].map((cell) => cell.replace(/ \(.*%\)$/, ""))];
    });
    return Object.fromEntries(entries);
  }

  test("shows threads with time stamps, the heaviest first", async () => {
    const page = await open(convert([join(data, "speedscope/perfview.json")]));
    assert.deepEqual(await table(page, "till (702) (1/2)"), {
      "Till.Printer.Run": ["20.00ms", "20.00ms"],
    });
    await page.keyboard.press("n");
    assert.deepEqual(await table(page, "till (701) (2/2)"), {
      "Till.Basket.Total": ["10.00ms", "10.00ms"],
      "Till.Program.Main": ["10.00ms", "0.00ns"],
    });
  });

  test("shows one row for a function that was sampled on many lines", async () => {
    const rows = await table(await open(convert([join(data, "pprof/cpu.pb.gz")])), "cpu.pb.gz");
    assert.deepEqual(rows["main.main"], ["380.00ms", "0.00ns"]);
    assert.deepEqual(rows["main.price"], ["380.00ms", "80.00ms"]);
    assert.deepEqual(rows["main.mix"], ["300.00ms", "300.00ms"]);
  });

  test("shows bytes as bytes", async () => {
    const page = await open(convert([join(data, "pprof/allocs.pb.gz")]));
    assert.deepEqual((await table(page, "allocs.pb.gz"))["main.stock"], ["70.00 KB", "70.00 KB"]);
  });

  test("shows weights without a unit, and passes over metadata", async () => {
    const page = await open(convert([], 'main;<b>"fetch" 12 {"url":"/a"}\nmain 3 calls=2\n'));
    assert.deepEqual(await table(page, "weight"), {
      '<b>"fetch"': ["12", "12"],
      main: ["15", "3"],
    });
  });
});
