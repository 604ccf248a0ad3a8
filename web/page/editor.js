// The scene's text, with its problems and the selection's lines.

import { acceptCompletion, completionStatus } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";

import { byId, withText } from "./elements.js";
import { Language } from "./language.js";

/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { Block, Described, Problem, Send, Sorts } from "./messages.js" */

/** Milliseconds after the last keystroke. */
const TYPING_PAUSE = 200;

/** It marks a change that the viewer made, and so need not hear of. */
const fromViewer = Annotation.define();

export class Editor {
  #language = new Compartment();
  #access = new Compartment();
  #lock = new Compartment();
  #marks = new Compartment();
  #view;
  /** @type {Language | undefined} */
  #knowledge;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** What the worker has yet to be told of. */
  #unsent = { text: false, cursor: false };
  /** How many texts have been sent, and how many of them the worker has answered. */
  #sent = 0;
  #answered = 0;
  #markedLines = "";
  /** @type {Send} */
  #send;
  /** @type {(text?: string) => void} */
  #onText;

  /**
   * The viewer keeps the one history of typing and moves, so the editor has none.
   * @param {Send} send
   * @param {(text?: string) => void} onText It gets each new text. A model has none.
   */
  constructor(send, onText) {
    [this.#send, this.#onText] = [send, onText];
    const extensions = [
      lineNumbers(),
      EditorView.lineWrapping,
      indentUnit.of("\t"),
      keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab, ...defaultKeymap]),
      EditorView.theme({}, { dark: true }),
      EditorView.contentAttributes.of({ "aria-label": "The scene's text" }),
      EditorView.updateListener.of((update) => this.#notice(update)),
      EditorView.domEventHandlers({
        // The browser's own menu has undo and redo too.
        beforeinput: ({ inputType }) => {
          if (inputType.startsWith("history")) send({ kind: "command", name: inputType.slice(7).toLowerCase() });
          return inputType.startsWith("history");
        },
      }),
      [this.#language, this.#access, this.#lock, this.#marks].map((compartment) => compartment.of([])),
    ];
    this.#view = new EditorView({ parent: byId("text", HTMLElement), extensions });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Whether there is typing that the worker has not answered. */
  get isAhead() {
    return this.#unsent.text || this.#answered < this.#sent;
  }

  /** @param {Sorts<Block[]>} blocks */
  learn(blocks) {
    this.#knowledge = new Language(blocks);
    this.#view.dispatch({ effects: this.#language.reconfigure(this.#knowledge.extension) });
  }

  /** Sends any typing now, and then where the cursor is. */
  flush() {
    clearTimeout(this.#timer);
    const { text, cursor } = this.#unsent;
    this.#unsent = { text: false, cursor: false };
    if (text) this.#send({ kind: "text", text: this.text, revision: ++this.#sent });
    if (cursor) this.#send({ kind: "line", line: this.#cursorLine });
  }

  /** What is typed while another scene is on its way would land in that. @param {boolean} isLocked */
  lock(isLocked) {
    this.#view.dispatch({ effects: this.#lock.reconfigure(isLocked ? EditorState.readOnly.of(true) : []) });
  }

  /** Replaces the text, as if that were typed. @param {string} text */
  type(text) {
    this.#view.dispatch({ changes: difference(this.text, text) });
  }

  /** @param {Described} described */
  open(described) {
    this.#unsent = { text: false, cursor: false };
    const locks = [EditorState.readOnly.of(true), placeholder("A model has no text. ↓ Scene makes one.")];
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: described.text ?? "" },
      selection: { anchor: 0 },
      effects: this.#access.reconfigure(described.text === undefined ? locks : []),
      annotations: fromViewer.of(true),
    });
    this.#view.scrollDOM.scrollTo(0, 0);
    this.follow(described);
  }

