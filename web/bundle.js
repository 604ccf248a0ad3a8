// Gathers the page's scripts, the programs and the files that they fetch in site/built.

import { cp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

import { readManual } from "./manual.js";

/** @type {(relative: string) => string} */
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

await rm(path("site/built"), { recursive: true, force: true });
await build({
  entryPoints: ["page", "worker", "helper"].map((name) => path(`page/${name}.js`)),
  outdir: path("site/built"),
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  define: { MANUAL: JSON.stringify(await readManual()) },
});
const copies = {
  "lean.wasm": "wasm/lean_bg.wasm",
  "full.wasm": "wasm/full_bg.wasm",
  "denoiser.bin": "../src/engines/path/denoise/weights.bin",
  art: "../demos/art",
};
for (const [name, source] of Object.entries(copies)) await cp(path(source), path(`site/built/${name}`), { recursive: true });

// The editor's licence asks that its notices go with it.
const notices = new Set();
for (const scope of ["@codemirror", "@lezer"]) {
  for (const name of await readdir(path(`node_modules/${scope}`))) {
    notices.add(await readFile(path(`node_modules/${scope}/${name}/LICENSE`), "utf8"));
  }
}
await writeFile(path("site/built/editor-licences.txt"), [...notices].join("\n"));
