// Nothing that a visitor has typed or moved is lost.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import test from "node:test";
import { deflateSync } from "node:zlib";
import {
  ONLY_CHROMIUM,
  arrive,
  becomes,
  download,
  drop,
  finished,
  rushlight,
  showsName,
  site,
  temporaryFolder,
  text,
  until,
  visit,
  write,
} from "./browser.js";

const BALL = "LIGHT\n\tLOC 2 -4 5\nPRIMITIVE\n\tRADIUS 2\n";

const warnsOnLeaving = (page) => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

const type = (page, more) => write(page, more, "Control+End");

/** Presses in the middle of a ray diagram, which brings its light there. */
async function holdLight(page) {
  const { x, y, width, height } = await page.locator("#picture").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
}

/** Lets go at this fraction of the picture's width. */
async function dropLight(page, to) {
  const { x, y, width, height } = await page.locator("#picture").boundingBox();
  await page.mouse.move(x + width * to, y + height / 2);
  await page.mouse.up();
}

/** The press and the release each change the text, so it waits for both. */
async function textAfterDragging(page, to) {
  for (const step of [holdLight, dropLight]) {
    const before = await text(page);
    await step(page, to);
    await until(async () => (await text(page)) !== before);
  }
  return text(page);
}

/** Sends a key as a keyboard of any layout would. Modifiers are 2 for Control and 8 for Shift. */
async function keyboardOf(page) {
  const browser = await page.context().newCDPSession(page);
  return (type, key, code, modifiers = 0) => browser.send("Input.dispatchKeyEvent", { type, key, code, modifiers });
}

test("a download holds the text as it is typed, mistakes and all, and leaving warns until then", async (t) => {
  const [page, folder] = [await visit(t, "rays"), await temporaryFolder(t)];
  for (const more of ["OCCLUDER\n\tRADIUS 0,5\n", "# and more\n"]) {
    await type(page, more);
    assert.ok(await warnsOnLeaving(page));
    assert.equal(await readFile(await download(page, "#save", folder), "utf8"), await text(page));
    assert.ok((await text(page)).endsWith(more));
    await until(async () => !(await warnsOnLeaving(page)));
  }
  await type(page, "#");
  await page.locator("#problems .error").waitFor();
  assert.ok(await warnsOnLeaving(page));
});

test("a text with a mistake stays when the picture is dragged", async (t) => {
  const [page, folder] = [await visit(t, "rays"), await temporaryFolder(t)];
  await type(page, "OCCLUDER\n\tRADIUS wide\n");
  const typed = await text(page);
  await holdLight(page);
  await dropLight(page, 0.8);
  assert.equal(await readFile(await download(page, "#save", folder), "utf8"), typed);
  assert.equal(await text(page), typed);
});

test("moving and typing have one history, in the text and on the picture", async (t) => {
  const page = await visit(t, "rays");
  const texts = [await text(page), await textAfterDragging(page, 0.8)];
  await type(page, "# typed\n");
  texts.push(await text(page), await textAfterDragging(page, 0.7));
  assert.ok(texts[3].endsWith("# typed\n"));
  for (const place of [".cm-content", "#picture"]) {
    await page.focus(place);
    for (const step of [2, 1, 0, 1, 2, 3]) {
      await page.keyboard.press(texts.indexOf(await text(page)) > step ? "Control+z" : "Control+Shift+z");
      await becomes(page, texts[step]);
    }
  }
});

test("every demo that is edited and downloaded opens again, here and in the program", async (t) => {
  const [page, folder] = [await visit(t, "rays"), await temporaryFolder(t)];
  for (const name of await page.locator("#demos a").allTextContents()) {
    await page.getByRole("link", { name, exact: true }).click();
    await becomes(page, await readFile(new URL(`../../demos/${name}.rt`, import.meta.url), "utf8"));
    await type(page, "# mine\n");
    const [mine, path] = [await text(page), await download(page, "#save", folder)];
    rushlight("info", path);
    await drop(page, { "mine.rt": await readFile(path, "utf8") });
    await showsName(page, "mine.rt");
    assert.deepEqual([await text(page), await page.textContent("#problems")], [mine, ""]);
  }
});

test("a scene with a typo opens in the editor, marked, and can be mended", async (t) => {
  const page = await visit(t, "rays");
  await drop(page, { "ball.rt": BALL.replace("RADIUS 2", "RADIUS two") });
  await becomes(page, BALL.replace("RADIUS 2", "RADIUS two"));
  assert.equal(await page.textContent(".cm-line:has(.cm-lintRange-error)"), "\tRADIUS two");
  await write(page, BALL);
  await until(async () => (await page.locator(".error").count()) === 0);
  await until(async () => (await finished(page)).colours > 20);
});

