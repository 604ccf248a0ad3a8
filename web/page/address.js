// Scenes in the page's address, and the drafts that are kept for each address.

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

/** @type {(place: string) => string | undefined} */
export function draftAt(place) {
  try {
    return localStorage.getItem(`rushlight#${place}`) ?? undefined;
  } catch {
    // The visitor's settings forbid storage.
    return undefined;
  }
}

/** Without a text, the draft is dropped. Returns whether there was room. @type {(place: string, text?: string) => boolean} */
export function keepDraft(place, text) {
  try {
    if (text === undefined) localStorage.removeItem(`rushlight#${place}`);
    else localStorage.setItem(`rushlight#${place}`, text);
    return true;
  } catch {
    return false;
  }
}
