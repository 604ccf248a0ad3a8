// The helpers, which draw regions for the viewer on the other cores.

/** @import { Api, Contents, Program, ToHelper, ToPage } from "./messages.js" */
/** @typedef {{ ticket: number, bytes: Uint8Array }} Order */
/** @typedef {{ id: number, port: MessagePort, orders: Order[], busySince: number }} Member */

/** With a second order at hand, a helper never waits for the viewer. */
const ORDERS_AT_HAND = 2;
/** Milliseconds. A helper that spends longer on a picture that nobody wants is replaced, as it cannot be interrupted. */
const PATIENCE = 1000;
/** Each helper has a copy of the scene, so large files get fewer. */
const MOST_COPIED_BYTES = 256e6;

/** How many helpers have been started, by any crew. */
let hired = 0;

/** @type {(member: Member) => void} */
function fire({ id, port }) {
  port.close();
  postMessage(/** @satisfies {ToPage} */ ({ kind: "fire", id }));
}

export class Crew {
  /** @type {Member[]} */
  #members = [];
  /** @type {InstanceType<Api["Session"]> | undefined} */
  #session;
  /** What a new helper must be told. @type {ToHelper[]} */
  #briefing;
  /** @type {ToHelper | undefined} */
  #scene;
  #wanted = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #onNews;

  /**
   * @param {Program} program
   * @param {() => void} onNews It is called when the viewer should be updated.
   */
  constructor(program, onNews) {
    this.#briefing = [{ kind: "start", ...program }];
    this.#onNews = onNews;
  }

  /** @param {Contents} files */
  supply(files) {
    this.#briefing.push({ kind: "supply", files });
    this.#members.forEach(({ port }) => port.postMessage(this.#briefing.at(-1)));
  }

  /**
   * @param {InstanceType<Api["Session"]>} session
   * @param {{ main: string, files: Contents, cores: number }} opened
   */
  serve(session, { main, files, cores }) {
    const bytes = [...files.values()].reduce((sum, content) => sum + content.length, 0);
    [this.#session, this.#scene] = [session, { kind: "open", main, files }];
    this.#wanted = Math.min(cores, Math.floor(MOST_COPIED_BYTES / bytes));
    this.#members.splice(this.#wanted).forEach(fire);
    this.#members.forEach(({ port }) => port.postMessage(this.#scene));
    session.useHelpers(this.#wanted);
  }

  /** Gives work to every helper that has room for it. A helper is started when it first gets some. */
  feed() {
    clearTimeout(this.#timer);
    this.#members.forEach((member, number) => {
      const [current, ...later] = member.orders;
      if (!current || this.#session?.wants(current.ticket)) return;
      if (performance.now() < member.busySince + PATIENCE) {
        this.#timer = setTimeout(this.#onNews, PATIENCE / 4);
        return;
      }
      fire(member);
      this.#members[number] = this.#hire();
      later.filter(({ ticket }) => this.#session?.wants(ticket)).forEach((order) => this.#give(number, order));
    });
    for (let held = 0; held < ORDERS_AT_HAND; held++) {
      for (let number = 0; number < this.#wanted; number++) {
        const order = (this.#members[number]?.orders.length ?? 0) <= held && this.#session?.nextOrder(number);
        if (!order) continue;
        this.#give(number, { ticket: order.ticket, bytes: order.bytes });
        order.free();
      }
    }
  }

  /** The viewer draws by itself until the next scene. */
  dismiss() {
    this.#members.splice(0).forEach(fire);
    this.#wanted = 0;
    this.#session?.useHelpers(0);
    this.#onNews();
  }

  /** @type {(number: number, order: Order) => void} */
  #give(number, order) {
    const member = (this.#members[number] ??= this.#hire());
    if (member.orders.push(order) === 1) member.busySince = performance.now();
    member.port.postMessage({ kind: "order", bytes: order.bytes });
  }

  /** The page starts the worker, since Firefox can hang when one worker starts others. */
  #hire() {
    const { port1: port, port2: theirs } = new MessageChannel();
    /** @type {Member} */
    const member = { id: hired++, port, orders: [], busySince: 0 };
    postMessage(/** @satisfies {ToPage} */ ({ kind: "hire", id: member.id, port: theirs }), { transfer: [theirs] });
    [...this.#briefing, this.#scene].forEach((message) => port.postMessage(message));
    port.onmessage = ({ data: pixels }) => {
      const order = member.orders.shift();
      member.busySince = performance.now();
      if (order && this.#session?.wants(order.ticket)) {
        if (pixels) this.#session.deliver(order.ticket, pixels);
        else this.dismiss();
      }
      this.#onNews();
    };
    return member;
  }
}
