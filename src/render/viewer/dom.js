// Makes XHTML inside the SVG. Strings only ever become text nodes and attribute values.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * A property that starts with "on" is a listener, and one that is false is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | ((event: any) => unknown)>} [properties]
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = /** @type {HTMLElementTagNameMap[Tag]} */ (
    document.createElementNS("http://www.w3.org/1999/xhtml", tag)
  );
  for (const [name, value] of Object.entries(properties)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * @template {HTMLElement} Parent
 * @param {Parent} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Record<string, string>} [properties]
 */
export function button(label, onclick, properties = {}) {
  return h("button", { type: "button", onclick, ...properties }, label);
}

/**
 * Redraws, and if that takes away the control that had the keyboard, gives it to its successor.
 * @param {HTMLElement} container
 * @param {() => void} redraw
 * @param {() => void} otherwise where there is none
 */
export function keepingFocus(container, redraw, otherwise) {
  const before = container.contains(document.activeElement) ? document.activeElement : null;
  redraw();
  const now = /** @type {HTMLElement} */ (document.activeElement);
  if (!before || (container.contains(now) && now.getClientRects().length)) return;
  const successor = [...container.querySelectorAll("button")].find(
    (each) => each.textContent === before.textContent && each.getClientRects().length,
  );
  if (successor) successor.focus();
  else otherwise();
}

/** A pointer that moves less has stayed where it was. */
const CLICK_PIXELS = 4;

/**
 * @param {MouseEvent} a
 * @param {MouseEvent} b
 */
function distanceBetween(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

/**
 * A first click in `part` may move the layout, and the second must not hit what then lies there.
 * @param {HTMLElement} part
 * @param {HTMLElement} whole
 */
export function keepDoubleClicksInside(part, whole) {
  const doubleClickMs = 500;
  /** The last click, if it was in the part. @type {MouseEvent | null} */
  let first = null;
  /** @param {MouseEvent} event */
  const check = (event) => {
    // Not every browser counts quick taps or clicks in `detail`.
    const isSecond =
      first &&
      distanceBetween(first, event) < CLICK_PIXELS &&
      (event.detail > 1 || event.timeStamp - first.timeStamp < doubleClickMs);
    if (event.composedPath().includes(part)) {
      first = event;
    } else if (isSecond) {
      event.stopPropagation();
      event.preventDefault();
    } else {
      first = null;
    }
  };
  whole.addEventListener("click", check, { capture: true });
}

/**
 * Follows a pressed pointer until it is released.
 * @param {PointerEvent} press
 * @param {(event: PointerEvent) => void} onMove
 * @param {(hasMoved: boolean) => void} onRelease
 */
export function trackPointer(press, onMove, onRelease) {
  const stop = new AbortController();
  let hasMoved = false;
  /** @param {PointerEvent} event */
  const move = (event) => {
    hasMoved ||= distanceBetween(press, event) >= CLICK_PIXELS;
    if (hasMoved) onMove(event);
  };
  const release = () => {
    stop.abort();
    onRelease(hasMoved);
  };
  addEventListener("pointermove", move, { signal: stop.signal });
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, release, { signal: stop.signal });
}

/** @param {string[][]} rows of a term and its value; a row with no value is left out */
export function definitions(rows) {
  return fill(
    h("dl"),
    rows.flatMap(([term, value]) => (value ? [h("dt", {}, term), h("dd", {}, value)] : [])),
  );
}

/**
 * Where the clipboard is forbidden, as in a sandboxed frame, the user's own Ctrl+C still works.
 * @param {string} text
 * @returns {Promise<string>} what to tell the user
 */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return "Copied";
  } catch {
    /** @param {ClipboardEvent} event */
    const supply = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply, { once: true });
    return "Press Ctrl+C";
  }
}

/**
 * @param {string} name
 * @param {string[]} parts
 */
export function download(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "text/plain" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
