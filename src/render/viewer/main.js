// Starts the viewer. If anything fails, the picture stays.

import { App } from "./app.js";
import { decodeProfile } from "./payload.js";

async function main() {
  const root = document.documentElement;
  // A large picture takes longer to lay out than the viewer takes to start, so it is hidden unseen.
  root.classList.add("live");
  await new Promise((loaded) => addEventListener("DOMContentLoaded", loaded));
  const frame = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
  try {
    const settings = JSON.parse(document.getElementById("settings")?.textContent ?? "");
    const app = new App(await decodeProfile(new Map(settings.namesakes)), settings);
    frame.setAttribute("width", "100%");
    frame.setAttribute("height", "100%");
    frame.append(app.element);
    root.append(frame);
    app.start();
    root.removeAttribute("viewBox");
    // The browser would show the document's title as a tooltip over everything.
    app.element.title = "";
    document.getElementById("picture")?.remove();
  } catch (error) {
    frame.remove();
    root.classList.remove("live");
    throw error;
  }
}

main();
