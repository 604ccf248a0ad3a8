"""What can go wrong in a farm, on clusters of real processes."""

import os
import pickle
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import rushlight
from conftest import COMMAND
from dask.sizeof import sizeof
from distributed import Client, LocalCluster
from rushlight import farm
from rushlight.farm._worker import Subject


@pytest.fixture(scope="module")
def client():
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, silence_logs=50, **loopback) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def restarted(client):
    """The client, whose workers are started anew after a test that tampers with them."""
    yield client
    client.restart()


def test_a_scene_that_was_pickled_on_windows_keeps_its_materials(client, textured):
    scene = rushlight.Scene.open(textured)
    files = {str(file).replace("/", "\\"): file.read_bytes() for file in scene.files}
    of_windows = rushlight.Scene.from_files(textured.replace("/", "\\"), files)
    farm.render(of_windows, "card.png", scheduler=client, size=(32, 32))
    assert Path("card.png").read_bytes() == rushlight.render(scene, size=(32, 32)).encode()


def test_a_warning_that_only_a_worker_meets_comes_back_once(client, textured):
    scene = rushlight.Scene.open(textured)
    Path("models/maps/Glow.png").write_text("it changes after the client has read it")
    with pytest.warns(rushlight.RushlightWarning, match="glow.png") as warnings:
        farm.render(scene, "{frame}.png", scheduler=client, size=(8, 8), frames=6)
    assert len([warning for warning in warnings if warning.category is rushlight.RushlightWarning]) == 1


def test_the_frames_of_one_scene_are_spread_from_the_start(client):
    def drawn(dask_worker):
        return sum(event[0].startswith("draw") and event[2] == "memory" for event in dask_worker.state.log)

    before = client.run(drawn)
    farm.render("demo:cube", "{frame}.png", scheduler=client, size=(8, 8), frames=8)
    assert all(count > before[worker] for worker, count in client.run(drawn).items())


def test_a_worker_of_another_version_stops_the_job(restarted):
    worker = next(iter(restarted.nthreads()))
    restarted.run(exec, "import rushlight; rushlight.__version__ = '0.0.9'", workers=[worker])
    with pytest.raises(rushlight.Error, match=f"{worker} it is 0.0.9"):
        farm.render("demo:cube", "cube.png", scheduler=restarted)
    assert not Path("cube.png").exists()


class Deadly(rushlight.Scene):
    """It ends the process that unpickles it, as a file that exhausts a worker's memory does."""

    def __reduce__(self):
        return exec, ("import os, time; time.sleep(0.3); os._exit(1)",)


def test_an_input_that_kills_workers_fails_alone(restarted):
    for name in "abcdef":
        Path(f"{name}.rt").write_text("LIGHT\nPRIMITIVE\nRADIUS 4")
    inputs = ["a.rt", "b.rt", Deadly.from_text("LIGHT\nPRIMITIVE"), *(f"{name}.rt" for name in "cdef")]
    with pytest.warns(rushlight.RushlightWarning):
        summary = farm.render(inputs, "{name}{frame}.png", scheduler=restarted, size=(64, 64), frames=2)
    assert (summary.written, list(summary.failed.values())) == (12, ["it kills the workers that draw it"])


