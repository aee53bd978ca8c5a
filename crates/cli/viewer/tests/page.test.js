// The page from opening to download, on a yard whose answers can be worked out by hand.

/** @import { Browser, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { NAVMESH, enter, fact, pixelsOf, press, waitUntilIdle, startBrowser, startServer } from "./viewer.js";

const MARKUP = "<img/src=x>";
const [MESH_BLUE, ORANGE, PATH_BLACK, ARRIVED_GREEN] = [[86, 180, 233], [230, 159, 0], [20, 20, 28], [0, 140, 100]];

/**
 * A floor from 0 to `width` by 30, and a wall at x = 15 that leaves a gap from z = 20 on.
 * @param {number} width
 */
const yard = (width) => `o ${MARKUP}
v 0 0 0\nv 0 0 30\nv ${width} 0 30\nv ${width} 0 0\nf 1 2 3 4
o wall
v 15 0 0\nv 15 3 0\nv 15 3 20\nv 15 0 20\nf 5 6 7 8
`;

/** @type {Browser} */
let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/**
 * Opens the yard. The test fails if the page logs an error or asks any other server.
 * @param {TestContext} context
 * @param {(level: string) => string} [prepare] Gives the file to open instead.
 */
async function open(context, prepare = (level) => level) {
  const folder = mkdtempSync(join(tmpdir(), "navmesh-viewer-"));
  const level = join(folder, "yard.obj");
  writeFileSync(level, yard(30));
  const server = await startServer(prepare(level));
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 } });
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.type() === "error" && !line.text().includes("400") && faults.push(line.text()));
  page.on("request", (request) => request.url().includes(server.url) || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    server.stop();
    rmSync(folder, { recursive: true });
    assert.deepEqual(faults, []);
  });
  await page.goto(server.url);
  await waitUntilIdle(page);
  return { page, folder, level };
}

/**
 * Looks from above, and learns from the inspector which pixel shows which place on the floor.
 * @param {Page} page
 */
async function calibrate(page) {
  await press(page, "From above");
  const { x, y, width, height } = (await page.locator("#canvas").boundingBox()) ?? assert.fail();
  const [left, top] = [Math.round(x + width / 2 - 60), Math.round(y + height / 2)];
  const readings = [];
  for (const pixel of [left, left + 120]) {
    await page.mouse.click(pixel, top);
    await waitUntilIdle(page);
    readings.push((await fact(page, "Point")).split(",").map(Number));
  }
  await page.keyboard.press("Escape");
  const [[x0, , z0], [x1]] = readings;
  const scale = 120 / (x1 - x0);
  /** @type {(x: number, z: number) => [number, number]} */
  const pixel = (x, z) => [left + (x - x0) * scale, top + (z - z0) * scale];
  /** @type {(x: number, z: number) => Promise<void>} */
  const click = (x, z) => page.mouse.click(...pixel(x, z)).then(() => waitUntilIdle(page));
  return { pixel, click };
}

/** @type {(page: Page, selector: string) => Promise<string>} */
const text = (page, selector) => page.locator(selector).innerText();
/** @param {Page} page */
const area = async (page) => Number((await text(page, "#counts")).match(/([\d,]+) square/)?.[1].replace(",", ""));
/** @param {Page} page */
const lengths = async (page) => (await page.locator('tr:has(th:text-is("Length")) td').allInnerTexts()).map(Number);
/** @type {(value: number, wanted: number, slack: number) => void} */
const near = (value, wanted, slack) => assert.ok(Math.abs(value - wanted) <= slack, `${value} is not near ${wanted}`);

