// Starts the viewer. If anything fails, the picture stays.

import { App } from "./app.js";
import { Host } from "./host.js";
import { decodeProfile } from "./payload.js";

/** @param {SVGSVGElement} root */
async function main(root) {
  // A large picture takes longer to lay out than the viewer takes to start, so it is hidden unseen.
  root.classList.add("prof-live");
  if (document.readyState === "loading")
    await new Promise((loaded) => addEventListener("DOMContentLoaded", loaded));
  const host = new Host(root);
  try {
    /** @param {string} selector */
    const textsOf = (selector) =>
      Array.from(root.querySelectorAll(selector), (element) => element.textContent ?? "");
    const settings = JSON.parse(textsOf("#settings")[0]);
    const app = new App(await decodeProfile(textsOf, settings), settings, host);
    host.open(app.element);
    app.start();
    root.querySelector("#picture")?.remove();
  } catch (error) {
    host.close();
    throw error;
  }
}

main(/** @type {SVGSVGElement} */ (document.currentScript?.closest("svg")));
