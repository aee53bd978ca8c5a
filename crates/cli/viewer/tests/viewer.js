// Starts `navmesh view` and a headless Chromium on it, and works the page as a user would.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** `cargo xtask browser-test` builds the command and says where it is. */
export const NAVMESH = process.env.NAVMESH ?? "navmesh";

export function startBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!executablePath) throw new Error("there is no `chromium` on PATH; Debian's package of that name has it");
  // Chromium's sandbox refuses to start as root.
  const chromiumSandbox = process.getuid?.() !== 0;
  return chromium.launch({ executablePath, chromiumSandbox, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
}

/** @param {string[]} flags */
export async function startServer(...flags) {
  const server = spawn(NAVMESH, ["view", "--no-open", "--json", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  await once(server, "spawn");
  for await (const line of createInterface(server.stdout)) {
    return { url: /** @type {string} */ (JSON.parse(line).url), stop: () => server.kill() };
  }
  throw new Error("navmesh view ended without an address");
}

/**
 * Waits until the page has no request pending, no bake running, and has drawn what it was told.
 * @param {Page} page
 */
export async function waitUntilIdle(page) {
  await page.locator("body[aria-busy=false]").waitFor({ state: "attached" });
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/**
 * @param {Page} page
 * @param {string} name
 */
export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).first().click();
  await waitUntilIdle(page);
}

/**
 * @param {Page} page
 * @param {string} label
 * @param {string} value
 */
export async function enter(page, label, value) {
  await box(page, label).fill(value);
  await box(page, label).blur();
  await waitUntilIdle(page);
}

/**
 * @param {Page} page
 * @param {string} keys Such as "Control+z".
 */
export async function type(page, keys) {
  await page.keyboard.press(keys);
  await waitUntilIdle(page);
}

/**
 * @param {Page} page
 * @param {string} label
 */
export async function download(page, label) {
  const started = page.waitForEvent("download");
  await press(page, "Download");
  await press(page, label);
  return started;
}

/** @type {(page: Page, label: string) => import("playwright-core").Locator} */
export const box = (page, label) => page.getByLabel(label, { exact: true }).first();

/** @param {Page} page The names of what is placed. */
export const placed = async (page) => (await page.locator("#placed li").allInnerTexts()).map((item) => item.split("\n")[0]);

/** @type {(page: Page, selector: string) => Promise<string>} */
export const text = (page, selector) => page.locator(selector).innerText();
/** @param {Page} page */
export const area = async (page) => Number((await text(page, "#counts")).match(/([\d,]+) square/)?.[1].replace(",", ""));
/** @param {Page} page */
export const lengths = async (page) => (await page.locator('tr:has(th:text-is("Length")) td').allInnerTexts()).map(Number);
/** @type {(value: number, wanted: number, slack: number) => void} */
export const near = (value, wanted, slack) => assert.ok(Math.abs(value - wanted) <= slack, `${value} is not near ${wanted}`);

/**
 * The value that the tool's panel gives beside a name.
 * @param {Page} page
 * @param {string} name
 */
export const fact = (page, name) => page.locator(`#tool dt:text-is("${name}") + dd`).innerText();

/**
 * How many pixels of the view are near a colour.
 * @param {Page} page
 * @param {number[]} colour
 */
export async function pixelsOf(page, colour) {
  const clip = (await page.locator("#canvas").boundingBox()) ?? undefined;
  const png = await page.screenshot({ clip });
  return page.evaluate(
    async ({ png, colour }) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
        new OffscreenCanvas(image.width, image.height).getContext("2d")
      );
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        if (colour.every((value, channel) => Math.abs(data[at + channel] - value) < 24)) count++;
      }
      return count;
    },
    { png: png.toString("base64"), colour },
  );
}
