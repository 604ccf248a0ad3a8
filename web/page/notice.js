// A message that floats over the page, wherever that has been scrolled.

import { byId } from "./elements.js";

/** Milliseconds. An error stays until it is closed. */
const LIFETIME = 6000;

const notice = byId("notice", HTMLElement);
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

export function hideNotice() {
  clearTimeout(timer);
  notice.hidden = true;
}

/** @type {(text: string, isError?: boolean) => void} */
export function notify(text, isError = false) {
  clearTimeout(timer);
  byId("news", HTMLElement).textContent = text;
  notice.classList.toggle("failure", isError);
  notice.hidden = false;
  if (!isError) timer = setTimeout(hideNotice, LIFETIME);
}

/** Where the clipboard is refused, the text is shown to be copied by hand. @type {(text: string, done: string) => Promise<void>} */
export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    notify(done);
  } catch {
    prompt("Copy this:", text);
  }
}

byId("dismiss", HTMLElement).addEventListener("click", hideNotice);
