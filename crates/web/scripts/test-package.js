// Installs a packed `recast-nav` into an empty folder outside the checkout, and runs the tests there.
// Usage: node scripts/test-package.js PACKAGE.tgz FOLDER [arguments of `node --test`]

import { execFileSync } from "node:child_process";
import { cpSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const TOOLS = ["three", "vite", "playwright-core", "typescript", "@types"];

const crate = resolve(import.meta.dirname, "..");
const [archive, folder] = process.argv.slice(2, 4).map((path) => resolve(path));
const options = /** @type {const} */ ({ cwd: folder, stdio: "inherit" });

rmSync(join(folder, "node_modules"), { recursive: true, force: true });
writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
execFileSync("npm", ["install", "--no-audit", "--no-fund", archive], {
  ...options,
  shell: process.platform === "win32",
});
// These have the versions that the lock file pins.
for (const tool of TOOLS)
  symlinkSync(join(crate, "node_modules", tool), join(folder, "node_modules", tool), "junction");
for (const part of ["tests", "example"]) cpSync(join(crate, part), join(folder, part), { recursive: true });

const env = { ...process.env, CHECKOUT: resolve(crate, "../..") };
execFileSync(process.execPath, ["--test", "--test-reporter=spec", ...process.argv.slice(4)], { ...options, env });
