"""Writes the dungeon demo's art and its Tiled map into demos/art. It needs NumPy and Pillow."""

from dungeon_art import TILE, save_all
from relief import ART

# Walls, water, the two halves of a carpet, pillars, barrels, crates, fires and stones.
DRAWING = """
########################################
########################################
##......#####################.......####
##.bb...#####################..,....####
##.c........................#.~~~...####
##...f..........,...........#.~~~~..####
##......######..#######..####.~~~~....##
##..,...######..#######..####..~~.....##
####..#######..............##......,..##
####..####cb.....f......f....####..#####
####..####b..................####..#####
###.....##...o...o...o...o...#.......###
###.,........................#..~~~~.###
###.......^^^^^^^^^^^^^^^^^....~~~~~.###
###.......vvvvvvvvvvvvvvvvv....~~~~..###
###..c..##...................#..~~.,.###
###.cc..##...o...o...o...o...#.......###
####..####,..................#########.#
####..####.......f.....,...cb########..#
####..#######...........,.bb########..##
##......#########..######..#######....##
##..b...#########..######.............##
##....f.,..................######..f..##
##.c.......................######....,##
##......###########################..###
########################################
"""
PLAN = DRAWING.split()
COLUMNS, FLIP_Y, WATER = 8, 1 << 30, 33
THINGS = {"^": 41, "v": 41 | FLIP_Y, "o": 42, "b": 43, "c": 44, "f": 45, ",": 46}


def cells_with(symbol: str) -> list[tuple[int, int]]:
    return [(x, y) for y, row in enumerate(PLAN) for x, own in enumerate(row) if own == symbol]


def properties(**values: object) -> str:
    listed = "".join(f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{listed}</properties>"


def tile_layer(name: str, numbers: dict[tuple[int, int], int], **values: object) -> str:
    rows = [",".join(str(numbers.get((x, y), 0)) for x in range(len(PLAN[0]))) for y in range(len(PLAN))]
    data = '<data encoding="csv">\n' + ",\n".join(rows) + "\n</data>"
    size = f'width="{len(PLAN[0])}" height="{len(PLAN)}"'
    return f'<layer name="{name}" {size}>{properties(**values)}{data}</layer>'


def solid(symbol: str, half: int, shape: str, **values: object) -> str:
    place = f'x="{TILE // 2 - half}" y="{TILE // 2 - half}" width="{2 * half}" height="{2 * half}"'
    shapes = f"<objectgroup><object {place}>{shape}</object></objectgroup>"
    return f'<tile id="{THINGS[symbol] - 1}">{properties(**values)}{shapes}</tile>'


def tiled_map() -> str:
    frames = "".join(f'<frame tileid="{WATER - 1 + frame}" duration="140"/>' for frame in range(8))
    floor = {(x, y): 1 + x % 4 + y % 4 * COLUMNS for y in range(len(PLAN)) for x in range(len(PLAN[0]))}
    walls = {cell: floor.pop(cell) + 4 for cell in cells_with("#")}
    fires = [
        f'<object x="{(x + 0.5) * TILE:g}" y="{(y + 0.5) * TILE:g}"><point/></object>'
        for x, y in cells_with("f")
    ]
    size = f'tilewidth="{TILE}" tileheight="{TILE}"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.8" orientation="orthogonal" width="{len(PLAN[0])}" height="{len(PLAN)}" {size}>',
        f'<tileset firstgid="1" name="dungeon" {size} tilecount="48" columns="{COLUMNS}">',
        '<image source="dungeon.png" width="256" height="192"/>',
        f'<tile id="{WATER - 1}"><animation>{frames}</animation></tile>',
        solid("o", 12, "<ellipse/>"),
        solid("b", 12, "<ellipse/>", height=20),
        solid("c", 12, "", height=18),
        "</tileset>",
        tile_layer("Floor", floor, gloss=0.1),
        tile_layer("Water", dict.fromkeys(cells_with("~"), WATER), gloss=0.35),
        tile_layer(
            "Things", {cell: number for symbol, number in THINGS.items() for cell in cells_with(symbol)}
        ),
        tile_layer("Walls", walls, depth=30),
        '<objectgroup name="Lights">',
        properties(colour="#FF8838", intensity=3.2, radius=330, height=48, size=5),
        *fires,
        "</objectgroup>",
        "</map>",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    save_all()
    (ART / "dungeon.tmx").write_text(tiled_map())
