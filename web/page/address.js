// Scenes in the page's address, and the drafts that are kept for each address.

/** A text, and what it was before any edit. @typedef {{ text: string, original: string }} Draft */

const LINK = "scene=";
/** Of a link's text, which a few bytes could otherwise make enormous. */
const MOST_LINKED_BYTES = 4e6;

/** What follows the `#`. */
export const address = () => location.hash.slice(1);

/** @type {(text: string) => Promise<string>} */
export async function linkTo(text) {
  const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const letters = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#${LINK}${letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, location.href).href;
}

/** The text that an address carries, if it is a link to one. @type {(place: string) => Promise<string | undefined>} */
export async function linkedBy(place) {
  if (!place.startsWith(LINK)) return undefined;
  let length = 0;
  const limit = new TransformStream({
    transform: (chunk, next) => ((length += chunk.length) > MOST_LINKED_BYTES ? next.error() : next.enqueue(chunk)),
  });
  try {
    const packed = Uint8Array.from(atob(place.slice(LINK.length).replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
    const text = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return await new Response(text).text();
  } catch {
    throw new Error(length > MOST_LINKED_BYTES ? "This link's scene is past the limit of 4 MB." : "This link is damaged or cut short.");
  }
}

/** @type {(place: string) => Draft | undefined} */
export function draftAt(place) {
  try {
    return JSON.parse(localStorage.getItem(`rushlight#${place}`) ?? "");
  } catch {
    // There is none, or the visitor's settings forbid storage.
    return undefined;
  }
}

/** With no draft, the old one is dropped. Returns whether there was room. @type {(place: string, draft?: Draft) => boolean} */
export function keepDraft(place, draft) {
  try {
    if (draft) localStorage.setItem(`rushlight#${place}`, JSON.stringify(draft));
    else localStorage.removeItem(`rushlight#${place}`);
    return true;
  } catch {
    return false;
  }
}
