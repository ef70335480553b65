// Starts the viewer. If anything fails, the picture stays.

import { App } from "./app.js";
import { decodeProfile } from "./payload.js";

async function main() {
  const root = document.documentElement;
  const picture = /** @type {Element} */ (document.getElementById("picture"));
  // A large picture takes longer to paint than the viewer takes to start.
  picture.setAttribute("display", "none");
  const frame = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
  try {
    const app = new App(
      await decodeProfile(),
      JSON.parse(document.getElementById("settings")?.textContent ?? ""),
    );
    frame.setAttribute("width", "100%");
    frame.setAttribute("height", "100%");
    frame.append(app.element);
    root.append(frame);
    root.classList.add("live");
    app.start();
    root.removeAttribute("viewBox");
    // The browser would show the document's title as a tooltip over everything.
    app.element.title = "";
    picture.remove();
  } catch (error) {
    frame.remove();
    root.classList.remove("live");
    picture.removeAttribute("display");
    throw error;
  }
}

main();
