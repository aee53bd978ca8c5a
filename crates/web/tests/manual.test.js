import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { fromCheckout } from "./scenes.js";
import { snippets } from "./snippets.js";

// A snippet that calls `init` starts a program, and those after it go on with that.
const programs = [];
for (const snippet of snippets("js")) {
  if (snippet.includes("await init(")) programs.push("");
  programs[programs.length - 1] += snippet;
}
cpSync(fromCheckout("assets"), "manual", { recursive: true });
const files = programs.map((_, number) => `program${number}.js`);
files.forEach((file, number) => writeFileSync(`manual/${file}`, programs[number]));
const node = (...args) => execFileSync(process.execPath, args, { cwd: "manual", encoding: "utf8", timeout: 300_000 });

test("the manual's snippets run, print what they say, and let Node exit", () => {
  assert.ok(files.length > 1);
  files.forEach((file, number) => {
    const output = node(file);
    for (const [, promised] of programs[number].matchAll(/console\.log\(.*\/\/ (.*)/g)) {
      assert.ok(output.includes(promised), `"${promised}" is not in: ${output}`);
    }
  });
});

test("the manual's snippets agree with the package's types, which refuse a mistake", () => {
  writeFileSync("manual/wrong.ts", `import { bake } from "recast-nav";\n// @ts-expect-error\nbake([], { radius: 1 });`);
  const options = "--noEmit --strict --allowJs --checkJs --module nodenext --target es2022 --types node --skipLibCheck";
  node("../node_modules/typescript/bin/tsc", ...options.split(" "), "wrong.ts", ...files);
});
