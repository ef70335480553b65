// Decodes the profile that the file holds. prof-svg(5) defines the format.

/**
 * Weights as they were recorded. A time is nanoseconds from the start, or NaN.
 * @typedef {{cell: Int32Array, time: Float64Array, weight: Float64Array, stamped: boolean}} Moments
 * @typedef {{name: string, unit: string, scale: number, weights: Float64Array, moments: Moments | null}} Metric
 * @typedef {{json: string, origin: string, position: number, count: number}} Metadata
 * @typedef {{thread: number, reason: string, start: number, length: number}} Pause
 * @typedef {Awaited<ReturnType<typeof decodeProfile>>} Profile
 */

export const FRAME_KINDS = ["", "native", "kernel", "JIT", "interpreted", "inlined", "waker"];

class Unpacker {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    this.strings = Array.from(this.column(this.number()), (size) =>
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
   * @param {() => T} item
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
 * @param {Unpacker} unpacker
 * @param {Map<number, string>} namesakes captions, by a function's first frame
 */
function unpackFrames(unpacker, namesakes) {
  /** @type {string[]} */
  const names = [];
  const fn = new Int32Array(unpacker.number());
  for (let i = 0, name = 0; i < fn.length; i++) {
    const step = unpacker.signed();
    name += step;
    if (step || !i || namesakes.has(i)) names.push(namesakes.get(i) ?? unpacker.strings[name]);
    fn[i] = names.length - 1;
  }
const firstFrames = new Int32Array(names.length);
  for (let i = fn.length; i--;) firstFrames[fn[i]] = i;
  const details = unpacker.column(4 * fn.length);
  /** @param {number} frame */
  const about = (frame) => ({
    module: unpacker.strings[details[4 * frame]],
    file: unpacker.strings[details[4 * frame + 1]],
    line: details[4 * frame + 2] >>> 0,
    kind: FRAME_KINDS[details[4 * frame + 3]],
  });
  return { names, firstFrames, frames: { fn, about } };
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
 */
function unpackMetrics(unpacker, cellCount) {
  /** @type {ReturnType<typeof unpackPlaces> | null} */
  let places = null;
  return unpacker.list(() => {
    const name = unpacker.string();
    const unit = ["none", "count", "nanoseconds", "bytes"][unpacker.number()];
    const [scale, step, layout] = [10 ** unpacker.number(), unpacker.number(), unpacker.number()];
    if (layout !== 2) places = layout ? unpackPlaces(unpacker) : null;
    const weight = new Float64Array(places ? places.cell.length : cellCount);
    for (let i = 0; i < weight.length; i++) weight[i] = unpacker.signed() * step;
    if (!places) return { name, unit, scale, weights: weight, moments: null };
    const weights = new Float64Array(cellCount);
    for (let i = 0; i < weight.length; i++) weights[places.cell[i]] += weight[i];
    return { name, unit, scale, weights, moments: { ...places, weight } };
  });
}

/** @param {string} base64 */
function decodeBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** @param {Map<number, string>} namesakes */
export async function decodeProfile(namesakes) {
  const elements = document.getElementsByTagNameNS("urn:prof:profile", "data");
  const packed = new Blob(
    Array.from(elements, (element) => decodeBase64(element.textContent ?? "")),
  );
  const inflated = new Response(packed.stream().pipeThrough(new DecompressionStream("deflate")));
  const unpacker = new Unpacker(new Uint8Array(await inflated.arrayBuffer()));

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
  const { names, firstFrames, frames } = unpackFrames(unpacker, namesakes);
  const nodes = unpackNodes(unpacker, frames.fn.length);
  const cells = unpackCells(unpacker);
  /** @type {Metric[]} */
  const metrics = unpackMetrics(unpacker, cells.node.length);
  return {
    metric,
    baseline,
    isOrderLost,
    duration,
    facts,
    threads,
    pauses,
    names,
    firstFrames,
    frames,
    nodes,
    cells,
    metrics,
  };
}
