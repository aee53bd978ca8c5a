import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

/** All that a page downloads for an entry, and the most kB gzipped, with 5% of room for other compilers. */
const ENTRIES = [
  ["recast-nav", ["index.js", "worker.js", "index.wasm"], 1530],
  ["recast-nav/query", ["query.js", "query.wasm"], 455],
  ["recast-nav/three", ["three.js"], 3],
];

for (const [entry, files, limit] of ENTRIES) {
  const contents = files.map((file) => readFileSync(`node_modules/recast-nav/dist/${file}`));
  const size = contents.reduce((sum, bytes) => sum + gzipSync(bytes, { level: 9 }).length / 1000, 0);
  test(`${entry} weighs ${size.toFixed(1)} kB gzipped, of ${limit} at most`, () => {
    assert.ok(size <= limit);
    assert.ok(!contents.some((bytes) => bytes.includes(`${process.env.CHECKOUT}/`)), "it tells where it was built");
  });
}
