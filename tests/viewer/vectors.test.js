// The rules that the viewer shares with C. tests/unit/vectors_test.c checks C by the same file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { amountOf, exactTime, parseRange, percent } from "../../src/render/viewer/amounts.js";
import { isNoise } from "../../src/render/viewer/changes.js";
import * as colors from "../../src/render/viewer/colors.js";
import { Labels, shortName } from "../../src/render/viewer/labels.js";
import { posixPattern } from "../../src/render/viewer/search.js";

const vectors = JSON.parse(readFileSync(new URL("../data/vectors.json", import.meta.url), "utf8"));

function testEach(key, check) {
  test(key, () => {
    assert.ok(vectors[key].length);
    for (const vector of vectors[key]) check(vector);
  });
}

testEach("amounts", ({ weight, unit, decimals = 0, text }) =>
  assert.equal(amountOf(weight, { unit, scale: 10 ** decimals }, { factor: 1 }), text),
);

testEach("percents", ({ part, whole, text }) => assert.equal(percent(part, whole), text));

testEach("shortNames", ({ name, text }) => assert.equal(shortName(name), text));

testEach("labels", ({ name, columns, text }) =>
  assert.equal(new Labels(() => 1).fit(name, columns), text),
);

testEach("changeColors", ({ change, negate = false, color }) =>
  assert.equal(colors.changeColor(change, negate, colors.LIGHT_THEME).toString(16), color),
);

testEach("waitingColors", ({ share, color }) =>
  assert.equal(colors.waitingColor(share, colors.LIGHT_THEME).toString(16), color),
);

testEach("grounds", ({ color, isDark = false }) =>
  assert.equal(colors.isDarkColor(parseInt(color, 16)), isDark, color),
);

testEach("noise", (vector) => {
  const noise = { whole: 0, variance: 0, rise: 0, share: 0, ...vector };
  assert.equal(isNoise(noise, vector.old, vector.new), "isNoise" in vector, JSON.stringify(vector));
});

testEach("ranges", ({ text, from, to = 1e15 }) => {
  assert.deepEqual(parseRange(text, 1e15), from === undefined ? null : [from, to], text);
  if (from !== undefined)
    assert.deepEqual(parseRange(`${exactTime(from)}..${exactTime(to)}`, 0), [from, to]);
});

testEach("patterns", ({ text, matches, misses }) => {
  if (!matches) return assert.throws(() => posixPattern(text, ""), SyntaxError);
  const pattern = posixPattern(text, "");
  assert.deepEqual(
    [...matches, ...misses].filter((name) => pattern.test(name)),
    matches,
  );
});
