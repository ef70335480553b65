// The part of Details that lists lines, with their source where the file holds it.

import { h } from "./dom.js";
/** @import { App } from "./app.js" */
/** @import { Line } from "./lines.js" */

const MOST_LINES = 200;
const CONTEXT_LINES = 2;

/**
 * @param {string} template with {file} and {line}
 * @param {Line} place
 */
export function sourceAddress(template, { file, line }) {
  // The colon is encoded too, so that a profile's path cannot choose the scheme.
  const path = file.split(/[/\\]/).map(encodeURIComponent).join("/");
  return template.replace(/\{(file|line)\}/g, (_, key) => (key === "file" ? path : String(line)));
}

/**
 * The heaviest lines, with those around them that the file holds.
 * @param {Line[]} lines
 * @param {(place: Line) => string | undefined} textOf
 */
function withContext(lines, textOf) {
  const heaviest = new Set(
    lines.toSorted((a, b) => Math.abs(b.total) - Math.abs(a.total)).slice(0, MOST_LINES),
  );
  /** @type {Line[]} */
  const shown = [];
  lines.forEach((own, i) => {
    for (
      let line = own.line - CONTEXT_LINES;
      heaviest.has(own) && line <= own.line + CONTEXT_LINES;
      line++
    ) {
      const [last, next] = [shown.at(-1), lines[i + 1]];
      const place = line === own.line ? own : { file: own.file, line, self: 0, total: 0 };
      const isTaken =
        (last?.file === own.file && last.line >= line) ||
        (next?.file === own.file && next.line <= line);
      if (place === own || (!isTaken && textOf(place) !== undefined)) shown.push(place);
    }
  });
  return shown;
}

/**
 * @param {App} app
 * @param {Line[]} lines
 */
export function linesTable(app, lines) {
  const { sources = {}, sourceUrl, linkedPaths = {} } = app.settings;
  const textOf = (/** @type {Line} */ { file, line }) =>
    Object.hasOwn(sources, file) ? sources[file][line] : undefined;
  const most = lines.reduce((top, { total }) => Math.max(top, Math.abs(total)), 0);
  const shown = withContext(lines, textOf);
  // The panel is narrow, so the indentation that all lines share goes.
  const indents = shown.map((place) => textOf(place)?.search(/\S/) ?? -1);
  const indent = Math.min(...indents.filter((each) => each >= 0));
  const rows = shown.flatMap((place, i, all) => {
    const { file, line, self, total } = place;
    const linked = { ...place, file: Object.hasOwn(linkedPaths, file) ? linkedPaths[file] : file };
    const number =
      sourceUrl && file
        ? h(
            "a",
            { href: sourceAddress(sourceUrl, linked), target: "_blank", rel: "noopener" },
            String(line),
          )
        : String(line);
    const [selfCell, totalCell] = [self, total].map((weight) =>
      h("td", {}, weight !== 0 && app.amount(weight)),
    );
    const row = h(
      "tr",
      { class: textOf(place) !== undefined && all[i - 1]?.line < line - 1 && "after-gap" },
      selfCell,
      totalCell,
      h("td", { class: "hint" }, number),
      h("td", { class: "code" }, textOf(place)?.slice(indent)),
    );
    row.style.background = `rgb(238 90 60 / ${(0.3 * Math.abs(total)) / most})`;
    const isNewFile = file && file !== all[i - 1]?.file;
    return isNewFile
      ? [h("tr", {}, h("td", { colspan: 4, class: "hint file" }, file)), row]
      : [row];
  });
  const headings = ["Self", "Total", "Line", ""].map((heading) =>
    h("th", { scope: "col" }, heading),
  );
  return h(
    "div",
    { class: "lines" },
    h(
      "table",
      { "aria-label": "Lines" },
      h("thead", {}, h("tr", {}, ...headings)),
      h("tbody", {}, ...rows),
    ),
    lines.length > MOST_LINES &&
      h("p", { class: "hint" }, `The heaviest ${MOST_LINES} of ${lines.length} lines`),
  );
}
