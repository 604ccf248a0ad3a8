// Reads the editor's help from the manual's tables of keys, so that it is written only once.

import { readFile } from "node:fs/promises";

/** @import { Help, Manual } from "./page/messages.js" */

/** For headings that are not a block's name: the blocks whose keys their tables describe. @type {Record<string, string[]>} */
const BLOCKS_UNDER = {
  "Global settings": [""],
  "Names and loops": [""],
  Patterns: ["MATERIAL"],
  Groups: ["GROUP", "UNION", "INTERSECTION", "DIFFERENCE", "USE"],
  Keys: ["STARFIELD"],
};

/** @type {(cell: string) => string} */
const plain = (cell) => cell.replaceAll(/\[(.*?)\]\(.*?\)/g, "$1").replaceAll(/[`*]| ?†/g, "").trim();
/** @type {(cell: string) => string[]} */
const quoted = (cell) => [...cell.matchAll(/`(.*?)`/g)].map(([, words]) => words);

/** @type {(...pages: string[]) => Promise<Record<string, Record<string, Help>>>} */
async function tablesOf(...pages) {
  /** @type {Record<string, Record<string, Help>>} */
  const tables = {};
  const texts = await Promise.all(pages.map((page) => readFile(new URL(`../docs/${page}.md`, import.meta.url), "utf8")));
  for (const section of texts.flatMap((text) => text.split(/^##+ /m))) {
    const [heading, ...lines] = section.split(/\r?\n/);
    const blocks = BLOCKS_UNDER[plain(heading)] ?? plain(heading).match(/^[A-Z]+$/) ?? [];
    const rows = lines.filter((line, number) => line.startsWith("| `") && !lines[number + 1]?.startsWith("|---"));
    for (const row of rows.map((line) => line.split(/(?<!\\)\|/).map((cell) => cell.replaceAll("\\|", "|")))) {
      const [names, meaning, usual] = [quoted(row[1]), row.at(-2) ?? "", row.length > 4 ? plain(row[2]) : ""];
      for (const table of blocks.map((block) => (tables[block] ??= {}))) {
        // The rows of a second table are the values of TYPE.
        table.TYPE?.choices.push(...names.filter((name) => /^[a-z_]+$/.test(name)));
        for (const usage of names.filter((name) => /^[A-Z]/.test(name))) {
          const [key] = usage.split(" ");
          const listed = /^(TYPE|PATTERN)$/.test(key) ? quoted(meaning).filter((word) => /^[a-z]+$/.test(word)) : [];
          const choices = usage.match(/\w+(\|\w+)+/)?.[0].split("|") ?? listed;
          table[key] = { usage, meaning: plain(meaning), usual, choices };
        }
      }
    }
  }
  return tables;
}

/** @type {() => Promise<Manual>} */
export const readManual = async () => ({
  world: await tablesOf("scene-language", "scene-programs", "starfield"),
  stage: await tablesOf("scene-language", "scene-programs", "starfield", "stage-language"),
});
