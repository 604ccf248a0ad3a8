// Fetching and starting the WebAssembly program, and the files that it leaves out.

/** @import { Api, Build, Program } from "./messages.js" */

/** A module with one function, which returns a `v128`. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 5, 1, 3, 0, 0, 11];

/** @type {(name: string) => Promise<Uint8Array<ArrayBuffer>>} */
export async function fetched(name) {
  try {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`${name} could not be downloaded (${/** @type {Error} */ (error).message}). Reload to try again.`);
  }
}

/** @type {(build: Build) => Promise<Program>} */
export async function compile(build) {
  if (!globalThis.WebAssembly?.validate(new Uint8Array(SIMD_PROBE))) {
    throw new Error("This browser has no WebAssembly SIMD, which the renderer needs.");
  }
  return { build, module: await WebAssembly.compile(await fetched(`${build}.wasm`)) };
}

/** @type {(program: Program) => Promise<Api>} */
export async function start({ build, module }) {
  const api = await (build === "lean" ? import("../wasm/lean.js") : import("../wasm/full.js"));
  await api.default({ module_or_path: module });
  return api;
}

/**
 * An object's fields as plain data. The object is freed.
 * @template {{ toJSON(): object, free(): void }} T
 * @param {T} object
 */
export function taken(object) {
  const fields = /** @type {T} */ (object.toJSON());
  object.free();
  return fields;
}
