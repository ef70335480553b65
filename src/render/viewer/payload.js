// Decodes the profile that the file holds. prof-svg(5) defines the format.

/**
 * Weights as they were recorded. A time is nanoseconds from the start, or NaN.
 * @typedef {{cell: Int32Array, time: Float64Array, weight: Float64Array, stamped: boolean}} Moments
 * @typedef {{cell: Int32Array, metric: Int32Array, start: Float64Array, length: Float64Array}} Slices
 * @typedef {{role: string, isSampled: boolean, waiting: number, clock: number}} Meaning
 * @typedef {Meaning & {name: string, unit: string, scale: number, weights: Float64Array, moments: Moments | null}} Metric
 * @typedef {{json: string, origin: string, position: number, count: number}} Metadata
 * @typedef {{thread: number, reason: string, start: number, length: number}} Pause
 * @typedef {Awaited<ReturnType<typeof decodeProfile>>} Profile
 */

const FUNCTIONS_SECTION = 1;
const SLICES_SECTION = 3;
const GROUP_TRAIT = 1;

export const FRAME_KINDS = ["", "native", "kernel", "JIT", "interpreted", "inlined", "waker"];

class Unpacker {
  /**
   * @param {Uint8Array} bytes
   * @param {string[]} [strings] by default, those that the bytes start with
   */
  constructor(bytes, strings) {
    this.bytes = bytes;
    this.at = 0;
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    this.strings =
      strings ??
      Array.from(this.column(this.number()), (size) =>
        decoder.decode(bytes.subarray(this.at, (this.at += size))),
      );
  }

  number() {
    let byte = this.bytes[this.at++];
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }

  signed() {
    const isNegative = this.bytes[this.at] & 1;
    const value = this.number();
    return isNegative ? -(value + 1) / 2 : value / 2;
  }

  string() {
    return this.strings[this.number()];
  }

  /** @param {number} count */
  column(count) {
    const values = new Int32Array(count);
    for (let i = 0; i < count; i++) values[i] = this.number();
    return values;
  }

  /**
   * @template T
   * @param {(nothing: unknown, index: number) => T} item
   */
  list(item) {
    return Array.from({ length: this.number() }, item);
  }
}

/** @param {Unpacker} unpacker */
function unpackThread(unpacker) {
  const [pid, tid] = [unpacker.signed(), unpacker.signed()];
  const [name, process] = [unpacker.string(), unpacker.string()];
  const id = tid === -1 ? pid : tid;
  const label = name || process || (id === -1 ? "All samples" : "Thread");
  return id === -1 ? label : `${label} (${id})`;
}

/**
 * Frames are sorted by name. Those that share one are a function, unless `namesakes` splits them.
 * A function's caption is its name, with what tells it from its namesakes.
 * @param {Unpacker} unpacker
 * @param {Unpacker} extras
 * @param {Map<number, string>} namesakes captions, by a function's first frame
 * @param {number[]} chosen the typical frames that are not their functions' first
 */
function unpackFrames(unpacker, extras, namesakes, chosen) {
  const [names, captions] = /** @type {string[][]} */ ([[], []]);
  const fn = new Int32Array(unpacker.number());
  for (let i = 0, name = 0; i < fn.length; i++) {
    const step = unpacker.signed();
    name += step;
    if (step || !i || namesakes.has(i)) {
      names.push(unpacker.strings[name]);
      captions.push(namesakes.get(i) ?? unpacker.strings[name]);
    }
    fn[i] = names.length - 1;
  }
  const typicalFrames = new Int32Array(names.length);
  for (let i = fn.length; i--;) typicalFrames[fn[i]] = i;
  for (const frame of chosen) typicalFrames[fn[frame]] = frame;
  const own = unpacker.column(4 * fn.length);
  const more = extras.column(5 * fn.length);
  const { strings } = unpacker;
  const isGroup = (/** @type {number} */ frame) => Boolean(more[5 * frame + 3] & GROUP_TRAIT);
  /** @param {number} frame */
  const about = (frame) => ({
    module: strings[own[4 * frame]],
    file: strings[own[4 * frame + 1]],
    line: own[4 * frame + 2] >>> 0,
    kind: isGroup(frame) ? "group" : FRAME_KINDS[own[4 * frame + 3]],
    declaredIn: strings[more[5 * frame] ? more[5 * frame] - 1 : own[4 * frame + 1]],
    firstLine: more[5 * frame + 1] >>> 0,
  });
  /** @param {number} a @param {number} b */
  const shareLine = (a, b) =>
    own[4 * a + 1] === own[4 * b + 1] && own[4 * a + 2] === own[4 * b + 2];
  /** By frame, whether it has the module and kind that its function is known by. */
  const isTypical = new Uint8Array(fn.length);
  for (let i = 0; i < fn.length; i++) {
    const typical = typicalFrames[fn[i]];
    isTypical[i] = Number(
      own[4 * i] === own[4 * typical] && own[4 * i + 3] === own[4 * typical + 3],
    );
  }
  return { names, captions, typicalFrames, frames: { fn, about, isGroup, shareLine, isTypical } };
}

/**
 * @param {Unpacker} unpacker
 * @param {number} frameCount
 */
function unpackNodes(unpacker, frameCount) {
  const rises = unpacker.column(unpacker.number());
  const parent = new Int32Array(rises.length + 1);
  const frame = new Int32Array(rises.length + 1).fill(-1, 0, 1);
  const recent = new Int32Array(4 * (frameCount + 1));
  for (let node = 1; node < parent.length; node++) {
    let caller = node - 1;
    for (let rise = rises[node - 1]; rise > 0; rise--) caller = parent[caller];
    const first = 4 * (frame[caller] + 1);
    const code = unpacker.number();
    parent[node] = caller;
    frame[node] = code < 4 ? recent[first + code] : code - 4;
    for (let place = Math.min(code, 3); place > 0; place--)
      recent[first + place] = recent[first + place - 1];
    recent[first] = frame[node];
  }
  return { parent, frame };
}

