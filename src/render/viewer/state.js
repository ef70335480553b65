// What the user has chosen. It lives in the URL's hash, so that reload, Back and links work.

/**
 * What `prof svg` was told, and the colours that it chose.
 * @typedef {object} Settings
 * @property {string} [title]
 * @property {string} [subtitle]
 * @property {string} view
 * @property {string} font
 * @property {number} fontSize
 * @property {number} labelSize
 * @property {number} rowHeight
 * @property {string} [countName]
 * @property {string} [nameType]
 * @property {number} factor
 * @property {number} total
 * @property {boolean} icicle
 * @property {boolean} negate
 * @property {boolean} [isReversed] the stored stacks run from the leaves to their callers
 * @property {string} colors
 * @property {[string, number][]} legend
 * @property {string} [background]
 * @property {string} [theme]
 * @property {boolean} isByKind the palette is the default one
 * @property {string[][]} attributes a name, its title, its link and the link's target
 * @property {[number, string][]} namesakes
 * @property {number[]} [typicalFrames] each stands for its function, in the place of the first
 * @property {import("./payload.js").Meaning[]} meanings by metric
 * @property {import("./changes.js").Noise} noise
 * @property {Record<string, Record<string, string>>} [sources] by file and line
 * @property {string} [sourceUrl]
 * @property {Record<string, string>} [linkedPaths] by the profile's path, where a link needs another
 * @typedef {ReturnType<typeof initialState>} State
 */

/** @param {Settings} settings */
export function initialState(settings) {
  const none = /** @type {string[]} */ ([]);
  return {
    view: settings.view,
    icicle: settings.icicle,
    theme: settings.theme ?? "",
    metric: "",
    threads: none,
    range: none,
    /** In the order they were taken: "focus:NAME", and likewise ignore, root and hide. */
    steps: none,
    fold: false,
    invert: false,
    side: "both",
    change: "total",
    search: "",
    regex: false,
    /**
     * What Details shows, if not the zoomed block: "none"; "all" and a path of functions;
     * "function" and its name; or "slice" and its number.
     */
    pin: none,
    /** Functions by name, from the root. */
    zoom: none,
    /** What the time order shows of its axis. */
    window: none,
    /** The sandwich's. */
    function: "",
    sort: "",
  };
}

/** @param {string | boolean | string[]} value */
function encodeValue(value) {
  return Array.isArray(value) ? value.map(encodeURIComponent).join(",") : encodeURIComponent(value);
}

/**
 * @param {State} state
 * @param {State} initial
 */
export function hashOfState(state, initial) {
  const usual = Object.values(initial).map(encodeValue);
  const pairs = Object.entries(state).map(([key, value]) => [key, encodeValue(value)]);
  return `#${pairs.flatMap(([key, value], i) => (value === usual[i] ? [] : [`${key}=${value}`])).join("&")}`;
}

/**
 * @param {string} hash
 * @param {State} initial
 * @returns {State}
 */
export function stateOfHash(hash, initial) {
  /** @type {Record<string, unknown>} */
  const state = { ...initial };
  // URLSearchParams decodes a damaged link as best it can, where decodeURIComponent throws.
  const decode = (/** @type {string} */ text) => new URLSearchParams(`v=${text}`).get("v");
  for (const pair of hash.slice(1).split("&")) {
    const [key, text = ""] = pair.split("=");
    if (!Object.hasOwn(state, key)) continue;
    if (Array.isArray(state[key])) state[key] = text.split(",").map(decode);
    else state[key] = typeof state[key] === "boolean" ? text === "true" : decode(text);
  }
  return /** @type {State} */ (state);
}
