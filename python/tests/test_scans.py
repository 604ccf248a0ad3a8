"""Splats, values, edges and sheets."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import rushlight

SCANS = Path(__file__).parents[2] / "tests" / "files" / "scans"
ROW = [[-1, 0, 0], [0, 0, 0], [1, 0, 0]]
FRONT = {"size": (61, 21), "eye": (0, 0, 1), "target": (0, 0, 0), "intrinsics": (20, 20, 30, 10)}
VIRIDIS = [[68, 1, 84], [33, 145, 140], [253, 231, 37]]


def test_info_has_splats_values_nodes_and_volume():
    assert rushlight.Scene.open(SCANS / "ring.sog").info().splats == 40
    assert rushlight.Scene.open(SCANS / "grid.laz").info().values[0] == ("intensity", 0, 990)
    corners = [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]]
    scene = rushlight.Scene()
    scene.add(rushlight.Mesh(corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]), name="wedge")
    info = scene.info()
    assert info.closed and info.volume == pytest.approx(1) and "wedge" in [node.name for node in info.nodes]


def test_a_capture_stands_in_a_scene_and_survives_a_pickle():
    scene = rushlight.Scene()
    scene.add(rushlight.Scene.open(SCANS / "ring.ply"), id=7)
    copy = pickle.loads(pickle.dumps(scene))
    assert set(rushlight.render(copy, size=(64, 64), pass_="id").array.ravel()) == {0, 7}
    assert np.array_equal(*(rushlight.render(each, size=(64, 64)).array for each in (scene, copy)))


def test_an_array_colours_the_vertices_and_leaves_the_scene_alone():
    scene = rushlight.Scene.from_mesh(ROW)
    picture = rushlight.render(scene, colour_by=np.array([4, 6, 8]), point_size="0.4u", **FRONT)
    assert np.abs(picture.array[10, [10, 30, 50]].astype(int) - VIRIDIS).max() <= 3
    assert scene.info().values == ()
    with pytest.raises(rushlight.SettingsError, match="2 values for 3 vertices"):
        rushlight.render(scene, colour_by=[1, 2])
    scene.nodes[0].set_values("heat", [4, 6, 8])
    named = rushlight.render(scene, colour_by="heat", point_size="0.4u", **FRONT)
    assert np.array_equal(named.array, picture.array)


def test_edges_take_a_colour_as_other_options_do():
    picture = rushlight.render("demo:cube", size=(64, 64), edges=True, edge_colour=(1, 2, 3), edge_width=3)
    assert (picture.array == (1, 2, 3)).all(axis=2).sum() > 100


def test_a_sheet_takes_scenes_and_pictures():
    views = rushlight.sheet(["demo:cube", SCANS / "ring.ply"], "front,top,45:20", size=(50, 40))
    assert views.array.shape == (129, 152, 3)
    cube = rushlight.render("demo:cube", size=(50, 40))
    assert np.array_equal(
        rushlight.sheet({"a": cube, "b": "demo:cube"}, size=(50, 40)).array[:40, 51:], cube.array
    )
