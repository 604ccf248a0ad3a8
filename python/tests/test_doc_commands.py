"""The manual's commands that install, generate, serve or build. None of these tests compiles anything."""

import ast
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from importlib.metadata import entry_points
from pathlib import Path

import manual
import numpy as np
import pytest
from manual import ROOT, documented, text_of
from PIL import Image

BINARY = Path(os.environ.get("RUSHLIGHT", ROOT / "target/release/rushlight")).resolve()
CRATE = tomllib.loads(text_of("Cargo.toml"))


def output_of(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


def side_by_side(work, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def script(path, text):
    Path(path).write_text(f"#!/usr/bin/env bash\n{text}\n")
    Path(path).chmod(0o755)


@pytest.fixture
def offline(monkeypatch):
    monkeypatch.setenv("CARGO_NET_OFFLINE", "true")
    monkeypatch.setenv("CARGO_TARGET_DIR", str(Path("target").resolve()))
    monkeypatch.setenv("MATURIN_NO_INSTALL_RUST", "1")


def would_install(words):
    """The metadata that pip reads before it builds the wheel. With no index, the rest must be installed."""
    pip = [sys.executable, "-m", "pip", "install", "--disable-pip-version-check", "--quiet"]
    dry_run = ["--dry-run", "--no-index", "--no-build-isolation", "--report", "-"]
    (package,) = json.loads(output_of([*pip, *dry_run, *words], cwd=ROOT))["install"]
    metadata = package["metadata"]
    assert (metadata["name"], metadata["version"]) == ("rushlight", CRATE["package"]["version"])
    return metadata


def test_pip_accepts_all_that_the_manual_installs_from_a_checkout(offline):
    """One call takes the arguments of every command, since each call takes seconds."""
    commands = [command for command in documented(manual.PIP_INSTALL) if "git+" not in command]
    metadata = would_install(sorted({word for command in commands for word in shlex.split(command)[2:]}))
    # pip only warns of an extra that does not exist.
    extras = ",".join(re.findall(r"\[(.*?)\]", " ".join(commands))).split(",")
    assert set(extras) == set(metadata["provides_extra"])


def test_pip_finds_the_package_by_the_repositorys_address(offline):
    assert [it for it in documented(manual.PIP_INSTALL) if "git+" in it] == ["pip install git+URL"]
    metadata = would_install([f"git+{ROOT.as_uri()}", "--force-reinstall", "--no-deps"])
    assert metadata["description"].startswith("# Rushlight")


def test_the_crate_would_carry_the_readme_the_licences_and_the_demos(offline):
    (command,) = documented(manual.PACKAGE)
    files = set(output_of([*command.split(), "--list", "--allow-dirty"], cwd=ROOT).splitlines())
    demos = {file.relative_to(ROOT).as_posix() for file in (ROOT / "demos").rglob("*.*")}
    assert {"README.md", "LICENSE-APACHE", "LICENSE-MIT", "build.rs", "src/main.rs", *demos} <= files


def test_the_generators_reproduce_the_demos_art():
    def content(file):
        # A PNG's bytes depend on the version of zlib.
        if file.suffix != ".png":
            return file.read_bytes()
        with Image.open(file) as picture:
            return picture.mode, picture.size, picture.convert("RGBA").tobytes()

    shutil.copytree(ROOT / "tools", "tools")
    (art := Path("demos/art")).mkdir(parents=True)
    side_by_side(lambda it: output_of([sys.executable, *it.split()[1:]]), documented(manual.GENERATOR))
    committed = {file.name for file in (ROOT / art).iterdir() if not file.match("square-?.obj")}
    assert {file.name for file in art.iterdir()} == committed
    assert [name for name in sorted(committed) if content(art / name) != content(ROOT / art / name)] == []


def test_two_builds_have_the_same_fingerprints(monkeypatch):
    """The same program at its lowest SIMD level stands in for the emulated one."""
    (command,) = documented(manual.FINGERPRINTS)
    Path("tools").symlink_to(ROOT / "tools")
    Path("target/release").mkdir(parents=True)
    Path("target/release/rushlight").symlink_to(BINARY)
    lowest = '[ "$1" != render ] || set -- "$@" --simd baseline'
    script("qemu-aarch64", f'shift 3\n{lowest}\nexec target/release/rushlight "$@"')
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    # Each side runs by itself, since `diff` would also accept two that failed.
    sides = re.fullmatch(manual.FINGERPRINTS, command).groups()
    native, emulated = side_by_side(lambda side: output_of(side.split()), sides)
    assert native == emulated
    rows = [line.split() for line in native.splitlines()]
    demos = len(list((ROOT / "demos").glob("*.rt")))
    assert len(rows) == demos * 3 * 2
    assert len({checksum for *_, checksum in rows}) >= demos * 2


def test_the_timed_work_has_the_same_bytes_at_each_simd_level():
    section = text_of("docs/performance.md").split("## SIMD levels")[1].split("\n## ")[0]
    command = re.search(r"`rushlight (render .*?)`", section)[1]
    levels = re.findall(r"`(.*?)`", re.search(r"^\| Work .*", section, re.MULTILINE)[0])
    works = re.findall(r"^\| `(demo:.*?)`", section, re.MULTILINE)
    assert len(levels) > 1 and works
    for work in works:
        small = re.sub(r"--size \S+", "--size 48x32", work).split()
        for level in levels:
            output_of([BINARY, *command.replace("LEVEL", level).split(), *small, "-o", f"{level}.ppm"])
        assert len({Path(f"{level}.ppm").read_bytes() for level in levels}) == 1, work


def test_the_page_is_built_and_then_served_on_loopback():
    """`.ci/run` runs the real `web/build`, for which one line stands in here."""
    (command,) = documented(manual.SERVE)
    shutil.copytree(ROOT / "web/site", "web/site", ignore=shutil.ignore_patterns("built"))
    shutil.copy(ROOT / command, command)
    script("web/build", "echo built >site/built")
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen([command, "0"], stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            port = re.match(r"Serving HTTP on 127\.0\.0\.1 port (\d+)", server.stdout.readline())[1]
            for path, expected in {"/": text_of("web/site/index.html"), "/built": "built\n"}.items():
                connection = HTTPConnection("127.0.0.1", int(port), timeout=30)
                connection.request("GET", path)
                assert connection.getresponse().read().decode() == expected
        finally:
            server.terminate()


@pytest.mark.parametrize("seed", range(3))
def test_the_denoisers_training_scenes_give_evidence(seed, monkeypatch):
    """This is as much of the training as runs without PyTorch."""
    monkeypatch.syspath_prepend(ROOT / "tools/denoiser")
    from layouts import write_scene

    flags = ["--engine=path", "--size=32x32", "--samples=4", "--evidence", "evidence.npy", "-o", "scene.png"]
    output_of([BINARY, "render", *write_scene(seed, Path.cwd()), *flags])
    evidence = np.load("evidence.npy")
    assert evidence.shape == (32, 32, 34) and np.isfinite(evidence).all()
    assert evidence[..., :9].max() > 0 and evidence[..., 26].max() == 1


def test_the_training_imports_only_what_its_page_installs():
    (command,) = documented(r"pip install .*torch.*")
    files, imported = list((ROOT / "tools/denoiser").glob("*.py")), set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            imported |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module.split(".")[0])
    packages = imported - sys.stdlib_module_names - {file.stem for file in files}
    assert {"pillow" if name == "PIL" else name for name in packages} == set(command.split()[2:])


@pytest.mark.parametrize("command", documented(manual.STEP))
def test_each_build_and_test_command_is_a_step_of_ci(command):
    """The step may add flags, or give the program's path."""
    steps = re.findall(r"^ *step (?!.*--no-run)(.*)", text_of(".ci/run").replace('"', ""), re.MULTILINE)
    words = " (.* )?".join(map(re.escape, command.split()))
    assert any(re.fullmatch(rf"(env .* |\S+/)?{words}( .*)?", step) for step in steps)


def bench_suites():
    scripted = re.findall(r"^  ([\w |]+)\)", text_of("bench/run"), re.MULTILINE)
    compiled = re.findall(r'\(Some\("(\w+)"\)', text_of("bench/src/main.rs"))
    return {*compiled, *" | ".join(scripted).split(" | ")}


@pytest.mark.parametrize("command", [it for pattern in manual.ONLY_CHECKED for it in documented(pattern)])
def test_what_a_command_that_is_not_run_names_exists(command):
    words = command.split()
    variables = {}
    while "=" in words[0]:
        name, value = words.pop(0).split("=")
        variables[name] = value
    program, *arguments = words
    if "/" in program:
        assert os.access(ROOT / program, os.X_OK)
        output_of(["bash", "-n", ROOT / program])

    match program, *arguments:
        case [".ci/run"]:
            assert "python/tests" in text_of(program)
        case ["bench/run", suite, *_]:
            # The page's first sentence gives the command's form.
            assert suite == "SUITE" or suite in bench_suites()
            for file in re.findall(r"\$root/(bench/[\w.]+)\"", text_of(program)):
                assert (ROOT / file).is_file()
        case ["fuzz/run", target, _]:
            targets = {it["name"]: it["path"] for it in tomllib.loads(text_of("fuzz/Cargo.toml"))["bin"]}
            assert (ROOT / "fuzz" / targets[target]).is_file()
        case ["node" | "python", file]:
            assert (ROOT / file).is_file()
        case ["pip", "install", *packages]:
            assert "torch" in packages, "the test of the training's imports checks the rest"
        case ["dask", name]:
            assert name in entry_points(group="dask_cli").names
        case ["cargo", "install", "cargo-fuzz", _]:
            assert "cargo fuzz run" in text_of("fuzz/run")
        case ["cargo", "install", "--path", folder]:
            crate = tomllib.loads(text_of(f"{folder}/Cargo.toml"))
            (binary,), features = crate["bin"], crate["features"]
            enabled = {it for name in features["default"] for it in (name, *features[name])}
            assert binary["name"] == "rushlight" and set(binary["required-features"]) <= enabled
        case ["cargo", "test", "--no-default-features", "--features", features]:
            assert set(features.split(",")) <= CRATE["features"].keys()
        case ["cargo", "test", "--test", target, module]:
            assert f"mod {module};" in text_of(f"tests/{target}/main.rs")
            assert all(f'"{name}"' in text_of(f"tests/{target}/{module}.rs") for name in variables)
        case ["cargo", "build", "--release", "--target", target]:
            assert target in output_of(["rustc", "--print", "target-list"]).split()
            assert list(variables) == [f"CARGO_TARGET_{target.upper().replace('-', '_')}_LINKER"]
            assert f"target/{target}/release/rushlight" in documented(manual.FINGERPRINTS)[0]
        case _:
            pytest.fail("check here what this command names")
