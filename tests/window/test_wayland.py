"""The window on a Wayland screen at scale 2 that draws no title bars itself, as GNOME does not."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from desktop import BINARY, ticks_in_a_second, until


@pytest.fixture
def compositor(bare_desk, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    screen = ["--backend=headless-backend.so", "--width=800", "--height=600", "--scale=2"]
    with subprocess.Popen(["weston", *screen, "--no-config", "--socket=screen"]) as weston:
        until(Path("screen").exists)
        yield weston
        weston.kill()


@pytest.fixture
def window(compositor):
    """The spinning cube at an odd size. What it asks of the compositor goes into `log`."""
    environment = os.environ | {"WAYLAND_DISPLAY": "screen", "WAYLAND_DEBUG": "client"}
    command = [BINARY, "view", "demo:cube", "--size", "401x301"]
    with open("log", "w") as log, subprocess.Popen(command, env=environment, stderr=log) as process:
        until(lambda: requests().count(".set_buffer_scale(2)") > 0 and requests().count(".frame(") > 30)
        yield process
        process.kill()


def requests():
    return Path("log").read_text()


def test_buffers_at_scale_2_have_even_sides_and_the_window_draws_its_own_title(window):
    sizes, scales = {}, {}
    for target, name, arguments in re.findall(r"-> (\w+[@#]\d+)\.(\w+)\((.*)\)", requests()):
        words = [word.removeprefix("new id ") for word in arguments.split(", ")]
        if name == "create_buffer":
            sizes[words[0]] = [int(words[2]), int(words[3])]
        elif name == "set_buffer_scale":
            scales[target] = int(words[0])
        elif name == "attach" and words[0] in sizes:
            assert [side % scales.get(target, 1) for side in sizes[words[0]]] == [0, 0]
    assert [802, 602] in sizes.values() and window.poll() is None
    assert ".get_subsurface(" in requests()


def test_a_window_that_is_not_shown_draws_nothing(compositor, window):
    compositor.send_signal(signal.SIGSTOP)
    until(lambda: ticks_in_a_second(window) == 0)
    compositor.send_signal(signal.SIGCONT)
    until(lambda: ticks_in_a_second(window) > 0)
