import pickle
import runpy
from pathlib import Path

import numpy as np
import PIL.Image
import pygame
import pytest
from rushlight import Scene, SettingsError, render
from rushlight.stage import (
    Circle,
    Image,
    Light,
    Line,
    Occluder,
    Polygon,
    Sightlines,
    Sprite,
    Stage,
    TileMap,
    Tileset,
)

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


def flat(**contents):
    return render(Stage((2, 2), **contents)).array[0, 0].tolist()


@pytest.mark.parametrize(
    "colour",
    [(255, 128, 20), "FF8014", "#ff8014", np.array([255, 128, 20], np.uint8), [1.0, 128 / 255, 20 / 255]],
)
def test_colours_are_taken_as_options_take_them(colour):
    assert flat(ambient=colour) == [255, 128, 20]


def test_floats_and_small_whole_numbers_keep_their_meaning():
    assert flat(ambient=(1, 0, 1)) == [255, 0, 255]
    assert flat(ambient=(2.0, 1, 0), floor=(0.2, 0.2, 0.2)) == [102, 51, 0]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"ambient": (300, 0, 0)}, "Stage.ambient is wrong: .* from 0 to 255"),
        ({"sprites": [Sprite(7, (1, 1))]}, "Sprite.image is wrong: expected an Image or a path, not int"),
        ({"sprites": [Sprite("gone.png", (1, 1))]}, "Sprite.image is wrong: gone.png: there is no such file"),
        ({"occluders": [Occluder(5)]}, "expected a Circle, a Polygon or a Line, not int"),
        ({"lights": [Light(ignores=3)]}, "Light.ignores is wrong: expected a list of layers"),
    ],
)
def test_a_wrong_value_is_explained(contents, message):
    with pytest.raises(SettingsError, match=message):
        flat(**contents)


def test_a_map_is_made_changed_and_pickled():
    PIL.Image.fromarray(np.array([[[9, 0, 0], [200, 0, 0]]], np.uint8)).save("sheet.png")
    PIL.Image.new("RGB", (2, 1), (128, 128, 255)).save("sheet_n.png")
    tiles = TileMap(Tileset.from_sheet("sheet.png", 1, walls=[2]), [[1, 1, 2], [0, 1, 1]])
    tiles[1, -1] = 2
    stage = pickle.loads(pickle.dumps(Stage((3, 2), ambient=(1, 1, 1), maps=[tiles])))
    assert render(stage).array[..., 0].tolist() == [[9, 9, 200], [255, 9, 200]]
    assert stage.maps[0].tileset.tiles[1].normal_map.size == (2, 1)
    assert Sightlines(stage).first_hit((0, 1.5), (1, 0)).map == 0
    with pytest.raises(SettingsError, match="3 is out of range"):
        tiles[0, 0] = 3
    with pytest.raises(IndexError):
        tiles[2, 0]


def test_an_opened_stage_is_changed_and_saved():
    stage, small = Stage.open("demo:dungeon"), {"size": (320, 180), "frame": 3}
    np.testing.assert_array_equal(render(stage, **small), render("demo:dungeon", **small))
    PIL.Image.new("RGB", (30, 30), "red").save("red.png")
    stage.sprites.append(Sprite("red.png", (700, 400), unlit=True))
    stage.maps[-1][13, 17] = 5
    stage.save("level.rt")
    assert "FILE red.png" in Path("level.rt").read_text()
    for again in ["level.rt", Stage.open("level.rt"), pickle.loads(pickle.dumps(stage))]:
        np.testing.assert_array_equal(render(again, **small), render(stage, **small))
    assert (render(stage, **small).array != render("demo:dungeon", **small).array).any()


def test_a_pickle_without_the_later_fields_opens():
    light = Light.__new__(Light)
    light.__setstate__((None, {"position": (1, 2), "size": 3}))
    assert light == Light((1, 2), size=3)


def test_out_takes_arrays_buffers_and_surfaces():
    stage = built()
    expected = render(stage).array
    for channels in (3, 4):
        out = np.zeros((80, 120, channels), np.uint8)
        assert render(stage, out=out) is out
        np.testing.assert_array_equal(out[..., :3], expected)
    assert render(stage, out=bytearray(80 * 120 * 4)) == out.tobytes()
    part = pygame.Surface((200, 100), depth=32).subsurface((80, 20, 120, 80))
    for surface in [pygame.Surface((120, 80), depth=24), pygame.Surface((120, 80), pygame.SRCALPHA), part]:
        render(stage, out=surface)
        assert not surface.get_locked()
        np.testing.assert_array_equal(pygame.surfarray.array3d(surface).swapaxes(0, 1), expected)
    mask = render(stage, out=np.zeros((80, 120), np.uint8), pass_="mask")
    np.testing.assert_array_equal(mask, render(stage, pass_="mask").array)
    with pytest.raises(SettingsError, match="80 wide and 120 high, but the picture is 120x80"):
        render(stage, out=np.zeros((120, 80, 3), np.uint8))


def test_the_example_game_is_played(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    example = runpy.run_path(Path(__file__).resolve().parents[2] / "examples" / "dungeon.py")
    pygame.display.init()
    screen, game = pygame.display.set_mode(example["SIZE"]), example["Game"]()
    for _ in range(100):
        game.walk(pygame.Vector2(0, -1), 0.05)
    assert 4 * 32 < game.hero.position[1] < 4 * 32 + 20, "the corridor ends at a wall"
    game.hero.position = game.coins[0][0].position
    game.update(0.01)
    assert len(game.coins) == 11
    game.draw(screen)
    clear = pygame.surfarray.array3d(screen)
    game.press(pygame.K_f)
    game.draw(screen)
    assert 0 < pygame.surfarray.array3d(screen).sum() < clear.sum()
