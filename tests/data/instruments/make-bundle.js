// Writes demo.trace into the current folder, in the layout that src/formats/apple/ describes.
'use strict';
const fs = require('fs');
const path = require('path');
const zlib = require('zlib');

function little(value, size) {
  const bytes = Buffer.alloc(size);
  for (let i = 0; i < size; i++) bytes[i] = Number((BigInt(value) >> BigInt(8 * i)) & 0xffn);
  return bytes;
}
const big = (value, size) => little(value, size).reverse();

class Uid {
  constructor(index) {
    this.index = index;
  }
}

function binaryPlist(root) {
  const values = [];
  const head = (type, count) =>
    count < 15 ? big(type << 4 | count, 1) : Buffer.from([type << 4 | 15, 0x10, count]);
  const references = (list) => list.map((item) => big(add(item), 2));
  function encode(value) {
    if (value instanceof Uid) return [head(8, 0), big(value.index, 1)];
    if (typeof value === 'number') return [head(1, 3), big(value, 8)];
    if (typeof value === 'string' && /[^ -~]/.test(value))
      return [head(6, value.length), Buffer.from(value, 'utf16le').swap16()];
    if (typeof value === 'string') return [head(5, value.length), Buffer.from(value)];
    if (Array.isArray(value)) return [head(10, value.length), ...references(value)];
    const keys = Object.keys(value).reverse(); // Instruments keeps no order either
    return [head(13, keys.length), ...references([...keys, ...keys.map((key) => value[key])])];
  }
  const add = (value) => values.push(Buffer.concat(encode(value))) - 1;
  const top = add(root);
  let end = 8;
  const offsets = values.map((value) => big((end += value.length) - value.length, 2));
  const trailer = [big(0x0202, 8), big(values.length, 8), big(top, 8), big(end, 8)];
  return Buffer.concat([Buffer.from('bplist00'), ...values, ...offsets, ...trailer]);
}

const objects = ['$null'];
const archive = (value) => new Uid(objects.push(value) - 1);
const instance = (name, members) => archive({...members, $class: archive({$classname: name})});
const positional = (name, ...fields) =>
  instance(name, Object.fromEntries(fields.map((field, i) => ['$' + i, field])));

function symbol(owner, name, source, start, lines) {
  positional('PFTSymbolData', archive(name), source ? archive(source) : new Uid(0), owner, 0,
    lines.length, ...lines.flat(), start, 0x100);
}
const owner = (file, pid) =>
  positional('PFTOwnerData', archive(path.basename(file)), archive(file), 0, pid);
const demo = owner('/opt/demo/demo', 501);
symbol(demo, 'main', '/opt/demo/main.cpp', 0x100001000, [[0x100001010, 9], [0x100001020, 11]]);
symbol(demo, 'größe(int)', '/opt/demo/main.cpp', 0x100002000, [[0x100002004, 3]]);
symbol(owner('/opt/demo/other', 777), 'other_main', null, 0x100001000, []);
symbol(owner('/System/Library/Kernels/kernel', 0), 'vm_fault', null, 0x7000000000, []);
const name = instance('NSMutableString', {'NS.string': 'Main Thread  0x3c1f'});
positional('XRThread', 0x3c1f, 0, 0, 0, instance('NSMutableDictionary', {
  'NS.keys': ['overrideName', 'execName', 'pid'].map(archive),
  'NS.objects': [name, archive('demo'), archive(501)],
}));

const arrays = [
  [501, 13], [0x3c1f, 0], // 0 and 1: a process and its thread
  [777, 13], [0x4000, 2], // 2 and 3: another
  [0x100001010], [0x100002004], [0x7000000010, 0x100002050], [0x100009999], // 4 to 7: fragments
  [5, 4], [6, 4], [7, 4], [4], // 8 to 11: backtraces
];
const data = arrays.map((array) =>
  Buffer.concat([little(array.length, 4), ...array.map((item) => little(item, 8))]));
let end = 32;
const index = data.map((array) => little((end += array.length) - array.length, 8));

function table(rows) {
  const header = [0x12340a0a, 3, 40, 64, 33].map((word) => little(word, 4));
  return Buffer.concat([...header, Buffer.alloc(44), ...rows.flatMap(([ms, thread, backtrace]) => [
    little(BigInt(thread) << 50n | BigInt(ms * 1e6), 9), little(arrays[thread][1], 4),
    little(2, 4), little(4, 4), little(1e6, 8), little(backtrace, 4),
  ]), Buffer.alloc(66)]);
}

function write(file, bytes) {
  fs.mkdirSync(path.dirname('demo.trace/' + file), {recursive: true});
  fs.writeFileSync('demo.trace/' + file, bytes);
}

function run(number, pack, rows) {
  const put = (file, bytes) => write(`corespace/run${number}/core/${file}`, pack(bytes));
  put('uniquing/arrayUniquer/integeruniquer.index', Buffer.concat([Buffer.alloc(40), ...index]));
  put('uniquing/arrayUniquer/integeruniquer.data', Buffer.concat([Buffer.alloc(32), ...data]));
  put('stores/store-0/schema.xml', '<schema name="tick"></schema>\n');
  put('stores/store-1/schema.xml', '<schema name="time-profile"></schema>\n');
  put('stores/store-1/bulkstore', table(rows));
}

write('form.template', binaryPlist({$archiver: 'NSKeyedArchiver', $objects: objects}));
run(1, (bytes) => bytes, [[1, 1, 8], [2, 1, 8], [3, 1, 9], [4, 1, 10]]);
run(2, zlib.deflateSync, [[1, 3, 11]]);
