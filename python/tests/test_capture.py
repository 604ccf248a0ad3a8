"""Many cameras and passes in one call, and the data set that the example makes of them."""

import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import rushlight as rl
from PIL import Image
from pycocotools import mask as coco_masks
from pycocotools.coco import COCO
from test_scenes import moved

PASSES = ["colour", "linear", "albedo", "depth", "normal", "position", "id", "mask", "uv"]


def cameras(**lens):
    return [rl.Camera.look_at((x, 2, 6), (0, 0, 0), size=(96, 72), **lens) for x in (-2, 0, 3)]


@pytest.fixture
def scene(textured):
    scene = rl.Scene()
    scene.add(rl.Scene.open(textured), id=1, name="card", pose=moved(-1))
    scene.add(rl.Sphere(0.8), id=2, name="ball", pose=moved(0.3, 0, 1), material=rl.Material("C03020"))
    scene.add(rl.Box(), id=3, name="box", pose=moved(1.5, 0, -1))
    scene.add(rl.PointLight(40), pose=moved(1, 4, 3))
    return scene


@pytest.mark.parametrize("engine", ["raster", "whitted"])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_capture_holds_what_render_gives(scene, engine, threads):
    frames = rl.capture(scene, cameras(), PASSES, samples=4, threads=threads, engine=engine, shadows=True)
    assert [frames[name].dtype for name in ("colour", "depth", "id", "mask")] == [
        np.uint8,
        np.float32,
        np.uint32,
        bool,
    ]
    for index, camera in enumerate(frames.cameras):
        for name in ["colour", "linear", "depth", "normal", "position", "id", "uv"]:
            alone = rl.render(scene, camera=camera, pass_=name, samples=4, engine=engine, shadows=True)
            assert np.array_equal(frames[name][index], alone.array), name
    assert np.array_equal(frames["mask"], frames["id"] > 0)
    for name in ["depth", "normal", "position", "uv"]:
        assert not frames[name][~frames["mask"]].any()


def test_out_is_filled_again_and_checked(scene):
    first = rl.capture(scene, cameras(), ["color", "id"])
    scene.find("ball").remove()
    second = rl.capture(scene, cameras(), ["color", "id"], out=first)
    assert second["id"] is first["id"] and set(np.unique(first["id"])) == {0, 1, 3}
    with pytest.raises(rl.SettingsError, match="uint32"):
        rl.capture(scene, cameras(), "id", out={"id": first["id"].astype(np.int32)})
    with pytest.raises(rl.SettingsError, match="one size"):
        rl.capture(scene, [*cameras(), cameras()[0].replace(size=(8, 8))])


def test_normals_and_positions_come_in_the_cameras_axes(scene):
    camera = cameras()[0]
    own, turned = (
        rl.capture(scene, camera, ["normal", "position", "mask"], axes=axes) for axes in ("scene", "camera")
    )
    hit, turn = own["mask"], camera.pose[:3, :3]
    assert np.allclose(turned["normal"][hit], own["normal"][hit] @ turn.T, atol=1e-5)
    assert np.allclose(turned["position"][hit], own["position"][hit] @ turn.T + camera.pose[:3, 3], atol=1e-4)


@pytest.mark.parametrize(
    "lens", [{}, {"distortion": (-0.2, 0.05, 0.001, 0.002)}, {"lens": "fisheye", "fov": 60}]
)
def test_flow_takes_each_surface_to_where_it_is_next(scene, lens):
    before, after = cameras(**lens)[1], rl.Camera.look_at((0.4, 2, 5.7), (0, 0, 0), size=(96, 72), **lens)
    turn = np.array([[0.96, 0, 0.28, 1.7], [0, 1, 0, 0.3], [-0.28, 0, 0.96, -1], [0, 0, 0, 1]])
    poses = {scene.find("ball"): moved(0.2, -0.4, 1), scene.find("box"): turn}
    frames = rl.capture(scene, before, ["flow", "id", "position"], next_poses=poses, next_cameras=after)
    flow, ids, points = (array[0] for array in frames.values())
    reached = np.indices(ids.shape)[::-1].transpose(1, 2, 0) + flow
    for node, pose in poses.items():
        step, own = pose @ np.linalg.inv(node.pose), ids == node.id
        assert np.abs(after.project(points[own] @ step[:3, :3].T + step[:3, 3]) - reached[own]).max() < 0.01
        node.pose = pose

    # The ball is in front, so nothing hides it. Only pixels on its outline may round to a neighbour.
    x, y = np.rint(reached[ids == 2]).astype(int).T
    assert (rl.capture(scene, after, "id")["id"][0][y, x] == 2).mean() > 0.95
    assert (ids[y, x] == 2).mean() < 0.8 and not flow[ids == 0].any()


