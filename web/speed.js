// node web/speed.js: times the page's download of a picture with one helper and with two, and the native program on one thread.

import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";

import { giveCores, host, rushlight } from "./hosting.js";

const CASES = {
  gallery: "RENDER 960 540\nSUPER 1",
  chess: "ENGINE raster\nRENDER 960 540\nSUPER 1",
  cornell: "RENDER 480 480\nSUPER 16",
};

const [site, folder] = [await host(), await mkdtemp(`${tmpdir()}/rushlight-`)];

/** @type {(work: () => Promise<number>) => Promise<number>} */
const best = async (work) => Math.min(await work(), await work(), await work());

/** @type {(work: () => unknown) => Promise<number>} */
async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1e3;
}

/** Each round has a new page, since helpers would keep the samples of the last. @type {(scene: string, cores: number) => Promise<number>} */
async function inPage(scene, cores) {
  const page = await site.browser.newPage({ viewport: { width: 600, height: 500 } });
  page.setDefaultTimeout(0);
  await giveCores(page, cores);
  await page.goto(`${site.url}#stars`);
  await page.locator("#name", { hasText: "stars" }).waitFor();
  await page.setInputFiles("#chooser", scene);
  await page.locator("#name", { hasText: "timed" }).waitFor();
  await page.locator("#picture[aria-busy=false]").waitFor();
  const time = await seconds(async () => {
    const [file] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
    await file.saveAs(`${folder}/page.png`);
  });
  await page.close();
  rushlight("diff", `${folder}/page.png`, `${folder}/native.png`);
  return time;
}

for (const [demo, changes] of Object.entries(CASES)) {
  const scene = `${folder}/timed.rt`;
  await writeFile(scene, `${await readFile(new URL(`../demos/${demo}.rt`, import.meta.url))}\n${changes}\n`);
  const native = await best(() => seconds(() => rushlight("render", scene, "--threads", "1", "-o", `${folder}/native.png`)));
  const [one, two] = [await best(() => inPage(scene, 1)), await best(() => inPage(scene, 2))];
  console.log(`${demo}: native ${native.toFixed(2)} s, one helper ${one.toFixed(2)} s, two ${two.toFixed(2)} s, ${(one / two).toFixed(2)}×`);
}
await Promise.all([site.close(), rm(folder, { recursive: true })]);