/** @param {Unpacker} unpacker */
function unpackCells(unpacker) {
  const node = unpacker.column(unpacker.number());
  for (let i = 1; i < node.length; i++) node[i] += node[i - 1];
  const thread = unpacker.column(node.length);
  /** @type {Map<number, Metadata>} */
  const metadata = new Map();
  for (let i = 0; i < node.length; i++) {
    const json = unpacker.string();
    if (json)
      metadata.set(i, {
        json,
        origin: unpacker.string(),
        position: unpacker.number(),
        count: unpacker.number(),
      });
  }
  return { node, thread, metadata };
}

/** @param {Unpacker} unpacker */
function unpackPlaces(unpacker) {
  const time = new Float64Array(unpacker.number());
  const tick = unpacker.number();
  const cell = unpacker.column(time.length);
  let stamped = time.length > 0;
  for (let i = 0, ticks = 0; i < time.length; i++) {
    const code = unpacker.number();
    if (code) ticks += code % 2 ? (code - 1) / 2 : -code / 2;
    time[i] = code ? ticks * tick : NaN;
    stamped &&= code > 0;
  }
  return { cell, time, stamped };
}

/**
 * @param {Unpacker} unpacker
 * @param {number} cellCount
 * @param {Meaning[]} meanings
 * @returns {Metric[]}
 */
function unpackMetrics(unpacker, cellCount, meanings) {
  /** @type {ReturnType<typeof unpackPlaces> | null} */
  let places = null;
  return unpacker.list((_, index) => {
    const name = unpacker.string();
    const unit = ["none", "count", "nanoseconds", "bytes"][unpacker.number()];
    const [scale, step, layout] = [10 ** unpacker.number(), unpacker.number(), unpacker.number()];
    if (layout !== 2) places = layout ? unpackPlaces(unpacker) : null;
    const weight = new Float64Array(places ? places.cell.length : cellCount);
    for (let i = 0; i < weight.length; i++) weight[i] = unpacker.signed() * step;
    const moments = places && { ...places, weight };
    let weights = moments ? null : weight;
    return {
      ...meanings[index],
      name,
      unit,
      scale,
      moments,
      /** Summed when first asked for, as a recording may have thousands of events. */
      get weights() {
        if (weights) return weights;
        const sums = new Float64Array(cellCount);
        moments?.cell.forEach((cell, i) => (sums[cell] += weight[i]));
        return (weights = sums);
      },
    };
  });
}

/**
 * @param {Unpacker} unpacker
 * @returns {Slices}
 */
function unpackSlices(unpacker) {
  const metric = unpacker.column(unpacker.bytes.length && unpacker.number());
  const cell = unpacker.column(metric.length);
  const [start, length] = [new Float64Array(cell.length), new Float64Array(cell.length)];
  for (let i = 0, time = 0; i < cell.length; i++) {
    start[i] = time += unpacker.signed();
    length[i] = unpacker.number();
  }
  return { metric, cell, start, length };
}

/**
 * @param {Uint8Array} bytes
 * @param {number} wanted
 */
function findSection(bytes, wanted) {
  for (const sections = new Unpacker(bytes, []); sections.at < bytes.length;) {
    const [number, size] = [sections.number(), sections.number()];
    if (number === wanted) return new Unpacker(bytes.subarray(sections.at, sections.at + size), []);
    sections.at += size;
  }
  return new Unpacker(new Uint8Array(), []);
}

/** @param {string[]} pieces of one zlib stream, in base64 */
async function inflate(pieces) {
  const packed = pieces.map((base64) => {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
  });
  const stream = new Blob(packed).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {(element: string) => string[]} textsOf all the elements of one name
 * @param {import("./state.js").Settings} settings
 */
export async function decodeProfile(textsOf, settings) {
  const { namesakes, meanings, typicalFrames = [], isReversed = false } = settings;
  const [bytes, extras] = await Promise.all([inflate(textsOf("data")), inflate(textsOf("piece"))]);
  const unpacker = new Unpacker(bytes);
  const [metric, baseline, isOrderLost] = [
    unpacker.number(),
    unpacker.number() - 1,
    unpacker.number() > 0,
  ];
  unpacker.column(2); // when the clock started
  const duration = unpacker.number();
  const facts = unpacker.list(() => [unpacker.string(), unpacker.string()]);
  const threads = unpacker.list(() => unpackThread(unpacker));
  /** @type {Pause[]} */
  const pauses = unpacker.list(() => ({
    thread: unpacker.number(),
    reason: unpacker.string(),
    start: unpacker.signed(),
    length: unpacker.number(),
  }));
  const functions = unpackFrames(
    unpacker,
    findSection(extras, FUNCTIONS_SECTION),
    new Map(namesakes),
    typicalFrames,
  );
  const nodes = unpackNodes(unpacker, functions.frames.fn.length);
  const cells = unpackCells(unpacker);
  const metrics = unpackMetrics(unpacker, cells.node.length, meanings);
  const slices = unpackSlices(findSection(extras, SLICES_SECTION));
  return {
    metric,
    baseline,
    isOrderLost,
    isReversed,
    duration,
    facts,
    threads,
    pauses,
    ...functions,
    nodes,
    cells,
    metrics,
    slices,
  };
}
