/** What passes between the page and its worker. */

export type Problem = { message: string; file?: string; line?: number; isError: boolean };

export type Status = Omit<import("./wasm/rushlight.js").Status, "free" | typeof Symbol.dispose>;

/** The scene's file. A model has no text. `revision` is that of the latest text that the worker has had. */
export type Described = { text?: string; problems: Problem[]; main: string; unsaved: boolean; revision: number };

export type ToWorker =
  | { kind: "demo"; name: string }
  | { kind: "files"; files: File[] }
  | { kind: "text"; text: string; revision: number }
  | { kind: "resize"; width: number; height: number; scale: number }
  | { kind: "point"; x: number; y: number }
  | { kind: "key"; name: string; code?: string; isDown: boolean }
  | { kind: "scroll"; clicks: number }
  | { kind: "unfocus" };

export type ToPage =
  | { kind: "ready"; demos: { name: string; description: string }[] }
  | ({ kind: "opened" | "edited" } & Described)
  | { kind: "refused"; problems: Problem[] }
  | { kind: "frame"; pixels: Uint8ClampedArray<ArrayBuffer>; status: Status }
  | { kind: "download"; name: string; bytes: Uint8Array<ArrayBuffer> };

export type Send = (message: ToWorker) => void;
