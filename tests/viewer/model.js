// Runs prof, and opens what it draws with the viewer's own modules, without a browser.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { App } from "../../src/render/viewer/app.js";
import { LIGHT_THEME } from "../../src/render/viewer/colors.js";
import { Painter } from "../../src/render/viewer/painter.js";
import { decodeProfile } from "../../src/render/viewer/payload.js";
import { ProfileSelection } from "../../src/render/viewer/selection.js";
import { initialState } from "../../src/render/viewer/state.js";

export function prof(input, ...args) {
  return execFileSync(process.env.PROF, [...args, "-q"], { input, maxBuffer: 1e8 }).toString();
}

export function fixture(path) {
  return fileURLToPath(new URL(`../data/${path}`, import.meta.url));
}

export function unescapeXml(text) {
  const named = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };
  return text.replace(/&(#?)(\w+);/g, (_, isNumber, name) =>
    isNumber ? String.fromCodePoint(Number(`0${name}`)) : named[name],
  );
}

/** An App with its model, and none of its elements. */
export async function openModel(svg) {
  const textsOf = (name) =>
    Array.from(svg.matchAll(new RegExp(`<${name}>([^<]*)</`, "g")), (match) => match[1]);
  const settings = JSON.parse(unescapeXml(/<metadata id="settings">([^<]*)/.exec(svg)[1]));
  const profile = await decodeProfile(textsOf, settings);
  const state = initialState(settings);
  const selection = new ProfileSelection(profile, state);
  const app = Object.create(App.prototype);
  const painter = new Painter(app);
  return Object.assign(app, { profile, settings, state, selection, painter, theme: LIGHT_THEME });
}
