// Frames' colours in the light and the dark theme. Colours are 0xRRGGBB.

export const LIGHT_THEME = {
  isDark: false,
  ground: 0xffffff,
  root: 0xd9dbe1,
  line: "#e3e5ea",
  faint: "#5f6572",
  strong: "#1c1e24",
  accent: "#5b45e0",
  match: 0xd36bff,
};
export const DARK_THEME = {
  isDark: true,
  ground: 0x15171c,
  root: 0x3b3f4a,
  line: "#2b2f38",
  faint: "#9aa1b0",
  strong: "#eceef2",
  accent: "#a595ff",
  match: 0xd36bff,
};

/** @typedef {typeof LIGHT_THEME} Theme */

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
export function mixColors(from, to, share) {
  let color = 0;
  for (let shift = 0; shift < 24; shift += 8)
    color |=
      Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return color;
}

/** @param {number} color */
export function cssColor(color) {
  return `#${color.toString(16).padStart(6, "0")}`;
}

/**
 * Whether light text is easier to read on it than dark, by its luminance as WCAG defines that.
 * @param {number} color
 */
export function isDarkColor(color) {
  const linear = (/** @type {number} */ shift) => (((color >> shift) & 255) / 255) ** 2.2;
  return 0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0) < 0.19;
}

/**
 * A palette's colour on a dark ground: deeper rather than greyer, for light text.
 * @param {number} color
 * @param {Theme} theme
 */
export function themed(color, theme) {
  if (!theme.isDark) return color;
  const channels = [color >> 16, (color >> 8) & 255, color & 255];
  return channels.reduce(
    (deep, channel) => (deep << 8) | Math.round(22 + 152 * (channel / 255) ** 1.9),
    0,
  );
}

/**
 * Blue for less and red for more, which the colour-blind can tell apart. color.c has the light scale.
 * @param {number} change from -1 to 1
 * @param {boolean} negate
 * @param {Theme} theme
 */
export function changeColor(change, negate, theme) {
  const [same, more, less] = theme.isDark
    ? [0x3b3f4a, 0xc8492f, 0x2f74c4]
    : [0xe4e4e7, 0xee5a3c, 0x3d8fe6];
  return mixColors(same, change > 0 !== negate ? more : less, Math.min(Math.abs(change), 1) ** 0.6);
}

/**
 * From running, at 0, to waiting, at 1.
 * @param {number} share
 * @param {Theme} theme
 */
export function waitingColor(share, theme) {
  const [running, both, waiting] = [0xffb066, 0xdcc3dc, 0x8fbdf5];
  share = Math.min(Math.max(share, 0), 1);
  return themed(
    share < 0.5 ? mixColors(running, both, 2 * share) : mixColors(both, waiting, 2 * share - 1),
    theme,
  );
}
