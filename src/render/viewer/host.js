// Where the viewer lives: a window of its own, an <object> or a frame, or inline in a page.

import { h } from "./dom.js";

/** A page that gives the graph no size of its own gets a height between these. */
const LEAST_EMBEDDED_HEIGHT = 480;
const MOST_EMBEDDED_HEIGHT = 800;

export class Host {
  /** @param {SVGSVGElement} root */
  constructor(root) {
    this.root = root;
    this.isInline = /** @type {Element} */ (root) !== document.documentElement;
    this.isAlone = !this.isInline && window === window.top;
    this.frame = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
    this.sizes = ["width", "height", "viewBox"].map((name) => [
      name,
      root.getAttribute(name) ?? "",
    ]);
  }

  /** A content policy may block the <style> element, and still let script add its rules. */
  ensureStyles() {
    const style = this.root.querySelector("style");
    if (!style || style.sheet) return;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style.textContent ?? "");
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  }

  /** @param {HTMLElement} element */
  open(element) {
    const { root, frame } = this;
    this.ensureStyles();
    // With this still there, the viewer would be scaled as the picture is.
    root.removeAttribute("viewBox");
    if (!this.isAlone) {
      const height = Number(root.getAttribute("height"));
      root.setAttribute(
        "height",
        String(Math.min(Math.max(height, LEAST_EMBEDDED_HEIGHT), MOST_EMBEDDED_HEIGHT)),
      );
    }
    // Without this, a phone lays the page out for a desktop and shrinks it.
    if (this.isAlone)
      root.append(h("meta", { name: "viewport", content: "width=device-width,initial-scale=1" }));
    frame.setAttribute("width", "100%");
    frame.setAttribute("height", "100%");
    frame.append(element);
    root.append(frame);
    // The browser would show the document's title as a tooltip over everything.
    element.title = "";
    if (getComputedStyle(element).display !== "grid")
      throw new Error("the viewer's styles are blocked");
  }

  /** Brings the picture back. */
  close() {
    this.frame.remove();
    this.root.classList.remove("prof-live");
    for (const [name, value] of this.sizes) this.root.setAttribute(name, value);
  }
}
