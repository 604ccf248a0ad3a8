// Serves the built site on loopback, and starts a browser, for the tests and the benchmark.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

const BINARY = process.env.RUSHLIGHT ?? fileURLToPath(new URL("../target/release/rushlight", import.meta.url));
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const isFirefox = process.env.RUSHLIGHT_BROWSER === "firefox";

/** The output of the native program. It throws if that fails. */
export const rushlight = (...args) => execFileSync(BINARY, args, { encoding: "utf8", stdio: "pipe" });

/** `served` gets each path with its content. A path in `lost` is cut off, and one in `held` waits for its promise. */
export async function host() {
  const [served, lost, held] = [new Map(), new Set(), new Map()];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    if (lost.has(path)) return response.destroy();
    await held.get(path);
    const body = await readFile(new URL(`site${path}`, import.meta.url)).catch(() => undefined);
    if (body) served.set(path, body);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const downloadsPath = await mkdtemp(join(tmpdir(), "rushlight-"));
  const browser = await (isFirefox
    ? firefox.launch({ channel: "moz-firefox", downloadsPath, executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" })
    : chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" }));
  const close = () => browser.close().finally(() => (server.close(), rm(downloadsPath, { recursive: true, force: true })));
  return { browser, url: `http://127.0.0.1:${server.address().port}/`, served, lost, held, downloadsPath, close };
}

/** Makes a page believe that the machine has so many cores. */
export const giveCores = (page, count) =>
  page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), count);
