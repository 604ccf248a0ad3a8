"""Scenes of solids, each written in both languages from one description."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[float, float, float]
ORIGIN: Point = (0, 0, 0)
WIDTH, HEIGHT, FOV = 1600, 1200, 35


class Text(NamedTuple):
    """The same thing in both languages. Each is left open, so that keys can be added."""

    ours: str
    theirs: str
    members: str | None = None

    def placed(self, at: Point = ORIGIN, turn: Point = ORIGIN) -> "Text":
        return self._replace(
            ours=f"{self.ours}\nROTATE {words(turn)}\nLOC {words(at)}",
            theirs=f"{self.theirs} rotate {vector(turn)} translate {vector(at)}",
        )

    def made_of(self, material: str) -> "Text":
        return self._replace(
            ours=f"{self.ours}\nMATERIAL {material}", theirs=f"{self.theirs} material {{ M_{material} }}"
        )

    def closed(self) -> tuple[str, str]:
        ending = "" if self.members is None else f"{self.members}END\n"
        return f"{self.ours}\n{ending}", f"{self.theirs} }}\n"


def words(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:.6f}" for number in numbers)


def vector(numbers: Iterable[float]) -> str:
    return f"<{words(numbers).replace(' ', ', ')}>"


def ball(radius: float) -> Text:
    return Text(f"PRIMITIVE\nRADIUS {radius}", f"sphere {{ 0, {radius}")


def box(*sides: float) -> Text:
    return Text(
        f"PRIMITIVE\nTYPE box\nSIZE {words(sides)}", f"box {{ -{vector(sides)} / 2, {vector(sides)} / 2"
    )


def rod(radius: float, reach: float) -> Text:
    return Text(
        f"PRIMITIVE\nTYPE cylinder\nCAPS on\nRADIUS {radius}\nLIMIT {reach}",
        f"cylinder {{ -{reach} * z, {reach} * z, {radius}",
    )


def ring(radius: float, tube: float) -> Text:
    return Text(
        f"PRIMITIVE\nTYPE torus\nRADIUS {radius}\nTUBE {tube}", f"torus {{ {radius}, {tube} rotate 90 * x"
    )


def lathe(*profile: tuple[float, float]) -> Text:
    return Text(
        "PRIMITIVE\nTYPE lathe\nPOINTS " + " ".join(map(words, profile)),
        f"lathe {{ linear_spline {len(profile)}, {', '.join(map(vector, profile))} rotate 90 * x",
    )


def combined(operation: str, *members: Text) -> Text:
    """POV-Ray's union keeps inner faces, as a group does."""
    ours, theirs = map("".join, zip(*(member.closed() for member in members), strict=True))
    return Text(operation.upper(), f"{operation.replace('group', 'union')} {{ {theirs}", ours)


