// Keeps the address in step with the state, one entry of the history for each step of the user's.

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 150;

/** After so long a rest, the same gesture is another step. */
const GESTURE_REST_MS = 1500;

/** The gesture of a change that is no step, such as moving the cursor. */
export const NO_STEP = "none";

export class Address {
  /** @param {boolean} isOwn false inline in a page, whose address is not the viewer's to change */
  constructor(isOwn) {
    this.isOwn = isOwn;
    this.gesture = "";
    this.gestureTime = 0;
    this.pending = "";
    this.timer = 0;
  }

  get hash() {
    return this.isOwn ? location.hash : "";
  }

  /** @param {() => void} follow */
  watch(follow) {
    if (!this.isOwn) return;
    addEventListener("hashchange", () => {
      this.gesture = this.pending = "";
      follow();
    });
  }

  /**
   * @param {"pushState" | "replaceState"} method
   * @param {string} hash
   */
  write(method, hash) {
    try {
      history[method](null, "", hash);
    } catch {
      // Firefox refuses in an <object>, and every browser in a frame without an address of its own.
      // The viewer works without a history.
    }
  }

  flush() {
    clearTimeout(this.timer);
    if (this.pending) this.write("replaceState", this.pending);
    this.pending = "";
  }

  /**
   * @param {string} hash
   * @param {string} gesture changes of one gesture in a row, such as typing, are one step
   */
  record(hash, gesture) {
    if (!this.isOwn) return;
    const goesOn =
      gesture === this.gesture && performance.now() - this.gestureTime < GESTURE_REST_MS;
    this.gestureTime = performance.now();
    if (gesture === NO_STEP || (gesture && goesOn)) {
      this.pending = hash;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.flush(), ADDRESS_DELAY_MS);
      return;
    }
    this.flush();
    if (hash === (location.hash || "#")) return;
    this.write("pushState", hash);
    this.gesture = gesture;
  }
}
