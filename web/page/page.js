// Joins the page's parts to the worker that draws.

import { address, draftAt, keepDraft, linkTo, linkedBy } from "./address.js";
import { Editor } from "./editor.js";
import { byId, withText } from "./elements.js";
import { choose, download, watchFiles } from "./files.js";
import { fire, hire } from "./hiring.js";
import { watchInput } from "./input.js";
import { copy, hideNotice, notify } from "./notice.js";
import { canvas, showFrame, toggleHelp } from "./screen.js";

/** @import { Demo, Opening, Problem, Send, ToPage } from "./messages.js" */

/** The start of the address of a visitor's own files. */
const OWN = "file=";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
/** @type {Send} */
const send = (message) => {
  // Whatever may change or save the scene must come after all that has been typed.
  if (message.kind === "key" || message.kind === "command" || message.kind === "open") editor.flush();
  worker.postMessage(message);
};
const editor = new Editor(send, noteText);
const [demoList, revertButton] = [byId("demos", HTMLElement), byId("revert", HTMLElement)];

/** @type {Demo[]} */
let demos = [];
/** What was last asked for. Without a `place`, it is files that have just come. @type {Opening & { place?: string, serial: number }} */
let asked = { files: new Map(), serial: 0 };
/** What is on show, and its text before any edit. @type {{ place: string, original?: string } | undefined} */
let shown;
/** The visitor's own files, for the way back to them. @type {(Opening & { place: string }) | undefined} */
let own;
let [hasViewerEdits, isExporting] = [false, false];

const hasEdits = () => editor.isAhead || hasViewerEdits;

/** @type {(isLoading: boolean) => void} */
function showLoading(isLoading) {
  document.body.ariaBusy = String(isLoading);
  editor.lock(isLoading);
}

/** @type {(opening: Opening & { place?: string }) => void} */
function open(opening) {
  asked = { ...opening, serial: asked.serial + 1 };
  showLoading(true);
  send({ kind: "open", cores: navigator.hardwareConcurrency, ...asked });
}

/** @type {(problems: Problem[]) => void} */
function fail(problems) {
  showLoading(false);
  const lines = problems.slice(0, 3).map(({ file, line, message }) => [file, line, ` ${message}`].filter(Boolean).join(":"));
  notify(lines.join("\n").trim(), true);
}

/** @type {(error: Error) => void} */
const failWith = ({ message }) => fail([{ message, severity: "error" }]);

/** What the address names. @type {(place: string) => Promise<Opening>} */
async function openingAt(place) {
  const [demo, draft, linked] = [demos.find(({ name }) => name === place), draftAt(place), await linkedBy(place)];
  /** @type {(main: string, text: string) => Opening} */
  const plain = (main, text) => ({ files: new Map([[main, new Blob([text])]]), main, draft: draft?.text, isPlain: true });
  if (linked !== undefined) return plain("linked.rt", linked);
  if (demo) return plain(`${demo.name}.rt`, demo.text);
  if (place === "new") return plain("new.rt", await (await fetch("new.rt")).text());
  if (!place.startsWith(OWN)) throw new Error(`There is no demo “${place}”.`);
  if (own?.place === place) return { ...own, draft: draft?.text };
  if (draft) return plain(decodeURIComponent(place.slice(OWN.length)), draft.original);
  throw new Error("The page keeps no models, so open that file again.");
}

/** An address that leads nowhere gives way to what is on show, or to the first demo. */
async function navigate() {
  const wanted = address();
  const place = wanted.includes("=") ? wanted : wanted.toLowerCase() || demos[0].name;
  try {
    const opening = await openingAt(place);
    if (address() === wanted) open({ ...opening, place });
  } catch (error) {
    history.replaceState(null, "", `#${shown?.place ?? demos[0].name}`);
    failWith(/** @type {Error} */ (error));
    if (!shown) navigate();
  }
}

