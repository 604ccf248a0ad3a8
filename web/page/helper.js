// A worker that draws regions. It answers each order in turn, with the pixels or with nothing.

import { start } from "./program.js";

/** @import { Api, ToHelper } from "./messages.js" */

/** @type {Api} */
let api;
/** @type {InstanceType<Api["Helper"]> | undefined} */
let helper;
let queue = Promise.resolve();

/** @type {(message: ToHelper, port: MessagePort) => Promise<void>} */
async function follow(message, port) {
  switch (message.kind) {
    case "start":
      api = await start(message);
      return;
    case "supply":
      return message.files.forEach((content, name) => api.supply(name, content));
    case "open":
      helper?.free();
      helper = new api.Helper(message.main, [...message.files.keys()], [...message.files.values()]);
      return;
    case "order": {
      const pixels = helper?.draw(message.bytes);
      return port.postMessage(pixels, { transfer: pixels ? [pixels.buffer] : [] });
    }
  }
}

// The page sends only the port that leads to the viewer.
addEventListener("message", ({ ports: [port] }) => {
  port.onmessageerror = reportError;
  port.onmessage = ({ data }) => (queue = queue.then(() => follow(data, port)).catch(reportError));
});
