// What is drawn, and how the page is laid out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { MESH_BLUE, calibrate, open, yard } from "./scenes.js";
import { enter, fact, pixelsOf, press, text, waitUntilIdle } from "./viewer.js";

const ORANGE = [230, 159, 0];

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
});

test("a cut just above a floor shows the floor's mesh", async (context) => {
  const { page } = await open(context);
  await press(page, "From above");
  const whole = await pixelsOf(page, MESH_BLUE);
  await enter(page, "Cut above", "0.3");
  assert.ok((await pixelsOf(page, MESH_BLUE)) > 0.9 * whole);
  await enter(page, "Cut above", "-0.1");
  assert.equal(await pixelsOf(page, MESH_BLUE), 0);
});

test("the page keeps its layout", async (context) => {
  const long = "Name".repeat(40);
  const { page } = await open(context, {
    obj: `usemtl ${long}\n${yard(30).replace(/^o .*/, `o ${long}`)}`,
    toml: `[profile.${long}]\n[[area]]\nname = "${long}"\n[[volume]]\narea = "${long}"\nbox = [[2, -1, 2], [9, 1, 9]]`,
  });

  await context.test("long names stay inside their panels", async () => {
    await (await calibrate(page)).click(5, 5);
    assert.deepEqual([await fact(page, "Part"), await fact(page, "Area")], [long, long]);
    const overflowing = await page
      .locator("header, #side, #caption, #placed ul, .answer")
      .evaluateAll((panels) => panels.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.id || each.className));
    assert.deepEqual(overflowing, []);
  });

  await context.test("a resize does not blink", async () => {
    // This observer runs after the page's own, and sees what is about to be painted.
    const seen = await page.locator("#canvas").evaluateHandle((/** @type {HTMLCanvasElement} */ canvas) => ({
      opacity: new Promise((resolve) => {
        const width = canvas.width;
        new ResizeObserver(() => {
          const copy = new OffscreenCanvas(1, 1).getContext("2d");
          copy?.drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
          if (canvas.width !== width) resolve(copy?.getImageData(0, 0, 1, 1).data[3]);
        }).observe(canvas);
      }),
    }));
    await page.setViewportSize({ width: 1280, height: 500 });
    assert.equal(await seen.evaluate(({ opacity }) => opacity), 255);
  });

  await context.test("the stages and the tools fit on one row at 1,280 pixels, and Undo is in sight", async () => {
    for (const strip of ["#stages", "#tools"]) {
      const tops = await page.locator(`${strip} button`).evaluateAll((all) => all.map((each) => each.getBoundingClientRect().top));
      assert.equal(new Set(tops).size, 1, strip);
    }
    await page.getByText("Bounds").click();
    const { x, y, width } = (await page.getByRole("button", { name: "Undo" }).boundingBox()) ?? assert.fail();
    assert.ok(y >= 0 && y < 40 && x + width < 1280);
  });
});
