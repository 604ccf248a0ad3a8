// node web/speed.js: times the wasm build against target/release/rushlight, each drawing a PNG on one thread.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { Session, initSync } from "./site/wasm/rushlight.js";

const native = fileURLToPath(new URL("../target/release/rushlight", import.meta.url));
initSync({ module: readFileSync(new URL("site/wasm/rushlight_bg.wasm", import.meta.url)) });

/** @type {(work: () => unknown) => number} */
function bestMilliseconds(work) {
  const times = [1, 2, 3].map(() => {
    const started = performance.now();
    work();
    return performance.now() - started;
  });
  return Math.min(...times);
}

for (const [demo, engine, key] of [["gallery", "whitted", "2"], ["chess", "raster", "1"]]) {
  const session = new Session();
  session.openDemo(demo);
  session.setText(`${session.text()}\nRENDER 960 540\nSUPER 1`);
  session.resize(16, 16, 1);
  const ours = bestMilliseconds(() => {
    for (const isDown of [true, false]) [key, "e"].forEach((name) => session.key(name, isDown));
    while (!session.nextDownload()) session.update();
  });
  const flags = ["--engine", engine, "--size", "960x540", "--samples", "1", "--threads", "1", "-q", "-o", "-"];
  const theirs = bestMilliseconds(() => execFileSync(native, ["render", `demo:${demo}`, ...flags], { maxBuffer: 1e8 }));
  console.log(`${demo}: ${ours.toFixed(0)} ms in wasm, ${theirs.toFixed(0)} ms native, ${(ours / theirs).toFixed(1)}×`);
}
