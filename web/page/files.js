// Files that come into the page, and go out of it.

import { byId, withText } from "./elements.js";

const MOST_FILES = 10_000;

/** @type {(entry: FileSystemEntry, found: Map<string, Blob>) => Promise<void>} */
async function gather(entry, found) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    if (found.set(entry.fullPath.slice(1), file).size > MOST_FILES) throw new Error("That is past the limit of 10,000 files.");
  } else if (!entry.name.startsWith(".")) {
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** A folder is listed in batches, of which the last is empty. @type {() => Promise<FileSystemEntry[]>} */
    const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch; (batch = await next()).length; ) {
      for (const inner of batch) await gather(inner, found);
    }
  }
}

/** @type {(transfer: DataTransfer) => Promise<Map<string, Blob>>} */
async function dropped(transfer) {
  /** @type {Map<string, Blob>} */
  const found = new Map();
  // A drop's items are gone once its event has been handled.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await gather(entry, found);
    else if (file) found.set(file.name, file);
  }
  return found;
}

/** @type {(take: (files: Promise<Map<string, Blob>>) => void) => void} */
export function watchFiles(take) {
  const chooser = byId("chooser", HTMLInputElement);
  byId("open", HTMLElement).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) take(Promise.resolve(new Map([...chooser.files].map((file) => [file.name, file]))));
    chooser.value = "";
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    /** @type {(event: DragEvent) => void} */
    const follow = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // The editor would otherwise paste the file in.
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take(dropped(event.dataTransfer));
    };
    document.addEventListener(type, follow, { capture: true });
  }
}

/** Asks which of these to open. @type {(names: string[], then: (name: string) => void) => void} */
export function choose(names, then) {
  const buttons = names.map((name) => Object.assign(withText("button", name), { onclick: () => then(name) }));
  byId("choices", HTMLElement).replaceChildren(...buttons);
  byId("choice", HTMLDialogElement).showModal();
}

/** @type {(name: string, bytes: Uint8Array<ArrayBuffer>) => void} */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
