// The scene language for the editor: its colours, its completion and its help.

import { autocompletion } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { Decoration, MatchDecorator, ViewPlugin } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** @import { Completion, CompletionContext } from "@codemirror/autocomplete" */
/** @import { Extension, Text } from "@codemirror/state" */
/** @import { Block, Help, Sorts } from "./messages.js" */

const STATEMENTS = ["LET", "FOR", "IF", "ELSE", "END", "INCLUDE"];
/** A `#` before six hexadecimal digits starts a colour. */
const COMMENT = /^#(?![\da-f]{6}\b).*/i;

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "block" },
  { tag: tags.controlKeyword, class: "statement" },
  { tag: tags.propertyName, class: "key" },
  { tag: tags.number, class: "number" },
  { tag: tags.comment, class: "comment" },
]);

const swatches = new MatchDecorator({
  regexp: /(?<=[ \t](?:#|0x)?)[\da-f]{6}(?![\w.])/gi,
  decoration: ([digits]) => Decoration.mark({ attributes: { style: `box-shadow: 0 3px #${digits}` } }),
});

/** @type {(line: string) => string[]} */
const wordsOf = (line) => line.replace(/(^|\s)#(\s.*|$)/, "").trim().toUpperCase().split(/\s+/);

/** @type {(help: Help) => string} */
const explained = ({ meaning, usual }) => `${meaning}${usual && `. Default: ${usual}`}`;

export class Language {
  /** @type {Sorts<Block[]>} */
  #blocks;

  /** @param {Sorts<Block[]>} blocks */
  constructor(blocks) {
    this.#blocks = blocks;
  }

  /** @returns {Extension} */
  get extension() {
    const blocks = new Set([...this.#blocks.world, ...this.#blocks.stage].map(({ name }) => name));
    const tokens = StreamLanguage.define({
      languageData: { commentTokens: { line: "#" } },
      token(stream) {
        if (stream.eatSpace()) return null;
        const isFirst = !stream.string.slice(0, stream.pos).trim();
        if (stream.match(isFirst ? /^#.*/ : COMMENT)) return "comment";
        if (!isFirst && stream.match(/^((#|0x)?[\da-f]{6}\b|[\d.]+(e-?\d+)?)/i)) return "number";
        if (!stream.match(/^[\w/.-]+/)) stream.next();
        if (!isFirst) return null;
        const [word, ...values] = wordsOf(stream.string);
        if (STATEMENTS.includes(word)) return "controlKeyword";
        return blocks.has(word) && (word === "USE" || !values.length) ? "keyword" : "propertyName";
      },
    });
    const underlines = ViewPlugin.define(
      (view) => ({
        marks: swatches.createDeco(view),
        update(change) {
          this.marks = swatches.updateDeco(change, this.marks);
        },
      }),
      { decorations: ({ marks }) => marks },
    );
    const completion = autocompletion({ override: [(context) => this.#complete(context)], icons: false });
    return [tokens, syntaxHighlighting(colours), underlines, completion];
  }

  /** What a line's first word means. @type {(text: Text, line: number) => [string, string] | undefined} */
  helpAt(text, line) {
    const [{ block, helpOf }, [word, ...values]] = [this.#around(text, line), wordsOf(text.line(line).text)];
    if (word && word === block.name && (word === "USE" || !values.length)) return [word, `Its keys: ${block.keys.join(", ")}`];
    const help = helpOf(word);
    return help && [help.usage, explained(help)];
  }

  /**
   * The block that a line is in.
   * @param {Text} text
   * @param {number} line
   */
  #around(text, line) {
    const sort = /^\s*STAGE\s*(#.*)?$/im.test(text.toString()) ? "stage" : "world";
    const [globals, ...blocks] = this.#blocks[sort];
    let block;
    for (let number = line; number > 0 && !block; number--) {
      const [word, ...values] = wordsOf(text.line(number).text);
      block = blocks.find(({ name }) => name === word && (word === "USE") === values.length > 0);
    }
    const { name, keys } = block ?? globals;
    /** @type {(key: string) => Help | undefined} */
    const helpOf = (key) => MANUAL[sort][keys.includes(key) ? name : ""]?.[key];
    return { block: { name, keys }, blocks, globals, helpOf };
  }

  /** @param {CompletionContext} context */
  #complete({ state: { doc }, pos, explicit }) {
    const line = doc.lineAt(pos);
    const [, key, typed] = line.text.slice(0, pos - line.from).match(/^\s*(?:(\w+)\s+)?(\w*)$/) ?? [];
    if (typed === undefined || !(typed || key || explicit)) return null;
    const { block, blocks, globals, helpOf } = this.#around(doc, line.number - 1);
    /** @type {(boost: number) => (label: string) => Completion} */
    const keyOption = (boost) => (label) => {
      const help = helpOf(label);
      return { label, boost, detail: help?.usage.slice(label.length), info: help && explained(help) };
    };
    const named = [...doc.toString().matchAll(/^\s*NAME[ \t]+(\w+)/gim)].map(([, name]) => name);
    const values = /^(MATERIAL|USE)$/i.test(key) ? named : helpOf(key?.toUpperCase())?.choices;
    const options = key
      ? (values ?? []).map((label) => ({ label }))
      : [
          ...block.keys.map(keyOption(2)),
          ...blocks.map(({ name }) => ({ label: name, detail: "block", boost: 1 })),
          ...[...STATEMENTS, ...(block.name ? globals.keys : [])].map(keyOption(0)),
        ];
    // A word that is whole must not swallow the Enter after it.
    if (options.some(({ label }) => label.toUpperCase() === typed.toUpperCase())) return null;
    return { from: pos - typed.length, options };
  }
}
