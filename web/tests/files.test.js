// Opening what visitors really drop.

import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import test from "node:test";
import { ONLY_CHROMIUM, download, drag, drop, showsName, temporaryFolder, visit } from "./browser.js";

const TRIANGLE = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";

test("a model with a licence opens, a scene without an extension too, and two models give a choice", async (t) => {
  const page = await visit(t, "rays");
  await drop(page, { LICENSE: "MIT License\n", "README.txt": "A sail", "sail.obj": TRIANGLE });
  await showsName(page, "sail.obj");
  await drop(page, { LICENSE: "MIT License\n", boat: "OBJECT\n\tFILE sail.obj\n", "sail.obj": TRIANGLE });
  await showsName(page, "boat");
  await drop(page, { "fore.obj": TRIANGLE, "aft.obj": TRIANGLE });
  await page.locator("#choices button").first().waitFor();
  assert.deepEqual(await page.locator("#choices button").allTextContents(), ["aft.obj", "fore.obj"]);
  await page.getByRole("button", { name: "fore.obj" }).click();
  await showsName(page, "fore.obj");
});

test("a dropped folder opens, with the folders in it", ONLY_CHROMIUM, async (t) => {
  const [page, folder] = [await visit(t, "rays"), await temporaryFolder(t)];
  await mkdir(`${folder}/parts`);
  await writeFile(`${folder}/parts/sail.obj`, TRIANGLE);
  await writeFile(`${folder}/boat.rt`, "OBJECT\n\tFILE parts/sail.obj\n");
  const [browser, data] = [await page.context().newCDPSession(page), { items: [], files: [folder], dragOperationsMask: 1 }];
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
  await showsName(page, "boat.rt");
  assert.equal(await page.textContent("#problems"), "");
});

test("a wide model's picture and scene have the shape of the view", async (t) => {
  const [page, folder] = [await visit(t, "rays"), await temporaryFolder(t)];
  await drop(page, { "beam.obj": TRIANGLE.replace("v -1", "v -20").replace("v 1", "v 20") });
  await showsName(page, "beam.obj");
  await drag(page, [0.5, 0.5], [0.52, 0.5]);
  const [png, scene] = [await readFile(await download(page, "#export", folder)), await download(page, "#save", folder)];
  const [view, [width, height]] = [await page.locator("#picture").boundingBox(), [16, 20].map((at) => png.readUInt32BE(at))];
  assert.ok(Math.abs(width / height - view.width / view.height) < 0.01);
  assert.match(await readFile(scene, "utf8"), new RegExp(`RENDER ${width} ${height}`));
});
