// Writes the fixtures: node write.cjs
'use strict';
const { writeFileSync } = require('fs');
const { join, zeros, u8, u16, u32, u64, wide, padded, method, assembly } = require('../nettrace/bytes.cjs');

// Plain LZ77 XPRESS, [MS-XCA] 2.3.
function pack(bytes) {
    const out = [];
    let flags, items = 0, shared = -1;
    for (let at = 0; at < bytes.length; items++) {
        if (items % 32 === 0) flags = out.push(0, 0, 0, 0) - 4;
        let length = 0, distance = 0;
        for (let back = 1; back <= Math.min(at, 8192); back++) {
            let size = 0;
            while (at + size < bytes.length && bytes[at + size] === bytes[at + size - back]) size++;
            if (size > length) [length, distance] = [size, back];
        }
        if (length < 3) {
            out.push(bytes[at++]);
            continue;
        }
        const bit = 31 - (items % 32), extra = length - 3;
        out[flags + (bit >> 3)] |= 1 << (bit & 7);
        out.push(...u16((distance - 1) * 8 + Math.min(extra, 7)));
        if (extra >= 7 && shared < 0) {
            shared = out.push(Math.min(extra - 7, 15)) - 1;
        } else if (extra >= 7) {
            out[shared] |= Math.min(extra - 7, 15) << 4;
            shared = -1;
        }
        if (extra >= 22) out.push(Math.min(extra - 22, 255));
        if (extra >= 277) out.push(...u16(extra));
        at += length;
    }
    return Buffer.from(out);
}

function buffer(isPacked, contents) {
    const plain = join(contents.map((record) => padded(record, 8)));
    const body = isPacked ? pack(plain) : join(plain, Buffer.alloc(16, 0xff));
    return join(u32(72 + body.length), zeros(44), u32(72 + plain.length), u16(isPacked ? 0x40 : 0),
                zeros(18), body);
}

// The records of a system with pointers of this size. Times are in microseconds.
function records(pointerSize) {
    const is64 = Number(pointerSize === 8);
    const pointer = is64 ? u64 : u32;
    const headed = (kind, version, hook, rest) =>
        join(u16(version), u8(kind + is64), u8(0xc0), u16(8 + rest.length), u16(hook), rest);
    const system = (hook, version, time, ...fields) =>
        headed(0x01, version, hook, join(zeros(8), u64(time), zeros(8), ...fields));
    const perfinfo = (hook, time, ...fields) => headed(0x10, 2, hook, join(u64(time), ...fields));
    const user = join(pointer(1), pointer(0), u8(1), u8(2), zeros(6 + 2 * 4));
    const part = (hook, time, owner, pid, tid, words) =>
        perfinfo(hook, time, u64(owner), u32(pid), u32(tid), words.map(pointer));
    return {
        header: (lost) =>
            system(0, 2, 0, u32(65536), u8(10), u8(0), u16(0), u32(19045), u32(2), zeros(28),
                   u32(pointerSize), u32(lost), zeros(188 + 2 * pointerSize - 8), zeros(8), u64(1e6),
                   zeros(8), u32(1), u32(0)),
        period: (source, interval) => perfinfo(0x0f49, 0, u32(source), u32(interval), u32(0)),
        process: (hook, time, pid, name) =>
            system(hook, 3 + is64, time, pointer(0), u32(pid), zeros(12), pointer(0), zeros(4 * is64),
                   pid === 4 ? u32(0) : user, Buffer.from(`${name}\0`), wide(name)),
        thread: (hook, time, pid, tid, name = '') =>
            system(hook, 3, time, u32(pid), u32(tid), zeros(7 * pointerSize + 8), wide(name)),
        rename: (time, pid, tid, name) =>
            headed(0x03, 2, 0x0548, join(zeros(8), u64(time), u32(pid), u32(tid), wide(name))),
        image: (hook, time, pid, start, path) =>
            system(hook, 2, time, pointer(start), pointer(0x1000), u32(pid), zeros(28 + pointerSize), wide(path)),
        sample: (time, tid, address, flags = 0) =>
            perfinfo(0x0f2e, time, pointer(address), u32(tid), u16(1), u16(flags)),
        switch: (time, to, from, state = 0, reason = 0) =>
            perfinfo(0x0524, time, u32(to), u32(from), zeros(4), [reason, 0, state, 0].map(u8), zeros(8)),
        stack: (time, owner, pid, tid, ...addresses) => part(0x1820, time, owner, pid, tid, addresses),
        kernelKey: (time, owner, pid, tid, key) => part(0x1825, time, owner, pid, tid, [key]),
        userKey: (time, owner, pid, tid, key) => part(0x1826, time, owner, pid, tid, [key]),
        define: (hook, time, ...keyAndAddresses) => perfinfo(hook, time, keyAndAddresses.map(pointer)),
        manifest: (guid, id, time, pid, extras, payload) =>
            join(u16(80 + extras.length + payload.length), u8(0x12 + is64), u8(0xc0),
                 u16(extras.length ? 1 : 0), zeros(6), u32(pid), u64(time), Buffer.from(guid, 'hex'),
                 u16(id), zeros(38), extras, payload),
    };
}

const RUNTIME = '230d3ce1bccc124e931bd9cc2eee27e4';
const RUNDOWN = '1c0269a650c40946a0355af59af4df18';
const [NTDLL, MAIN, ADD, PLUGIN] = [0x7010, 0x2010, 0x2110, 0x5010];

