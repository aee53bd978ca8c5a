// Makes `dist/` from `js/` and `generated/`: one script and one module for each entry, and the types.

import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";

import { build } from "esbuild";

process.chdir(resolve(import.meta.dirname, ".."));
rmSync("dist", { recursive: true, force: true });

/** @type {(entries: Record<string, string>, native: string) => Promise<unknown>} */
function bundle(entries, native) {
  return build({
    entryPoints: entries,
    tsconfigRaw: { compilerOptions: { paths: { "#native": [`./generated/${native}/native.js`] } } },
    external: ["three"],
    bundle: true,
    // Names stay, for the console and for stack traces.
    minifySyntax: true,
    minifyWhitespace: true,
    format: "esm",
    target: "es2022",
    outdir: "dist",
  });
}

await bundle({ index: "js/index.ts", worker: "js/worker/main.ts", three: "js/three/index.ts" }, "index");
await bundle({ query: "js/query.ts" }, "query");
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
for (const entry of ["index", "query"]) copyFileSync(`generated/${entry}/native_bg.wasm`, `dist/${entry}.wasm`);