test("a level opens with its mesh, and every stage can be shown", async (context) => {
  const { page } = await open(context);
  assert.equal(await text(page, "h1"), "yard.obj");
  assert.match(await text(page, "#counts"), /4 triangles[^]*1 island[^]*baked in/);
  assert.ok((await pixelsOf(page, MESH_BLUE)) > 10_000);
  assert.ok((await pixelsOf(page, ORANGE)) < 50);
  await press(page, "Erosion");
  assert.ok((await pixelsOf(page, ORANGE)) > 1_000);
  await press(page, "Too near a wall or an edge");
  assert.ok((await pixelsOf(page, ORANGE)) < 50, "its entry in the legend hides it");

  await press(page, "Slopes");
  const legends = ["Walkable slope", "Chunks of", "Solid", "At a ledge", "Too near", "From 0", "Too small", "Outline"];
  for (const words of [...legends, "Polygons", "Detail triangle", "Portal"]) {
    assert.match(await text(page, "#legend"), new RegExp(words));
    await page.keyboard.press("]");
    await waitUntilIdle(page);
  }
  await page.getByLabel("Colour by").selectOption("island");
  await waitUntilIdle(page);
  assert.match(await text(page, "#legend"), /Island 0/);
  await enter(page, "Cut above", "-1");
  assert.ok((await pixelsOf(page, MESH_BLUE)) === 0);
});

test("a setting changes the mesh, and a bad one leaves the last good view", async (context) => {
  const { page } = await open(context);
  const { click } = await calibrate(page);
  const [wide, widePixels] = [await area(page), await pixelsOf(page, MESH_BLUE)];
  await click(2, 10);
  assert.match(await text(page, "#tool"), /is walkable/);
  assert.equal(await fact(page, "Part"), MARKUP);

  await enter(page, "Radius", "2");
  const narrow = await area(page);
  assert.ok(narrow < 0.8 * wide && (await pixelsOf(page, MESH_BLUE)) < 0.8 * widePixels);
  assert.match(await text(page, "#tool"), /not walkable because it is too near a wall/);

  await enter(page, "Slope", "120");
  assert.match(await text(page, "#messages"), /max_slope.*from 0 to 90/);
  assert.equal(await page.getByLabel("Slope", { exact: true }).inputValue(), "45");
  await enter(page, "Radius", "20");
  assert.match(await text(page, "#messages"), /Error: .*removed because/);
  assert.equal(await area(page), narrow);
  assert.ok((await pixelsOf(page, MESH_BLUE)) > 10_000);

  await press(page, "Undo");
  await press(page, "Undo");
  assert.deepEqual([await area(page), await text(page, "#messages")], [wide, ""]);
});

test("paths and rays follow their pins, and go round what is placed", async (context) => {
  const { page } = await open(context);
  const { click, pixel } = await calibrate(page);
  const unmarked = await pixelsOf(page, PATH_BLACK);
  await press(page, "Path");
  await click(5, 25);
  await click(25, 25);
  assert.match(await text(page, "#tool"), /reaches the goal/);
  (await lengths(page)).forEach((length) => near(length, 20, 0.3));
  assert.ok((await pixelsOf(page, PATH_BLACK)) > unmarked + 150);

  // The pin's label is above its tip. Round the wall's end, the way is 11.2 and 18 and the radius.
  const [[fromX, fromY], [toX, toY]] = [pixel(25, 25), pixel(25, 5)];
  await page.mouse.move(fromX, fromY - 18);
  await page.mouse.down();
  await page.mouse.move(toX, toY - 18, { steps: 2 });
  await page.mouse.up();
  await waitUntilIdle(page);
  const [usual, shortest] = await lengths(page);
  near(shortest, 29.8, 0.7);
  assert.ok(usual >= shortest);

  await press(page, "Ray");
  await click(5, 10);
  await click(25, 10);
  assert.match(await text(page, "#tool"), /hits a wall/);
  near(parseFloat(await fact(page, "Distance")), 9.2, 0.5);
  await press(page, "Walls");
  await click(4, 10);
  near(parseFloat(await fact(page, "Distance")), 4 - 0.6, 0.3);

  await press(page, "Obstacle");
  await enter(page, "Width", "11");
  await click(15, 25);
  assert.match(await text(page, "#counts"), /2 islands/);
  await press(page, "Path");
  assert.match(await text(page, "#tool"), /stops short/);

  await press(page, "Link");
  await click(12, 5);
  await click(18, 5);
  await press(page, "Path");
  assert.match(await text(page, "#tool"), /reaches the goal/);
  near((await lengths(page))[1], 21.2 + 6 + 7, 1);

  await press(page, "Remove");
  assert.doesNotMatch(await text(page, "#placed"), /Obstacle/);
  near((await lengths(page))[1], shortest, 0.01);
});

