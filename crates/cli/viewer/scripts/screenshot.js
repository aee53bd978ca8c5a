// Takes docs/images/viewer.png: the viewer on the citadel, with a path and its curve.

import { enter, press, waitUntilIdle, startBrowser, startServer } from "../tests/viewer.js";

const server = await startServer("../../../assets/citadel.obj");
const browser = await startBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 760 } });
  page.setDefaultTimeout(120_000);
  await page.goto(server.url);
  await waitUntilIdle(page);
  await press(page, "Path");
  for (const [x, y] of [[470, 420], [890, 212]]) await page.mouse.click(x, y);
  await enter(page, "Wall distance", "1");
  await enter(page, "Corner radius", "4");
  await page.screenshot({ path: "../../../docs/images/viewer.png" });
} finally {
  server.stop();
  await browser.close();
}
