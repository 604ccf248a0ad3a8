"""A screen of our own, and windows on it."""

import os
import subprocess

import pytest
from desktop import Window


@pytest.fixture(scope="session")
def display():
    # Without -noreset the server restarts, and refuses clients, whenever its last one leaves.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
        server.terminate()


@pytest.fixture(autouse=True)
def bare_desk(tmp_path, monkeypatch):
    """Each test works in an empty folder, and away from the desktop of whoever runs it."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name == "DISPLAY" or name.startswith(("WAYLAND_", "WINIT_")):
            monkeypatch.delenv(name)


@pytest.fixture
def view(display, bare_desk, monkeypatch):
    """Opens a window with the given arguments of `rushlight view`."""
    monkeypatch.setenv("DISPLAY", display)
    windows = []

    def open_window(*arguments):
        windows.append(Window(arguments))
        return windows[-1].when_ready()

    yield open_window
    for window in windows:
        window.process.kill()
        window.process.wait()


@pytest.fixture
def layout(display):
    """Gives the screen's keyboard a layout, until the test ends."""

    def use(name):
        # The first key that xdotool sends resets the layout, so that must have happened.
        subprocess.run(["xdotool", "key", "shift"], env=os.environ | {"DISPLAY": display}, check=True)
        subprocess.run(["setxkbmap", "-display", display, name], check=True)

    yield use
    use("us")
