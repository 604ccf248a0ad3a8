// Uses the page as a visitor does.

import assert from "node:assert/strict";
import { mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { giveCores, host, isFirefox } from "../hosting.js";

export { rushlight } from "../hosting.js";

/** Milliseconds. Only a failing test waits this long. */
const PATIENCE = Number(process.env.RUSHLIGHT_PATIENCE ?? 60_000);

export const PHONE = { viewport: { width: 360, height: 700 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
/** For a test that needs Chromium's own protocol. */
export const ONLY_CHROMIUM = { skip: isFirefox };

export const site = await host();
after(site.close);

export async function temporaryFolder(test) {
  const folder = await mkdtemp(join(tmpdir(), "rushlight-"));
  test.after(() => rm(folder, { recursive: true }));
  return folder;
}

/** The page at an address. Any error in its console fails the test, unless it is `expected`. */
export async function arrive(test, address, { cores, expected, ...options } = {}) {
  const page = await site.browser.newPage({ viewport: { width: 1000, height: 600 }, ...options });
  const errors = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("dialog", (dialog) => dialog.accept());
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(errors.filter((error) => !expected?.test(error)), []);
  });
  if (cores) await giveCores(page, cores);
  await page.goto(`${site.url}#${address}`);
  return page;
}

/** The page, once it shows `demo`. */
export async function visit(test, demo, options) {
  const page = await arrive(test, demo, options);
  await showsName(page, demo);
  return page;
}

/** The editor keeps only the lines in sight in the page, so the text comes from its view. */
export const text = (page) => page.locator(".cm-content").evaluate((content) => `${content.cmTile.view.state.doc}`);
export const becomes = (page, expected) => until(async () => (await text(page)) === expected);

/** Pastes a text after this key: by default over all that is there. */
export async function write(page, content, key = "Control+a") {
  await page.focus(".cm-content");
  await page.keyboard.press(key);
  await page.locator(".cm-content").evaluate((editor, content) => {
    const event = new Event("paste", { bubbles: true, cancelable: true });
    editor.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => content } }));
  }, content);
}

/** The place in the page of a place in the picture, which is given in fractions. */
export async function at(page, across, down) {
  const { x, y, width, height } = await page.locator("#picture").boundingBox();
  return [Math.round(x + width * across), Math.round(y + height * down)];
}

export async function drag(page, from, to) {
  await page.mouse.move(...(await at(page, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await at(page, ...to)), { steps: 2 });
  await page.mouse.up();
}

export async function toggle(page, id, becomes = true) {
  await page.click(`#${id}`);
  await page.locator(`#${id}[aria-pressed=${becomes}]`).waitFor();
}

/** The name comes with a scene's first frame. */
export const showsName = (page, name) => page.locator("#name", { hasText: name }).waitFor();

/** The first true value of `condition`. */
export async function until(condition) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; ) {
    const value = await condition();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  assert.fail(`waited in vain for ${condition}`);
}

/** Of the canvas, above its passing messages: a checksum, how many colours it has, and the one in its middle. */
export function look(page) {
  return page.locator("#picture").evaluate((canvas) => {
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    copy.drawImage(canvas, 0, 0);
    const pixels = new Uint32Array(copy.getImageData(0, 0, width, Math.ceil(height * 0.7)).data.buffer);
    return {
      checksum: pixels.reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0, 0),
      colours: new Set(pixels).size,
      middle: [...copy.getImageData(width >> 1, height >> 1, 1, 1).data.slice(0, 3)],
    };
  });
}

export async function finished(page) {
  await page.locator("#picture[aria-busy=false]").waitFor();
  return look(page);
}

export const changesFrom = (page, { checksum }) => until(async () => (await look(page)).checksum !== checksum);

/** Clicks a button, and keeps what it downloads in `folder`. */
export async function download(page, button, folder) {
  if (isFirefox) return downloadInFirefox(page, button, folder);
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** Playwright hears of no download of a blob there. Firefox keeps the file empty until it is whole. */
async function downloadInFirefox(page, button, folder) {
  await page.click(button);
  const name = await until(async () => {
    const names = await readdir(site.downloadsPath);
    const isWhole = names.length === 1 && !names[0].endsWith(".part") && (await stat(join(site.downloadsPath, names[0]))).size;
    return isWhole && names[0];
  });
  await rename(join(site.downloadsPath, name), join(folder, name));
  return join(folder, name);
}

/** `files` maps names to texts. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    Object.entries(files).forEach(([name, text]) => transfer.items.add(new File([text], name)));
    return transfer;
  }, files);
  for (const type of ["dragover", "drop"]) await page.dispatchEvent("#picture", type, { dataTransfer });
}
