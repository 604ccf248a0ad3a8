"""Running out of time or memory is an exception, and the interpreter goes on."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import rushlight
from conftest import COMMAND

MIRROR_ROOM = (
    "MAXDEPTH 1000\nSUPER 65536\nLIGHT\nMATERIAL\nNAME m\nREFLECT 1\nPRIMITIVE\nRADIUS 50\nMATERIAL m"
)


def test_a_timeout_names_the_file():
    Path("room.rt").write_text(MIRROR_ROOM)
    with pytest.raises(rushlight.TimedOutError, match=r"room\.rt.*0\.2 s") as raised:
        rushlight.render("room.rt", timeout=0.2)
    assert isinstance(raised.value, TimeoutError)
    assert rushlight.render("demo:cube", size=(8, 8), timeout=60).array.shape == (8, 8, 3)


def test_max_memory_holds_for_reading_and_for_drawing():
    Path("crowd.rt").write_text("PRIMITIVE\n" * 300_000)
    Path("sky.ppm").write_bytes(b"P5 4096 2048 255 " + bytes(4096 * 2048))
    for call in [
        lambda: rushlight.render("demo:cube", size=(8, 8), environment="sky.ppm", max_memory="50MiB"),
        lambda: rushlight.Scene.open("crowd.rt", max_memory="50MiB"),
        lambda: rushlight.Scene.from_files("a", {"a": Path("crowd.rt").read_bytes()}, max_memory=50 << 20),
        lambda: rushlight.render("crowd.rt", size=(8, 8), max_memory="50MiB"),
        lambda: rushlight.render("demo:cube", size=(9000, 9000), max_memory="50MiB"),
    ]:
        with pytest.raises(rushlight.OutOfMemoryError, match=r"limit of 50\.0 MiB"):
            call()


@pytest.mark.skipif(sys.platform != "linux", reason="it caps the address space")
def test_the_interpreter_outlives_a_picture_that_the_process_has_no_room_for():
    program = """
import resource, rushlight
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
try:
    rushlight.render("demo:cornell", size=(8000, 8000), threads=1)
except MemoryError:
    print(rushlight.render("demo:cube", size=(8, 8), threads=1).array.shape)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "(8, 8, 3)\n"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_the_command_leaves_a_hosts_handler_of_ctrl_c_alone():
    program = """
import os, signal, sys, time
from rushlight.__main__ import main
signal.signal(signal.SIGINT, lambda *_: sys.exit(7))
sys.argv = ["rushlight", "info", "demo:cube"]
main()
os.kill(os.getpid(), signal.SIGINT)
time.sleep(60)
"""
    assert subprocess.run([sys.executable, "-c", program], stdout=subprocess.DEVNULL).returncode == 7


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
@pytest.mark.parametrize("command", ["render", "farm"])
def test_ctrl_c_ends_a_command_that_would_take_hours(command):
    Path("room.rt").write_text(MIRROR_ROOM)

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    call = [*COMMAND, command, "demo:cube", "room.rt", "--size", "64x64"]
    with subprocess.Popen(call, preexec_fn=as_in_a_terminal) as process:
        while not Path("cube.png").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130
