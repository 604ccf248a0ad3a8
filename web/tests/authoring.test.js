// Making a scene: the editor's help, and edits in the picture.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import test from "node:test";
import { readManual } from "../manual.js";
import * as program from "../wasm/lean.js";
import { at, download, drag, rushlight, temporaryFolder, text, toggle, until, visit, write } from "./browser.js";

const holds = (page, pattern) => until(async () => pattern.test(await text(page)));

test("every key of the language has help", async () => {
  program.initSync({ module: await readFile(new URL("../wasm/lean_bg.wasm", import.meta.url)) });
  const missing = Object.entries(await readManual()).flatMap(([sort, tables]) =>
    program.blocks(sort === "stage").flatMap(({ name, keys }) => {
      return keys.filter((key) => key !== name && !tables[name]?.[key]?.meaning).map((key) => `${sort} ${name} ${key}`);
    }),
  );
  assert.deepEqual(missing, []);
});

test("keys and values are completed, coloured and explained", async (t) => {
  const page = await visit(t, "new");
  await write(page, `${"\n".repeat(60)}PRIMITIVE\n`);
  for (const [typed, offered] of [["ty", "TYPE"], [" tor", "torus"], ["\ntu", "TUBE"]]) {
    await page.keyboard.type(typed);
    await page.locator("li[aria-selected]", { hasText: offered }).waitFor();
    await until(async () => (await page.locator("li[aria-selected]").boundingBox()).y > 0);
    // A list that has only just opened takes no key.
    await page.waitForTimeout(200);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.type(" 0.2");
  await holds(page, /PRIMITIVE\nTYPE torus\nTUBE 0.2$/);
  assert.match(await page.textContent("#meaning"), /radius of a torus's tube/);
  const spans = await Promise.all(["block", "key", "number"].map((kind) => page.locator(`#text .${kind}`).allTextContents()));
  assert.deepEqual(spans, [["PRIMITIVE"], ["TYPE", "TUBE"], ["0.2"]]);
});

test("the cursor and the selection follow each other", async (t) => {
  const page = await visit(t, "new");
  await page.mouse.click(...(await at(page, 0.5, 0.5)));
  await page.locator(".selected", { hasText: "TYPE sphere" }).waitFor();
  await page.locator(".cm-line", { hasText: "TYPE plane" }).click();
  await page.locator(".selected", { hasText: "TYPE plane" }).waitFor();
  await page.click("#delete");
  await until(async () => !(await text(page)).includes("plane"));
});

test("buttons rotate, scale, duplicate and keep the view, and Depth does not disturb a move", async (t) => {
  const page = await visit(t, "new");
  await page.mouse.click(...(await at(page, 0.5, 0.5)));
  for (const [button, pattern] of [["rotate", /ROTATE 0 0 \d/], ["scale", /SCALE 1\.\d/], ["duplicate", /sphere.*sphere\n\tLOC [1-9]/s]]) {
    await page.click(`#${button}`);
    await drag(page, [0.3, 0.8], [0.5, 0.8]);
    await holds(page, pattern);
  }
  await page.keyboard.press("g");
  await toggle(page, "depth");
  await page.mouse.click(...(await at(page, 0.2, 0.8)));
  await holds(page, /sphere.*sphere\n\tLOC -\S+ 0 1\n/s);
  await toggle(page, "path");
  assert.deepEqual(await page.locator(".bar [aria-pressed=true]").allTextContents(), ["Path"]);

  await drag(page, [0.1, 0.1], [0.3, 0.1]);
  await page.click("#keep");
  await holds(page, /CAMERA\n\tLOC -\d/);
  await page.evaluate(() => (navigator.clipboard.writeText = async () => {}));
  await page.click("#copy");
  await page.locator("#notice", { hasText: "--eye=-" }).waitFor();
});

test("a light stays where it was put, in the picture and in the scene, and the lantern keeps its own", async (t) => {
  const [page, folder] = [await visit(t, "lanterns"), await temporaryFolder(t)];
  const small = `${await text(page)}SUPER 1\n`.replace("SUPER 4\n", "");
  await write(page, small);
  await page.mouse.move(...(await at(page, 0.5, 0.5)));
  await page.waitForTimeout(1500);
  await page.mouse.move(...(await at(page, 0.5, 1.02)), { steps: 4 });
  const picture = await download(page, "#export", folder);
  await page.click("#leave");
  await until(async () => (await text(page)) !== small);
  const [x, y] = (await text(page)).replace(small, "").match(/^\nLIGHT\n\tLOC (\S+) (\S+)/).slice(1);
  assert.ok(Math.hypot(x - 960, y - 540) < 5, `${x} ${y}`);
  await writeFile(`${folder}/left.rt`, await text(page));
  rushlight("render", `${folder}/left.rt`, "-o", `${folder}/native.png`);
  rushlight("diff", picture, `${folder}/native.png`);
});
