// Runs the viewer, off the page's thread.

import { candidatesAmong } from "./candidates.js";
import { Crew } from "./crew.js";
import { compile, fetched, start, taken } from "./program.js";

/** @import { Api, Build, Contents, Problem, ToPage, ToWorker } from "./messages.js" */
/** @typedef {{ build: Build, api: Api, crew: Crew, supplied: Set<string> }} Running */

const WEIGHTS = "denoiser.bin";

/** The program that opens the next scene, and the scene on show with the program that opened it. @type {Running} */
let running;
/** @type {(Running & { session: InstanceType<Api["Session"]> }) | undefined} */
let shown;
/** @type {string[]} */
let art = [];
/** @type {Extract<ToWorker, { kind: "resize" }> | undefined} */
let size;
/** That of the latest text from the page, and what the page was last told. */
let [revision, described] = [0, ""];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
/** @type {"unasked" | "coming" | "settled"} */
let weights = "unasked";

// A message to ourselves lets waiting input in first, without a timer's least delay.
const wakeUp = new MessageChannel();
let isAwake = false;
wakeUp.port1.onmessage = update;

/** @type {(message: ToPage, transfer?: Transferable[]) => void} */
const tell = (message, transfer = []) => postMessage(message, { transfer });

/** A session that cannot open throws its problems. @type {(error: unknown) => void} */
function fail(error) {
  /** @type {Problem[]} */
  const problems = Array.isArray(error) ? error.map(taken) : [{ message: /** @type {Error} */ (error).message, severity: "error" }];
  tell({ kind: "failed", problems });
}

function wake() {
  clearTimeout(timer);
  if (!isAwake) wakeUp.port2.postMessage(null);
  isAwake = true;
}

function update() {
  isAwake = false;
  if (!shown) return;
  const { session, crew } = shown;
  if (weights !== "coming") crew.feed();
  const pixels = /** @type {Uint8ClampedArray<ArrayBuffer> | undefined} */ (session.update());
  if (pixels) {
    const status = taken(session.status());
    tell({ kind: "frame", pixels, status }, [pixels.buffer]);
    if (status.engine === "path" && weights === "unasked") fetchWeights(shown);
  }
  if (weights !== "coming") crew.feed();
  for (let handout; (handout = session.nextHandout()); handout.free()) {
    const [name, bytes] = [handout.name, new Uint8Array(handout.bytes)];
    tell(name ? { kind: "download", name, bytes } : { kind: "copy", text: new TextDecoder().decode(bytes) });
  }
  const delay = session.delay();
  if (delay === undefined) return;
  if (delay > 0) timer = setTimeout(wake, Math.ceil(delay));
  else wake();
}

/** @type {(to: Running) => Promise<void>} */
async function fetchWeights(to) {
  weights = "coming";
  await supply(to, [WEIGHTS]).catch(fail);
  weights = to.api === shown?.api ? "settled" : "unasked";
  wake();
}

/** Fetches those of these files that a program lacks. @type {(to: Running, names: string[]) => Promise<void>} */
async function supply({ api, crew, supplied }, names) {
  const missing = names.filter((name) => !supplied.has(name));
  if (!missing.length) return;
  const files = new Map(await Promise.all(missing.map(async (name) => /** @type {const} */ ([name, await fetched(name)]))));
  files.forEach((content, name) => (api.supply(name, content), supplied.add(name)));
  crew.supply(files);
}

/** The demos' art that a text names. A map needs its tiles too. @type {(text: string) => string[]} */
const artOf = (text) => art.filter((name) => text.includes(name.replace(/(-normal)?\.\w+$/, "")));

/** @type {(build: Build) => Promise<void>} */
async function run(build) {
  const program = await compile(build);
  running = { build, api: await start(program), crew: new Crew(program, wake), supplied: new Set() };
}

/** The text, its problems and whether it is saved. @type {(session: InstanceType<Api["Session"]>) => import("./messages.js").Described} */
function description(session) {
  const { name, unsaved } = taken(session.status());
  return { text: session.text(), problems: session.problems().map(taken), main: name, unsaved, revision };
}

/** @type {(opening: Extract<ToWorker, { kind: "open" }>) => Promise<void>} */
async function open({ files, main, draft, isPlain, serial, cores }) {
  if (!isPlain && running.build === "lean") await run("full");
  const candidates = main ? [main] : await candidatesAmong(files, running.api);
  if (candidates.length > 1) return tell({ kind: "choose", serial, names: candidates });
  [main] = candidates;
  if (!main) throw new Error("None of these is a scene or a model. Open pictures together with what uses them.");

  /** @type {Contents} */
  const contents = new Map();
  for (const [name, file] of files) contents.set(name, new Uint8Array(await file.arrayBuffer()));
  if (!running.api.isModel(main)) await supply(running, artOf(`${await files.get(main)?.text()}\n${draft}`));
  const session = new running.api.Session(main, [...contents.keys()], [...contents.values()]);
  const original = session.text();
  if (draft !== undefined) session.setText(draft);
  if (size) session.resize(size.width, size.height, size.scale);

  if (shown?.crew !== running.crew) shown?.crew.dismiss();
  shown?.session.free();
  shown = { ...running, session };
  if (weights === "settled") weights = "unasked";
  running.crew.serve(session, { main, files: contents, cores });
  described = JSON.stringify(description(session));
  tell({ kind: "opened", serial, original, ...description(session) });
}

/** @type {(message: ToWorker) => Promise<void>} */
async function follow(message) {
  if (message.kind === "open") return open(message);
  if (message.kind === "resize") size = message;
  if (message.kind === "text") revision = message.revision;
  if (!shown) return;
  const { session } = shown;
  switch (message.kind) {
    case "resize":
      return session.resize(message.width, message.height, message.scale);
    case "point":
      return session.point(message.x, message.y);
    case "scroll":
      return session.scroll(message.clicks);
    case "line":
      return session.selectLine(message.line);
    case "helperFailed":
      return shown.crew.dismiss();
    case "text":
      await supply(shown, artOf(message.text)).catch(fail);
      session.setText(message.text);
      break;
    case "key":
      session.key(message.name, message.code ?? "", message.isDown);
      break;
    case "command":
      session.command(message.name);
      break;
    default:
      session[message.kind]();
  }
  const now = description(session);
  if (described !== (described = JSON.stringify(now))) tell({ kind: "edited", ...now });
}

async function begin() {
  await run("lean");
  const { api } = running;
  const [demos, [world, stage]] = [api.demos().map(taken), [false, true].map((sort) => api.blocks(sort).map(taken))];
  art = [...new Set(demos.flatMap((demo) => demo.art))];
  tell({ kind: "ready", demos, blocks: { world, stage } });
}

// Messages take their turns, since some wait for downloads.
let queue = begin().catch(fail);
addEventListener("message", (event) => (queue = queue.then(() => follow(event.data)).catch(fail).then(wake)));
