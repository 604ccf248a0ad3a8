// The page on a narrow screen, under fingers.

import assert from "node:assert/strict";
import test from "node:test";
import { ONLY_CHROMIUM, PHONE, at, changesFrom, drop, finished, text, until, visit } from "./browser.js";

/** Each step lists the fingers that are down, as places in the picture. */
async function touch(page, ...steps) {
  const screen = await page.context().newCDPSession(page);
  let count = 0;
  for (const step of [...steps, []]) {
    const places = await Promise.all(step.map((place) => at(page, ...place)));
    const type = step.length > count ? "touchStart" : step.length ? "touchMove" : "touchEnd";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
    count = step.length;
  }
}

test("the page fits, and a finger orbits", ONLY_CHROMIUM, async (t) => {
  const page = await visit(t, "cube", PHONE);
  await page.tap("#paused");
  const paused = await finished(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.equal(await page.getAttribute("#picture", "width"), "720");
  await touch(page, [[0.5, 0.5]], [[0.6, 0.45]], [[0.7, 0.4]]);
  await changesFrom(page, paused);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

for (const demo of ["rays", "cube"]) {
  test(`a pinch on ${demo} only zooms, even if the first finger has moved`, ONLY_CHROMIUM, async (t) => {
    const page = await visit(t, demo, PHONE);
    await page.tap("#paused");
    const [before, original] = [await finished(page), await text(page)];
    for (const first of [0.5, 0.45]) {
      await touch(page, [[0.5, 0.5]], [[first, 0.5]], [[first, 0.5], [0.6, 0.5]], [[0.4, 0.5], [0.65, 0.5]]);
    }
    await changesFrom(page, before);
    await finished(page);
    assert.deepEqual([await text(page), await page.isVisible("#edits")], [original, false]);
  });
}

test("a tap selects, and a button and a drag then move", ONLY_CHROMIUM, async (t) => {
  const page = await visit(t, "new", PHONE);
  await touch(page, [[0.5, 0.5]]);
  await page.tap("#move");
  await touch(page, [[0.2, 0.5]], [[0.3, 0.5]], [[0.4, 0.5]]);
  await until(async () => /sphere\n\tLOC 1\.\d+ 0 1\n/.test(await text(page)));
});

test("the message about a bad file is on the screen", ONLY_CHROMIUM, async (t) => {
  const page = await visit(t, "rays", PHONE);
  await page.evaluate(() => scrollTo(0, 200));
  await drop(page, { "part.stl": "solid" });
  const { x, y, width, height } = await page.locator("#notice:visible").boundingBox();
  assert.ok(x >= 0 && y >= 0 && x + width <= 360 && y + height <= 700);
  assert.match(await page.textContent("#notice"), /part.stl/);
});
