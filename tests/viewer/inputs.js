// Seeded profiles with few functions, so that recursion and shared callees are common.

/** Gives whole numbers below a limit, or picks from a list. */
export function randomSource(seed) {
  const below = (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

const NAMES = ["main", "parse", "eval", "apply", "alloc", "Map<int>::get", "café"];

function randomStack({ below, pick }) {
  return Array.from({ length: 1 + below(7) }, () => pick(NAMES));
}

/** Samples of two events on three threads, with lines. */
export function perfScript(random) {
  const { below, pick } = random;
  let microseconds = 5e6;
  return Array.from({ length: 150 }, () => {
    microseconds += below(5) ? below(900) : below(9000);
    const event = below(4) ? "1000000 cpu-clock" : `${1 + below(50)} page-faults`;
    const frames = randomStack(random).map(
      (name) =>
        `\t1000 ${name}+0x1 (/opt/app)\n  app.c:${10 * NAMES.indexOf(name) + 1 + below(3)}\n`,
    );
    return `app 7/${pick([7, 8, 9])} ${(microseconds / 1e6).toFixed(6)}: ${event}:\n${frames.join("")}\n`;
  }).join("");
}

/** Measured slices with arguments, on two threads. */
export function chromeTrace({ below, pick }) {
  const events = [1, 2].flatMap((tid) => {
    const own = [];
    for (let ts = 100, depth = 0; own.length < 120 || depth; ts += below(3) && below(400)) {
      const opens = own.length < 120 && below(6) >= depth;
      depth += opens ? 1 : -1;
      const start = { ph: "B", name: pick(NAMES), args: { n: below(3) } };
      own.push({ pid: 1, tid, ts, ...(opens ? start : { ph: "E" }) });
    }
    return own;
  });
  return JSON.stringify(events);
}

/** @param counts gives the end of a line */
export function foldedStacks(random, counts) {
  return Array.from({ length: 60 }, () => `${randomStack(random).join(";")} ${counts()}\n`).join(
    "",
  );
}

const perfHead = (thread, milliseconds) => `app ${thread} ${(1 + milliseconds / 1000).toFixed(6)}:`;

/** perf's text for a sample of 10 ms in a function. */
export const ran = (name, at, thread = 1) =>
  `${perfHead(thread, at)} 10000000 cpu-clock:\n\t1 ${name} (/x)\n\n`;

/** The same for a wait, in milliseconds. */
export const waited = (name, from, to, thread = 1) =>
  `${perfHead(thread, from)} 1 context-switches:\n\t1 ${name} (/x)\n\n` +
  `${perfHead(thread, from)} PERF_RECORD_SWITCH OUT\n${perfHead(thread, to)} PERF_RECORD_SWITCH IN\n`;
