"""The real window, under Xvfb. Where it can be, what it shows is compared with what `render` draws."""

import re
import signal
import subprocess
from pathlib import Path

import pytest
from desktop import BINARY, PATIENCE, rendered, same, until, xdotool
from PIL import Image, ImageStat

BALL = """\
# One ball
RENDER 400 300
BACKGROUND 102030

CAMERA
\tLOC 0 0 6
\tDIR 0 0 0
\tUP 0 1 0

LIGHT
\tLOC 3 4 6

PRIMITIVE
\tTYPE sphere
\tLOC 0 0 0  # It starts in the middle
\tRADIUS 1
"""


@pytest.fixture
def ball():
    path = Path("ball.rt")
    path.write_text(BALL)
    return path


# X's numbers for places on the keyboard.
GERMAN_PLUS_KEY, CONTROL_KEY, S_KEY, SHIFT_KEY = 35, 37, 39, 50


def values(path, block, key):
    """The numbers after `key`, for each block of that kind."""
    bodies = re.findall(rf"^{block}\n((?:\t.*\n)+)", Path(path).read_text(), re.MULTILINE)
    return [[float(word) for word in re.search(rf"\t{key} ([^#\n]*)", body)[1].split()] for body in bodies]


def brightness(window, x, y):
    return ImageStat.Stat(window.picture().crop((x - 40, y - 40, x + 40, y + 40)).convert("L")).mean[0]


def move_the_ball(window):
    window.point(200, 150)
    xdotool("click", 1, "key", "g")
    window.point(280, 150)
    xdotool("click", 1)
    until(window.has_edits)


def test_dragging_moves_the_light_of_the_ray_diagram(view):
    window = view("demo:rays")
    before = rendered("demo:rays")
    window.wait_to_show(before)
    window.drag((470, 380), (1000, 450))
    window.save()
    assert values("rays.rt", "LIGHT", "LOC")[0][:2] == [1000, 450]
    after = rendered("rays.rt")
    assert not same(before, after)
    window.wait_to_show(after)


def test_l_leaves_a_lantern_that_goes_on_shining(view):
    window = view("demo:lanterns", "--size", "960x540")
    corner, far_away = (560, 220), (100, 500)
    window.point(*far_away)
    window.still_picture()
    dark = brightness(window, *corner)
    window.point(*corner)
    xdotool("key", "l")
    window.point(*far_away)
    window.save()
    assert values("lanterns.rt", "LIGHT", "LOC")[-1][:2] == [2 * corner[0], 2 * corner[1]]
    window.still_picture()
    assert brightness(window, *corner) > dark + 20


@pytest.mark.parametrize(("term", "less", "more"), [(0, "q", "w"), (1, "a", "s"), (2, "z", "x")])
def test_falloff_keys_dim_and_brighten_the_lantern(view, term, less, more):
    window = view("demo:lanterns", "--size", "960x540")
    window.point(480, 270)
    window.still_picture()

    def hold_until(key, is_enough):
        xdotool("keydown", key)
        try:
            until(lambda: is_enough(brightness(window, 480, 270)))
        finally:
            xdotool("keyup", key)
        window.save()
        window.still_picture()
        return brightness(window, 480, 270), values("lanterns.rt", "LIGHT", "FALLOFF")[0]

    bright, first = brightness(window, 480, 270), [1, 0, 1]
    dim, raised = hold_until(more, lambda now: now < bright - 10)
    assert [now != was for now, was in zip(raised, first, strict=True)] == [n == term for n in range(3)]
    _, lowered = hold_until(less, lambda now: now > dim + 3)
    assert raised[term] > max(first[term], lowered[term])


def test_space_stops_and_restarts_the_cube(view):
    window = view("demo:cube")
    xdotool("key", "space")
    paused = window.still_picture()
    assert len(paused.getcolors(1 << 24)) > 1
    xdotool("key", "space")
    until(lambda: not same(window.picture(), paused))


def test_z_shows_the_depth_of_the_cube(view):
    window = view("demo:cube")
    xdotool("key", "space")
    coloured = window.still_picture()
    xdotool("key", "z")

    def shows_many_greys():
        red, green, blue = window.picture().split()
        return same(red, green) and same(green, blue) and len(red.getcolors()) > 20

    until(shows_many_greys)
    xdotool("key", "z")
    window.wait_to_show(coloured)


def test_c_shows_the_back_faces_from_inside_the_cube(view):
    window = view("demo:cube")
    window.point(400, 300)
    xdotool("key", "space", "click", "--repeat", 15, "--delay", 10, 4)
    culled = window.still_picture()
    background = (0x07, 0x0B, 0x12)
    assert [colour for _, colour in culled.getcolors()] == [background]
    xdotool("key", "c")
    until(lambda: window.picture().getpixel((400, 300)) != background)
    xdotool("key", "c")
    window.wait_to_show(culled)


