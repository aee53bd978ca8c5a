// The crowd.

import assert from "node:assert/strict";
import { test } from "node:test";
import { calibrate, open } from "./scenes.js";
import { box, enter, fact, near, pixelsOf, press, text, waitUntilIdle } from "./viewer.js";

const [ARRIVED_GREEN, PLACE_BLACK] = [[0, 140, 100], [20, 20, 28]];

test("a crowd walks to its goal, and can be paused and stepped", async (context) => {
  const { page } = await open(context);
  const { click, shiftClick } = await calibrate(page);
  await press(page, "Crowd");
  await press(page, "Pause");
  await enter(page, "Add", "12");
  await click(8, 24);
  assert.match(await text(page, "#tool"), /12 idle/);
  await click(22, 24);
  await shiftClick(8, 24);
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

  await context.test("a group in formation shows its places", async () => {
    await click(8, 24);
    await click(7, 8);
    await press(page, "Step");
    const plain = await pixelsOf(page, PLACE_BLACK);
    await box(page, "Formation").selectOption("wedge");
    await press(page, "Step");
    assert.match(await text(page, "#tool"), /Places in the formation/);
    assert.ok((await pixelsOf(page, PLACE_BLACK)) > plain + 12 * 40);
    await press(page, "Remove all");
  });

  await context.test("a drop says why not all agents fit", async () => {
    await enter(page, "Add", "5000");
    await click(8, 24);
    assert.match(await text(page, "#tool"), /Only \d{3} of 5,000 fit: the island has no more free ground.*1.44 units apart/);
  });
});

test("every tab shows the one crowd, still paused after a reload", async (context) => {
  const { page, openTab } = await open(context);
  const other = await openTab();
  for (const tab of [other, page]) await press(tab, "Crowd");
  await enter(page, "Add", "5");
  await page.locator("#canvas").click();
  await other.getByText("5 idle").waitFor();
  await box(other, "Formation").selectOption("line");
  await press(other, "Pause");
  await page.getByRole("button", { name: "Run" }).waitFor();
  const step = await fact(other, "Step");
  await other.close();

  await page.reload();
  await waitUntilIdle(page);
  await press(page, "Crowd");
  assert.match(await text(page, "#tool"), /Run[^]*5 idle/);
  assert.deepEqual([await fact(page, "Step"), await box(page, "Formation").inputValue()], [step, "line"]);
});
