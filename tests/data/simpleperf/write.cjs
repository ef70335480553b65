// Writes the fixture, as `simpleperf record --trace-offcpu` would fill it: node write.cjs
'use strict';
const { writeFileSync } = require('fs');
const { join, u16, u32, varint } = require('../nettrace/bytes.cjs');

const number = (field, value) => join(varint(field * 8), varint(value));
const bytes = (field, ...parts) => {
    const body = join(parts.flat().map((part) => Buffer.from(part)));
    return join(varint(field * 8 + 2), varint(body.length), body);
};
const record = (field, ...parts) => join(u32(bytes(field, ...parts).length), bytes(field, ...parts));

const MS = 1e6;
const [CLOCK, SWITCH] = [0, 1];
const [NATIVE, INTERPRETED, JIT] = [0, 1, 2];
const call = (file, symbol, execution = NATIVE) =>
    bytes(3, number(1, 0x1234), number(2, file), number(3, symbol), number(4, execution));
const START = call(0, 0);
const NAMELESS = call(0, -1);
const PAY = call(1, 0, INTERPRETED);
const TOTAL = call(1, 1, JIT);
const SLEEP = call(1, 2, JIT);
const SCHEDULE = call(2, 0);

const sample = (time, event, period, ...calls) =>
    record(1, number(1, time * MS), number(2, 41), ...calls, number(4, period), number(5, event));
const change = (time, isIn) => record(6, number(1, isIn), number(2, time * MS), number(3, 41));
const file = (id, path, ...symbols) =>
    record(3, number(1, id), bytes(2, path), symbols.map((symbol) => bytes(3, symbol)));

writeFileSync('shop.trace', join(
    Buffer.from('SIMPLEPERF'), u16(1),
    record(5, bytes(1, 'cpu-clock'), bytes(1, 'sched:sched_switch'), bytes(2, 'com.shop'), number(6, 1)),
    sample(1, CLOCK, MS, TOTAL, PAY, START),
    sample(2, CLOCK, MS, TOTAL, PAY, START),
    sample(3, SWITCH, 1, SCHEDULE, SLEEP, PAY, START),
    change(3, 0),
    change(23, 1),
    sample(24, CLOCK, MS, NAMELESS, START),
    record(2, number(1, 4), number(2, 0)),
    file(0, '/system/lib64/libc.so', '__start_thread(void*)'),
    file(1, '/data/app/base.apk', 'void com.shop.Bank.pay(int)', 'com.shop.Cart.total', 'java.lang.Thread.sleep'),
    file(2, '[kernel.kallsyms]', 'schedule'),
    record(4, number(1, 41), number(2, 40), bytes(3, 'clerk')),
    u32(0)));
