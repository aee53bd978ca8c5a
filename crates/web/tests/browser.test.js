// The manual's page and the example in headless Chromium, with no bundler and under Vite.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";
import * as vite from "vite";

import { snippets } from "./snippets.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
assert.ok(executablePath, "there is no `chromium` on PATH; Debian's package of that name has it");
// Chromium's sandbox refuses to start as root.
const chromiumSandbox = process.getuid?.() !== 0;
const browser = await chromium.launch({ executablePath, chromiumSandbox, args: ["--enable-unsafe-swiftshader"] });
after(() => browser.close());

const originOf = (server) => `http://127.0.0.1:${server.address().port}`;

/** A plain server of files, which does not even know the type of `.wasm`. */
async function serve(context, folder) {
  const server = createServer(async ({ url }, response) => {
    const body = await readFile(join(folder, new URL(url, "http://localhost").pathname)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(url)] ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  return originOf(server);
}

async function open(context, url) {
  const page = await browser.newPage({ viewport: { width: 960, height: 600 } });
  page.setDefaultTimeout(120_000);
  context.after(() => page.close());
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  failure.catch(() => {});
  await page.goto(url);
  const see = (text) => Promise.race([page.getByText(text).waitFor(), failure]);
  return { page, see };
}

/** Drops a crate, which takes the worker, and returns the ground's area before it. */
async function dropCrate({ page, see }) {
  await see("Character: idle");
  const [area] = (await page.getByRole("status").textContent()).match(/Ground: \d+/);
  await page.getByLabel("crate").check();
  await page.mouse.click(470, 330);
  await see(new RegExp(`idle · (?!${area})`));
  return area;
}

test("the manual's page works with no bundler", async (context) => {
  writeFileSync("manual.html", snippets("html")[0]);
  const { see } = await open(context, `${await serve(context, ".")}/manual.html`);
  await see("complete");
});

test("the example walks, takes crates and has a crowd, with no bundler", async (context) => {
  const { page, see } = await open(context, `${await serve(context, ".")}/example/index.html`);
  const area = await dropCrate({ page, see });
  await page.getByLabel("walk").check();
  await page.mouse.click(690, 175);
  await see("Character: walking");
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await see("Character: arrived");
  await see(/Errands done: [1-9]/);
  await page.getByLabel("crate").check();
  await page.mouse.click(470, 320);
  await see(area);
});

test("the example works under Vite's server", async (context) => {
  const server = await vite.createServer({
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0, watch: null },
    optimizeDeps: { entries: "example/index.html" },
  });
  context.after(() => server.close());
  await server.listen();
  await dropCrate(await open(context, `${originOf(server.httpServer)}/example/`));
});

test("the example works as Vite builds it, with one copy of each file", async (context) => {
  await vite.build({ logLevel: "error", root: "example" });
  const files = readdirSync("example/dist/assets").map((name) => name.replace(/-.*\./, "."));
  assert.deepEqual(files.sort(), ["index.js", "index.wasm", "worker.js"]);
  await dropCrate(await open(context, `${await serve(context, "example/dist")}/index.html`));
});