/** @type {(message: Extract<ToPage, { kind: "opened" }>) => void} */
function arrive(message) {
  const { serial, original, main } = message;
  if (shown) hideNotice();
  if (isExporting) notify("The picture was not finished, so its download is cancelled.");
  [shown, isExporting] = [undefined, false];
  editor.open(message);
  // A later request is on its way, and no draft belongs to this one.
  if (serial !== asked.serial) return;

  const place = asked.place ?? OWN + encodeURIComponent(main);
  const draft = draftAt(place);
  shown = { place, original };
  if (place.startsWith(OWN)) own = { ...asked, place };
  if (!asked.place && address() !== place) history.pushState(null, "", `#${place}`);
  demoList.querySelectorAll("a").forEach((link) => (link.ariaCurrent = link.hash === `#${place}` ? "page" : null));
  document.title = `${main} - Rushlight`;
  showLoading(false);
  // The address of files that have just come is known only now.
  if (!asked.place && original !== undefined && draft && draft.text !== draft.original) editor.type(draft.text);
  noteText(original === undefined ? undefined : editor.text);
  if (!revertButton.hidden) notify("This is your draft. Revert brings the original back.");
  canvas.focus({ preventScroll: true });
}

/** A visitor's own scene is kept even unchanged, since nothing else could bring it back. @type {(text?: string) => void} */
function noteText(text) {
  if (!shown) return;
  const { place, original } = shown;
  revertButton.hidden = text === original;
  byId("share", HTMLButtonElement).disabled = text === undefined;
  if (text === undefined || original === undefined) return;
  const isKept = keepDraft(place, text === original && !place.startsWith(OWN) ? undefined : { text, original });
  if (!isKept && text !== original) notify("This browser has no room for your draft. Download the scene to keep it.");
}

/** @type {(message: ToPage) => unknown} */
function follow(message) {
  switch (message.kind) {
    case "ready":
      demos = message.demos;
      for (const { name, description } of demos) {
        demoList.append(Object.assign(withText("a", name), { href: `#${name}`, title: description }));
      }
      editor.learn(message.blocks);
      addEventListener("hashchange", navigate);
      return navigate();
    case "opened":
    case "edited":
      hasViewerEdits = message.unsaved;
      return message.kind === "opened" ? arrive(message) : editor.follow(message);
    case "choose":
      showLoading(false);
      return message.serial === asked.serial && choose(message.names, (main) => open({ ...asked, main }));
    case "failed":
      return fail(message.problems);
    case "download":
      return download(message.name, message.bytes);
    case "copy":
      return copy(message.text, `Copied ${message.text}`);
    case "hire":
      return hire(message.id, message.port, () => send({ kind: "helperFailed" }));
    case "fire":
      return fire(message.id);
    case "frame":
      [hasViewerEdits, isExporting] = [message.status.unsaved, message.status.exported !== undefined];
      editor.markLines(message.status.lines);
      return showFrame(message);
  }
}

worker.addEventListener("message", (event) => follow(event.data));
worker.addEventListener("error", ({ message }) => {
  const cause = message ? `The renderer stopped: ${message}.` : "The renderer's script could not be downloaded.";
  fail([{ message: `${cause} Reload to try again; your text is kept.`, severity: "error" }]);
});
watchInput(canvas, send, toggleHelp);
watchFiles((coming) => coming.then((files) => open({ files }), failWith));

for (const button of document.querySelectorAll("[data-command]")) {
  button.addEventListener("click", () => {
    send({ kind: "command", name: button.id });
    canvas.focus({ preventScroll: true });
  });
}
byId("help", HTMLElement).addEventListener("click", () => (toggleHelp(), canvas.focus({ preventScroll: true })));
revertButton.addEventListener("click", () => editor.type(shown?.original ?? ""));
byId("share", HTMLElement).addEventListener("click", async () => {
  const lack = shown?.place === own?.place && (own?.files.size ?? 0) > 1 ? " It lacks your other files." : "";
  copy(await linkTo(editor.text), `Copied a link that carries this text.${lack}`);
});
addEventListener("beforeunload", (event) => hasEdits() && event.preventDefault());
