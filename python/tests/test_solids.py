"""Solids, patterns, fog and hints."""

import math
import pickle

import numpy as np
import pytest
import rushlight as rl


def at(x, y, z):
    pose = np.eye(4)
    pose[:3, 3] = x, y, z
    return pose


def height_at(shape, x):
    scene = rl.Scene()
    scene.add(shape)
    return 10 - float(rl.RayCaster(scene).first_hits([[x, 10, 0]], [[0, -1, 0]]).distance[0])


@pytest.mark.parametrize(
    ("shape", "x", "height"),
    [
        (rl.Torus(2, 0.5), 2.3, 0.4),
        (rl.CutCone(2, 1, 2), 1.5, 0),
        (rl.RoundedBox(2, 0.5), 0.8, 0.9),
        (rl.Lathe([(2, 0), (1, 3)]), 1.5, 1.5),
        (rl.Union(rl.Sphere(), rl.Member(rl.Box(), at(0, 2, 0))), 0.2, 2.5),
        (rl.Intersection(rl.Sphere(), rl.Box(1.8)), 0.6, 0.8),
        (rl.Difference(rl.Box(2), rl.Member(rl.Member(rl.Sphere(0.5), at(0, 3, 0)), at(0, -2, 0))), 0.3, 0.6),
    ],
)
def test_a_ray_meets_a_shape_where_its_formula_says(shape, x, height):
    assert height_at(shape, x) == pytest.approx(height, abs=1e-4)


def test_wrong_members_are_refused():
    with pytest.raises(TypeError, match="must be a shape"):
        rl.Union([rl.Sphere()])
    with pytest.raises(rl.SettingsError, match="no inside"):
        rl.Scene().add(rl.Union(rl.Disk()))
    solid = rl.Sphere()
    with pytest.raises(rl.SettingsError, match="nest"):
        for _ in range(100):
            solid = rl.Union(solid)


def test_a_pattern_and_fog_are_drawn_and_survive_a_pickle():
    scene, pattern = rl.Scene(), rl.Pattern("stripes", color="FF0000", turbulence=0)
    wall = rl.Difference(rl.Box((9, 9, 2)), rl.Member(rl.Sphere(), at(3, 3, 1)))
    node = scene.add(wall, material=rl.Material("00FF00", model="unlit", pattern=pattern))
    assert node.material.pattern == pattern
    scene.set_fog("000000", 10)
    for x, channel in [(0.5, 1), (1.5, 0)]:
        camera = rl.Camera.look_at((x, 0, 11), (x, 0, 0), size=(101, 101))
        pictures = [
            rl.render(own, camera=camera, tone="linear") for own in (scene, pickle.loads(pickle.dumps(scene)))
        ]
        assert np.array_equal(pictures[0].array, pictures[1].array)
        expected = 255 * (1.055 * math.exp(-1) ** (1 / 2.4) - 0.055)
        assert pictures[0].array[50, 50] == pytest.approx(np.eye(3)[channel] * expected, abs=2)


def test_hints_are_no_warnings(recwarn):
    (hint,) = rl.Scene.from_text("PRIMITIVE\nLIGHT").hints
    assert "INTENSITY" in hint
    assert not recwarn
