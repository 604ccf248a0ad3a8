"""The README and the manual: their examples and commands, run against the installed package, and links.

A page's examples run in order, in one folder, as a reader would type them. `manual.py` lists the commands
that are left to other tests.
"""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import numpy as np
import pytest
import rushlight
from distributed import Client
from manual import FENCED, NOT_IN_TEST_DOCS, PAGES, PROGRAM, ROOT, commands_of, examples_of, text_of
from PIL import Image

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
# The commands that are safe to run as they are: they install nothing, and write only in the working folder.
DRAWS = r"(source <\()?rushlight |python examples/|cargo run --release (-- |--example )"
FLAG = r"(?<![\w-])--?[a-z][\w-]*"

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
    done = subprocess.run(["bash", "-c", SHELL + quick(command)], capture_output=True, check=False)
    messages = done.stderr.decode()
    # The example of `diff` shows pictures that differ.
    assert done.returncode == command.startswith("rushlight diff a.png b.png"), f"{command}\n{messages}"
    assert "warning" not in messages, f"{command}\n{messages}"
    if output := re.search(r" -o '?([^-\s'][^\s']*)", command):
        assert any(Path().glob(re.sub(r"\{\w+\}", "*", output[1]))), command


class Cluster:
    """The manual's Dask daemons, kept to loopback and to free ports."""

    def __init__(self):
        self.address, self.daemons = SCHEDULER, []

    def start(self, command):
        _, role, *words = shlex.split(command.replace(SCHEDULER, self.address))
        words = ["127.0.0.1" if word == "head" else word for word in words]
        words += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        if role == "scheduler":
            words += ["--port", "0", "--scheduler-file", "scheduler.json"]
        # In a group of its own, so that a worker ends with its nanny.
        daemon = subprocess.Popen([sys.executable, "-m", "dask", role, *words], process_group=0)
        self.daemons.append(daemon)
        if role == "scheduler":
            file, deadline = Path("scheduler.json"), time.monotonic() + 90
            while not (file.exists() and file.read_text().endswith("}")):
                assert daemon.poll() is None and time.monotonic() < deadline, command
                time.sleep(0.02)
            self.address = json.loads(file.read_text())["address"]
        else:
            with Client(self.address) as client:
                client.wait_for_workers(1, timeout=90)


@pytest.fixture
def cluster():
    yield (cluster := Cluster())
    for daemon in cluster.daemons:
        if daemon.poll() is None:
            os.killpg(daemon.pid, signal.SIGKILL)
            daemon.wait()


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


@pytest.mark.parametrize("page", PAGES)
def test_every_example_and_command_runs(page, readers_folder, cluster):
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
                if any(re.fullmatch(pattern, command) for pattern in NOT_IN_TEST_DOCS):
                    continue
                if re.match(r"dask (scheduler|worker) ", command):
                    cluster.start(command)
                else:
                    assert re.match(DRAWS, command), f"give `{command}` a test, and a row in manual.py"
                    assert SCHEDULER not in command or cluster.daemons, "start the scheduler first"
                    run(command.replace(SCHEDULER, cluster.address))
        elif language == "synopsis":
            name = block.split()[1]
            usage = subprocess.check_output([sys.executable, "-m", "rushlight", name, "--help"], text=True)
            assert set(re.findall(FLAG, block)) <= set(re.findall(FLAG, usage)), block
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
            assert not re.search(rf"^(rushlight |{PROGRAM})", block, re.MULTILINE), "mark it as sh"


@pytest.mark.parametrize("page", PAGES)
def test_no_block_is_fenced_in_a_way_that_hides_it_from_these_tests(page):
    assert not re.search(r"```|~~~", prose_of(page))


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
