"""Keyword arguments, as typed values."""

import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import rushlight
from conftest import COMMAND
from rushlight import Scene, farm, render

BOX = "LIGHT\nLOC 2 -4 5\nPRIMITIVE\nTYPE box\nSIZE 2\nCAMERA\nLOC 3 -5 2\n"


def pixels(scene: object, **options: object) -> np.ndarray:
    return render(scene, **{"size": (24, 16), **options}).array


def test_ortho_false_overrides_the_file() -> None:
    perspective, orthographic = Scene.from_text(BOX), Scene.from_text(BOX + "ORTHO on")
    assert (pixels(orthographic) != pixels(perspective)).any()
    np.testing.assert_array_equal(pixels(orthographic, ortho=False), pixels(perspective))
    np.testing.assert_array_equal(pixels(orthographic, ortho=None), pixels(perspective, ortho=True))


@pytest.mark.parametrize(
    ("name", "plain", "other"),
    [
        ("size", (20, 10), "20x10"),
        ("size", (20, 10), np.array([20, 10], dtype=np.uint8)),
        ("samples", 3, "3"),
        ("samples", 3, np.int16(3)),
        ("samples", 3, [3]),
        ("fov", 30, np.float32(30)),
        ("eye", (1, -6, 2.5), "1,-6,2.5"),
        ("eye", (1, -6, 2.5), ["1", "-6", "2.5"]),
        ("eye", (1, -6, 2), [Fraction(1), -6, 2]),
        ("up", (-1, 0, 0), "-x"),
        ("background", (255, 0, 51), "#FF0033"),
        ("background", (255, 0, 51), (1.0, 0.0, 0.2)),
        ("pass_", "normal", "NORMAL"),
        ("shadows", False, np.False_),
        ("ortho", True, 1),
    ],
)
def test_a_value_may_be_spelt_in_several_ways(name: str, plain: object, other: object) -> None:
    scene = Scene.from_text(BOX + "PRIMITIVE\nRADIUS 0.3\nLOC 0.6 -2 1.5")
    expected = pixels(scene, **{name: plain})
    assert not np.array_equal(expected, pixels(scene))
    np.testing.assert_array_equal(pixels(scene, **{name: other}), expected)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"samples": -1}, "samples: expected a whole number"),
        ({"samples": 2.5}, "samples: expected a whole number"),
        ({"eye": (1, 2)}, "eye: expected 3 numbers"),
        ({"pass_": "beauty"}, "pass_: expected one of colour, depth"),
        ({"background": "sky"}, "background: .*transparent"),
        ({"turntable": 0}, "turntable: expected 1 frame or more"),
        ({"fov": object()}, "fov: expected a number"),
        ({"fov": 40, "intrinsics": (9, 9, 4, 4)}, "intrinsics cannot be used with fov"),
        ({"pose": np.eye(4), "up": "z"}, "pose cannot be used with up"),
    ],
)
def test_an_error_names_the_keyword_and_no_flag(options: dict[str, object], words: str) -> None:
    with pytest.raises(rushlight.SettingsError, match=words) as caught:
        render("demo:cube", **options)
    assert "--" not in str(caught.value)


@pytest.mark.filterwarnings("error")
def test_a_stage_takes_ortho_false_without_a_warning() -> None:
    np.testing.assert_array_equal(pixels("demo:lanterns", ortho=False), pixels("demo:lanterns"))


def test_the_farm_hands_flags_on_and_names_files_as_the_command_does() -> None:
    flags = ["--turntable", "2", "--size=24x16", "--pass", "normal", "--ortho", "--cull=on", "--up", "-x"]
    for command in ("farm", "render"):
        subprocess.run([*COMMAND, command, "demo:cube", *flags, "-o", f"{command}/"], check=True)
    farmed, alone = (
        {path.name: path.read_bytes() for path in Path(at).iterdir()} for at in ("farm", "render")
    )
    assert sorted(farmed) == ["cube-0000.png", "cube-0001.png"]
    assert farmed == alone


def test_the_farm_numbers_a_lone_frame_of_a_scene_in_memory() -> None:
    Path("out.v2").mkdir()
    farm.render(Scene.from_text(BOX), "out.v2", frames=[3], size=(8, 8))
    assert [path.name for path in Path("out.v2").iterdir()] == ["scene-0003.png"]


def test_the_farm_refuses_a_misspelt_field() -> None:
    with pytest.raises(rushlight.SettingsError, match="did you mean"):
        farm.render("demo:cube", "{nmae}.png")


def test_the_options_for_data_are_flags_of_render() -> None:
    text = subprocess.run([*COMMAND, "render", "--help"], capture_output=True, text=True, check=True).stdout
    for name in rushlight.RenderOptions.__annotations__.keys() - {"color"}:
        assert f"--{name.rstrip('_').replace('_', '-')}" in text
    np.testing.assert_array_equal(pixels("demo:cube", color="C03020"), pixels("demo:cube", colour="C03020"))
