// The page, used as a visitor uses it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import test from "node:test";
import { gzipSync } from "node:zlib";
import {
  arrive,
  at,
  changesFrom,
  download,
  drag,
  drop,
  finished,
  look,
  rushlight,
  showsName,
  site,
  temporaryFolder,
  text,
  toggle,
  until,
  visit,
  write,
} from "./browser.js";

const MARKUP = "<img src=x onerror=console.error(1)>";
const TRIANGLE = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";

/** A scene that is all background, since its one object is behind the camera. */
const plain = (colour) => `RENDER 64 48
BACKGROUND ${colour}
CAMERA
\tLOC 0 0 5
\tDIR 0 0 0
\tUP 0 1 0
LIGHT
\tLOC 0 5 5
PRIMITIVE
\tTYPE sphere
\tLOC 0 0 9
\tRADIUS 1
`;

const middleBecomes = (page, colour) => until(async () => `${(await look(page)).middle}` === `${colour}`);
const triangles = async (page) => Number(await page.textContent("#triangles"));

test("every demo of the native program opens", async (t) => {
  const page = await visit(t, "rays");
  const names = [...rushlight("demos").matchAll(/^demo:(\S+)/gm)].map(([, name]) => name);
  assert.deepEqual(await page.locator("#demos a").allTextContents(), names);
  for (const name of names) {
    await page.getByRole("link", { name, exact: true }).click();
    await showsName(page, name);
    await until(async () => (await look(page)).colours > 2);
    assert.equal(await text(page), await readFile(new URL(`../../demos/${name}.rt`, import.meta.url), "utf8"));
    assert.equal(await page.textContent("#problems"), "");
  }
});

test("the switches pause, cull, show depth and change the engine", async (t) => {
  const page = await visit(t, "cube");
  await changesFrom(page, await look(page));
  await toggle(page, "paused");
  const paused = await finished(page);
  assert.ok(Number(await page.textContent("#milliseconds")) > 0);

  const facing = await triangles(page);
  assert.ok(facing >= 2 && facing <= 6, `${facing} triangles of a cube face the camera`);
  await toggle(page, "cull", false);
  // The pause comes at any pose, and a face that is edge-on or wholly hidden is not counted.
  await until(async () => (await triangles(page)) > facing);
  assert.ok((await triangles(page)) <= 12);
  await toggle(page, "cull");

  await toggle(page, "depth");
  assert.equal(new Set((await finished(page)).middle).size, 1, "depth is grey");
  await toggle(page, "depth", false);
  assert.deepEqual(await finished(page), paused);

  await toggle(page, "whitted");
  assert.equal(await page.getAttribute("#raster", "aria-pressed"), "false");
  await toggle(page, "raster");
  await toggle(page, "paused", false);
  await changesFrom(page, paused);
});

test("typing redraws, and a mistake is shown at its line over the last good picture", async (t) => {
  const page = await visit(t, "rays");
  await write(page, plain("FF0000"));
  await middleBecomes(page, [255, 0, 0]);

  await write(page, plain("00FF00").replace("RADIUS 1", "RADIUS wide"));
  assert.match(await page.textContent("#problems .error"), /^Line 12.*wide/);
  assert.equal(await page.textContent(".cm-line:has(.cm-lintRange-error)"), "\tRADIUS wide");
  assert.deepEqual((await look(page)).middle, [255, 0, 0]);
  await page.click("#problems .error");
  assert.equal(await page.evaluate(() => getSelection().toString()), "\tRADIUS wide");

  await write(page, plain("0000FF"));
  await middleBecomes(page, [0, 0, 255]);
  assert.equal(await page.locator(".error").count(), 0);
});

