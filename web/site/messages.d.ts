/** What passes between the page and its worker. */

export type Problem = { message: string; file?: string; line?: number; isError: boolean };

export type Status = Omit<import("./wasm/rushlight.js").Status, "free" | typeof Symbol.dispose>;

export type ToWorker =
  | { kind: "demo"; name: string }
  | { kind: "files"; files: File[] }
  | { kind: "text"; text: string }
  | { kind: "resize"; width: number; height: number; scale: number }
  | { kind: "point"; x: number; y: number }
  | { kind: "key"; name: string; isDown: boolean }
  | { kind: "scroll"; clicks: number }
  | { kind: "unfocus" };

export type ToPage =
  | { kind: "ready"; demos: { name: string; description: string }[] }
  | { kind: "opened"; text?: string }
  | { kind: "edited"; text: string }
  | { kind: "problems"; problems: Problem[]; main: string }
  | { kind: "frame"; pixels: Uint8ClampedArray<ArrayBuffer>; status: Status }
  | { kind: "download"; name: string; bytes: Uint8Array<ArrayBuffer> };

export type Send = (message: ToWorker) => void;
