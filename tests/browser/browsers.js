// Starts the browsers that are installed on this machine.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

/** Keeps Firefox from calling its own services. */
const FIREFOX_SETTINGS = {
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  const path = names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  assert.ok(path, `${names[0]} is not on PATH`);
  return path;
}

/** Both take Playwright's options for launching. */
export function launchChromium(options = {}) {
  return chromium.launch({
    executablePath: findProgram("chromium", "chromium-browser"),
    ...options,
  });
}

/**
 * With this channel, Playwright drives an ordinary Firefox over WebDriver BiDi. Playwright 1.65 and
 * later need a command that Firefox ESR 153 lacks, so package.json names an earlier one.
 */
export function launchFirefox(options = {}) {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("firefox-esr", "firefox"),
    firefoxUserPrefs: FIREFOX_SETTINGS,
    ...options,
  });
}
