// Bundles the installed three.js into page/vendor/, with its licence.

import { copyFileSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const { version } = JSON.parse(readFileSync("node_modules/three/package.json", "utf8"));
await build({
  stdin: { contents: readFileSync("page/vendor/three.d.ts", "utf8"), resolveDir: "." },
  outfile: "page/vendor/three.js",
  banner: { js: `// three.js ${version}, under the MIT licence: see LICENSE. Generated; do not edit.` },
  bundle: true,
  minify: true,
  format: "esm",
  legalComments: "none",
});
copyFileSync("node_modules/three/LICENSE", "page/vendor/LICENSE");
console.log(`vendored three.js ${version}`);
