// Keeps the address in step with the state, one entry of the history for each step of the user's.

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 150;

/** The gesture of a change that is no step, such as moving the cursor. */
export const NO_STEP = "none";

export class Address {
  /** @param {boolean} isOwn false inline in a page, whose address is not the viewer's to change */
  constructor(isOwn) {
    this.isOwn = isOwn;
    this.gesture = "";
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

  flush() {
    clearTimeout(this.timer);
    if (this.pending) history.replaceState(null, "", this.pending);
    this.pending = "";
  }

  /**
   * @param {string} hash
   * @param {string} gesture changes of one gesture in a row, such as typing, are one step
   */
  record(hash, gesture) {
    if (!this.isOwn) return;
    if (gesture === NO_STEP || (gesture && gesture === this.gesture)) {
      this.pending = hash;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.flush(), ADDRESS_DELAY_MS);
      return;
    }
    this.flush();
    if (hash === (location.hash || "#")) return;
    history.pushState(null, "", hash);
    this.gesture = gesture;
  }
}
