// Joins the page's parts to the worker that draws.

import { Editor } from "./editor.js";
import { byId, withText } from "./elements.js";
import { watchInput } from "./input.js";

/** @import { Send, Status, ToPage } from "./messages.js" */

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
/** @type {Send} */
const send = (message) => {
  // Whatever may change or save the scene must come after all that has been typed.
  if (message.kind === "key") editor.flush();
  worker.postMessage(message);
};
/** @type {(...names: string[]) => void} */
const press = (...names) => {
  [true, false].forEach((isDown) => names.forEach((name) => send({ kind: "key", name, isDown })));
};
const canvas = byId("picture", HTMLCanvasElement);
const demoList = byId("demos", HTMLElement);
const editor = new Editor(send, press);
const switches = [...document.querySelectorAll("button")].filter((button) => button.dataset.keys);

/** The newest frame, until it is painted. @type {Extract<ToPage, { kind: "frame" }> | undefined} */
let frame;
let hasViewerEdits = false;

const hasEdits = () => editor.isAhead || hasViewerEdits;
const mayLeave = () => !hasEdits() || confirm("Drop your edits to this scene?");

function paint() {
  if (!frame) return;
  const { pixels, status } = frame;
  frame = undefined;
  const { width, height } = status;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
  showStatus(status);
}

/** @type {(status: Status) => void} */
function showStatus(status) {
  const { engine, cull, depth, paused } = status;
  /** @type {Record<string, boolean>} */
  const pressed = { cull, depth, paused, [engine ?? ""]: true };
  switches.filter((button) => button.ariaPressed).forEach((button) => (button.ariaPressed = `${!!pressed[button.id]}`));
  document.body.dataset.kind = status.stage ? "stage" : engine ? "world" : "stars";
  canvas.ariaBusy = String(!status.finished);
  byId("name", HTMLElement).textContent = status.name;
  byId("milliseconds", HTMLElement).textContent = status.milliseconds.toFixed(1);
  byId("triangles", HTMLElement).textContent = status.triangles.toLocaleString("en");
  byId("samples", HTMLElement).textContent = String(status.samples);
}

/** @type {(name: string) => void} */
function markDemo(name) {
  demoList.querySelectorAll("button").forEach((button) => (button.ariaPressed = `${button.textContent === name}`));
  history.replaceState(null, "", name ? `#${name}` : location.pathname);
}

/** @type {(name: string) => void} */
function openDemo(name) {
  markDemo(name);
  send({ kind: "demo", name });
}

/** @type {(files: FileList | null | undefined) => void} */
function openFiles(files) {
  if (!files?.length || !mayLeave()) return;
  markDemo("");
  send({ kind: "files", files: [...files] });
}

/** @type {(demos: { name: string, description: string }[]) => void} */
function start(demos) {
  for (const { name, description } of demos) {
    const button = Object.assign(withText("button", name), { title: description });
    button.addEventListener("click", () => mayLeave() && openDemo(name));
    demoList.append(button);
  }
  watchInput(canvas, send);
  openDemo((demos.find(({ name }) => location.hash === `#${name}`) ?? demos[0]).name);
}

/** @type {(name: string, bytes: Uint8Array<ArrayBuffer>) => void} */
function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(message: ToPage) => unknown} */
function follow(message) {
  switch (message.kind) {
    case "ready":
      return start(message.demos);
    case "opened":
    case "edited":
      hasViewerEdits = message.unsaved;
      return message.kind === "opened" ? editor.open(message) : editor.follow(message);
    case "refused":
      return editor.show(message.problems, "");
    case "download":
      return download(message.name, message.bytes);
    case "frame":
      hasViewerEdits = message.status.unsaved;
      if (!frame) requestAnimationFrame(paint);
      return (frame = message);
  }
}

worker.addEventListener("message", (event) => follow(event.data));
worker.addEventListener("error", () => {
  editor.show([{ message: "The renderer stopped. It needs a browser with WebAssembly SIMD.", isError: true }], "");
});

// A switch presses the keys that do the same on the picture.
for (const button of switches) {
  const names = button.dataset.keys?.split("+") ?? [];
  button.addEventListener("click", () => {
    press(...names);
    canvas.focus({ preventScroll: true });
  });
}

const chooser = byId("chooser", HTMLInputElement);
byId("open", HTMLElement).addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
  openFiles(chooser.files);
  chooser.value = "";
});
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") openFiles(event.dataTransfer.files);
  });
}
addEventListener("beforeunload", (event) => hasEdits() && event.preventDefault());
