// The scene's text, its line numbers and its problems.

import { byId, withText } from "./elements.js";
import { shortcutOf } from "./input.js";

/** @import { Described, Problem, Send } from "./messages.js" */

/** Milliseconds after the last keystroke. */
const TYPING_PAUSE = 200;

export class Editor {
  #area = byId("text", HTMLTextAreaElement);
  #gutter = byId("gutter", HTMLElement);
  #list = byId("problems", HTMLElement);
  /** Those that have a line in this text. @type {Problem[]} */
  #marks = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** How many texts have been sent, and how many of them the worker has answered. */
  #sent = 0;
  #answered = 0;
  #send;

  /**
   * @param {Send} send
   * @param {(...names: string[]) => void} press It presses keys on the picture, where the one history is kept.
   */
  constructor(send, press) {
    this.#send = send;
    this.#area.addEventListener("scroll", () => (this.#gutter.scrollTop = this.#area.scrollTop));
    this.#area.addEventListener("input", () => {
      this.#number();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.flush(), TYPING_PAUSE);
    });
    this.#area.addEventListener("keydown", (event) => {
      const letter = shortcutOf(event);
      if (!letter) return;
      event.preventDefault();
      press("Control", letter === "z" && event.shiftKey ? "y" : letter);
    });
    // The browser's own menu has undo and redo too.
    this.#area.addEventListener("beforeinput", (event) => {
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      press("Control", event.inputType === "historyUndo" ? "z" : "y");
    });
  }

  /** Whether there is typing that the worker has not answered. */
  get isAhead() {
    return this.#timer !== undefined || this.#answered < this.#sent;
  }

  /** Sends any typing now. */
  flush() {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#send({ kind: "text", text: this.#area.value, revision: ++this.#sent });
  }

  /** @param {Described} described */
  open(described) {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#area.disabled = described.text === undefined;
    this.#area.value = described.text ?? "";
    this.#area.scrollTo(0, 0);
    this.follow(described);
  }

  /**
   * Takes the worker's text, unless more has been typed since.
   * @param {Described} described
   */
  follow({ text = "", problems, main, revision }) {
    this.#answered = revision;
    if (!this.isAhead && text !== this.#area.value) this.#replace(text);
    this.show(problems, main);
  }

  /**
   * Replaces only what differs, and leaves the caret after that.
   * @param {string} text
   */
  #replace(text) {
    const old = this.#area.value;
    let [start, tail] = [0, 0];
    const shorter = Math.min(old.length, text.length);
    while (start < shorter && old[start] === text[start]) start++;
    while (start + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.#area.setRangeText(text.slice(start, text.length - tail), start, old.length - tail, "end");
  }

  /**
   * @param {Problem[]} problems
   * @param {string} main The name of the file that is being edited.
   */
  show(problems, main) {
    this.#marks = problems.filter(({ file, line }) => line && file === main);
    const items = problems.map((problem) => {
      const isHere = this.#marks.includes(problem);
      const place = isHere ? `Line ${problem.line}` : [problem.file, problem.line].filter(Boolean).join(":");
      const item = withText("button", problem.message, problem.isError ? "error" : "warning");
      item.prepend(withText("b", place));
      if (isHere) item.addEventListener("click", () => this.#select(problem.line ?? 1));
      return item;
    });
    this.#list.replaceChildren(...items);
    this.#number();
  }

  #number() {
    const numbers = this.#area.value.split("\n").map((_, before) => {
      const mark = this.#marks.find(({ line }) => line === before + 1);
      return withText("div", String(before + 1), mark && (mark.isError ? "error" : "warning"));
    });
    this.#gutter.replaceChildren();
    numbers.forEach((number) => this.#gutter.append(number));
    this.#gutter.scrollTop = this.#area.scrollTop;
  }

  /** @param {number} line */
  #select(line) {
    const lines = this.#area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, earlier) => length + earlier.length + 1, 0);
    this.#area.focus();
    this.#area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.#area.scrollTop = (this.#area.scrollHeight * line) / lines.length - this.#area.clientHeight / 2;
  }
}
