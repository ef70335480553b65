import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import {
  click,
  details,
  findProgram,
  folder,
  hover,
  newPage,
  open,
  prof,
  save,
  tab,
} from "./viewer_page.js";

const STACKS = "main;parse 3\nmain;emit 1\n";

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
    await frame.getByRole("searchbox").fill("parse");
    assert.match(await frame.getByRole("status").innerText(), /^75.00%/);
  }
  await page.waitForTimeout(300); // for the address to follow, which a sandbox might forbid
  assert.equal(await page.locator("img").evaluate((image) => image.naturalWidth), 1200);
});

test("without script the picture stays", async (t) => {
  const page = await newPage(t, { javaScriptEnabled: false });
  await page.goto(save(prof(STACKS, "svg"), "svg"));
  assert.ok(await page.locator("#frames text").filter({ hasText: "parse" }).isVisible());
});

const FIREFOX_SETTINGS = [
  ["network.dns.disabled", true],
  ["network.captive-portal-service.enabled", false],
  ["network.connectivity-service.enabled", false],
];
const firefox = findProgram("firefox-esr");

test(
  "it opens in Firefox",
  { skip: !firefox && "needs firefox-esr", timeout: 120000 },
  async (t) => {
    const report = `setInterval(() => {
    const viewer = frames[0].document;
    const status = viewer.querySelector("[role=status]")?.textContent;
    const canvas = viewer.querySelector("canvas");
    if (status && canvas?.width > 300) fetch("/seen?" + encodeURIComponent(status + canvas.getContext("2d").getImageData(canvas.width - 9, canvas.height - 40, 1, 1).data));
  }, 100)`;
    const server = createServer((request, response) => {
      if (request.url.startsWith("/seen?"))
        server.emit("seen", decodeURIComponent(request.url.slice(6)));
      const isSvg = request.url === "/out.svg";
      response.setHeader("Content-Type", isSvg ? "image/svg+xml" : "text/html");
      response.end(
        isSvg
          ? prof(STACKS, "svg")
          : `<iframe src="/out.svg#search=parse" width="900" height="500"></iframe><script>${report}</script>`,
      );
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const home = mkdtempSync(join(folder, "firefox-"));
    // Keeps Firefox from calling its own services.
    writeFileSync(
      join(home, "user.js"),
      FIREFOX_SETTINGS.map(([name, value]) => `user_pref("${name}", ${value});`).join("\n"),
    );
    const child = spawn(
      firefox,
      [
        "--headless",
        "--no-remote",
        "--profile",
        home,
        `http://127.0.0.1:${server.address().port}/`,
      ],
      { stdio: "ignore", env: { ...process.env, HOME: home } },
    );
    t.after(() => child.kill());
    const [seen] = await once(server, "seen");
    child.kill();
    await once(child, "exit");
    server.closeAllConnections();
    server.close();
    assert.match(seen, /^75.00% .*211,107,255,255$/);
  },
);
