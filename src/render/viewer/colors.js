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

/** @param {number} color */
export function isDarkColor(color) {
  return 299 * (color >> 16) + 587 * ((color >> 8) & 255) + 114 * (color & 255) < 128000;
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
 * @param {number} old
 * @param {number} now
 * @param {boolean} negate
 * @param {Theme} theme
 */
export function changeColor(old, now, negate, theme) {
  const [same, more, less, added, removed] = theme.isDark
    ? [0x3b3f4a, 0xc8492f, 0x2f74c4, 0xffa48c, 0x9ccaff]
    : [0xe4e4e7, 0xf26b4f, 0x4f9bea, 0xb42318, 0x1d4fa8];
  const hasGrown = now > old !== negate;
  if (old === now) return same;
  if (!old || !now) return hasGrown ? added : removed;
  return mixColors(
    same,
    hasGrown ? more : less,
    Math.min(Math.abs(now - old) / Math.max(Math.abs(old), Math.abs(now)), 1) ** 0.7,
  );
}
