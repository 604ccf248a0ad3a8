// Runs the viewer, off the page's thread.

import load, { Session, demoDescriptions, demoNames, likeliestModel } from "./wasm/rushlight.js";

/** @import { Problem, ToPage, ToWorker } from "./messages.js" */

await load();

const session = new Session();
/** @type {Extract<ToWorker, { kind: "resize" }> | undefined} */
let size;
/** That of the latest text from the page, and what the page was last told. */
let [revision, described] = [0, ""];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

// A message to ourselves lets waiting input in first, without a timer's least delay.
const wakeUp = new MessageChannel();
let isAwake = false;
wakeUp.port1.onmessage = update;

/** @type {(message: ToPage, transfer?: Transferable[]) => void} */
const tell = (message, transfer = []) => postMessage(message, { transfer });

function wake() {
  clearTimeout(timer);
  if (!isAwake) wakeUp.port2.postMessage(null);
  isAwake = true;
}

function update() {
  isAwake = false;
  const pixels = /** @type {Uint8ClampedArray<ArrayBuffer> | undefined} */ (session.update());
  const status = pixels && session.status();
  if (pixels && status) {
    const { name, engine, stage, cull, depth, paused, finished, unsaved } = status;
    const { milliseconds, samples, triangles, width, height } = status;
    const switches = { name, engine, stage, cull, depth, paused, finished, unsaved };
    const figures = { milliseconds, samples, triangles, width, height };
    tell({ kind: "frame", pixels, status: { ...switches, ...figures } }, [pixels.buffer]);
  }
  for (let file; (file = session.nextDownload()); file.free()) {
    tell({ kind: "download", name: file.name, bytes: new Uint8Array(file.bytes) });
  }
  const delay = session.delay();
  if (delay === undefined) return;
  if (delay > 0) timer = setTimeout(wake, Math.ceil(delay));
  else wake();
}

/** @type {(found: Problem[]) => Problem[]} */
const plain = (found) => found.map(({ message, file, line, isError }) => ({ message, file, line, isError }));

/**
 * Tells the page of the text, its problems and whether it is saved.
 * @type {(kind: "opened" | "edited") => void}
 */
function describe(kind) {
  const status = session.status();
  const [text, problems] = [session.text(), plain(session.problems())];
  const message = { kind, text, problems, main: status?.name ?? "", unsaved: status?.unsaved ?? false, revision };
  const summary = JSON.stringify({ ...message, kind: undefined });
  if (kind === "opened" || summary !== described) tell(message);
  described = summary;
}

/** @type {(refusals: Problem[]) => void} */
function opened(refusals) {
  if (refusals.length) return tell({ kind: "refused", problems: plain(refusals) });
  if (size) session.resize(size.width, size.height, size.scale);
  describe("opened");
}

/** @type {(files: File[]) => Promise<void>} */
async function openFiles(files) {
  const names = files.map((file) => file.name);
  /** @type {(pattern: RegExp) => string | undefined} */
  const named = (pattern) => names.find((name) => pattern.test(name));
  // RT's scenes have no extension.
  const main = named(/\.rt$/i) ?? named(/^[^.]*$/) ?? likeliestModel(names) ?? named(/\.txt$/i);
  try {
    if (!main) throw new Error("none of these is a scene or a model; open pictures together with what uses them");
    const contents = await Promise.all(files.map(async (file) => new Uint8Array(await file.arrayBuffer())));
    opened(session.openFiles(main, names, contents));
  } catch (error) {
    opened([{ message: /** @type {Error} */ (error).message, isError: true }]);
  }
}

/** @type {(message: ToWorker) => Promise<void>} */
async function follow(message) {
  switch (message.kind) {
    case "demo":
      return opened(session.openDemo(message.name));
    case "files":
      return openFiles(message.files);
    case "text":
      revision = message.revision;
      session.setText(message.text);
      return describe("edited");
    case "resize":
      size = message;
      return session.resize(size.width, size.height, size.scale);
    case "point":
      return session.point(message.x, message.y);
    case "scroll":
      return session.scroll(message.clicks);
    case "unfocus":
      session.unfocus();
      return describe("edited");
    case "key":
      session.key(message.name, message.code ?? "", message.isDown);
      return describe("edited");
  }
}

addEventListener("message", (event) => follow(event.data).then(wake));
const descriptions = demoDescriptions();
tell({ kind: "ready", demos: demoNames().map((name, number) => ({ name, description: descriptions[number] })) });
