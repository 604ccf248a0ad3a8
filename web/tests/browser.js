// Serves the built site on loopback, and visits it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const BINARY = process.env.RUSHLIGHT ?? fileURLToPath(new URL("../../target/release/rushlight", import.meta.url));
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
/** Milliseconds. Only a failing test waits this long. */
const PATIENCE = 60_000;

const server = createServer(async (request, response) => {
  const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
  const body = await readFile(new URL(`../site${path}`, import.meta.url)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
});
let browser;

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
});
after(async () => {
  await browser?.close();
  server.close();
});

/** The output of the native program. It throws if that fails. */
export const rushlight = (...args) => execFileSync(BINARY, args, { encoding: "utf8", stdio: "pipe" });

export async function temporaryFolder(test) {
  const folder = await mkdtemp(join(tmpdir(), "rushlight-"));
  test.after(() => rm(folder, { recursive: true }));
  return folder;
}

/** The page, once it shows `demo`. Any error in its console fails the test. */
export async function visit(test, demo, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 }, ...options });
  const errors = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("dialog", (dialog) => dialog.accept());
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/#${demo}`);
  await showsName(page, demo);
  return page;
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
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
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
