"""An output harms neither an input nor a terminal."""

import os
import subprocess
from pathlib import Path

import pytest
import rushlight
from conftest import COMMAND
from PIL import Image
from rushlight import farm


def test_the_farm_does_not_write_over_its_panorama():
    Image.linear_gradient("L").save("cube.png")
    before = Path("cube.png").read_bytes()
    with pytest.warns(rushlight.RushlightWarning, match="is the environment"):
        farm.render("demo:cube", "{name}.png", environment="cube.png", size=(8, 8))
    assert Path("cube.png").read_bytes() == before


@pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize("flags", [["-o", "-"], ["--raw"]])
def test_a_picture_is_not_written_to_a_terminal(flags):
    screen, keys = os.openpty()
    with open(screen, "rb"), open(keys, "wb") as terminal:
        command = [*COMMAND, "render", "demo:cube", "--size", "4x4", *flags]
        done = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "is a terminal" in done.stderr
