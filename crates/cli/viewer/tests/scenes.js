// Small levels whose answers can be worked out by hand, and a page that is open on one.

/** @import { Browser, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fact, press, waitUntilIdle, startBrowser, startServer } from "./viewer.js";

export const MARKUP = "<img/src=x>";
export const MESH_BLUE = [86, 180, 233];
/** The camera's angle of view from top to bottom, in radians. */
const FIELD_OF_VIEW = (35 * Math.PI) / 180;

/**
 * A floor from 0 to `width` by 30, and a wall at x = 15 that leaves a gap from z = 20 on.
 * @param {number} width
 */
export const yard = (width) => `o ${MARKUP}
v 0 0 0\nv 0 0 30\nv ${width} 0 30\nv ${width} 0 0\nf 1 2 3 4
o wall
v 15 0 0\nv 15 3 0\nv 15 3 20\nv 15 0 20\nf 5 6 7 8
`;

/** The yard with a deck 3 high over the corner from x = 20 and up to z = 10. */
export const TWO_STOREYS = `${yard(30)}o deck\nv 20 3 0\nv 20 3 10\nv 30 3 10\nv 30 3 0\nf -4 -3 -2 -1\n`;

/** @type {Promise<Browser> | undefined} */
let browser;
after(async () => (await browser)?.close());

/**
 * Opens a level. The test fails if a page logs an error or asks any other server.
 * @param {TestContext} context
 * @param {object} [options]
 * @param {string} [options.obj] The level, if not the yard.
 * @param {string} [options.toml] Has a settings file opened, with this after its `[level]`.
 * @param {(level: string) => string} [options.prepare] Gives the file to open instead.
 */
export async function open(context, { obj = yard(30), toml, prepare = (level) => level } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "navmesh-viewer-"));
  const [level, settings] = [join(folder, "yard.obj"), join(folder, "navmesh.toml")];
  const saveSettings = (/** @type {string} */ rest) => writeFileSync(settings, `[level]\nfiles = ["yard.obj"]\n${rest}`);
  writeFileSync(level, obj);
  if (toml !== undefined) saveSettings(toml);
  const server = await startServer(toml === undefined ? prepare(level) : settings);
  const tabs = await (await (browser ??= startBrowser())).newContext({ viewport: { width: 1000, height: 600 } });
  tabs.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const faults = [];
  tabs.on("weberror", (error) => faults.push(error.error().message));
  tabs.on("console", (line) => line.type() === "error" && !line.text().includes("400") && faults.push(line.text()));
  tabs.on("request", (request) => request.url().includes(server.url) || faults.push(request.url()));
  context.after(async () => {
    await tabs.close();
    server.stop();
    rmSync(folder, { recursive: true });
    assert.deepEqual(faults, []);
  });
  const openTab = async () => {
    const page = await tabs.newPage();
    await page.goto(server.url);
    await waitUntilIdle(page);
    return page;
  };
  return { page: await openTab(), openTab, folder, level, saveSettings };
}

/**
 * Looks from above, and learns from the inspector where the eye is, and so which pixel shows which place.
 * @param {Page} page
 */
export async function calibrate(page) {
  await press(page, "From above");
  const view = async () => {
    const { x, y, width, height } = (await page.locator("#canvas").boundingBox()) ?? assert.fail();
    return { left: x + width / 2, top: y + height / 2, focus: height / 2 / Math.tan(FIELD_OF_VIEW / 2) };
  };
  const { left, top, focus } = await view();
  const readings = [];
  for (const offset of [-60, 60]) {
    await page.mouse.click(left + offset, top);
    await waitUntilIdle(page);
    readings.push((await fact(page, "Point")).split(",").map(Number));
  }
  await page.keyboard.press("Escape");
  const [[west, , eyeZ], [east]] = readings;
  const [eyeX, eyeY] = [(west + east) / 2, (focus * (east - west)) / 120];

  /** @type {(x: number, z: number, y?: number) => Promise<[number, number]>} */
  const pixel = async (x, z, y = 0) => {
    const { left, top, focus } = await view();
    return [left + ((x - eyeX) * focus) / (eyeY - y), top + ((z - eyeZ) * focus) / (eyeY - y)];
  };
  /** @type {(x: number, z: number, y?: number) => Promise<void>} */
  const click = async (x, z, y) => {
    await page.mouse.click(...(await pixel(x, z, y)));
    await waitUntilIdle(page);
  };
  /** @type {typeof click} */
  const shiftClick = async (x, z, y) => {
    await page.keyboard.down("Shift");
    await click(x, z, y);
    await page.keyboard.up("Shift");
  };
  return { pixel, click, shiftClick };
}