test("a crowd walks to its goal, and can be paused and stepped", async (context) => {
  const { page } = await open(context);
  const { click } = await calibrate(page);
  await press(page, "Crowd");
  await press(page, "Pause");
  await enter(page, "Add", "12");
  await click(8, 24);
  assert.match(await text(page, "#tool"), /12 idle/);
  await click(22, 24);
  await page.keyboard.down("Shift");
  await click(8, 24);
  await page.keyboard.up("Shift");
  for (let step = 0; step < 3; step++) await press(page, "Step");
  assert.equal(await fact(page, "Step"), "3");
  assert.match(await text(page, "#tool"), /12 walking/);
  assert.ok(parseFloat(await fact(page, "Speed")) > 0);
  near(parseFloat(await fact(page, "Path left")), 14, 0.5);
  const walking = await pixelsOf(page, ARRIVED_GREEN);

  await press(page, "Run");
  await page.getByText("12 arrived").waitFor();
  await press(page, "Pause");
  near(parseFloat(await fact(page, "Position")), 22, 4);
  assert.ok((await pixelsOf(page, ARRIVED_GREEN)) > walking + 100);
  await press(page, "Remove all");
  assert.doesNotMatch(await text(page, "#tool"), /arrived/);
});

test("the downloaded settings bake the downloaded mesh, and a saved level is shown", async (context) => {
  const { page, folder, level } = await open(context);
  const { click } = await calibrate(page);
  await enter(page, "Radius", "0.5");
  await page.getByText("Jumps and drops").click();
  await page.getByLabel("Generate links").check();
  await waitUntilIdle(page);
  assert.equal(await page.getByLabel("Drop", { exact: true }).inputValue(), "4");
  await press(page, "Area");
  await click(7, 10);
  assert.match(await text(page, "#legend"), /water/);
  await press(page, "Seed");
  await click(25, 10);
  assert.match(await text(page, "#placed"), /Area water[^]*Seed/);

  for (const [label, name] of [["Settings", "yard.toml"], ["Mesh (.nav)", "shown.nav"]]) {
    const download = page.waitForEvent("download");
    await page.locator("#downloads").getByRole("button", { name: label }).click();
    await (await download).saveAs(join(folder, name));
  }
  execFileSync(NAVMESH, ["bake", join(folder, "yard.toml")]);
  assert.deepEqual(readFileSync(join(folder, "yard.nav")), readFileSync(join(folder, "shown.nav")));

  const small = await area(page);
  writeFileSync(level, `${yard(40)}f 1 2 3\n`);
  await page.getByText("5 triangles").waitFor();
  await waitUntilIdle(page);
  near(await area(page), small + 10 * 28.5, 15);
});

test("a baked mesh opens without settings, and works from the keyboard", async (context) => {
  const { page } = await open(context, (level) => {
    execFileSync(NAVMESH, ["bake", level, "-o", `${level}.nav`]);
    return `${level}.nav`;
  });
  assert.ok(await page.locator("#settings").isHidden());
  assert.ok(await page.getByRole("button", { name: "Obstacle" }).isDisabled());
  await page.locator("#canvas").focus();
  for (const key of ["t", "Shift+ArrowLeft", "Shift+ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await waitUntilIdle(page);
  assert.equal(await fact(page, "Area"), "ground");
  near(parseFloat(await fact(page, "Point")), 10, 2);
});
