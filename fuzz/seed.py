"""Fills fuzz/corpus with the small scenes, models and pictures found under the folders given."""

import gzip
import hashlib
import io
import json
import re
import struct
import sys
import zipfile
from pathlib import Path

CORPUS = Path(__file__).parent / "corpus"
DIVIDER = b"\n--side--\n"
LONGEST = 16_384
PICTURES = {".bmp", ".exr", ".hdr", ".jpg", ".ktx2", ".npy", ".png", ".ppm", ".tga", ".webp"}
TRIANGLE = b"v 0 0 0\nv 1 0 0\nv 0 1 1\nvt 0 0\nvt 1 1\nf 1/1 2/2 3/1\n"
SLICER = (
    b'<config><object id="11"><metadata key="extruder" value="2"/><part id="10" subtype="normal_part"/>'
    b'</object><object id="10"><volume firstid="0" lastid="0"/></object></config>'
)


def zipped(obj: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model/main.obj", b"mtllib side.mtl\n" + obj)
        archive.writestr("side.mtl", "newmtl a")
    return file.getvalue()


def unpacked(glb: bytes) -> bytes:
    """A GLB as text and a side file, so that a change to the text need not keep its length."""
    (length,) = struct.unpack_from("<I", glb, 12)
    document = json.loads(glb[20 : 20 + length])
    document["buffers"][0]["uri"] = "side.bin"
    return json.dumps(document, separators=(",", ":")).encode() + DIVIDER + glb[28 + length :]


def seeds(path: Path) -> list[tuple[str, bytes]]:
    """The inputs that a file makes, each with its target."""
    suffix, content = path.suffix.lower(), path.read_bytes()
    match suffix:
        case ".rt":
            content = re.sub(rb"\S+\.obj", b"side.obj", content)
            content = re.sub(rb"(?m)^\s*(#|TEXTURE|NORMAL_?MAP).*\n", b"", content)
            return [
                ("scene", content + DIVIDER + TRIANGLE),
                ("scene", b"INCLUDE side.obj\n" + DIVIDER + content),
            ]
        case ".mtl":
            names = re.findall(rb"newmtl (.*)", content)
            return [
                ("obj", b"mtllib side.mtl\nusemtl %b\n" % name + TRIANGLE + DIVIDER + content)
                for name in names[:1]
            ]
        case ".glb":
            return [("gltf", content), ("gltf", unpacked(content))]
        case ".model":
            kinds = [b'pid="%d" p1="0"' % group for group in (2, 4, 5, 6, 7, 9)] + [
                b'paint_color="484830C843"'
            ]
            return [
                ("three_mf", content.replace(b'v3="2"', b'v3="2" ' + kind) + DIVIDER + SLICER)
                for kind in kinds
            ]
        case ".obj":
            return [
                ("obj", content),
                (
                    "xyz",
                    b"x;y;z\n" + b"\n".join(re.findall(rb"(?m)^v (.*)", content)[:20]).replace(b" ", b";"),
                ),
                ("archive", gzip.compress(content, mtime=0)),
                ("archive", zipped(content)),
            ]
        case ".spz":
            return [("splats", gzip.decompress(content) if content.startswith(b"\x1f") else content)]
        case ".sog":
            meta = re.sub(rb"\w+\.webp", b"side.png", zipfile.ZipFile(path).read("meta.json"))
            return [
                (
                    "sog",
                    re.sub(rb"(\.\d)\d+", rb"\1", meta)
                    + DIVIDER
                    + b"P5 192 1 255 "
                    + b"\xfc\xfd\x00\xff" * 48,
                )
            ]
        case ".tmx" | ".tmj":
            content = re.sub(rb"[\w-]+\.png", b"side.png", content).replace(b'"32"', b'"8"')
            return [("tiled", content + DIVIDER + b"P4 64 48 " + bytes(8 * 48))]
        case ".las" | ".laz":
            return [("las", content)]
        case ".stl" | ".pcd" | ".xyz" | ".ply" | ".gltf" | ".off" | ".fbx":
            return [(suffix[1:], content)]
        case _:
            return [("picture", content)] if suffix in PICTURES else []


def main() -> None:
    for path in (path for folder in sys.argv[1:] for path in Path(folder).rglob("*") if path.is_file()):
        for target, content in seeds(path):
            if len(content) <= LONGEST:
                (CORPUS / target).mkdir(parents=True, exist_ok=True)
                (CORPUS / target / hashlib.sha1(content).hexdigest()).write_bytes(content)


if __name__ == "__main__":
    main()
