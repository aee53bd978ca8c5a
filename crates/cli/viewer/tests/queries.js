// The tools that ask.

import assert from "node:assert/strict";
import { test } from "node:test";
import { TWO_STOREYS, calibrate, open } from "./scenes.js";
import { enter, fact, lengths, near, pixelsOf, press, text, waitUntilIdle } from "./viewer.js";

const [PATH_BLACK, CURVE_GREEN, NEAREST_BAND] = [[20, 20, 28], [0, 120, 60], [255, 244, 170]];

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
  const [[fromX, fromY], [toX, toY]] = [await pixel(25, 25), await pixel(25, 5)];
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
  assert.match(await text(page, "#counts"), /2 islands[^]*updated in/);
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

test("answers on two storeys", async (context) => {
  const { page } = await open(context, { obj: TWO_STOREYS });
  const { click, pixel } = await calibrate(page);

  await context.test("a ray toward the deck ends under its target", async () => {
    await press(page, "Ray");
    await click(25, 25);
    await click(25, 5, 3);
    assert.match(await text(page, "#tool"), /ends 3.00 units under the target/);
  });

  await context.test("the barrier between two islands is named and pointed out", async () => {
    await press(page, "Path");
    await click(25, 25);
    await click(25, 5, 3);
    assert.match(await text(page, "#tool"), /stops short.*Barrier/);
    await press(page, "Barrier");
    assert.match(await text(page, "#tool"), /a step or drop is 3 high.*raise Climb/);
    assert.match(await text(page, "#pins"), /Barrier/);
  });

  await context.test("a field of costs spreads from its goal, and leaves out the deck", async () => {
    await press(page, "Costs");
    await click(5, 5);
    assert.match(await text(page, "#tool"), /0 to \d[^]*No way to the goal/);
    assert.ok((await pixelsOf(page, NEAREST_BAND)) > 3_000);
    assert.ok(await page.locator("#legend").isHidden(), "the mesh's colours are covered");
  });

  await context.test("a goal on the pruned deck is said to be moved, and shown", async () => {
    await press(page, "Seed");
    await click(5, 25);
    for (const [tool, what] of [["Path", "goal"], ["Walls", "centre"], ["Crowd", "goal"]]) {
      await press(page, tool);
      if (tool === "Crowd") await page.getByLabel("A click will").selectOption("set the goal");
      await click(26, 7, 3);
      assert.match(await text(page, "#tool"), new RegExp(`The ${what} is not on the mesh. It was moved by 3.00 units`));
      assert.doesNotMatch(await text(page, "#tool"), /reaches the goal/);
      const mark = (await page.locator(".pin:visible", { hasText: `Moved ${what}` }).boundingBox()) ?? assert.fail();
      near(mark.x + mark.width / 2, (await pixel(26, 7))[0], 4);
    }
  });

  await context.test("a path takes any radius, and shows its curve", async () => {
    await press(page, "Path");
    await page.keyboard.press("Escape");
    await click(8, 13);
    await click(22, 13);
    near((await lengths(page))[1], 20.8, 0.6);
    // Two tangents of 9.44 to a circle of 3 round the wall's end, and an arc of 6.56.
    await enter(page, "Agent radius", "3");
    near((await lengths(page))[1], 25.4, 0.9);
    assert.match(await text(page, "#description"), /agent of radius 3/);
    const plain = await pixelsOf(page, CURVE_GREEN);
    await enter(page, "Wall distance", "1");
    assert.ok(parseFloat(await fact(page, "Curve, in plan")) > (await lengths(page))[1] + 1);
    assert.ok((await pixelsOf(page, CURVE_GREEN)) > plain + 200);
  });
});
