// Runs the viewer, off the page's thread.

import load, { Session, demoDescriptions, demoNames, modelExtensions } from "./wasm/rushlight.js";

/** @import { Problem, ToPage, ToWorker } from "./messages.js" */

await load();

const MODEL_FILE = new RegExp(`\\.(${modelExtensions().join("|")})$`, "i");
/** Of several files, the first that matches the earliest pattern is the one to open. */
const MAIN_FILES = [/\.rt$/i, /^[^.]*$/, MODEL_FILE, /\.txt$/i];

const session = new Session();
/** @type {Extract<ToWorker, { kind: "resize" }> | undefined} */
let size;
/** The text as the page has it. @type {string | undefined} */
let text;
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

/**
 * Reports the problems, and says whether none of them is an error.
 * @type {(found: Problem[], main: string) => boolean}
 */
function report(found, main) {
  const problems = found.map(({ message, file, line, isError }) => ({ message, file, line, isError }));
  tell({ kind: "problems", problems, main });
  return !problems.some((problem) => problem.isError);
}

/** @type {(problems: Problem[]) => void} */
function opened(problems) {
  const hasFailed = problems.some((problem) => problem.isError);
  if (report(problems, hasFailed ? "" : (session.status()?.name ?? ""))) {
    if (size) session.resize(size.width, size.height, size.scale);
    text = session.text();
    tell({ kind: "opened", text });
  }
}

/** @type {(files: File[]) => Promise<void>} */
async function openFiles(files) {
  const names = files.map((file) => file.name);
  const main = MAIN_FILES.map((pattern) => names.find((name) => pattern.test(name))).find(Boolean);
  try {
    if (!main) throw new Error("none of these is a scene or a model; open pictures together with what uses them");
    const contents = await Promise.all(files.map(async (file) => new Uint8Array(await file.arrayBuffer())));
    opened(session.openFiles(main, names, contents));
  } catch (error) {
    report([{ message: /** @type {Error} */ (error).message, isError: true }], "");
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
      report(session.setText(message.text), session.status()?.name ?? "");
      text = session.text();
      return;
    case "resize":
      size = message;
      return session.resize(size.width, size.height, size.scale);
    case "point":
      return session.point(message.x, message.y);
    case "scroll":
      return session.scroll(message.clicks);
    case "unfocus":
      return session.unfocus();
    case "key": {
      session.key(message.name, message.isDown);
      const edited = message.isDown ? text : session.text();
      if (edited !== text && edited !== undefined) tell({ kind: "edited", text: (text = edited) });
    }
  }
}

addEventListener("message", (event) => follow(event.data).then(wake));
const descriptions = demoDescriptions();
tell({ kind: "ready", demos: demoNames().map((name, number) => ({ name, description: descriptions[number] })) });
