// Joins the page's parts to the worker that draws.

import { address, draftAt, keepDraft, linkTo, linkedBy } from "./address.js";
import { Editor } from "./editor.js";
import { byId, withText } from "./elements.js";
import { choose, download, watchFiles } from "./files.js";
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

/** @type {(opening: Opening & { place?: string }) => void} */
function open(opening) {
  asked = { ...opening, serial: asked.serial + 1 };
  document.body.ariaBusy = "true";
  send({ kind: "open", cores: navigator.hardwareConcurrency, ...asked });
}

/** @type {(problems: Problem[]) => void} */
function fail(problems) {
  document.body.ariaBusy = "false";
  const lines = problems.slice(0, 3).map(({ file, line, message }) => [file, line, ` ${message}`].filter(Boolean).join(":"));
  notify(lines.join("\n").trim(), true);
}

/** @type {(error: Error) => void} */
const failWith = ({ message }) => fail([{ message, severity: "error" }]);

async function followAddress() {
  const place = address().includes("=") ? address() : address().toLowerCase() || demos[0].name;
  const [demo, draft] = [demos.find(({ name }) => name === place), draftAt(place)];
  /** @type {(main: string, content: Blob | string) => void} */
  const openText = (main, content) => {
    open({ files: new Map([[main, new Blob([content])]]), main, draft, place, isPlain: true });
  };
  const linked = await linkedBy(place);
  if (linked) return openText("linked.rt", linked);
  if (demo) return openText(`${demo.name}.rt`, demo.text);
  if (place === "new") return openText("new.rt", await (await fetch("new.rt")).blob());
  if (own?.place === place) return open({ ...own, draft });
  if (place.startsWith(OWN) && draft !== undefined) return openText(decodeURIComponent(place.slice(OWN.length)), draft);
  throw new Error(place.startsWith(OWN) ? "The page keeps no models, so open that file again." : `There is no demo “${place}”.`);
}

/** An address that leads nowhere gives way to what is on show, or to the first demo. */
function navigate() {
  followAddress().catch((error) => {
    history.replaceState(null, "", `#${shown?.place ?? demos[0].name}`);
    if (!shown) navigate();
    failWith(error);
  });
}

/** @type {(message: Extract<ToPage, { kind: "opened" }>) => void} */
function arrive(message) {
  const { serial, original, main } = message;
  // A later request is on its way, and no draft belongs to this one.
  const place = serial === asked.serial ? (asked.place ?? OWN + encodeURIComponent(main)) : undefined;
  if (shown) hideNotice();
  if (isExporting) notify("The picture was not finished, so its download is cancelled.");
  else if (asked.draft !== undefined && asked.draft !== original) notify("This is your draft. Revert brings the original back.");
  shown = place === undefined ? undefined : { place, original };
  if (place?.startsWith(OWN)) own = { ...asked, place };
  if (place && !asked.place && address() !== place) history.pushState(null, "", `#${place}`);
  demoList.querySelectorAll("a").forEach((link) => (link.ariaCurrent = link.hash === `#${place}` ? "page" : null));
  [document.body.ariaBusy, document.title, isExporting] = ["false", `${main} - Rushlight`, false];
  editor.open(message);
  canvas.focus({ preventScroll: true });
}

/** A visitor's own scene is kept even unchanged, since nothing else could bring it back. @type {(text?: string) => void} */
function noteText(text) {
  if (!shown) return;
  revertButton.hidden = text === shown.original;
  byId("share", HTMLButtonElement).disabled = text === undefined;
  const isKept = keepDraft(shown.place, revertButton.hidden && !shown.place.startsWith(OWN) ? undefined : text);
  if (!isKept && !revertButton.hidden) notify("This browser has no room for your draft. Download the scene to keep it.");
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
      document.body.ariaBusy = "false";
      return message.serial === asked.serial && choose(message.names, (main) => open({ ...asked, main }));
    case "failed":
      return fail(message.problems);
    case "download":
      return download(message.name, message.bytes);
    case "copy":
      return copy(message.text, `Copied ${message.text}`);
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
watchFiles((files) => {
  const mayLeave = () => !(hasEdits() && shown?.place.startsWith(OWN)) || confirm("Drop your edits to this scene?");
  files.then((files) => mayLeave() && open({ files }), failWith);
});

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
