// Which of several files a visitor may mean to open.

/** @import { Api } from "./messages.js" */

/** RT's own scenes have no extension, so they are known by a block's name that stands alone on a line. */
const BLOCK_LINE = /^\s*(CAMERA|LIGHT|PRIMITIVE|OBJECT|STAGE|STARFIELD)\s*(#.*)?$/im;
const SNIFFED_BYTES = 65_536;

/**
 * The scenes among them, or else the models that can be read, or else any model.
 * @type {(files: Map<string, Blob>, api: Api) => Promise<string[]>}
 */
export async function candidatesAmong(files, api) {
  const names = [...files.keys()].filter((name) => !/(^|\/)\./.test(name)).sort();
  const scenes = [];
  for (const name of names) {
    const mayBeScene = /(^|\/)[^./]*(\.txt)?$/i.test(name);
    const start = mayBeScene ? await files.get(name)?.slice(0, SNIFFED_BYTES).text() : "";
    if (/\.rt$/i.test(name) || BLOCK_LINE.test(start ?? "")) scenes.push(name);
  }
  if (scenes.length) return scenes;
  const models = names.filter(api.isModel);
  const readable = models.filter(api.isReadable);
  return readable.length ? readable : models.slice(0, 1);
}
