// Writes the fixtures that no runtime at hand produces: node write.cjs
'use strict';
const { writeFileSync } = require('fs');
const { join, zeros, u8, u16, u32, u64, varint, wide, padded, method, assembly } = require('./bytes.cjs');

const magic = Buffer.from('Nettrace');
const prefixed = (size, text) => join(size(Buffer.byteLength(text)), Buffer.from(text));
const sized = (...parts) => join(u16(join(...parts).length), ...parts);
// Both traces count microseconds.
const clock = (pointerSize) =>
    join([2025, 3, 5, 14, 9, 26, 53, 0].map(u16), u64(0), u64(1e6), u32(pointerSize));
const rows = (isCompressed, list) => join(u16(20), u16(isCompressed), zeros(16), list);
const stacks = (pointer, list) =>
    join(u32(1), u32(list.length), list.map((stack) => {
        const addresses = join(stack.map(pointer));
        return join(u32(addresses.length), addresses);
    }));

// Version 6, as dotnet-trace collect-linux lays it out. Two processes use the same addresses.
function writeLinux() {
    const string = (text) => prefixed(varint, text);
    const short = (text) => prefixed(u16, text);
    const block = (kind, ...body) => join(u32(join(...body).length + kind * 2 ** 24), ...body);
    const [PROCESS, MAPPING, SYMBOL, CPU, SWITCH, OTHER] = [1, 2, 3, 4, 5, 6];
    const type = (id, provider, eventId, name) =>
        sized(varint(id), string(provider), varint(eventId), string(name), zeros(4));
    const thread = (index, pid, tid, name) =>
        sized(varint(index), u8(4), string('pool'), string('none'), u8(1), string(name),
              u8(2), varint(pid), u8(3), varint(tid));
    const compressed = (kind, index, stack, elapsed, ...payload) =>
        join(u8(0x9f), [kind, 0, 0, 0, index, stack, elapsed, 0, join(...payload).length].map(varint),
             ...payload);
    const plain = (kind, sequence, index, stack, time, payload) =>
        join(u32(48 + payload.length), u32(kind), u32(sequence), u64(index), u64(0), u32(0),
             u32(stack), u64(time), u32(0), u32(payload.length), payload);
    const process = (index, name) => compressed(PROCESS, index, 0, 0, varint(1), short(name), short(''));
    // The file gives the last address of a range; two stacks lie on one.
    const mapping = (index, start, end, path) =>
        compressed(MAPPING, index, 0, 0, [1, start, BigInt(end) - 1n, 0].map(varint), short(path), varint(0));
    const symbol = (index, start, end, name) =>
        compressed(SYMBOL, index, 0, 0, [1, 1, start, BigInt(end) - 1n].map(varint), short(name));
    const kernel = 0xffffffff81000000n;

    writeFileSync('linux.nettrace', join(
        magic, u32(0), u32(6), u32(1),
        block(1, clock(8), u32(2), ['HardwareThreadCount', '4', 'ExpectedCPUSamplingRate', '2000000'].map(string)),
        block(3, u16(0),
              type(PROCESS, 'Universal.System', 0, 'ExistingProcess'),
              type(MAPPING, 'Universal.System', 3, 'ProcessMapping'),
              type(SYMBOL, 'Universal.System', 4, 'ProcessSymbol'),
              type(CPU, 'Universal.Events', 7, 'cpu'),
              type(SWITCH, 'Universal.Events', 1, 'cswitch'),
              type(OTHER, 'Shop-Events', 1, 'cpu')),
        block(99, zeros(5)),
        block(6, thread(0, 40, 41, 'worker'), thread(1, 50, 50, '')),
        block(5, stacks(u64, [[0x90ff, 0x1010], [kernel + 16n, 0x1fff, 0x1010], [0x9800, 0x1010], [0x1010]])),
        block(2, rows(1, [
            process(0, 'shop'),
            process(1, 'cron'),
            mapping(0, 0x1000, 0x2000, '/usr/lib/libhost.so'),
            mapping(0, 0x9000, 0xa000, '/memfd:doublemapper (deleted)'),
            mapping(0, kernel, kernel + 4096n, 'vmlinux'),
            mapping(1, 0x1000, 0x2000, '/usr/sbin/cron'),
            symbol(0, 0x1000, 0x1100, 'host::run(int)'),
            symbol(0, 0x9000, 0x9100, 'instance class [System.Runtime]System.String [Shop] Shop.Cart::Add(int32)[Tier1]'),
            symbol(0, kernel, kernel + 256n, 'schedule'),
            symbol(1, 0x1000, 0x1100, 'main'),
            compressed(CPU, 0, 1, 1000, varint(1)),
            compressed(CPU, 0, 1, 2000, varint(2)),
            compressed(OTHER, 0, 1, 0, varint(1)),
            compressed(SWITCH, 0, 2, 9000, varint(5000)),
            compressed(CPU, 0, 3, 1000, varint(1)),
            compressed(CPU, 1, 4, 0, varint(1)),
        ])),
        // From here on, thread 0, stack 1 and type 1 mean other things.
        block(4, u64(14000), u32(3), u32(1), varint(0), varint(16)),
        block(3, u16(0), type(1, 'Universal.Events', 2, 'cpu')),
        block(6, thread(0, 50, 50, '')),
        block(5, stacks(u64, [[0x1800, 0x1010]])),
        block(2, rows(0, [plain(1, 1, 0, 1, 15000, varint(1))])),
        block(7, varint(0), varint(1)),
        block(0)));
}