def test_a_moved_sphere_is_saved_and_reopens_in_its_new_place(view, ball):
    window = view(ball)
    assert window.title().startswith("ball.rt - Rushlight")
    move_the_ball(window)
    window.save()
    [[x, y, z]] = values(ball, "PRIMITIVE", "LOC")
    assert x > 0.5 and (y, z) == (0, 0)
    assert re.sub(r"LOC \S+( 0 0  #)", r"LOC 0\1", ball.read_text()) == BALL
    xdotool("key", "q")
    assert window.exit_status() == 0

    moved = rendered(ball)
    assert same(moved.crop((0, 0, 160, 240)), Image.new("RGB", (160, 240), "#102030"))
    assert moved.getpixel((330, 150)) != moved.getpixel((0, 0))
    view(ball).wait_to_show(moved)


QUITS = {
    "Esc": lambda _: xdotool("key", "Escape"),
    "Q": lambda _: xdotool("key", "q"),
    "Ctrl-C": lambda window: window.process.send_signal(signal.SIGINT),
}


@pytest.mark.parametrize("way", QUITS)
def test_quitting(view, way):
    window = view("demo:cube")
    QUITS[way](window)
    assert window.exit_status() == (130 if way == "Ctrl-C" else 0)


@pytest.mark.parametrize("way", QUITS)
def test_unsaved_edits_take_two_tries_to_quit(view, ball, way):
    window = view(ball)
    move_the_ball(window)
    window.still_picture()
    before = window.screenshot()
    QUITS[way](window)
    until(lambda: not same(window.screenshot(), before))
    assert window.process.poll() is None
    QUITS[way](window)
    assert window.exit_status() == (130 if way == "Ctrl-C" else 0)
    assert ball.read_text() == BALL


def test_k_keeps_the_view_in_the_file(view, ball):
    window = view(ball)
    window.wait_to_show(rendered(ball))
    window.drag((50, 50), (90, 70))
    xdotool("key", "k")
    window.save()
    assert values(ball, "CAMERA", "LOC")[0][0] < -1
    window.wait_to_show(rendered(ball))


def test_ctrl_c_copies_the_view_as_flags(view, ball):
    window = view(ball)
    window.drag((50, 50), (90, 70))
    xdotool("key", "ctrl+c")
    paste = ["xclip", "-out", "-selection", "clipboard"]
    flags = until(lambda: subprocess.run(paste, capture_output=True, text=True, timeout=PATIENCE).stdout)
    xdotool("key", "k")
    expected = rendered(ball, *flags.split())
    assert not same(expected, rendered(ball))
    window.wait_to_show(expected)


def test_the_rays_are_bright_when_lit_and_z_leaves_most_of_the_fading(view):
    window = view("demo:rays")
    xdotool("mousemove", 1590, 990)
    xdotool("key", "v")
    window.wait_to_show(rendered("demo:rays", "--rays", "0"))
    assert brightness(window, 700, 380) > 60
    xdotool("key", "z")
    window.save()
    assert values("rays.rt", "LIGHT", "FALLOFF")[0][2] > 0.5


def test_resizing_draws_at_the_new_size(view, ball):
    window = view(ball)
    window.wait_to_show(rendered(ball))
    for width, height in [(701, 433), (320, 360)]:
        xdotool("windowsize", "--sync", window.id, width, height)
        window.wait_to_show(rendered(ball, "--size", f"{width}x{height}"))


def test_a_changed_file_is_shown(view, ball):
    window = view(ball)
    ball.write_text(BALL.replace("RADIUS 1", "RADIUS 1.5"))
    window.wait_to_show(rendered(ball))


def test_a_still_picture_uses_no_processor_time(view, ball):
    window = view(ball)
    window.wait_to_show(rendered(ball))
    until(lambda: window.ticks_in_a_second() == 0)


def test_without_a_display_it_suggests_render():
    result = subprocess.run([BINARY, "view", "demo:cube"], capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode > 0
    assert "no display" in result.stderr and "rushlight render demo:cube" in result.stderr


def test_ctrl_s_saves_on_a_russian_layout(view, layout):
    layout("ru")
    window = view("demo:rays")
    window.drag((470, 380), (1000, 450))
    until(window.has_edits)
    xdotool("keydown", CONTROL_KEY, "key", S_KEY, "keyup", CONTROL_KEY)
    until(Path("rays.rt").exists)


def test_a_key_that_shift_has_changed_is_released_on_a_german_layout(view, layout):
    layout("de")
    window = view("demo:starfield", "--size", "320x200")
    xdotool("key", "space")
    xdotool("keydown", GERMAN_PLUS_KEY, "keydown", SHIFT_KEY, "keyup", GERMAN_PLUS_KEY, "keyup", SHIFT_KEY)
    window.save()
    window.still_picture()
    assert not window.has_edits()