def test_a_lost_scheduler_gives_a_summary_and_no_traceback(tmp_path):
    dask, file = [sys.executable, "-m", "dask"], str(tmp_path / "scheduler.json")
    place = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        file,
    ]
    processes = [
        subprocess.Popen([*dask, *role, *place], stderr=subprocess.DEVNULL)
        for role in (["scheduler", "--port", "0"], ["worker", "--nthreads", "1", "--no-nanny"])
    ]
    try:
        with Client(scheduler_file=file) as client:
            address = client.scheduler.address
        call = [
            "demo:cube",
            "--frames",
            "0..99999",
            "--size",
            "8x8",
            "-o",
            "{frame}.png",
            "--scheduler",
            address,
        ]
        processes.append(
            job := subprocess.Popen([*COMMAND, "farm", *call], stderr=subprocess.PIPE, text=True)
        )
        while not any(Path().glob("*.png")) and job.poll() is None:
            time.sleep(0.01)
        processes[0].kill()
        said = job.communicate(timeout=120)[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert job.returncode == 1 and "Traceback" not in said
    assert "demo:cube failed: the scheduler was lost" in said
    assert f"pictures: {len(list(Path().glob('*.png')))} written" in said


@pytest.mark.skipif(os.name != "posix", reason="it needs links, pipes and modes")
def test_a_link_a_pipe_and_a_private_file_stay_what_they_are(client):
    os.symlink("target.png", "0000.png")
    Path("0001.png").touch(0o600)
    os.mkfifo("pipe.png")
    assert farm.render("demo:cube", "{frame}.png", scheduler=client, size=(8, 8), frames=2).written == 2
    with pytest.warns(rushlight.RushlightWarning, match="other than a regular file"):
        farm.render("demo:cube", "pipe.png", scheduler=client, size=(8, 8))
    assert Path("0000.png").is_symlink() and Path("pipe.png").is_fifo()
    assert stat.S_IMODE(Path("0001.png").stat().st_mode) == 0o600
    assert Path("target.png").read_bytes()[1:4] == Path("0001.png").read_bytes()[1:4] == b"PNG"


def test_dask_knows_the_size_of_a_scene():
    scene = rushlight.Scene.from_mesh(np.random.default_rng(1).random((600_000, 3)))
    assert 7_000_000 < sizeof(scene) <= sizeof(pickle.loads(pickle.dumps(Subject(scene, {})))) < 8_000_000


def test_a_local_farm_opens_no_port_and_holds_one_large_scene_at_a_time(monkeypatch):
    points = np.random.default_rng(1).random((300_000, 3), np.float32)
    header = "ply\nformat binary_little_endian 1.0\nelement vertex 300000\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz") + "end_header\n"
    for name in "abcd":
        Path(f"{name}.ply").write_bytes(header.encode() + points.tobytes())
    seen, draw, before = [], Subject.draw, psutil.Process().net_connections()

    def watched(subject, *arguments):
        ports = [
            port
            for port in psutil.Process().net_connections()
            if port.status == "LISTEN" and port not in before
        ]
        seen.append((ports, len(list(Path().glob("*.png")))))
        return draw(subject, *arguments)

    monkeypatch.setattr(Subject, "draw", watched)
    monkeypatch.setattr("rushlight.farm._pool.TASK_BYTES", 1000)
    farm.render(".", "{name}.png", size=(16, 16))
    assert seen == [([], drawn_before) for drawn_before in range(4)]


def test_the_farm_keeps_to_a_root_and_a_timeout():
    Path("up").mkdir()
    Path("secret.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    Path("up/thief.rt").write_text("OBJECT\nFILE ../secret.obj")
    Path("up/slow.rt").write_text("MAXDEPTH 1000\nSUPER 65536\nLIGHT\nPRIMITIVE\nRADIUS 50")
    with pytest.warns(rushlight.RushlightWarning):
        failed = farm.render("up", "{name}.png", root="up", timeout=0.3).failed
    assert "timeout" in failed[str(Path("up/slow.rt"))] and "cannot find" in failed[str(Path("up/thief.rt"))]


def test_inputs_that_fit_only_one_at_a_time_are_all_drawn():
    for name in "abc":
        Path(f"{name}.rt").write_text("LIGHT\nPRIMITIVE")
    flags = ["--size", "2500x2500", "--engine", "raster", "--samples", "1", "--max-memory", "200MB"]
    subprocess.run([*COMMAND, "farm", "a.rt", "b.rt", "c.rt", *flags], check=True)
    assert len(list(Path().glob("*.png"))) == 3


def test_ctrl_c_frees_the_workers(client):
    Path("slow.rt").write_text("MAXDEPTH 1000\nSUPER 65536\nLIGHT\nPRIMITIVE\nRADIUS 50")
    call = [
        "farm",
        "slow.rt",
        "--frames",
        "0..3",
        "-o",
        "{frame}.png",
        "--scheduler",
        client.scheduler.address,
    ]

    def wait_for_running(count):
        deadline = time.monotonic() + 60
        while sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values()) != count:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    with subprocess.Popen([*COMMAND, *call]) as job:
        try:
            wait_for_running(4)
        finally:
            job.send_signal(signal.SIGINT)
    wait_for_running(0)
