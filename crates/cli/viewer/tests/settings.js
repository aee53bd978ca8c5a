// The settings panel, its errors, and Undo.

import assert from "node:assert/strict";
import { test } from "node:test";
import { MARKUP, MESH_BLUE, calibrate, open } from "./scenes.js";
import { area, box, download, enter, fact, pixelsOf, placed, press, text, type, waitUntilIdle } from "./viewer.js";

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
  assert.match(await text(page, "#messages"), /Slope must be from 0 to 90/);
  assert.equal(await page.getByLabel("Slope", { exact: true }).inputValue(), "45");
  await enter(page, "Radius", "20");
  assert.match(await text(page, "#messages"), /Error: .*removed because/);
  assert.equal(await area(page), narrow);
  await press(page, "Dismiss");
  assert.ok(await page.getByText("The mesh is out of date").isVisible());
  await enter(page, "Radius", "15");
  assert.match(await text(page, "#messages"), /Error: .*removed because/);
  assert.match(await text(page, "#tool"), /not walkable because it is too near a wall.*lower Radius/);

  for (let change = 0; change < 3; change++) await press(page, "Undo");
  assert.ok(await page.getByText("The mesh is out of date").isHidden());
  assert.deepEqual([await area(page), await text(page, "#messages")], [wide, ""]);
});

test("the boxes of the settings", async (context) => {
  const { page } = await open(context);
  const first = await area(page);

  await context.test("Ctrl+Z undoes the setting, and not only its text", async () => {
    await enter(page, "Radius", "0.4");
    const second = await area(page);
    await page.locator("#canvas").click();
    await type(page, "Control+z");
    assert.deepEqual([await box(page, "Radius").inputValue(), await area(page)], ["0.6", first]);
    await type(page, "Control+Shift+z");
    await box(page, "Radius").fill("7");
    await type(page, "Control+z");
    assert.deepEqual([await box(page, "Radius").inputValue(), await area(page)], ["0.4", second]);
  });

  await context.test("arrows step by a sensible amount", async () => {
    for (const [label, key, value] of [["Climb", "ArrowUp", "0.95"], ["Cell height", "ArrowDown", "0.19"], ["Slope", "ArrowUp", "46"]]) {
      await box(page, label).focus();
      await type(page, key);
      assert.equal(await box(page, label).inputValue(), value);
    }
  });

  await context.test("errors name a field by its label, each time", async () => {
    for (const [label, value, words] of [
      ["Tile size", "1.5", "Tile size must be a whole number from 8 to 1024, not 1.5"],
      ["Tile size", "1.5", "Tile size must be a whole number from 8 to 1024, not 1.5"],
      ["Height", "", "Height needs a number"],
      ["Cell size", "0.0001", "Cell size is too small: Radius may span 256 cells at most"],
    ]) {
      await enter(page, label, value);
      assert.equal(await text(page, "#messages p"), `Error: ${words}. The change was not made.`);
      await press(page, "Dismiss");
    }
  });

  await context.test("bounds that are typed quickly stay as typed, and an empty one gets a message", async () => {
    await page.getByText("Bounds").click();
    await box(page, "Bake only a box").check();
    const values = () => page.locator(".triple input").evaluateAll((all) => all.map((each) => /** @type {HTMLInputElement} */ (each).value));
    // On the way to the first, the lowest x is above the highest.
    for (const bounds of [["35", "-12", "1", "45", "11", "29"], ["11.5", "-1", "10.25", "28.5", "14", "27.75"]]) {
      await box(page, "Lowest x").selectText();
      for (const value of bounds) {
        await page.keyboard.type(value);
        await page.keyboard.press("Tab");
      }
      await waitUntilIdle(page);
      assert.deepEqual(await values(), bounds);
    }
    const inBounds = await area(page);
    assert.ok(inBounds < 17 * 17.5 && inBounds > 200);
    await enter(page, "Lowest x", "");
    assert.match(await text(page, "#settings"), /Lowest x needs a number/);
    assert.deepEqual([(await values())[0], await area(page)], ["", inBounds]);
  });
});

test("Undo takes back only this tab's change, in its profile, and Redo brings it back", async (context) => {
  const profiles = "[profile.human]\n[profile.ogre]\nagent_radius = 1.5\n";
  const { page, openTab, saveSettings } = await open(context, { toml: profiles });
  await enter(page, "Radius", "0.4");
  saveSettings(`${profiles}[[link]]\nstart = [5, 0, 5]\nend = [25, 0, 5]`);
  const other = await openTab();
  await press(other, "Obstacle");
  await other.locator("#canvas").click();
  await other.locator("#placed").getByText("Obstacle").waitFor();
  await other.close();
  for (const name of ["Obstacle", "Link"]) await page.locator("#placed").getByText(name).waitFor();

  await box(page, "Profile").selectOption("ogre");
  await waitUntilIdle(page);
  assert.equal((await download(page, "Detour, 64-bit")).suggestedFilename(), "navmesh.ogre.64.bin");
  const state = async () => [await box(page, "Profile").inputValue(), await box(page, "Radius").inputValue(), await placed(page)];
  assert.deepEqual(await state(), ["ogre", "1.5", ["Obstacle", "Link"]]);
  await press(page, "Undo");
  assert.deepEqual(await state(), ["human", "0.6", ["Obstacle", "Link"]]);
  await press(page, "Redo");
  assert.deepEqual(await state(), ["human", "0.4", ["Obstacle", "Link"]]);
});
