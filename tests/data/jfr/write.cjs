// Writes jdk9.jfr, whose types have the names that JDK 9 and 10 gave them: node write.cjs
'use strict';
const { writeFileSync } = require('fs');
const { join, zeros, u8, varint } = require('../nettrace/bytes.cjs');

const string = (text) => join(u8(3), varint(text.length), Buffer.from(text));
const numbers = (...list) => join(list.map(varint));
const big = (size, value) => Buffer.from(value.toString(16).padStart(2 * size, '0'), 'hex');

// The size is padded to four bytes, as the JDK pads it.
function event(type, ...fields) {
    const body = join(varint(type), ...fields);
    const size = body.length + 4;
    return join([size | 128, (size >> 7) | 128, 128, 0].map(u8), body);
}

const words = [];
const word = (text) => (words.includes(text) ? words.indexOf(text) : words.push(text) - 1);
const element = (tag, attributes, children = []) =>
    join(numbers(word(tag), Object.keys(attributes).length),
         Object.entries(attributes).map(([key, value]) => numbers(word(key), word(`${value}`))),
         varint(children.length), children);
const type = (id, name, ...fields) => element('class', { id, name }, fields);
const field = (name, id, more) => element('field', { name, class: id, ...more });

const [LONG, STRING, CLASS, METHOD, FRAME, TRACE, SAMPLE] = [10, 11, 12, 13, 14, 15, 16];
const key = { constantPool: true };
const root = element('root', {}, [element('metadata', {}, [
    type(LONG, 'long'),
    type(STRING, 'java.lang.String'),
    type(CLASS, 'java.lang.Class', field('name', STRING)),
    type(METHOD, 'com.oracle.jfr.types.Method', field('type', CLASS, key), field('name', STRING)),
    type(FRAME, 'com.oracle.jfr.types.StackFrame', field('method', METHOD, key), field('lineNumber', LONG)),
    type(TRACE, 'com.oracle.jfr.types.StackTrace', field('frames', FRAME, { dimension: 1 })),
    type(SAMPLE, 'com.oracle.jdk.ExecutionSample', field('startTime', LONG), field('stackTrace', TRACE, key)),
])]);

const samples = join([1, 2, 3].map((time) => event(SAMPLE, numbers(time, 1))));
const constants = event(1, numbers(0, 0, 0, 0, 3),
    numbers(CLASS, 1, 1), string('com/shop/Bank$Till'),
    numbers(METHOD, 2, 1, 1), string('pay'), numbers(2, 1), string('run'),
    numbers(TRACE, 1, 1, 2, 1, 40, 2, 17));
const metadata = event(0, numbers(0, 0, 0, words.length), words.map(string), root);
const offsets = [68 + samples.length + constants.length + metadata.length, 68 + samples.length,
                 68 + samples.length + constants.length];
writeFileSync('jdk9.jfr', join(Buffer.from('FLR\0'), big(2, 1), big(2, 0), offsets.map((at) => big(8, at)),
                               zeros(24), big(8, 1e9), big(4, 1), samples, constants, metadata));
