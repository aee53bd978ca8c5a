import { readFileSync } from "node:fs";

import { fromCheckout } from "./scenes.js";

/** The blocks of one language in `docs/web.md`. */
export function snippets(language) {
  const page = readFileSync(fromCheckout("docs/web.md"), "utf8");
  return [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map((match) => match[1]);
}
