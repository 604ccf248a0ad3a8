"""A level of a tile game from Python on one thread, beside the first release. Run it through bench/run."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import PIL.Image
import rushlight
from numpy.typing import NDArray
from rushlight import stage as parts
from table import Row, Table

ART = Path(__file__).resolve().parent.parent / "demos" / "art"
TILE, SIZE, COLUMNS, ROWS = 32, (1280, 720), 100, 60
FRAMES, ROUNDS = 40, 5
ENDINGS = (".png", "-normal.png")
AMBIENT = (0.1, 0.1, 0.16)
WALLS = [5 + column + 8 * row for row in range(4) for column in range(4)]
Draw = Callable[[int], object]


def level(repeats: int = 1) -> NDArray[np.int64]:
    """Rooms of ten tiles a side, with doors and some pillars. The numbers are the dungeon sheet's."""
    y, x = np.mgrid[:ROWS, :COLUMNS]
    is_wall = ((x % 10 == 0) & (y % 10 // 2 != 2)) | ((y % 10 == 0) & (x % 10 // 2 != 2))
    is_wall |= (np.random.default_rng(1).random(x.shape) < 0.12) & (x % 10 % 4 == 3) & (y % 10 % 4 == 3)
    return np.tile(1 + x % 4 + y % 4 * 8 + 4 * is_wall, (repeats, repeats))


def corner(frame: int) -> tuple[int, int]:
    """Of the picture."""
    return 900 + 3 * frame, 600 + frame


def lights(frame: int, origin: tuple[int, int] = (0, 0)) -> list[parts.Light]:
    """A soft lamp in each of the sixteen rooms about the picture, and the hero's torch. They all flicker."""
    places = [(x * 320.0 + 170, y * 320.0 + 150) for y in (2, 3, 4) for x in range(2, 8)][1:-1]
    places.append((1450.0 + frame, 1120.0 - frame))
    return [
        parts.Light(
            (x - origin[0], y - origin[1]),
            colour=(1.0, 0.7, 0.4),
            intensity=2 + 0.1 * np.sin(frame + number),
            radius=300,
            size=6,
        )
        for number, (x, y) in enumerate(places)
    ]


def with_tile_map(repeats: int, speed: int) -> Draw:
    tiles = parts.TileMap(parts.Tileset.from_sheet(ART / "dungeon.png", TILE, walls=WALLS), level(repeats))
    stage, screen = parts.Stage(SIZE, ambient=AMBIENT, maps=[tiles]), np.empty((*SIZE[::-1], 4), np.uint8)

    def draw(frame: int) -> object:
        # One that stands still looks from the middle of the other's way.
        stage.camera.offset, stage.lights = corner(frame if speed else FRAMES // 2), lights(frame)
        return rushlight.render(stage, out=screen, threads=1)

    return draw


def with_sprites() -> Draw:
    """As the first release must: a sprite for each tile in sight, and a box for each run of walls near it."""
    sheets = [np.asarray(PIL.Image.open(ART / f"dungeon{end}").convert("RGBA")) for end in ENDINGS]
    images = [
        [parts.Image(sheet[y : y + TILE, x : x + TILE]) for sheet in sheets]
        for y in range(0, 4 * TILE, TILE)
        for x in range(0, 8 * TILE, TILE)
    ]
    cells = level()
    steps = np.diff(np.isin(cells, WALLS).astype(int), prepend=0, append=0)
    runs = (np.column_stack([np.argwhere(steps > 0), np.nonzero(steps < 0)[1]]) * TILE).tolist()
    numbers = cells.tolist()

    def draw(frame: int) -> object:
        left, top = corner(frame)
        stage = parts.Stage(SIZE, ambient=AMBIENT, lights=lights(frame, (left, top)))
        for row in range(top // TILE, (top + SIZE[1] - 1) // TILE + 1):
            for column in range(left // TILE, (left + SIZE[0] - 1) // TILE + 1):
                image, normals = images[numbers[row][column] - 1]
                centre = ((column + 0.5) * TILE - left, (row + 0.5) * TILE - top)
                stage.sprites.append(parts.Sprite(image, centre, normal_map=normals, nearest=True))
        for y, start, end in runs:
            if -200 < y - top < SIZE[1] + 200 and end - left > -200 and start - left < SIZE[0] + 200:
                box = parts.Polygon([(start, 0), (end, 0), (end, TILE), (start, TILE)])
                stage.occluders.append(parts.Occluder(box, (-left, y - top)))
        return rushlight.render(stage, threads=1).array

    return draw


def seconds_a_frame(draw: Draw) -> float:
    draw(0)
    start = time.perf_counter()
    for frame in range(FRAMES):
        draw(frame)
    return (time.perf_counter() - start) / FRAMES


def at_baseline() -> float:
    command = [os.environ["BASELINE_PYTHON"], __file__, "--baseline"]
    return float(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def main() -> None:
    if "--baseline" in sys.argv:
        print(seconds_a_frame(with_sprites()))
        return
    draws = [with_tile_map(1, 1), with_tile_map(1, 0), with_tile_map(10, 1), with_sprites()]
    rounds = [[*map(seconds_a_frame, draws), at_baseline()] for _ in range(ROUNDS)]
    scrolling, still, large, sprites, baseline = np.min(rounds, axis=0)
    title, table = "100x60 tiles with normal maps, 17 soft lights, 1280x720, one thread", Table()
    table.count(title, Row("scrolling", "71611fc", scrolling, baseline))
    table.show("Beside itself", Row("scrolling", "standing still", scrolling, still))
    table.show("Beside itself", Row("100 times the tiles", "100x60 tiles", large, scrolling))
    table.show("The same program", Row("a sprite for each tile", "71611fc", sprites, baseline))
    table.report("--json" in sys.argv)


if __name__ == "__main__":
    main()
