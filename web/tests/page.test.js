// The page, used as a visitor uses it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import test from "node:test";
import {
  changesFrom,
  download,
  drop,
  finished,
  look,
  rushlight,
  showsName,
  temporaryFolder,
  until,
  visit,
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

async function press(page, id, becomes = true) {
  await page.click(`#${id}`);
  await page.locator(`#${id}[aria-pressed=${becomes}]`).waitFor();
}

test("every demo of the native program opens", async (t) => {
  const page = await visit(t, "rays");
  const names = [...rushlight("demos").matchAll(/^demo:(\S+)/gm)].map(([, name]) => name);
  assert.deepEqual(await page.locator("#demos button").allTextContents(), names);
  for (const name of names) {
    await page.getByRole("button", { name, exact: true }).click();
    await showsName(page, name);
    await until(async () => (await look(page)).colours > 2);
    const text = await readFile(new URL(`../../demos/${name}.rt`, import.meta.url), "utf8");
    assert.equal(await page.inputValue("#text"), text);
    assert.equal(await page.textContent("#problems"), "");
  }
});

test("the switches pause, cull, show depth and change the engine", async (t) => {
  const page = await visit(t, "cube");
  await changesFrom(page, await look(page));
  await press(page, "paused");
  const paused = await finished(page);
  assert.ok(Number(await page.textContent("#milliseconds")) > 0);

  const facing = await triangles(page);
  assert.ok(facing >= 2 && facing <= 6, `${facing} triangles of a cube face the camera`);
  await press(page, "cull", false);
  // The pause comes at any pose, and a face that is edge-on or wholly hidden is not counted.
  await until(async () => (await triangles(page)) > facing);
  assert.ok((await triangles(page)) <= 12);
  await press(page, "cull");

  await press(page, "depth");
  assert.equal(new Set((await finished(page)).middle).size, 1, "depth is grey");
  await press(page, "depth", false);
  assert.deepEqual(await finished(page), paused);

  await press(page, "whitted");
  assert.equal(await page.getAttribute("#raster", "aria-pressed"), "false");
  await press(page, "raster");
  await press(page, "paused", false);
  await changesFrom(page, paused);
});

test("typing redraws, and a mistake is shown at its line over the last good picture", async (t) => {
  const page = await visit(t, "rays");
  await page.fill("#text", plain("FF0000"));
  await middleBecomes(page, [255, 0, 0]);

  await page.fill("#text", plain("00FF00").replace("RADIUS 1", "RADIUS wide"));
  assert.match(await page.textContent("#problems .error"), /^Line 12.*wide/);
  assert.deepEqual(await page.locator("#gutter .error").allTextContents(), ["12"]);
  assert.deepEqual((await look(page)).middle, [255, 0, 0]);
  await page.click("#problems .error");
  assert.equal(await page.evaluate(() => getSelection().toString()), "\tRADIUS wide");

  await page.fill("#text", plain("0000FF"));
  await middleBecomes(page, [0, 0, 255]);
  assert.equal(await page.locator(".error").count(), 0);
});

test("markup in a file's name or text stays text", async (t) => {
  const page = await visit(t, "rays");
  await drop(page, { [`${MARKUP}.rt`]: plain("FF0000") });
  await showsName(page, MARKUP);
  await page.fill("#text", `${plain("FF0000")}OBJECT\n\tFILE "${MARKUP}.obj"\n`);
  await page.locator("#problems", { hasText: MARKUP }).waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("a dropped scene finds the model that is dropped with it", async (t) => {
  const page = await visit(t, "rays");
  const text = `${plain("0000FF")}OBJECT\n\tFILE sail.obj\n`;
  await drop(page, { "sail.obj": TRIANGLE, "boat.rt": text });
  await showsName(page, "boat.rt");
  assert.equal(await page.inputValue("#text"), text);
  assert.equal(await page.locator(".error").count(), 0);
  assert.notDeepEqual((await finished(page)).middle, [0, 0, 255]);
});

test("a model opens alone, and a file of another kind is refused", async (t) => {
  const page = await visit(t, "rays");
  await drop(page, { "sail.obj": TRIANGLE });
  await showsName(page, "sail.obj");
  await until(async () => (await triangles(page)) === 1);
  await drop(page, { "letter.pdf": "%PDF" });
  assert.match(await page.textContent("#problems .error"), /scene or a model/);
  assert.equal(await page.textContent("#name"), "sail.obj");
});

test("dragging the light edits the text, and the scene and its picture download", async (t) => {
  const [page, folder] = [await visit(t, "rays"), await temporaryFolder(t)];
  const before = await page.inputValue("#text");
  const { x, y, width, height } = await page.locator("#picture").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.8, y + height / 2);
  await page.mouse.up();
  await until(async () => (await page.inputValue("#text")) !== before);

  const [scene, picture] = [await download(page, "#save", folder), await download(page, "#export", folder)];
  assert.deepEqual([basename(scene), basename(picture)], ["rays.rt", "rays.png"]);
  const text = await readFile(scene, "utf8");
  assert.equal(text, await page.inputValue("#text"));
  assert.equal(text.replace(/(LIGHT\n\tLOC ).*/, "$1470 380"), before);
  rushlight("render", scene, "-o", `${folder}/native.png`);
  rushlight("diff", picture, `${folder}/native.png`);
});

test("on a narrow screen the page fits, and a finger orbits", async (t) => {
  const phone = { viewport: { width: 360, height: 700 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
  const page = await visit(t, "cube", phone);
  await page.tap("#paused");
  const paused = await finished(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  const { x, y, width, height } = await page.locator("#picture").boundingBox();
  assert.equal(await page.getAttribute("#picture", "width"), `${Math.round(width) * 2}`);
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  const finger = (step) => ({ x: x + width / 2 + 20 * step, y: y + height / 2 - 15 * step });
  await touch("touchStart", finger(0));
  for (const step of [1, 2, 3]) await touch("touchMove", finger(step));
  await touch("touchEnd");
  await changesFrom(page, paused);
  assert.equal(await page.evaluate(() => scrollY), 0);
});
