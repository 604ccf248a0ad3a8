// The page draws the same pixels as the native program.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { download, drop, look, rushlight, showsName, temporaryFolder, until, visit, write } from "./browser.js";

const world = (engine) => `ENGINE ${engine}
SUPER 4
BACKGROUND 203050
AMBIENT FFFFFF 0.1
MAXDEPTH 4
CAMERA
\tLOC 1 2 6
\tDIR 0 0 0
\tUP 0 1 0
LIGHT
\tLOC 3 5 4
\tINTENSITY 0.3
MATERIAL
\tNAME DEFAULT
\tDIFFUSE 506058
MATERIAL
\tNAME paint
\tDIFFUSE E06030
\tSPECULAR FFFFFF 0.5
\tREFLECT 0.3
PRIMITIVE
\tTYPE sphere
\tMATERIAL paint
\tLOC -1 0 0
\tRADIUS 1
OBJECT
\tFILE pyramid.obj
\tLOC 1.5 -1 0
\tROTATE 0 25 0
PRIMITIVE
\tTYPE plane
\tNORMAL 0 1 0
\tLOC 0 -1 0
`;

const stage = (rays) => `SUPER 4
STAGE
\tAMBIENT 4868B8 0.3
\tRAYS ${rays}
LIGHT
\tLOC 50 60 30
\tCOLOUR FFA050
\tINTENSITY 2
\tFALLOFF 1 0 1
\tRADIUS 90
\tSIZE 5
OCCLUDER
\tTYPE circle
\tLOC 100 40
\tRADIUS 14
OCCLUDER
\tTYPE line
\tPOINTS 70 90  120 75
\tTINT 4880FF 0.9
`;

const SCENES = {
  raster: world("raster"),
  whitted: world("whitted"),
  path: world("path"),
  denoised: `DENOISE on\n${world("path")}`,
  "path in rounds": world("path").replace("SUPER 4", "SUPER 128"),
  solids: `${world("whitted")}DIFFERENCE\nPRIMITIVE\nTYPE box\nLOC 0 1 1\nSIZE 1\nPRIMITIVE\nLOC 0 1 1\nRADIUS 0.6\nEND\n`,
  splats: `${world("raster")}OBJECT\nFILE splats.ply\n`,
  "lit stage": stage(0),
  "ray diagram": stage(60),
  starfield: "STARFIELD\n\tCOUNT 500\n\tSPEED 0.015\n\tRADIUS 0.45 3.6\n\tSTREAK 3\n",
};
const PYRAMID = "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nv 0 2 0\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n";
const SPLAT_FIELDS = "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3".split(" ");
const SPLATS = [
  "ply\nformat ascii 1.0\nelement vertex 9",
  ...SPLAT_FIELDS.map((field) => `property float ${field}`),
  "end_header",
  ...Array.from({ length: 9 }, (_, n) => `${n / 2 - 2} ${(n % 3) / 2} 2 ${n / 4 - 1} 1 -1 1 -1 -2 -3 1 0.3 0 ${n / 4}`),
].join("\n");

for (const [name, scene] of Object.entries(SCENES)) {
  test(`${name}: the exported picture equals the native one`, async (t) => {
    const [page, folder] = [await visit(t, "rays", { cores: 3 }), await temporaryFolder(t)];
    // An odd size leaves some SIMD lanes and tiles part full.
    const files = { "scene.rt": `RENDER 163 121\n${scene}`, "pyramid.obj": PYRAMID, "splats.ply": SPLATS };
    for (const [file, text] of Object.entries(files)) await writeFile(join(folder, file), text);
    const native = join(folder, "native.png");
    rushlight("render", join(folder, "scene.rt"), "-o", native);

    // The scene is typed over a paused one, so that an animation stays at its first frame.
    await drop(page, { ...files, "scene.rt": `RENDER 8 8\n${stage(1)}` });
    await showsName(page, "scene.rt");
    await page.click("#paused");
    await page.locator("#paused[aria-pressed=true]").waitFor();
    await type(page, files["scene.rt"]);
    await until(async () => (await look(page)).colours > 20);
    assert.equal(await page.textContent("#problems"), "");
    rushlight("diff", await download(page, "#export", folder), native);
  });
}

/** Types a mistake first, so that its going shows when the page has taken the text. */
async function type(page, text) {
  await write(page, "RENDER wide");
  await page.locator("#problems .error").first().waitFor();
  await write(page, text);
  await page.locator("#problems .error").first().waitFor({ state: "detached" });
}