// Version 4 from a 32-bit process, without header compression. An address gets a second method,
// and three events are dropped.
function writeReused() {
    let file = join(magic, prefixed(u32, '!FastSerialization.1'));
    const open = (name) => join([5, 5, 1].map(u8), u32(4), u32(4), prefixed(u32, name), u8(6));
    const add = (name, body) => {
        file = join(padded(join(file, open(name), u32(body.length)), 4), body, u8(6));
    };
    const row = (kind, sequence, stack, time, ...parts) => {
        const payload = join(...parts);
        return padded(join(u32(76 + payload.length), u32(kind), u32(sequence), u64(71), u64(9), u32(0),
                           u32(stack), u64(time), zeros(32), u32(payload.length), payload), 4);
    };
    const [SAMPLE, LOAD, UNLOAD, MODULE, TICK, INFO] = [1, 2, 3, 4, 5, 6];
    const runtime = 'Microsoft-Windows-DotNETRuntime';
    const type = (id, provider, eventId) => row(0, 0, 0, 0, u32(id), wide(provider), u32(eventId), zeros(22));

    file = join(file, open('Trace'), clock(4), [70, 2, 1e6].map(u32), u8(6));
    add('MetadataBlock', rows(0, [
        type(SAMPLE, 'Microsoft-DotNETCore-SampleProfiler', 0),
        type(LOAD, runtime, 143),
        type(UNLOAD, runtime, 144),
        type(MODULE, runtime, 152),
        type(TICK, runtime, 10),
        type(INFO, 'Microsoft-DotNETCore-EventPipe', 1),
    ]));
    add('StackBlock', stacks(u32, [[0x210, 0x110], [0x220, 0x110]]));
    add('EventBlock', rows(0, [
        row(INFO, 1, 0, 0, wide('"C:\\Program Files\\Shop.exe" --port 80')),
        row(MODULE, 2, 0, 0, assembly(5, 'C:\\Program Files\\Shop.DLL')),
        row(LOAD, 3, 0, 0, method(5, 0x100, 0x40, 'Shop.Program', 'Main')),
        row(LOAD, 4, 0, 0, method(5, 0x200, 0x40, 'Shop.Rule', 'First')),
        row(SAMPLE, 5, 1, 1000, u32(2)),
        row(UNLOAD, 6, 0, 2000, method(5, 0x200, 0x40, 'Shop.Rule', 'First')),
        row(LOAD, 7, 0, 3000, method(5, 0x200, 0x80, 'Shop.Rule', 'Second')),
        row(SAMPLE, 10, 2, 4000, u32(1)),
        row(TICK, 11, 2, 4500, u32(100000), u32(0), u16(0)),
        row(SAMPLE, 12, 2, 9000, u32(2)),
    ]));
    add('SPBlock', join(u64(9000), u32(1), u64(9), u32(13)));
    writeFileSync('reused.nettrace', join(file, u8(1)));
}

writeLinux();
writeReused();