def test_labels_count_what_is_seen_and_what_is_hidden(scene):
    frames = rl.capture(scene, cameras(), "id", labels=True)
    for node in map(scene.find, ["card", "ball", "box"]):
        for other in map(scene.find, ["card", "ball", "box"]):
            other.visible = other == node
        for ids, labels, alone in zip(
            frames["id"], frames.labels, rl.capture(scene, cameras(), "mask")["mask"], strict=True
        ):
            y, x = np.nonzero(ids == node.id)
            box = (x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1)
            assert labels[node.id] == (node.id, len(x), box, pytest.approx(len(x) / alone.sum()))
    assert frames.labels[1][1].visible_fraction < 0.9


def test_data_passes_see_through_a_cut_out_as_colour_does():
    scene = rl.Scene(up="z")
    holes = np.zeros((8, 8, 4), np.uint8)
    holes[::2, :, ::3] = 255
    scene.add(
        rl.Rectangle(4, 4),
        id=1,
        material=rl.Material(texture=rl.Texture(holes, crisp=True), alpha_cutoff=0.5, model="unlit"),
    )
    scene.add(rl.Plane(), id=2, pose=moved(z=-1), material=rl.Material("0000FF", model="unlit"))
    for engine in ("raster", "whitted"):
        camera = rl.Camera.look_at((0.1, 0.1, 4), (0, 0, 0), size=(64, 64))
        frames = rl.capture(scene, camera, ["colour", "id"], samples=1, engine=engine)
        assert 0.4 < (frames["id"] == 1).mean() < 0.6
        assert np.array_equal(frames["colour"][..., 0] > 128, frames["id"] == 1)


def test_progress_is_reported_and_a_render_can_be_cancelled(scene):
    renderer, fractions, slow = rl.Renderer(), [], {"engine": "path", "samples": 4096, "size": (400, 400)}
    started = threading.Event()
    canceller = threading.Thread(target=lambda: started.wait(60) and renderer.cancel())
    canceller.start()
    with pytest.raises(rl.CancelledError):
        renderer.render(scene, progress=lambda _: started.set(), **slow)
    canceller.join()
    renderer.cancel()
    picture = renderer.render(scene, size=(32, 32), samples=2, progress=fractions.append)
    assert fractions[-1] == 1 and picture.report.samples == 2 and not picture.report.is_partial


def test_errors_carry_their_diagnostics():
    with pytest.raises(rl.ContentError) as caught:
        rl.Scene.from_text("PRIMITIVE\nRADIUS wide\nLOC 1\n")
    assert [problem.line for problem in caught.value.diagnostics] == [2, 3]


def test_the_cluttered_example_writes_what_pycocotools_reads(textured):
    example = Path(__file__).resolve().parents[2] / "examples" / "clutter.py"
    subprocess.run([sys.executable, example, *[textured] * 4, "--frames", "3", "--out", "set"], check=True)
    coco = COCO("set/annotations.json")
    assert len(coco.imgs) == 3 and len(coco.cats) == 4 and len(coco.anns) > 8
    for annotation in coco.anns.values():
        runs, image = coco.annToRLE(annotation), coco.imgs[annotation["image_id"]]
        assert coco_masks.area(runs) == annotation["area"]
        assert coco_masks.toBbox(runs).tolist() == annotation["bbox"]
        assert Image.open(Path("set", image["file_name"])).size == (image["width"], image["height"])
        # The models are upright cards, and the floor is not.
        normals = np.load(f"set/normal/{image['id']:06}.npy")
        assert np.abs(normals[coco.annToMask(annotation) > 0][:, 1]).max() < 1e-4
