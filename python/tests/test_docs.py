"""The README and the manual: their examples and commands, run against the installed package, and links.

A page's examples run in order, in one folder, as a reader would type them. `rushlight view` needs a screen,
so `tests/window/test_manual.py` runs those commands.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
import rushlight
from distributed import LocalCluster
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]
# Their commands build, test and measure the project, or generate its source files.
FOR_CONTRIBUTORS = ["docs/architecture.md", "docs/performance.md"]

NOT_RUN = {
    r"(pip|cargo) install|cargo (build|doc|test)": "installs, builds or tests the project, as .ci/run does",
    r"web/serve": "builds the page and serves it for ever; web/tests serve the same build",
    r"python tools/denoiser/train\.py": "trains for hours, and replaces a source file",
    r"dask (scheduler|worker|ssh)": "names the reader's machines; test_farm.py starts Dask on this one",
    r"rushlight view": "tests/window/test_manual.py runs it",
}

# Where the manual names a file of the reader's own, one of ours stands in.
STAND_INS = {
    "chair.glb": "tests/files/dome.glb",
    "duck.glb": "tests/files/dome.glb",
    "upload/model.glb": "tests/files/dome.glb",
    "mug.obj": "demos/art/rook.obj",
    "models/gem.obj": "demos/art/gem.obj",
    "statue.sog": "tests/files/scans/ring.sog",
    "room.ply": "tests/files/scans/ring.ply",
    "scan.ply": "tests/files/scans/ring.ply",
    "survey.laz": "tests/files/scans/grid.laz",
    "lidar.pcd": "tests/files/scans/grid.pcd",
}
SCENE_NAMES = {"docs/tutorial.md": "courtyard.rt", "docs/scene-language.md": "ball.rt"}
SCHEDULER = "tcp://head:8786"

SHELL = f"""
set -euo pipefail
python() {{ {shlex.quote(sys.executable)} "$@"; }}
rushlight() {{ python -m rushlight "$@"; }}
# FFmpeg is not needed here: this only checks that whole frames arrive.
ffmpeg() {{
    [[ $* =~ -s\\ ([0-9]+)x([0-9]+) ]] && bytes=$(wc -c)
    ((bytes > 0 && bytes % (BASH_REMATCH[1] * BASH_REMATCH[2] * 4) == 0))
}}
"""
CLOSE_THE_GAME = """
import sys
if sys.orig_argv[-1].endswith("dungeon.py"):
    import pygame
    pygame.display.flip = lambda: pygame.event.post(pygame.event.Event(pygame.QUIT))
"""
FENCED = r"^```(?P<language>\w*)\n(?P<block>.*?)^```$"


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples_of(page):
    """Each example's language and text. A whole command within a sentence counts as one too."""
    for found in re.finditer(FENCED + r"|`(?P<code>[^`\n]+)`", text_of(page), re.DOTALL | re.MULTILINE):
        language, block, code = found.groups()
        if code is None:
            is_scene = not language and re.match(r"# |[A-Z]{3,}\s", block)
            yield "scene" if is_scene else language or "text", block
        # Capitals and brackets mark a synopsis.
        elif re.fullmatch(r"(source <\()?rushlight \w+ [^A-Z[]+|rushlight devices", code):
            yield "sh", code


def commands_of(block):
    lines = re.sub(r"\\\n|(?<=\|)\n", " ", block).splitlines()
    return [command for line in lines if (command := re.sub(r"\s+#.*", "", line).strip())]


def quick(command):
    """The same command with less work: a small picture, and a debug build that `cargo test` has made."""
    manifest = shlex.quote(str(ROOT / "Cargo.toml"))
    command = command.replace("cargo run --release -- ", "rushlight ")
    command = command.replace("cargo run --release", f"cargo run --quiet --manifest-path {manifest}")
    command = re.sub(r"--frames (0\.\.)?\d{2,}", r"--frames \g<1>3", command)
    is_size_needed = re.search(r"--(region|split|intrinsics|raw|colour-bar)", command)
    if re.match(r"rushlight (render|sheet|farm)", command) and not is_size_needed:
        command = re.sub(r" --size \S+", "", command)
        command = re.sub(r"^rushlight \w+ .*?(?= -|$)", r"\g<0> --size 48x32", command)
    return re.sub(r"--time \d+", "--time 0.5", command)


def run(command):
    if SCHEDULER in command:
        loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        with LocalCluster(n_workers=1, threads_per_worker=1, silence_logs=50, **loopback) as cluster:
            return run(command.replace(SCHEDULER, cluster.scheduler_address))
    done = subprocess.run(["bash", "-c", SHELL + quick(command)], capture_output=True, check=False)
    messages = done.stderr.decode()
    # The example of `diff` shows pictures that differ.
    assert done.returncode == command.startswith("rushlight diff a.png b.png"), f"{command}\n{messages}"
    assert "warning" not in messages, f"{command}\n{messages}"
    if output := re.search(r" -o '?([^-\s'][^\s']*)", command):
        assert any(Path().glob(re.sub(r"\{\w+\}", "*", output[1]))), command


