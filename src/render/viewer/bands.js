// The lanes of Time order as they are drawn: one band of rows for each thread.

import { cssColor, mixColors } from "./colors.js";
import { isDrawnElsewhere, uncoveredParts } from "./cover.js";
import { layOutLane, layOutSliceRow } from "./time_layout.js";
import { tracksOf } from "./tracks.js";
import { WAITING } from "./waits.js";
/** @import { App } from "./app.js" */
/** @import { Surface } from "./surface.js" */
/** @import { Strip, Track } from "./tracks.js" */

/**
 * @typedef {Track & {top: number, height: number, rowHeight: number, isOpen: boolean}} Band
 * @typedef {{from: number, to: number, width: number}} Sight
 */

export const HEADING_HEIGHT = 24;
const BAND_MARGIN = 6;

/** Lanes of up to so many rows start open, with labels. */
const OPEN_ROWS = 32;

/** A closed lane's rows are as low as fit this height, and an outline of it is left. */
const CLOSED_HEIGHT = 150;
const CLOSED_ROW_HEIGHTS = [2, 5];

/**
 * @param {App} app
 * @param {number} room
 * @param {Set<number>} toggled the threads whose headings were clicked
 * @returns {Band[]}
 */
export function arrangeBands(app, room, toggled) {
  const tracks = tracksOf(app);
  const { rowHeight: full, labelSize } = app.settings;
  const labelled = Math.min(labelSize + 2, full);
  const rows = tracks.reduce((sum, track) => sum + track.rowCount, 0);
  const fitting = Math.floor((room - tracks.length * (HEADING_HEIGHT + BAND_MARGIN)) / rows);
  let top = 0;
  return tracks.map((track) => {
    const startsOpen = tracks.length === 1 || track.rowCount <= OPEN_ROWS || fitting >= labelled;
    const isOpen = startsOpen !== toggled.has(track.thread);
    const [least, most] = isOpen ? [labelled, full] : CLOSED_ROW_HEIGHTS;
    const wanted = isOpen ? fitting : Math.floor(CLOSED_HEIGHT / track.rowCount);
    const rowHeight = Math.min(Math.max(wanted, least), most);
    const band = {
      ...track,
      top,
      rowHeight,
      isOpen,
      height: HEADING_HEIGHT + track.rowCount * rowHeight + BAND_MARGIN,
    };
    top += band.height;
    return band;
  });
}

/**
 * The colour of a stack that waited, where the metric has only running. It is faint, and grey
 * rather than blue, which is the kernel's.
 * @param {App["theme"]} theme
 */
export function gapColor(theme) {
  return mixColors(theme.root, theme.ground, 0.4);
}

/**
 * The pauses that a band shows, with their places.
 * @param {App} app
 * @param {Band} band
 * @param {Sight} sight
 */
export function pausesOf({ profile, selection }, { thread, gaps, rowHeight }, { from, to, width }) {
  if (!selection.lanes.hasClock || gaps.length || selection.metric.waiting >= 0) return [];
  const xOf = (/** @type {number} */ time) =>
    Math.min(Math.max((time - from) / (to - from), 0), 1) * width;
  return profile.pauses.flatMap((pause) => {
    const x = pause.thread === thread ? xOf(pause.start) : width;
    const size = x < width ? xOf(pause.start + pause.length) - x : 0;
    return size >= 3 ? [{ pause, x, width: size, height: Math.max(rowHeight, 14) - 1 }] : [];
  });
}

/**
 * A line above the lane wherever a stack has a match, however briefly.
 * @param {App} app
 * @param {Surface} surface
 * @param {Band} band
 * @param {Strip} strip
 * @param {Sight} sight
 */
function markMatches(app, { context }, { top, rowHeight }, { lane, row }, { from, to, width }) {
  const isInside = app.matchesIn(app.selection.tree)?.isInside;
  const { blockOf } = app.selection.shape;
  context.fillStyle = cssColor(app.theme.match);
  for (let i = 0, edge = 0; isInside && i < lane.cell.length && lane.start[i] < to; i++) {
    const end = Math.min(((lane.end[i] - from) / (to - from)) * width, width);
    if (end <= edge || !isInside[blockOf[lane.cell[i]]]) continue;
    const x = Math.max(((lane.start[i] - from) / (to - from)) * width, edge);
    edge = Math.max(end, x + 1);
    context.fillRect(x, top + HEADING_HEIGHT + row * rowHeight - 3, edge - x, 2);
  }
}

