// Compiles the Rust half twice, once for each entry, into `generated/`.

import { execFileSync } from "node:child_process";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const crate = resolve(import.meta.dirname, "..");
const target = resolve(process.env.CARGO_TARGET_DIR ?? join(crate, "../../target/bindings"));
const TRIPLE = "wasm32-unknown-unknown";

const RUST_FLAGS = [
  "-Ctarget-feature=+simd128",
  // Panics name their files, which must not tell where the package was built.
  `--remap-path-prefix=${resolve(crate, "..")}=`,
  `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=`,
];

/** @type {(program: string, args: string[], env?: Record<string, string>) => void} */
function run(program, args, env) {
  execFileSync(program, args, { cwd: crate, stdio: "inherit", env: { ...process.env, ...env } });
}

for (const [entry, features] of Object.entries({ index: "full", query: "" })) {
  const common = ["--locked", "--target-dir", target];
  const options = ["--profile", "web", "--target", TRIPLE, "--no-default-features", "--features", features];
  run("cargo", ["build", ...common, ...options], { CARGO_ENCODED_RUSTFLAGS: RUST_FLAGS.join("\x1f") });

  const [module, folder] = [join(target, TRIPLE, "web/native.wasm"), join(crate, "generated", entry)];
  run("cargo", ["run", "--quiet", ...common, "--package", "navmesh-web-bindgen", "--", module, folder]);
}