function trace(pointerSize, lost) {
    const r = records(pointerSize);
    const kernel = pointerSize === 8 ? 0xfffff80000000000n : 0x80000000n;
    const extra = (more) => join(u16(16), u16(1), u16(more), u16(8), zeros(8));
    const first = [
        r.period(0, 5000), // half a millisecond
        r.period(19, 65536), // not the timer's
        r.process(0x0303, 0, 40, 'Shop.exe'),
        r.thread(0x0503, 0, 40, 41, 'main'),
        r.image(0x1403, 0, 0, kernel, '\\SystemRoot\\system32\\ntoskrnl.exe'),
        r.image(0x1403, 0, 40, 0x7000, '\\Device\\HarddiskVolume2\\Windows\\System32\\ntdll.dll'),
        r.manifest(RUNTIME, 143, 1, 40, join(extra(1), extra(0)), method(5, 0x2100, 0x40, 'Shop.Cart', 'Add')),
        r.manifest('00'.repeat(16), 143, 1, 40, zeros(0), zeros(600)),
        r.sample(100, 0, kernel), // idle
        r.stack(101, 100, 0, 0, kernel),
        // A whole stack.
        r.sample(1000, 41, ADD),
        r.stack(1001, 1000, 40, 41, ADD, MAIN, NTDLL),
        // Two samples in the kernel share one user part, which the other processor logs.
        r.sample(2000, 41, kernel),
        r.stack(2001, 2000, 40, 41, kernel),
        r.sample(3000, 41, kernel, 1),
        r.kernelKey(3001, 3000, 40, 41, 0xa0),
        // One key means two stacks in turn.
        r.sample(4000, 41, ADD),
        r.userKey(4001, 4000, 40, 41, 0xb0),
        r.define(0x1823, 4500, 0xb0, ADD, MAIN, NTDLL),
        r.sample(5000, 41, MAIN),
        r.userKey(5001, 5000, 40, 41, 0xb0),
        // No stack, and two images at one address in turn.
        r.image(0x030a, 5500, 40, 0x5000, 'C:\\Shop\\old.dll'),
        r.sample(6000, 41, PLUGIN),
        r.image(0x1402, 6200, 40, 0x5000, 'C:\\Shop\\old.dll'),
        r.sample(7000, 41, PLUGIN + 1),
    ];
    const second = [
        r.stack(3500, 3400, 40, 41, NTDLL, MAIN, NTDLL),
        // The tid goes to another process.
        r.process(0x0301, 7500, 60, 'Backup.exe'),
        r.thread(0x0501, 7600, 60, 41),
        r.rename(7700, 60, 41, 'copier'),
        r.sample(8000, 41, MAIN),
        // Only the end of the trace tells of this thread, as in a circular buffer.
        r.sample(8000, 8, kernel, 2),
        r.stack(8001, 8000, 4, 8, kernel),
        r.process(0x0304, 9000, 4, 'System'),
        r.image(0x1404, 9000, 40, 0x5000, 'C:\\Shop\\new.dll'),
        r.define(0x1824, 9000, 0xa0, kernel + 8n, kernel),
        r.define(0x1824, 9000, 0xb0, MAIN, NTDLL),
        r.manifest(RUNDOWN, 144, 9000, 40, zeros(0), method(5, 0x2000, 0x40, 'Shop.Program', 'Main')),
        r.manifest(RUNDOWN, 154, 9000, 40, zeros(0), assembly(5, 'C:\\Shop\\Shop.exe')),
    ];
    return join(buffer(false, [r.header(lost)]), buffer(false, second), buffer(true, first));
}

// Context switches, from 1 ms to 21 ms. The stack of a wait comes when it ends.
function switches() {
    const r = records(8);
    const [READY, ENDED, WAITING] = [1, 4, 5];
    const [USER_REQUEST, DELAY, QUEUE] = [6, 4, 15];
    const [ENTER, WORKER] = [0x2210, 0x2310];
    const managed = (start, type, name) =>
        r.manifest(RUNDOWN, 144, 22000, 40, zeros(0), method(5, start, 0x40, type, name));
    return join(buffer(false, [r.header(0)]), buffer(false, [
        r.process(0x0303, 0, 40, 'Shop.exe'),
        r.thread(0x0503, 0, 40, 41, 'main'),
        r.thread(0x0503, 0, 40, 42, 'pool'),
        // Main sleeps for 4 ms, is preempted for 1 ms, and waits for a lock for 8 ms.
        r.switch(1000, 0, 41, WAITING, DELAY),
        r.switch(5000, 41, 0),
        r.stack(5001, 5000, 40, 41, MAIN),
        r.sample(5500, 41, ADD),
        r.stack(5501, 5500, 40, 41, ADD, MAIN),
        // The other has waited since before the first switch: 5 ms of the trace.
        r.switch(6000, 42, 41, READY),
        r.stack(6001, 6000, 40, 42, WORKER),
        // It never comes back: 14 ms.
        r.switch(7000, 41, 42, WAITING, QUEUE),
        r.stack(7001, 7000, 40, 41, ADD, MAIN),
        r.switch(8000, 0, 41, WAITING, USER_REQUEST),
        r.switch(16000, 41, 0),
        r.stack(16001, 16000, 40, 41, ENTER, ADD, MAIN),
        r.switch(17000, 0, 41, ENDED),
        r.switch(21000, 0, 43, ENDED),
        managed(0x2000, 'Shop.Program', 'Main'),
        managed(0x2100, 'Shop.Cart', 'Add'),
        managed(0x2200, 'System.Threading.Monitor', 'Enter'),
        managed(0x2300, 'Shop.Pool', 'Work'),
    ]));
}

writeFileSync('switches.etl', switches());
writeFileSync('x64.etl', trace(8, 0));
writeFileSync('x86.etl', trace(4, 7));