/**
 * @param {App} app
 * @param {Surface} surface
 * @param {Band} band
 * @param {Sight} sight
 */
export function drawBand(app, surface, band, sight) {
  const { tree, shape, depths, sliceLayout } = app.selection;
  const { context } = surface;
  const { rowHeight: height } = band;
  const first = band.top + HEADING_HEIGHT;
  for (const { pause, x, width, height: size } of pausesOf(app, band, sight)) {
    context.fillStyle = app.theme.line;
    context.fillRect(x, first, width, size);
    context.fillStyle = app.theme.faint;
    context.fillText(app.labels.fit(pause.reason, width - 8), x + 4, first + size / 2 + 4);
  }
  /** @param {Strip} strip @param {boolean} isGap */
  const drawRuns = ({ lane, row }, isGap) => {
    const hasSlices = !row && band.slices.length > 0;
    const skips = (/** @type {number} */ span) =>
      hasSlices && isDrawnElsewhere(app.selection, lane, span);
    layOutLane(lane, shape, depths, { ...sight, skips }, (block, x, width, activity) => {
      const y = first + (row + depths[block] - 1) * height;
      if (!surface.shows(y, height)) return;
      const run = { thread: band.thread, block, x, width };
      const fn = shape.fn[block];
      for (const part of hasSlices ? uncoveredParts(app.selection, run, sight) : [run]) {
        const box = { block, x: part.x, y, width: part.width, height, lane, isGap };
        if (isGap && !app.search?.matches[fn])
          surface.frame(box, gapColor(app.theme), app.profile.captions[fn], true);
        else app.painter.paint(surface, tree, box, false, activity / WAITING);
      }
    });
  };
  for (const strip of band.gaps) drawRuns(strip, true);
  for (const strip of band.strips) drawRuns(strip, false);
  band.slices.forEach((row, place) => {
    const y = first + place * height;
    if (surface.shows(y, height))
      layOutSliceRow(row, sight, (slice, x, width) =>
        app.painter.paint(
          surface,
          tree,
          { block: sliceLayout.blockOf[slice], x, y, width, height, slice },
          false,
        ),
      );
  });
  for (const strip of band.strips) markMatches(app, surface, band, strip, sight);
}

/**
 * It stays in sight while its lane is, and is drawn last so that no shade covers it.
 * @param {App} app
 * @param {Surface} surface
 * @param {Band} band
 */
export function drawHeading(
  app,
  { context, width, top: scrolled },
  { thread, top, height, isOpen },
) {
  const name = app.profile.threads[thread];
  const y = Math.min(Math.max(top, scrolled), top + height - HEADING_HEIGHT);
  const total = app.amount(app.selection.threadTotals[thread]);
  context.save();
  context.font = `12px ${app.settings.font}`;
  const room = width - context.measureText(total).width - 12;
  let heading = `${isOpen ? "\u25be" : "\u25b8"} ${name.length > 300 ? name.slice(0, 280) + name.slice(-20) : name}`;
  // The end of a name has the thread's id, so its middle gives way.
  for (
    let kept = heading.length, whole = heading;
    kept > 16 && context.measureText(heading).width > room;
    kept -= 4
  )
    heading = `${whole.slice(0, kept - 16)}\u2026${whole.slice(-12)}`;
  const used = context.measureText(heading).width + 10;
  context.fillStyle = cssColor(app.theme.ground);
  if (y > top) context.fillRect(0, y, used + width - room, HEADING_HEIGHT - 4);
  context.fillStyle = app.theme.line;
  context.fillRect(0, top, width, 1);
  context.fillStyle = app.theme.strong;
  context.fillText(heading, 0, y + 16);
  context.fillStyle = app.theme.faint;
  context.fillText(total, used, y + 16);
  context.restore();
}
