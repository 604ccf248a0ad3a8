/** What passes between the page, its worker and the worker's helpers. */

import type * as wasm from "../wasm/lean.js";

type Fields<Class> = Omit<Class, "free" | "toJSON" | "toString" | typeof Symbol.dispose>;

export type Api = typeof wasm;
export type Build = "lean" | "full";
export type Problem = Pick<wasm.Problem, "message" | "severity"> & Partial<Pick<wasm.Problem, "file" | "line">>;
export type Status = Fields<wasm.Status>;
export type Demo = Fields<wasm.DemoEntry>;
export type Block = Fields<wasm.BlockEntry>;

/** One for each sort of scene. */
export type Sorts<T> = { world: T; stage: T };
export type Help = { usage: string; meaning: string; usual: string; choices: string[] };
/** By block and by key. The global settings and the statements are under the empty name. */
export type Manual = Sorts<Record<string, Record<string, Help>>>;

declare global {
  /** `bundle.js` fills it in. */
  const MANUAL: Manual;
}

/**
 * Files by their paths. With no `main`, the worker finds it. `draft` is typed over it. `isPlain` is for a text in UTF-8
 * by itself, which the lean build can read.
 */
export type Opening = { files: Map<string, Blob>; main?: string; draft?: string; isPlain?: boolean };

/** The scene's file. A model has no text. `revision` is that of the latest text that the worker has had. */
export type Described = { text?: string; problems: Problem[]; main: string; unsaved: boolean; revision: number };

export type ToWorker =
  | ({ kind: "open"; serial: number; cores: number } & Opening)
  | { kind: "text"; text: string; revision: number }
  | { kind: "line"; line: number }
  | { kind: "resize"; width: number; height: number; scale: number }
  | { kind: "point"; x: number; y: number }
  | { kind: "key"; name: string; code?: string; isDown: boolean }
  | { kind: "command"; name: string }
  | { kind: "scroll"; clicks: number }
  | { kind: "unfocus" | "leave" | "cancel" | "helperFailed" };

export type ToPage =
  | { kind: "ready"; demos: Demo[]; blocks: Sorts<Block[]> }
  | ({ kind: "opened"; serial: number; original?: string } & Described)
  | ({ kind: "edited" } & Described)
  | { kind: "choose"; serial: number; names: string[] }
  | { kind: "failed"; problems: Problem[] }
  | { kind: "frame"; pixels: Uint8ClampedArray<ArrayBuffer>; status: Status }
  | { kind: "download"; name: string; bytes: Uint8Array<ArrayBuffer> }
  | { kind: "copy"; text: string }
  | { kind: "hire"; id: number; port: MessagePort }
  | { kind: "fire"; id: number };

export type Program = { build: Build; module: WebAssembly.Module };
export type Contents = Map<string, Uint8Array>;

export type ToHelper =
  | ({ kind: "start" } & Program)
  | { kind: "supply"; files: Contents }
  | { kind: "open"; main: string; files: Contents }
  | { kind: "order"; bytes: Uint8Array };

export type Send = (message: ToWorker) => void;
