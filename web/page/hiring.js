// Starting and stopping helpers, for the worker that runs the viewer.

/** @type {Map<number, Worker>} */
const helpers = new Map();

/** @type {(id: number, port: MessagePort, onFailure: () => void) => void} */
export function hire(id, port, onFailure) {
  const helper = new Worker(new URL("helper.js", import.meta.url), { type: "module" });
  helper.addEventListener("error", (event) => {
    event.preventDefault();
    onFailure();
  });
  helper.postMessage(null, [port]);
  helpers.set(id, helper);
}

/** @type {(id: number) => void} */
export function fire(id) {
  helpers.get(id)?.terminate();
  helpers.delete(id);
}