test("an edited file keeps its line ends, its byte-order mark and its encoding", async (t) => {
  const [page, folder] = [await visit(t, "rays"), await temporaryFolder(t)];
  const encodings = {
    windows: (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
    latin: (text) => Buffer.from(text, "latin1"),
  };
  for (const [name, encode] of Object.entries(encodings)) {
    await writeFile(`${folder}/${name}.rt`, encode(`# café ${name}\n${BALL}`));
    await page.setInputFiles("#chooser", `${folder}/${name}.rt`);
    await becomes(page, `# café ${name}\n${BALL}`);
    await type(page, "# déjà\n");
    assert.deepEqual(await readFile(await download(page, "#save", folder)), encode(await text(page)));
  }
});

test("Ctrl-S saves on a Russian layout", ONLY_CHROMIUM, async (t) => {
  const page = await visit(t, "rays");
  const key = await keyboardOf(page);
  for (const place of ["#picture", ".cm-content"]) {
    await page.focus(place);
    const saved = page.waitForEvent("download");
    await key("keyDown", "Control", "ControlLeft", 2);
    await key("keyDown", "ы", "KeyS", 2);
    await key("keyUp", "ы", "KeyS", 2);
    await key("keyUp", "Control", "ControlLeft");
    assert.equal((await saved).suggestedFilename(), "rays.rt");
  }
});

test("on a German layout, + stops on its release though Shift has made it *", ONLY_CHROMIUM, async (t) => {
  const page = await visit(t, "starfield");
  const [key, before] = [await keyboardOf(page), await text(page)];
  await page.click("#paused");
  await key("keyDown", "+", "BracketRight");
  await key("keyDown", "Shift", "ShiftLeft", 8);
  await key("keyUp", "*", "BracketRight", 8);
  await key("keyUp", "Shift", "ShiftLeft");
  await until(async () => (await text(page)) !== before);
  const still = await finished(page);
  await page.waitForTimeout(600);
  assert.deepEqual(await finished(page), still);
});

test("a scene that would take hours to draw can still be downloaded", async (t) => {
  const [page, folder] = [await visit(t, "rays"), await temporaryFolder(t)];
  const room = "MAXDEPTH 40\nSUPER 65536\nLIGHT\nMATERIAL\nNAME m\nREFLECT 1\nPRIMITIVE\nRADIUS 50\nMATERIAL m\n";
  await write(page, room);
  await page.waitForTimeout(2000);
  assert.equal(await readFile(await download(page, "#save", folder), "utf8"), room);
  // The helpers that are still at it give way.
  await write(page, BALL);
  await until(async () => (await finished(page)).colours > 20);
});

test("a draft survives a reload and another demo, until it is reverted", async (t) => {
  const page = await visit(t, "rays");
  const original = await text(page);
  await type(page, "OCCLUDER\n\tRADIUS wide\n");
  const draft = await text(page);
  await page.reload();
  await becomes(page, draft);
  await page.click("a[href='#stars']");
  await showsName(page, "stars");
  await page.goBack();
  await becomes(page, draft);
  await page.click("#revert");
  await page.reload();
  await becomes(page, original);

  await drop(page, { "my ball.rt": BALL });
  await becomes(page, BALL);
  await type(page, "# mine");
  await page.reload();
  await becomes(page, `${BALL}# mine`);
  await page.click("a[href='#stars']");
  await showsName(page, "stars");
  await drop(page, { "my ball.rt": BALL });
  await becomes(page, `${BALL}# mine`);
});

test("what is typed while a demo loads does not land in it", async (t) => {
  const page = await visit(t, "new");
  site.held.set("/built/art/well.png", page.waitForTimeout(1500));
  t.after(() => site.held.clear());
  await page.click("a[href='#lanterns']");
  await page.locator("body[aria-busy=true]").waitFor();
  await type(page, "#");
  await showsName(page, "lanterns");
  await finished(page);
  assert.equal(await text(page), await readFile(new URL("../../demos/lanterns.rt", import.meta.url), "utf8"));
});

test("a link carries a scene, which stays text, and a damaged one says so", async (t) => {
  const [page, mine] = [await visit(t, "rays"), `# <img src=x onerror=console.error(1)> é\n${BALL}<script>\n`];
  await write(page, mine);
  await page.evaluate(() => (navigator.clipboard.writeText = async (link) => (window.copied = link)));
  await page.click("#share");
  const address = (await until(() => page.evaluate(() => window.copied))).split("#")[1];
  const other = await arrive(t, address);
  await becomes(other, mine);
  await other.locator("#problems", { hasText: "<script>" }).waitFor();
  assert.equal(await other.locator("img[src=x]").count(), 0);

  const bomb = `scene=${deflateSync(Buffer.alloc(9e6)).toString("base64url")}`;
  for (const [wrong, cause] of [[address.slice(0, -9), "damaged"], [bomb, "limit"]]) {
    await other.evaluate((wrong) => (location.hash = wrong), wrong);
    await other.locator("#notice", { hasText: cause }).waitFor();
  }
});
