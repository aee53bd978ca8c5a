// Downloads, saved levels, and a mesh that is baked already.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { calibrate, open, yard } from "./scenes.js";
import { NAVMESH, area, download, enter, fact, near, press, text, waitUntilIdle } from "./viewer.js";

test("the downloaded settings bake the downloaded mesh, and a saved level is shown", async (context) => {
  const { page, folder, level } = await open(context);
  const { click } = await calibrate(page);
  await enter(page, "Radius", "0.5");
  await page.getByText("Jumps and drops").click();
  await page.getByLabel("Generate links").check();
  await waitUntilIdle(page);
  assert.equal(await page.getByLabel("Drop", { exact: true }).inputValue(), "4");
  await page.getByLabel("Wide links").check();
  await press(page, "Area");
  await click(7, 10);
  assert.match(await text(page, "#legend"), /water/);
  await press(page, "Seed");
  await click(25, 10);
  assert.match(await text(page, "#placed"), /Area water[^]*Seed/);

  for (const [label, name] of [["Settings", "yard.toml"], ["Mesh (.nav)", "shown.nav"]]) {
    await (await download(page, label)).saveAs(join(folder, name));
  }
  assert.match(readFileSync(join(folder, "yard.toml"), "utf8"), /wide = true/);
  execFileSync(NAVMESH, ["bake", join(folder, "yard.toml")]);
  assert.deepEqual(readFileSync(join(folder, "yard.nav")), readFileSync(join(folder, "shown.nav")));

  const small = await area(page);
  writeFileSync(level, `${yard(40)}f 1 2 3\n`);
  await page.getByText("5 triangles").waitFor();
  await waitUntilIdle(page);
  near(await area(page), small + 10 * 28.5, 15);
});

test("a baked mesh opens without settings, and works from the keyboard", async (context) => {
  const { page } = await open(context, {
    prepare(level) {
      execFileSync(NAVMESH, ["bake", level, "-o", `${level}.nav`]);
      return `${level}.nav`;
    },
  });
  assert.ok(await page.locator("#settings").isHidden());
  assert.ok(await page.getByRole("button", { name: "Obstacle" }).isDisabled());
  await page.locator("#canvas").focus();
  for (const key of ["t", "Shift+ArrowLeft", "Shift+ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await waitUntilIdle(page);
  assert.equal(await fact(page, "Area"), "ground");
  near(parseFloat(await fact(page, "Point")), 10, 2);
});
