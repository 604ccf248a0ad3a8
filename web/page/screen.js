// The picture, and the switches, figures and help that follow it.

import { byId, withText } from "./elements.js";

/** @import { Status, ToPage } from "./messages.js" */

export const canvas = byId("picture", HTMLCanvasElement);
const [help, exportButton] = [byId("keys", HTMLElement), byId("export", HTMLButtonElement)];
const exportLabel = exportButton.textContent;

/** The newest frame, until it is painted. @type {Extract<ToPage, { kind: "frame" }> | undefined} */
let frame;

/** @type {(newest: Extract<ToPage, { kind: "frame" }>) => void} */
export function showFrame(newest) {
  if (!frame) requestAnimationFrame(paint);
  frame = newest;
}

export function toggleHelp(isShown = Boolean(help.hidden)) {
  help.hidden = !isShown;
  byId("help", HTMLElement).ariaPressed = String(isShown);
}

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
function showStatus({ kind, engine, switches, bindings, selection, exported, ...status }) {
  for (const button of document.querySelectorAll("[data-command][aria-pressed]")) {
    button.ariaPressed = String(button.id === engine || switches.includes(button.id));
  }
  if (document.body.dataset.kind !== kind) {
    byId("bindings", HTMLElement).replaceChildren(...bindings.map((words, at) => withText(at % 2 ? "dd" : "dt", words)));
  }
  document.body.dataset.kind = kind;
  byId("denoise", HTMLButtonElement).disabled = engine !== "path";
  byId("edits", HTMLElement).hidden = selection === undefined;
  canvas.ariaBusy = String(!status.finished);
  exportButton.textContent = exported === undefined ? exportLabel : `${Math.floor(exported * 100)}%`;
  exportButton.style.setProperty("--done", `${(exported ?? 0) * 100}%`);
  byId("name", HTMLElement).textContent = status.name;
  byId("milliseconds", HTMLElement).textContent = status.milliseconds.toFixed(1);
  byId("triangles", HTMLElement).textContent = status.triangles.toLocaleString("en");
  byId("samples", HTMLElement).textContent = String(status.samples);
}
