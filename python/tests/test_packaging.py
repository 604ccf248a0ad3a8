"""What the installed wheel carries, and the two files that describe it."""

import tomllib
from importlib.metadata import distribution
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_carries_the_licences_and_the_readme():
    wheel = distribution("rushlight")
    for licence in ("LICENSE-APACHE", "LICENSE-MIT"):
        assert wheel.read_text(f"licenses/{licence}") == (ROOT / licence).read_text(encoding="utf-8")
    assert "# Rushlight" in wheel.read_text("METADATA")


def test_installing_from_the_python_folder_gives_the_same_package():
    root, inner = (
        tomllib.loads((ROOT / folder / "pyproject.toml").read_text()) for folder in (".", "python")
    )
    assert inner["build-system"] == root["build-system"]
    assert inner["project"] == {
        key: root["project"][key] for key in root["project"].keys() - {"readme", "license-files"}
    }