@pytest.fixture
def readers_folder(monkeypatch):
    """The working folder gets the checkout's samples, and the files that stand in for the reader's."""
    for folder in ("demos", "examples"):
        shutil.copytree(ROOT / folder, folder)
    for name, ours in STAND_INS.items():
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / ours, name)
    corners = ["0 0 0", "1 0 0", "0 1 0", "0 0 1"]
    faces = ["".join(f"vertex {corners[int(at)]}\n" for at in face) for face in ("021", "013", "032", "123")]
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{face}endloop\nendfacet\n" for face in faces)
    Path("part.stl").write_text(f"solid part\n{facets}endsolid part\n")
    # A game is closed after a few frames.
    Path("hooks").mkdir()
    Path("hooks/sitecustomize.py").write_text(CLOSE_THE_GAME)
    monkeypatch.setenv("PYTHONPATH", str(Path("hooks").resolve()), prepend=os.pathsep)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.mark.parametrize("page", [page for page in PAGES if page not in FOR_CONTRIBUTORS])
def test_every_example_and_command_runs(page, readers_folder):
    examples, names = list(examples_of(page)), {}
    if scenes := [block for language, block in examples if language == "scene"]:
        # The tutorial's last camera takes the place of its first.
        blocks = "\n".join(scenes).split("\n\n")
        replaced = [block for block in blocks if block.startswith("CAMERA")][:-1]
        name = SCENE_NAMES.get(page, "scene.rt")
        Path(name).write_text("\n\n".join(block for block in blocks if block not in replaced))
        run(f"rushlight render {name} --strict -o scene.png")
    for language, block in examples:
        if language == "sh":
            for command in commands_of(block):
                if not any(re.match(pattern, command) for pattern in NOT_RUN):
                    run(command)
        elif language == "python":
            exec(compile(block, page, "exec"), names)
            for name in re.findall(r'save(?:_movie)?\("(.*?)"', block):
                assert Path(name).is_file()
        elif language == "rust":
            # The page runs these programs with `cargo run`.
            sources = [file for file in Path("examples").glob("*.rs") if block in file.read_text()]
            assert sources and f"--example {sources[0].stem}" in text_of(page)
        elif language == "toml":
            assert "rushlight" in tomllib.loads(block)["dependencies"]
        else:
            assert language in ("scene", "text")
            assert not re.search(r"^(rushlight|python|cargo) ", block, re.MULTILINE), "mark it as sh"


def prose_of(page):
    return re.sub(FENCED, "", text_of(page), flags=re.DOTALL | re.MULTILINE)


def links_of(page):
    """Each link within the repository: its file and its anchor."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield ((ROOT / page).parent / path).resolve() if path else ROOT / page, anchor


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in links_of(page):
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose_of(file), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings], file


def test_the_index_lists_every_page_and_every_picture_is_shown():
    listed = {file for file, _ in links_of("docs/README.md")}
    assert {ROOT / page for page in PAGES} - listed == {ROOT / "docs/README.md"}
    assert set((ROOT / "docs/pictures").iterdir()) <= {file for page in PAGES for file, _ in links_of(page)}


def test_a_stage_is_lit_by_the_formula_of_the_stage_language():
    def unit(vectors):
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)

    bumps = np.random.default_rng(0).integers((70, 70, 200), (186, 186, 256), (48, 64, 3), np.uint8)
    Image.fromarray(bumps).save("normals.png")
    Image.new("RGB", (64, 48), (200, 150, 100)).save("colours.png")
    Image.new("RGB", (64, 48), (0, 10, 30)).save("glow.png")
    Path("stage.rt").write_text(
        "RENDER 64 48\nSTAGE\nAMBIENT 0.1 0.2 0.1\n"
        "SPRITE\nFILE colours.png\nNORMALMAP normals.png\nEMISSIONMAP glow.png\nGLOSS 0.6\n"
        "OCCLUDER\nTYPE line\nPOINTS 30 -99 30 99\nTINT 1 0.5 0.25\n"
        "LIGHT\nLOC 10 20 25\nCOLOUR 1 0.9 0.7\nINTENSITY 2\nRADIUS 150\nFALLOFF 0.2 2 9\nDIR 1 0\nANGLE 60\n"
    )
    y, x = np.mgrid[:48, :64] + 0.5
    to_light = np.dstack([10 - x, 20 - y, np.full_like(x, 25)])
    n, to = unit((bumps / 255 * 2 - 1) * (1, -1, 1)), unit(to_light)
    r = np.linalg.norm(to_light, axis=-1) / 150
    fading = 1 / np.maximum(1, 0.2 + 2 * r + 9 * r**2)
    outer, inner = np.cos(np.radians([60, 45]))
    t = np.clip(((x - 10) / np.hypot(x - 10, y - 20) - outer) / (inner - outer), 0, 1)
    shadow = np.where(x[..., None] > 30, (1, 0.5, 0.25), 1)
    strength = 2 * fading * (3 * t**2 - 2 * t**3) * np.maximum((n * to).sum(-1), 0)
    diffuse = (1, 0.9, 0.7) * shadow * strength[..., None]
    halfway = unit(to + np.array([0, 0, 1]))
    highlight = diffuse * np.maximum((n * halfway).sum(-1, keepdims=True), 0) ** 32
    albedo, emission = np.array([[200, 150, 100], [0, 10, 30]]) / 255
    pixel = np.minimum(1, albedo * np.add((0.1, 0.2, 0.1), diffuse) + 0.6 * highlight + emission)
    # The G-buffer rounds each part of a normal by up to 0.001, which the exponent makes 5% of a highlight.
    error = np.abs(rushlight.render("stage.rt").array - 255 * pixel)
    assert (error <= 1.5 + 255 * 0.6 * highlight * 0.05).all()
