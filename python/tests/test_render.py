import io
import subprocess
from pathlib import Path

import numpy as np
import pytest
import rushlight
import trimesh
from conftest import COMMAND
from PIL import Image
from rushlight import Scene, render

BALL = "LIGHT\nLOC 2 -4 5\nPRIMITIVE\nRADIUS 2"
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]), np.array([[0, 1, 2], [0, 2, 3]])


@pytest.mark.parametrize("engine", ["raster", "whitted", "path"])
@pytest.mark.parametrize("pass_", ["colour", "depth", "normal", "mask", "albedo"])
def test_arrays_are_what_the_command_writes(engine, pass_):
    picture = render("demo:cube", size=(40, 30), samples=2, engine=engine, pass_=pass_, background=(1, 2, 3))
    name = "cube.npy" if pass_ in ("depth", "normal") else "cube.png"
    flags = f"--size 40x30 --samples 2 --engine {engine} --pass {pass_} --background 010203 -o {name}"
    subprocess.run([*COMMAND, "render", "demo:cube", *flags.split()], check=True)
    expected = np.load(name) if name.endswith("npy") else np.asarray(Image.open(name))
    np.testing.assert_array_equal(np.asarray(picture), expected, strict=True)


def test_every_flag_of_a_picture_is_an_option():
    text = subprocess.run([*COMMAND, "view", "--help"], capture_output=True, text=True, check=True).stdout
    flags = {line.split()[0][2:] for line in text.splitlines() if line.strip().startswith("--")}
    assert flags | {"region"} == {name.rstrip("_") for name in rushlight.Options.__annotations__}


def test_a_calibrated_camera_projects_as_opencv_does():
    intrinsics = np.array([[100, 0, 40.5], [0, 50, 20.5], [0, 0, 1]], dtype=np.float32)
    pose = np.eye(4)
    pose[:3, 3] = [0.5, 0, 5]
    depth = render(Scene.from_mesh(*SQUARE), size=(90, 50), pass_="depth", intrinsics=intrinsics, pose=pose)
    rows, columns = np.nonzero(depth.array)
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (31, 70, 11, 30)
    np.testing.assert_allclose(depth.array[rows, columns], 5, rtol=1e-5)


def test_arrays_of_any_layout_make_the_same_mesh():
    vertices, faces = SQUARE
    odd = Scene.from_mesh(
        np.asfortranarray(vertices, dtype=np.float32), np.asfortranarray(faces, dtype=np.int16)
    )
    assert odd.info() == Scene.from_mesh(vertices.tolist(), faces.tolist()).info()
    assert odd.info().area == 4


@pytest.mark.parametrize("kind", ["vertex_colors", "face_colors", "texture", "scene"])
def test_trimesh_objects_keep_their_colours(kind):
    box = trimesh.creation.box()
    if kind == "texture":
        material = trimesh.visual.material.PBRMaterial(
            baseColorTexture=Image.new("RGB", (2, 2), (255, 0, 0)), metallicFactor=0
        )
        box.visual = trimesh.visual.TextureVisuals(uv=np.zeros((8, 2)), material=material)
    else:
        setattr(box.visual, "vertex_colors" if kind == "scene" else kind, [255, 0, 0, 255])
    picture = render(trimesh.Scene(box) if kind == "scene" else box, size=(32, 32), pass_="albedo")
    assert picture.array[16, 16].tolist() == [255, 0, 0]


