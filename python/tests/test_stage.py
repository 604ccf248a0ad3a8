import pickle

import numpy as np
import pytest
from rushlight import Scene, SettingsError, render
from rushlight.stage import Circle, Image, Light, Line, Occluder, Polygon, Sightlines, Sprite, Stage

TEXT = b"""RENDER 120 80
STAGE
SPRITE
FILE red.ppm
LOC 20 60
SIZE 16 8
OCCLUDER
LOC 60 40
RADIUS 10
OCCLUDER
POINTS 90 10 110 10 100 30
TINT FF0000
OCCLUDER
TYPE line
POINTS 70 70 100 60
LIGHT
LOC 20 40
"""


def built():
    return Stage(
        (120, 80),
        sprites=[Sprite(Image([[[255, 0, 0]]]), (20, 60), size=(16, 8))],
        occluders=[
            Occluder(Circle(10), (60, 40)),
            Occluder(Polygon(np.array([(90, 10), (110, 10), (100, 30)])), tint=(1, 0, 0)),
            Occluder(Line([(70, 70), (100, 60)])),
        ],
        lights=[Light((20, 40))],
    )


def test_a_stage_is_drawn_as_its_text_is_even_after_pickling():
    expected = render(Scene.from_files("a", {"a": TEXT, "red.ppm": b"P3 1 1 255 255 0 0\n"}))
    np.testing.assert_array_equal(render(pickle.loads(pickle.dumps(built()))), expected)


def test_sightlines_answer_in_arrays():
    sight = Sightlines(built())
    assert sight.can_see((20, 40), [(45, 40), (80, 40)]).tolist() == [True, False]
    hit = sight.first_hit((20, 40), (1, 0))
    assert (hit.point, hit.distance, hit.occluder, hit.sprite) == ((50, 40), 30, 0, None)
    assert sight.first_hit((20, 40), (-1, 0)) is None
    lit, dark = sight.light_at([(20, 40), (80, 40)])
    assert (lit.tolist(), dark.tolist()) == ([1, 1, 1], [0, 0, 0])
    assert [0, 0] in sight.region((20, 40)).round(6).tolist()


def test_a_wrong_field_is_named():
    with pytest.raises(SettingsError, match="light 0"):
        render(Stage((8, 8), lights=[Light((1, 1), radius=0)]))


@pytest.mark.parametrize(
    ("contents", "field"),
    [
        ({"lights": [Light((1, 1), colour="FFD0")]}, "Light.colour"),
        ({"lights": [Light((1, 1, 20))]}, "Light.position"),
        ({"occluders": [Occluder([(1, 1), (5, 5), (1, 7)])]}, "Occluder.shape"),
    ],
)
def test_a_field_of_the_wrong_kind_is_named(contents, field):
    with pytest.raises(SettingsError, match=f"{field} is wrong"):
        render(Stage((8, 8), **contents))


def test_a_stage_can_be_a_ray_diagram():
    diagram = built()
    diagram.rays = 24
    np.testing.assert_array_equal(render(diagram), render(built(), rays=24))
