// Fits names into frames, as base/short_name.c does; tests/data/vectors.json holds both to one result.

/** @param {string} name */
export function bareName(name) {
  return name.replace(/_\[[kjiw]\]$/, "");
}

/** After a dot, these are no name: "js", "cold", "func1". */
const DOT_SUFFIX = /^(\d|([a-z][a-zA-Z]{0,2}|cold|isra|part|constprop|func|html|json)(?![a-zA-Z]))/;

/** The folders of a path, and then a package of two or more words before a class. */
const NAME_PREFIX =
  /(?<=^|[ (<[,*])([\w.~@%+/-]*\/(?=[a-zA-Z]))?(([a-z][a-z\d_]*\.){2,}(?=[A-Z]))?/g;

/**
 * Without template arguments, the folders of paths, and packages.
 * @param {string} name
 */
export function shortName(name) {
  let text = "";
  for (let i = 0; i < name.length; i++) {
    const opens =
      name[i] === "<" &&
      /\w(::)?$/.test(name.slice(Math.max(i - 3, 0), i)) &&
      !name.endsWith("operator", i);
    let end = i;
    for (let depth = 0; opens && end < name.length; end++) {
      depth += name[end] === "<" ? 1 : name[end] === ">" && name[end - 1] !== "-" ? -1 : 0;
      if (!depth) break;
    }
    if (end === name.length) return (text + name.slice(i)).replace(NAME_PREFIX, "");
    text += opens ? "<\u2026>" : name[i];
    i = end;
  }
  return text.replace(NAME_PREFIX, "");
}

/**
 * Ever shorter forms of a name.
 * @param {string} name
 */
export function shortForms(name) {
  const forms = [name, (name = shortName(name))];
  for (let i = 0, start = 0, depth = 0; i + 1 < name.length; i++) {
    const character = name[i];
    if ("<([{".includes(character)) depth++;
    else if (">)]}".includes(character)) depth = Math.max(depth - 1, 0);
    else if (depth || i === start) continue;
    else if (character === " ") break;
    else if (
      character === "/" ||
      (character === "." && !DOT_SUFFIX.test(name.slice(i + 1))) ||
      (character === ":" && /^:(?![<{])/.test(name.slice(i + 1, i + 3)))
    ) {
      start = i + (character !== ":" ? 1 : name[i + 2] === ":" ? 3 : 2);
      forms.push(name.slice(start));
      i = start - 1;
    }
  }
  return forms;
}

export class Labels {
  /** @param {(letter: string) => number} measure */
  constructor(measure) {
    this.measure = measure;
    /** @type {Map<string, number>} */
    this.letterWidths = new Map();
    /** @type {Map<string, {text: string, width: number}[]>} */
    this.forms = new Map();
  }

  /** @param {string} letter */
  letterWidth(letter) {
    let width = this.letterWidths.get(letter);
    if (width === undefined) this.letterWidths.set(letter, (width = this.measure(letter)));
    return width;
  }

  /**
   * @param {string} name
   * @param {number} room in pixels
   */
  fit(name, room) {
    let forms = this.forms.get(name);
    if (!forms) {
      forms = shortForms(bareName(name).slice(0, 1024)).map((text) => ({
        text,
        width: [...text].reduce((sum, letter) => sum + this.letterWidth(letter), 0),
      }));
      this.forms.set(name, forms);
    }
    const fitting = forms.find(({ width }) => width <= room);
    if (fitting) return fitting.text;
    let text = "";
    room -= this.letterWidth("\u2026");
    for (const letter of forms[forms.length - 1].text) {
      if ((room -= this.letterWidth(letter)) < 0) break;
      text += letter;
    }
    return text.length > 1 ? `${text}\u2026` : "";
  }
}
