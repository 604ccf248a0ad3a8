// The scene's text, its line numbers and its problems.

import { byId, withText } from "./elements.js";

/** @import { Problem } from "./messages.js" */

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
  hasTyping = false;

  /** @param {(text: string) => void} onChange */
  constructor(onChange) {
    this.#area.addEventListener("scroll", () => (this.#gutter.scrollTop = this.#area.scrollTop));
    this.#area.addEventListener("input", () => {
      this.hasTyping = true;
      this.#number();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => onChange(this.#area.value), TYPING_PAUSE);
    });
  }

  /** @param {string | undefined} text A model has none. */
  open(text) {
    this.hasTyping = false;
    this.#area.disabled = text === undefined;
    this.replace(text ?? "");
    this.#area.scrollTo(0, 0);
  }

  /** @param {string} text */
  replace(text) {
    clearTimeout(this.#timer);
    this.#area.value = text;
    this.#number();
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
