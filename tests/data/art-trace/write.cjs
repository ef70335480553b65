// Writes the fixtures: node write.cjs
'use strict';
const { writeFileSync } = require('fs');
const { join, zeros, u8, u16, u32, u64 } = require('../nettrace/bytes.cjs');

const [LOOP, PAY, TOTAL, SLEEP] = [0, 4, 8, 12];
const [ENTER, EXIT, THROW] = [0, 1, 2];
const methods = [
    '0\tandroid.os.Looper\tloop\t()V\tLooper.java\n',
    '0x4\tcom.shop.Bank\tpay\t(I)V\tBank.kt\n',
    '0x8\tcom.shop.Bank$Cart\ttotal\t()J\tBank.kt\n',
    '0xc\tjava.lang.Thread\tsleep\t(J)V\tThread.java\n',
];
const threads = [[41, 'main'], [42, 'clerk']];

// Thread, method and action, then microseconds on the processor and by the wall clock.
const WRAP = 2 ** 32;
const records = [
    [41, PAY + ENTER, 0, 100],
    [41, TOTAL + ENTER, 10, 110],
    // The wall clock wraps around during this call, which never ends.
    [42, PAY + ENTER, 0, WRAP - 30],
    [41, TOTAL + THROW, 40, 150],
    [42, SLEEP + ENTER, 5, WRAP - 25],
    [41, PAY + EXIT, 45, 160],
    [42, SLEEP + EXIT, 7, WRAP + 975],
    // It was running before the trace began.
    [41, LOOP + EXIT, 48, 180],
];

const text = (string) => Buffer.from(string);
const header = (version, size) => join(text('SLOW'), u16(version), u16(32), u64(1e15), u16(size), zeros(14));
const dual = ([thread, method, cpu, wall]) => join(u16(thread), u32(method), u32(cpu), u32(wall));
const single = ([thread, method, , wall]) => join(u16(thread), u32(method), u32(wall));
const key = (version, clock, names) => text(
    `*version\n${version}\ndata-file-overflow=false\nclock=${clock}\npid=40\n` +
    `*threads\n${threads.map((thread) => `${thread.join('\t')}\n`).join('')}*methods\n${names.join('')}*end\n`);
const notice = (kind, size, body, ...id) => join(u16(0), u8(kind), id.map(u16), size(body.length), body);

writeFileSync('dual.trace', join(key(3, 'dual', methods), header(3, 14), records.map(dual)));
writeFileSync('dalvik.trace', join(
    key(2, 'wall', methods.map((line) => line.replace(/\t\S+/, (name) => name.replaceAll('.', '/')))),
    header(2, 0), records.map(single)));
writeFileSync('streamed.trace', join(
    header(0xf3, 14), notice(2, u16, text('main'), 41), methods.slice(1).map((line) => notice(1, u16, text(line))),
    records.slice(0, -1).map(dual), notice(1, u16, text(methods[0])), dual(records.at(-1)),
    notice(3, u32, key(3, 'dual', []))));