def test_a_point_cloud_needs_no_faces():
    assert Scene.from_trimesh(trimesh.PointCloud(SQUARE[0])).info().points == 4


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: Scene.open("absent.obj"), FileNotFoundError, "absent.obj"),
        (lambda: Scene.from_text("PRIMITIVE\nRADIUS two"), rushlight.ContentError, "two"),
        (lambda: Scene.from_mesh(SQUARE[0], [[0, 1, 4]]), ValueError, "out of range"),
        (lambda: Scene.from_mesh(SQUARE[0], [[0, 1, 2**32]]), ValueError, "out of range"),
        (lambda: Scene.from_mesh(SQUARE[0], [[0, 1, 2, 3]]), ValueError, "shape"),
        (lambda: Scene.from_mesh([[0, 0, np.nan]]), ValueError, "vertex 0"),
        (lambda: Scene.from_mesh(*SQUARE, colours=[[1, 2, 3]]), ValueError, "1 colours for 4"),
        (lambda: render("demo:cube", size=(0, 4)), rushlight.SettingsError, "no pixels"),
        (lambda: render("demo:cube", engine="fast"), rushlight.SettingsError, "raster"),
        (lambda: render("demo:cube", sampels=4), TypeError, "samples"),
        (lambda: render("demo:cube", shadows="off"), TypeError, "True or False"),
        (lambda: render(3), TypeError, "int"),
        (lambda: render("demo:cube", size=(4, 4)).save("absent/cube.png"), OSError, "no folder"),
    ],
)
def test_mistakes_raise_what_python_would(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_warnings_point_at_the_caller():
    with pytest.warns(rushlight.RushlightWarning) as caught:
        render(Scene.from_text(BALL + "\nRADUIS 1"), size=(8, 8), target=(0, -20, 0))
    assert [Path(warning.filename).name for warning in caught] == ["test_render.py"] * 2
    assert "nothing is in view" in str(caught[1].message)


def test_jupyter_gets_a_png():
    picture = render("demo:cube", size=(20, 10), background="transparent")
    np.testing.assert_array_equal(Image.open(io.BytesIO(picture._repr_png_())), picture.array)


def test_regions_merge_into_the_whole():
    scene = Scene.from_text(BALL)
    parts = [render(scene, size=(40, 30), pass_="depth", region=(x, 0, 20, 30)) for x in (20, 0)]
    np.testing.assert_array_equal(rushlight.merge(parts), render(scene, size=(40, 30), pass_="depth"))
    with pytest.raises(rushlight.ContentError, match="0,0,20,30"):
        rushlight.merge(parts[:1])


def dithered_by_pillow(picture):
    image = Image.fromarray(picture.array)
    return image.quantize(palette=image.quantize())


@pytest.mark.parametrize("name", ["spin.apng", "spin.gif"])
def test_pillow_plays_a_movie_at_its_pace_and_would_do_no_better(name):
    pictures = [render("demo:gallery", size=(64, 48), samples=1, turntable=40, frame=n) for n in range(6)]
    rushlight.save_movie(name, iter(pictures), fps=30, frames=6)
    movie, milliseconds = Image.open(name), 0
    for number, picture in enumerate(pictures):
        movie.seek(number)
        ours, theirs = (
            np.abs(np.asarray(image.convert("RGB"), dtype=int) - picture.array).mean()
            for image in (movie, dithered_by_pillow(picture))
        )
        assert ours <= (theirs if name.endswith("gif") else 0)
        milliseconds += movie.info["duration"]
    assert (movie.n_frames, round(milliseconds)) == (6, 200)


def test_rays_broadcast_and_meet_a_sphere_where_they_should():
    caster = rushlight.RayCaster(Scene.from_text(BALL))
    origins = np.array([[[x, y, 5] for x in (0, 1, 3)] for y in (0, 1)], dtype=float)
    hits = caster.first_hits(origins, [0, 0, -2])
    np.testing.assert_allclose(hits.distance, 5 - np.sqrt([[4, 3, 0], [3, 2, 0]]) + [0, 0, np.inf], rtol=1e-5)
    assert hits.body.tolist() == [[0, 0, -1]] * 2
    assert caster.any_hits(origins, [0, 0, -1], within=3.1).tolist() == [[True, False, False], [False] * 3]


def test_rays_name_the_face_that_they_meet():
    hits = rushlight.RayCaster(Scene.from_mesh(*SQUARE)).first_hits(
        [[0.5, -0.5, 1], [-0.5, 0.5, 1]], [0, 0, -1]
    )
    assert hits.triangle.tolist() == [0, 1]