test("markup in a file's name or text stays text", async (t) => {
  const page = await visit(t, "rays");
  await drop(page, { [`${MARKUP}.rt`]: plain("FF0000") });
  await showsName(page, MARKUP);
  await write(page, `${plain("FF0000")}OBJECT\n\tFILE "${MARKUP}.obj"\n`);
  await page.locator("#problems", { hasText: MARKUP }).waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("a dropped scene finds the model that is dropped with it", async (t) => {
  const page = await visit(t, "rays");
  const boat = `${plain("0000FF")}OBJECT\n\tFILE sail.obj\n`;
  await drop(page, { "sail.obj": TRIANGLE, "boat.rt": boat });
  await showsName(page, "boat.rt");
  assert.equal(await text(page), boat);
  assert.equal(await page.locator(".error").count(), 0);
  assert.notDeepEqual((await finished(page)).middle, [0, 0, 255]);
});

test("a model opens alone, and a file of another kind is refused", async (t) => {
  const page = await visit(t, "rays");
  await drop(page, { "sail.obj": TRIANGLE });
  await showsName(page, "sail.obj");
  await until(async () => (await triangles(page)) === 1);
  await drop(page, { "letter.pdf": "%PDF" });
  assert.match(await page.textContent("#notice:visible"), /scene or a model/);
  assert.equal(await page.textContent("#name"), "sail.obj");
});

test("dragging the light edits the text, and the scene and its picture download", async (t) => {
  const [page, folder] = [await visit(t, "rays"), await temporaryFolder(t)];
  const before = await text(page);
  await drag(page, [0.5, 0.5], [0.8, 0.5]);
  await until(async () => (await text(page)) !== before);

  const [scene, picture] = [await download(page, "#save", folder), await download(page, "#export", folder)];
  assert.deepEqual([basename(scene), basename(picture)], ["rays.rt", "rays.png"]);
  const saved = await readFile(scene, "utf8");
  assert.equal(saved, await text(page));
  assert.equal(saved.replace(/(LIGHT\n\tLOC )\S+ \S+/, "$1470 380"), before);
  rushlight("render", scene, "-o", `${folder}/native.png`);
  rushlight("diff", picture, `${folder}/native.png`);
});

test("the first picture needs under 2 MB, and the rest comes when it is needed", async (t) => {
  site.served.clear();
  const page = await arrive(t, "");
  await showsName(page, "gallery");
  const bytes = [...site.served.values()].reduce((sum, body) => sum + gzipSync(body).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 2e6, `${bytes} bytes`);
  const isServed = (name) => site.served.has(`/built/${name}`);
  assert.deepEqual(["art/knot.obj", "art/well.png", "denoiser.bin", "full.wasm"].filter(isServed), ["art/knot.obj"]);
  await toggle(page, "path");
  await until(() => isServed("denoiser.bin"));
});

test("H shows the keys on arrival and after a choice of demo, with gestures and without quitting", async (t) => {
  const page = await visit(t, "rays");
  await page.keyboard.press("h");
  assert.match(await page.textContent("#keys:visible"), /more and fewer rays.*Two fingers/s);
  assert.doesNotMatch(await page.textContent("#keys"), /quit/);
  await page.keyboard.press("h");
  await page.click("a[href='#cube']");
  await showsName(page, "cube");
  await page.keyboard.press("h");
  assert.match(await page.textContent("#keys:visible"), /orbit/);
});

test("the demo follows the address, in any letter case, and Back", async (t) => {
  const page = await visit(t, "rays");
  await page.evaluate(() => (location.hash = "Lanterns"));
  await showsName(page, "lanterns");
  await page.evaluate(() => history.back());
  await showsName(page, "rays");
  await page.evaluate(() => (location.hash = "lamps"));
  await page.locator("#notice", { hasText: "no demo “lamps”" }).waitFor();
});

test("every demo is in reach in a window of any width", async (t) => {
  const page = await visit(t, "rays");
  for (const width of [860, 700, 360]) {
    await page.setViewportSize({ width, height: 600 });
    const isInSight = (link) => link.getBoundingClientRect().right <= link.parentElement.getBoundingClientRect().right;
    for (const link of await page.locator("#demos a").all()) assert.ok(await link.evaluate(isInSight));
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
  }
});

test("the Cornell box is a rough room while it is dragged, and the lit rays are bright", async (t) => {
  const page = await visit(t, "cornell");
  const before = await look(page);
  await drag(page, [0.5, 0.5], [0.52, 0.5]);
  await changesFrom(page, before);
  assert.ok((await look(page)).middle[0] > 40);
  await page.click("a[href='#rays']");
  await showsName(page, "rays");
  await toggle(page, "diagram", false);
  assert.ok((await finished(page)).middle[0] > 80);
});

test("inside the cube with culling off, no more than its 12 triangles are counted", async (t) => {
  const page = await visit(t, "cube");
  await page.mouse.move(...(await at(page, 0.5, 0.5)));
  await page.mouse.wheel(0, -2500);
  await until(async () => (await triangles(page)) === 0);
  await toggle(page, "cull", false);
  for (let frame = 0; frame < 20; frame++) {
    assert.ok((await until(() => triangles(page))) <= 12);
    await page.waitForTimeout(30);
  }
});

test("a lost download is blamed, and not the browser", async (t) => {
  site.lost.add("/built/lean.wasm");
  t.after(() => site.lost.clear());
  const page = await arrive(t, "", { expected: /load resource/ });
  assert.match(await page.textContent("#notice:visible"), /lean.wasm could not be downloaded/);
});

test("without its helpers the viewer finishes the picture itself", async (t) => {
  site.lost.add("/built/helper.js");
  t.after(() => site.lost.clear());
  const page = await visit(t, "new", { expected: /load|fetch/i });
  await finished(page);
  assert.equal(await page.textContent("#samples"), "4");
});

test("an export shows its progress, and says so if another demo cancels it", async (t) => {
  const page = await visit(t, "gallery");
  await page.click("#export");
  await page.locator("#export", { hasText: /[1-9]\d?%/ }).waitFor();
  await page.click("a[href='#stars']");
  await page.locator("#notice", { hasText: "cancelled" }).waitFor();
});

test("the plain starfield gets new stars on request", async (t) => {
  const page = await visit(t, "stars");
  await toggle(page, "paused");
  const before = await finished(page);
  await page.click("#reseed");
  await changesFrom(page, before);
  await until(async () => (await text(page)).includes("SEED 1"));
});
