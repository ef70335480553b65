// Above the lanes: the whole recording in small, and the axis of what the lanes show.

import { h } from "./dom.js";
import { prepareCanvas } from "./surface.js";
import { ticksBetween } from "./time_layout.js";
import { tracksOf } from "./tracks.js";
/** @import { TimeView } from "./time_view.js" */

const MAP_HEIGHT = 36;
const AXIS_HEIGHT = 22;

export class Minimap {
  /** @param {TimeView} view */
  constructor(view) {
    this.view = view;
    this.element = h("canvas", {
      class: "minimap",
      role: "img",
      "aria-label": "Minimap. Drag to choose a time range.",
    });
    this.element.addEventListener("pointerdown", (event) =>
      view.dragRange(
        event,
        event.offsetY < MAP_HEIGHT ? [0, view.lanes.end] : view.window,
        (hasMoved, place) => hasMoved || view.centerOn(place),
      ),
    );
  }

  /**
   * How much is on the stacks of all lanes at each pixel, from 0 to 1.
   * @param {number} width
   */
  activity(width) {
    const { app, lanes } = this.view;
    const { depths, shape } = app.selection;
    const heights = new Float64Array(width);
    for (const { lane } of tracksOf(app).flatMap((track) => track.strips)) {
      const { cell, start, end } = lane;
      for (let i = 0, x = 0; i < cell.length; i++) {
        const depth = depths[shape.blockOf[cell[i]]] ?? 0;
        x = Math.max(x, Math.floor((start[i] / lanes.end) * width));
        for (; x < Math.min((end[i] / lanes.end) * width, width); x++) heights[x] += depth;
      }
    }
    const highest = heights.reduce((a, b) => Math.max(a, b), 1);
    return heights.map((height) => height / highest);
  }

  draw() {
    const { app, lanes, surface, window, range } = this.view;
    const { width } = surface;
    const context = prepareCanvas(
      this.element,
      width,
      MAP_HEIGHT + AXIS_HEIGHT,
      `12px ${app.settings.font}`,
    );
    /** @param {number[]} stretch @param {number} alpha */
    const shade = ([from, to], alpha) => {
      context.globalAlpha = alpha;
      context.fillRect(
        (from / lanes.end) * width,
        0,
        Math.max(((to - from) / lanes.end) * width, 2),
        MAP_HEIGHT,
      );
    };
    context.fillStyle = app.theme.faint;
    shade(window, 0.12);
    context.globalAlpha = 0.55;
    app.selection.memo
      .get("activity", [tracksOf(app), width], () => this.activity(width))
      .forEach((share, x) => context.fillRect(x, MAP_HEIGHT, 1, -share * (MAP_HEIGHT - 4)));
    context.fillStyle = app.theme.accent;
    if (range) shade(range, 0.3);
    context.globalAlpha = 1;
    context.strokeStyle = app.theme.faint;
    const [from, to] = window;
    if (to - from < lanes.end)
      context.strokeRect(
        (from / lanes.end) * width + 0.5,
        0.5,
        Math.max(((to - from) / lanes.end) * width - 1, 1),
        MAP_HEIGHT - 1,
      );

    const { step, places } = ticksBetween(from, to, ((to - from) * 100) / width);
    context.fillStyle = app.theme.faint;
    for (const place of places) {
      const x = Math.round(((place - from) / (to - from)) * width);
      context.fillRect(x, MAP_HEIGHT + 7, 1, AXIS_HEIGHT - 7);
      const text = place ? this.view.placeText(place, step) : "0";
      if (x + 4 + context.measureText(text).width <= width)
        context.fillText(text, x + 4, MAP_HEIGHT + 17);
    }
  }
}
