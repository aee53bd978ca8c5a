// The tools that place things.

import assert from "node:assert/strict";
import { test } from "node:test";
import { TWO_STOREYS, calibrate, open } from "./scenes.js";
import { area, box, enter, lengths, near, placed, press, text, type, waitUntilIdle } from "./viewer.js";

test("placing and removing", async (context) => {
  const { page } = await open(context, { obj: TWO_STOREYS });
  const { click, shiftClick, pixel } = await calibrate(page);
  const bare = await area(page);

  await context.test("a double click is one action", async () => {
    await press(page, "Obstacle");
    await page.mouse.dblclick(...(await pixel(5, 5)));
    await click(5, 15);
    assert.deepEqual(await placed(page), ["Obstacle", "Obstacle"]);
    // The list has moved up by the time of the second click.
    await page.getByRole("button", { name: "Remove" }).first().hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await waitUntilIdle(page);
    }
    assert.deepEqual(await placed(page), ["Obstacle"]);
    await shiftClick(5, 15);
    assert.deepEqual(await placed(page), []);
  });

  await context.test("a tall obstacle stands on its floor, and leaves the storey below", async () => {
    await page.locator("#tool").getByLabel("Height").fill("6");
    await click(25, 5, 3);
    assert.match(await text(page, "#placed"), /, 3, /);
    // One hole, of the obstacle's radius and the agent's.
    near(bare - (await area(page)), Math.PI * (1.5 + 0.6) ** 2, 4);
    await press(page, "Undo");
  });

  await context.test("an outline outlives a refusal, and Z takes back its last corner", async () => {
    await click(25, 25);
    await box(page, "Shape").selectOption("outline");
    for (const [x, z] of [[2, 2], [12, 2], [12, 12], [9, 5]]) await click(x, z);
    await press(page, "Close the outline");
    assert.match(await text(page, "#messages"), /is not convex/);
    await type(page, "z");
    assert.deepEqual(await placed(page), ["Obstacle"]);
    const before = await area(page);
    await press(page, "Close the outline");
    assert.deepEqual([await placed(page), await text(page, "#messages")], [["Obstacle", "Obstacle"], ""]);
    near(before - (await area(page)), 50 + 34 * 0.6, 8);
    for (let change = 0; change < 2; change++) await type(page, "z");
  });

  await context.test("an area's name is trimmed or refused, and an empty cost changes nothing", async () => {
    await press(page, "Area");
    await enter(page, "Name", "ground");
    await click(7, 7);
    assert.match(await text(page, "#messages"), /Name cannot be "ground"/);
    assert.deepEqual(await placed(page), []);
    await enter(page, "Name", "water");
    await enter(page, "Cost", "7");
    await enter(page, "Width", "13");
    await click(7, 9);
    await enter(page, "Name", "water ");
    await enter(page, "Cost", "");
    await enter(page, "Width", "2");
    await click(7, 18);
    assert.equal(await box(page, "Cost").inputValue(), "7");
    assert.deepEqual(await placed(page), ["Area water", "Area water"]);
    assert.equal(await page.locator("#area-names option").count(), 1);
  });

  await context.test("Shift-click removes what is under it, and nothing else", async () => {
    await shiftClick(25, 25);
    assert.equal((await placed(page)).length, 2);
    // This is in the large area, and nearer to the small one's centre.
    await shiftClick(7, 15);
    const [left, ...others] = await page.locator("#placed .help").allInnerTexts();
    near(Number(left.split(",")[2]), 18, 0.3);
    assert.deepEqual(others, []);
  });

  await context.test("a wide link is crossed wherever that is shortest, and removed anywhere along it", async () => {
    await press(page, "Link");
    await box(page, "Wide").check();
    for (const [x, z] of [[14, 2], [14, 12], [16, 12], [16, 2]]) await click(x, z);
    assert.deepEqual(await placed(page), ["Area water", "Wide link"]);
    await press(page, "Path");
    await click(12, 3);
    await click(17.5, 3);
    near((await lengths(page))[0], 5.5, 0.3);
    await press(page, "Link");
    await shiftClick(14, 9.5);
    assert.deepEqual(await placed(page), ["Area water"]);
  });
});