def dice() -> list[Text]:
    """Six dice with hollow pips, behind a lens."""
    faces: list[Point] = [(0, 0, 0), (90, 0, 0), (0, 90, 0), (0, 270, 0), (270, 0, 0), (180, 0, 0)]
    pairs = [(0.45, 0.45), (0.45, -0.45), (0.45, 0)]
    pips = []
    for count, turn in enumerate(faces, 1):
        places = [(side * u, side * v) for u, v in pairs[: count // 2] for side in (-1, 1)]
        hollows = [ball(0.2).placed((u, v, 1.05)) for u, v in places + [(0, 0)] * (count % 2)]
        pips.append(combined("group", *hollows).placed(turn=turn).made_of("white"))
    die = combined("difference", combined("intersection", box(2, 2, 2), ball(1.45)), *pips).made_of("red")
    lens = combined("intersection", *(ball(3).placed((0, y, 0)) for y in (-2.6, 2.6))).made_of("glass")
    return [
        *(die.placed((3 * (at % 3) - 3, 3.5 * (at // 3), 1), (90 * at, 0, 25 * at)) for at in range(6)),
        lens.placed((1, -3.5, 1.5)),
    ]


def columns() -> list[Text]:
    """A marble vase among fifty fluted columns."""
    turns = [math.tau * at / 10 for at in range(10)]
    flutes = [rod(0.08, 1.4).placed((0.33 * math.cos(turn), 0.33 * math.sin(turn), 0)) for turn in turns]
    shaft = combined("difference", rod(0.3, 1.5), *flutes).placed((0, 0, 1.5))
    ends = [ring(0.32, 0.08).placed((0, 0, 0.08)), box(0.8, 0.8, 0.16).placed((0, 0, 3.08))]
    column = combined("group", shaft, *ends).made_of("white")
    profile = [(0.8 + 0.45 * math.sin(at / 3), at * 0.17) for at in range(19)]
    return [
        lathe((0, 0), *profile, (0, profile[-1][1])).made_of("marble").placed((0, -3, 0.001)),
        *(column.placed((1.5 * (at % 10) - 6.75, 2 * (at // 10), 0)) for at in range(50)),
    ]


def plate(across: int = 10, down: int = 10) -> list[Text]:
    """The holes take the same share of it, whatever their number."""
    radius = 2.6 / math.sqrt(across * down)
    places = [((x + 0.5) / across, (y + 0.5) / down) for x in range(across) for y in range(down)]
    holes = [rod(radius, 1).placed((10 * x - 5, 7 * y - 3.5, 0)) for x, y in places]
    return [
        combined("difference", box(10, 7, 0.15), *holes).made_of("steel").placed((0, 0, 2.5), (40, 0, 15))
    ]


OUR_START = f"""RENDER {WIDTH} {HEIGHT}; MAXDEPTH 6; AMBIENT FFFFFF 0.15
CAMERA; LOC 3 -16 7; DIR 0 0 1.3; FOV {FOV}
LIGHT; LOC -8 -12 15; INTENSITY 0.2; LIGHT; LOC 12 -6 9; INTENSITY 0.08
MATERIAL; NAME red; DIFFUSE 0.8 0.1 0.1; MATERIAL; NAME white; DIFFUSE 0.9 0.9 0.9
MATERIAL; NAME glass; DIFFUSE 1 1 1; REFRACT 0.9; IOR 1.5
MATERIAL; NAME steel; DIFFUSE 0.5 0.6 0.7; REFLECT 0.3
MATERIAL; NAME marble; DIFFUSE 1 1 1; PATTERN marble; MATERIAL; NAME tiles; DIFFUSE 1 1 1; PATTERN checker
""".replace("; ", "\n")

THEIR_START = f"""#version 3.7;
global_settings {{ assumed_gamma 1 max_trace_level 7 }}
camera {{ location <3, -16, 7> sky z up y right -x * {WIDTH / HEIGHT}
  direction z * {0.5 / math.tan(math.radians(FOV / 2))} look_at <0, 0, 1.3> }}
light_source {{ <-8, -12, 15> rgb 0.683 }} light_source {{ <12, -6, 9> rgb 0.273 }}
#default {{ finish {{ ambient 0.15 diffuse 1 specular 0.5 roughness 0.02 }} }}
#declare M_red = material {{ texture {{ pigment {{ rgb <0.8, 0.1, 0.1> }} }} }}
#declare M_white = material {{ texture {{ pigment {{ rgb 0.9 }} }} }}
#declare M_glass = material {{ texture {{ pigment {{ rgbt <1, 1, 1, 0.9> }} }} interior {{ ior 1.5 }} }}
#declare M_steel = material {{ texture {{ pigment {{ rgb <0.35, 0.42, 0.49> }}
  finish {{ reflection 0.3 }} }} }}
#declare M_marble = material {{ texture {{ pigment {{ marble turbulence 1 }} }} }}
#declare M_tiles = material {{ texture {{ pigment {{ checker rgb 1 rgb 0 }} }} }}
"""

FLOOR = Text("PRIMITIVE\nTYPE plane", "plane { z, 0").made_of("tiles")
SCENES = {"dice and a lens": dice, "fifty columns and a vase": columns, "a plate with 100 holes": plate}


def files(things: list[Text]) -> tuple[str, str]:
    ours, theirs = map("".join, zip(*(thing.closed() for thing in things), strict=True))
    return OUR_START + ours, THEIR_START + theirs