  /** Takes the worker's text, unless more has been typed since. @param {Described} described */
  follow({ text, problems, main, revision }) {
    this.#answered = revision;
    if (this.isAhead) return;
    this.#view.dispatch({ changes: difference(this.text, text ?? ""), annotations: fromViewer.of(true) });
    this.#show(problems, main);
    this.#onText(text);
  }

  /** Marks the selection's block. If it was picked in the picture, the cursor goes there. @param {Uint32Array} lines */
  markLines(lines) {
    const { doc } = this.#view.state;
    if (this.isAhead || `${lines}` === this.#markedLines || lines[1] > doc.lines) return;
    this.#markedLines = `${lines}`;
    const [first = 1, last = 0] = lines;
    const starts = Array.from({ length: last - first + 1 }, (_, below) => doc.line(first + below).from);
    const marks = Decoration.set(starts.map((start) => Decoration.line({ class: "selected" }).range(start)));
    const isPicked = starts.length > 0 && !this.#view.hasFocus;
    this.#view.dispatch({
      effects: this.#marks.reconfigure(EditorView.decorations.of(marks)),
      selection: isPicked ? { anchor: starts[0] } : undefined,
      annotations: fromViewer.of(true),
    });
    // The editor's own way would scroll a phone's whole page, away from the picture.
    if (isPicked) this.#view.scrollDOM.scrollTo(0, this.#view.lineBlockAt(starts[0]).top - 60);
  }

  get #cursorLine() {
    return this.#view.state.doc.lineAt(this.#view.state.selection.main.head).number;
  }

  /** @param {ViewUpdate} update */
  #notice({ docChanged, selectionSet, transactions, state }) {
    if (!docChanged && !selectionSet) return;
    const [usage = "", meaning = ""] = this.#knowledge?.helpAt(state.doc, this.#cursorLine) ?? [];
    byId("meaning", HTMLElement).replaceChildren(...(usage ? [withText("b", usage), meaning] : []));
    if (docChanged) {
      this.#markedLines = "";
      this.#view.dispatch({ effects: this.#marks.reconfigure([]) });
    }
    if (transactions.some((transaction) => transaction.annotation(fromViewer))) return;
    if (docChanged) this.#onText(this.text);
    this.#unsent = { text: this.#unsent.text || docChanged, cursor: this.#view.hasFocus };
    this.#flushSoon();
  }

  /** A word that is still being completed would only be a mistake. */
  #flushSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (completionStatus(this.#view.state) ? this.#flushSoon() : this.flush()), TYPING_PAUSE);
  }

  /**
   * @param {Problem[]} problems
   * @param {string} main The name of the file that is being edited.
   */
  #show(problems, main) {
    const { state } = this.#view;
    /** @type {import("@codemirror/lint").Diagnostic[]} */
    const diagnostics = [];
    const items = problems.map(({ file, line, message, severity }) => {
      const isHere = line && line <= state.doc.lines && file?.split("/").at(-1) === main;
      const item = withText("button", message, severity);
      item.prepend(withText("b", isHere ? `Line ${line}` : [file, line].filter(Boolean).join(":")));
      if (isHere) {
        const { from, to, text } = state.doc.line(line);
        const tone = /** @type {"error" | "warning" | "hint"} */ (severity);
        diagnostics.push({ from: from + Math.max(text.search(/\S/), 0), to, message, severity: tone });
        item.addEventListener("click", () => this.#select(line));
      }
      return item;
    });
    byId("problems", HTMLElement).replaceChildren(...items);
    // The list may have grown over the cursor's line.
    this.#view.dispatch(setDiagnostics(state, diagnostics), { scrollIntoView: this.#view.hasFocus && items.length > 0 });
  }

  /** @param {number} line */
  #select(line) {
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  }
}

/** The one change that makes a text into another, and leaves their common ends. @type {(old: string, text: string) => import("@codemirror/state").ChangeSpec} */
function difference(old, text) {
  let [start, tail] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (start < shorter && old[start] === text[start]) start++;
  while (start + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: start, to: old.length - tail, insert: text.slice(start, text.length - tail) };
}
