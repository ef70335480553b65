// Little-endian fields, for the scripts that write .nettrace and .etl fixtures.
'use strict';

const join = (...parts) => Buffer.concat(parts.flat());
const zeros = (size) => Buffer.alloc(size);

const unsigned = (size) => (value) => {
    const bytes = zeros(8);
    bytes.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
    return bytes.subarray(0, size);
};
const [u8, u16, u32, u64] = [1, 2, 4, 8].map(unsigned);

function varint(value) {
    const rest = BigInt.asUintN(64, BigInt(value));
    return rest < 128n ? u8(rest) : join(u8(rest | 128n), varint(rest >> 7n));
}

const wide = (text) => Buffer.from(`${text}\0`, 'utf16le');
const padded = (bytes, step) => join(bytes, zeros((step - (bytes.length % step)) % step));

// The payloads of the runtime's MethodLoadVerbose and ModuleLoad.
const method = (module, start, size, type, name) =>
    join(u64(1), u64(module), u64(start), u32(size), zeros(8), wide(type), wide(name), wide('void  ()'));
const assembly = (module, path) => join(u64(module), zeros(16), wide(path));

module.exports = { join, zeros, u8, u16, u32, u64, varint, wide, padded, method, assembly };
