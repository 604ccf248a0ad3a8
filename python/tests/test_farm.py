import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import rushlight
from conftest import COMMAND
from distributed import Client
from PIL import Image
from rushlight import farm

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def wait_until(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def start():
    """Starts processes that end with the test."""
    processes = []

    def started(command, **options):
        processes.append(subprocess.Popen(command, **options))
        return processes[-1]

    yield started
    for process in processes:
        process.kill()
        process.wait()


def test_every_frame_arrives_though_a_worker_is_killed(textured, start, tmp_path):
    # The cluster works in another folder, so it cannot find the model's files by their names.
    (elsewhere := tmp_path / "cluster").mkdir()
    dask, file = [sys.executable, "-m", "dask"], str(elsewhere / "scheduler.json")
    start([*dask, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", file], cwd=elsewhere)
    worker = [*dask, "worker", *LOOPBACK, "--scheduler-file", file, "--nthreads", "1", "--no-nanny"]
    workers = {name: start([*worker, "--name", name], cwd=elsewhere) for name in "ab"}
    Image.linear_gradient("L").save("sky.png")
    flags = ["--turntable=40", "--size=96x96", "--engine=path", "--samples=48", "--environment=sky.png"]

    with Client(scheduler_file=file) as client:
        client.wait_for_workers(2, timeout=90)
        address = client.scheduler.address
        job = start([*COMMAND, "farm", textured, *flags, "-o", "farm/{frame}.png", "--scheduler", address])
        wait_until(lambda: len(list(Path("farm").glob("0*.png"))) >= 3 and all(client.processing().values()))
        workers["a"].kill()
        assert len(list(Path("farm").glob("0*.png"))) < 40
        assert job.wait(timeout=120) == 0

    subprocess.run([*COMMAND, "render", textured, *flags, "-o", "alone/{frame}.png"], check=True)
    assert len(contents("farm")) == 40
    assert contents("farm") == contents("alone")


def test_a_killed_batch_resumes_and_leaves_no_partial_file(textured, start):
    for number in range(60):
        shutil.copy(textured, f"models/card{number}.obj")
    command = [*COMMAND, "render", "models", "--size", "700x700", "--skip-existing", "-o"]
    batch = start([*command, "killed/"])
    wait_until(lambda: len(list(Path("killed").glob("*"))) >= 3)
    batch.kill()
    batch.wait()
    subprocess.run([*command, "whole/"], check=True)
    early = contents("killed")
    assert len(early) < 61
    assert early.items() <= contents("whole").items()
    times = {name: Path("killed", name).stat().st_mtime_ns for name in early}

    subprocess.run([*command, "killed/"], check=True)
    assert contents("killed") == contents("whole")
    assert times == {name: Path("killed", name).stat().st_mtime_ns for name in early}


def test_a_local_cluster_draws_a_folder_past_a_bad_file_and_resumes(textured):
    shutil.copy(textured, "models/maps/twin.obj")
    shutil.copy("models/card.mtl", "models/maps")
    Path("models/bad.stl").write_text("solid nothing")
    with pytest.warns(rushlight.RushlightWarning, match="bad.stl"):
        summary = farm.render("models", "farm/{name}.png", size=(32, 32))
    assert (summary.written, list(summary.failed)) == (2, [str(Path("models/bad.stl"))])
    assert subprocess.run([*COMMAND, "render", "models", "--size", "32x32", "-o", "alone/"]).returncode == 1
    assert contents("farm") == contents("alone")

    Path("farm/card.png").unlink()
    Path("models/bad.stl").unlink()
    summary = farm.render("models", "farm/{name}.png", size=(32, 32), skip_existing=True)
    assert summary == farm.Summary(written=1, skipped=1)


@pytest.mark.parametrize("name", ["whole.png", "whole.npy"])
def test_the_regions_of_one_picture_give_its_very_bytes(name):
    options = {"size": (90, 50), "samples": 4, "denoise": True}
    assert farm.render("demo:cornell", f"farm/{name}", split=(40, 32), **options).written == 1
    assert contents("farm") == {name: rushlight.render("demo:cornell", **options).encode(name[-3:])}


def test_a_changed_scene_goes_to_the_workers_as_it_is(textured):
    scene = rushlight.Scene.open(textured)
    scene.add(rushlight.Sphere(0.5), material=rushlight.Material("C03020"))
    shutil.rmtree("models")
    options = {
        "camera": rushlight.Camera.look_at((1, 1, 4), (0, 0, 0), size=(60, 40), distortion=(-0.2, 0, 0, 0))
    }
    assert farm.render(scene, "farm/scene.png", split=(32, 32), **options).written == 1
    assert contents("farm") == {"scene.png": rushlight.render(scene, **options).encode()}


@pytest.mark.parametrize(
    ("inputs", "output", "options", "words"),
    [
        (["a/x.obj", "b/x.stl"], "{name}.png", {}, "both write"),
        ("demo:cube", "cube.png", {"frames": range(3)}, "{frame}"),
        ("demo:cube", "cube.gif", {}, "pictures"),
        ("demo:cube", "cube.png", {"engine": "quick"}, "raster"),
    ],
)
def test_a_wrong_order_is_refused_before_a_cluster_starts(inputs, output, options, words):
    with pytest.raises(rushlight.SettingsError, match=words):
        farm.render(inputs, output, **options)


def test_a_mistyped_address_is_refused():
    call = [*COMMAND, "farm", "demo:cube", "--scheduler", "tpc://127.0.0.1:1"]
    assert subprocess.run(call, timeout=60).returncode == 2


def test_another_inputs_texture_is_not_written_over(textured):
    shutil.copy(textured, "models/maps/Glow.obj")
    with pytest.raises(rushlight.SettingsError, match="uses"):
        farm.render("models", "models/")
