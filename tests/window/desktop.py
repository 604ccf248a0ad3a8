"""Uses the program's window as a person does: by pointer, keys and eye."""

import os
import subprocess
import time
from pathlib import Path

from PIL import Image, ImageChops, ImageGrab

BINARY = Path(os.environ.get("RUSHLIGHT", Path(__file__).parents[2] / "target/release/rushlight")).resolve()
# Seconds. Only a failing test waits this long.
PATIENCE = 60
# The rows at the bottom where passing messages appear.
MESSAGE_ROWS = 60


def until(condition):
    """The first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def xdotool(*arguments, check=True):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=check, timeout=PATIENCE).stdout


def rendered(scene, *flags):
    subprocess.run([BINARY, "render", scene, "-o", "expected.png", *flags], check=True)
    return above_messages(Image.open("expected.png").convert("RGB"))


def above_messages(picture):
    return picture.crop((0, 0, picture.width, picture.height - MESSAGE_ROWS))


def same(a, b):
    return a.size == b.size and ImageChops.difference(a, b).getbbox() is None


def ticks_in_a_second(process):
    """Of processor time, in all threads. A tick is 10 ms."""

    def ticks():
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    before = ticks()
    time.sleep(1)
    return ticks() - before


class Window:
    def __init__(self, arguments):
        self.process = subprocess.Popen([BINARY, "view", *arguments])

    def when_ready(self):
        self.id = until(self._find)
        # The name joins the title with the first frame.
        until(lambda: " - Rushlight" in self.title())
        # With no window manager, nothing else gives it the keys.
        xdotool("windowfocus", "--sync", self.id)
        return self

    def _find(self):
        assert self.process.poll() is None, "the program ended"
        search = ["search", "--all", "--onlyvisible", "--pid", self.process.pid, "--name", "Rushlight"]
        return xdotool(*search, check=False).strip()

    def title(self):
        return xdotool("getwindowname", self.id).strip()

    def has_edits(self):
        return " * - Rushlight" in self.title()

    def screenshot(self):
        place = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.id).split())
        x, y, width, height = (int(place[name]) for name in ["X", "Y", "WIDTH", "HEIGHT"])
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=os.environ["DISPLAY"])

    def picture(self):
        return above_messages(self.screenshot())

    def wait_to_show(self, expected):
        until(lambda: same(self.picture(), expected))

    def still_picture(self):
        """The picture, once half a second has passed without a change."""

        def unchanged():
            before = self.picture()
            time.sleep(0.5)
            return same(before, self.picture()) and before

        return until(unchanged)

    def point(self, x, y):
        xdotool("mousemove", "--window", self.id, x, y)

    def drag(self, start, end):
        self.point(*start)
        xdotool("mousedown", 1)
        self.point(*end)
        xdotool("mouseup", 1)

    def save(self):
        until(self.has_edits)
        xdotool("key", "ctrl+s")
        until(lambda: not self.has_edits())

    def ticks_in_a_second(self):
        return ticks_in_a_second(self.process)

    def exit_status(self):
        return self.process.wait(PATIENCE)
