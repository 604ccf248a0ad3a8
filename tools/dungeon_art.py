"""Draws the tiles and sprites of the dungeon demo, for `dungeon_map.py`."""

from collections.abc import Callable

import numpy as np
from relief import Field, Relief, bevel, mix, rgb, step
from sprites import IRON, MOSS, TAU, from_joint, scaled, stone, wood

TILE = 32
GOLD, GROUT = rgb("F0C050"), rgb("1C1A1E")


class Sheet(Relief):
    """Pieces side by side. Each has its own normals, so that none is bent by its neighbour."""

    def __init__(self, rows: list[list[Relief]]) -> None:
        def joined(field: Callable[[Relief], Field]) -> Field:
            return np.vstack([np.hstack([field(art) for art in row]) for row in rows])

        self.premultiplied, self.alpha = joined(lambda art: art.premultiplied), joined(lambda art: art.alpha)
        self._normals = joined(Relief.normals)

    def normals(self) -> Field:
        return self._normals


def blocks(seed: int, width: float, height: float, colours: tuple[str, str], mossy: float) -> Relief:
    """Courses of stone, on four tiles by four that repeat without a seam."""
    art = Relief(4 * TILE, 4 * TILE, seed)
    courses = art.y / height
    along = (
        art.x / width + np.floor(courses) * 0.5 + 0.12 * np.sin(art.x * TAU / 128 + np.floor(courses) * 2)
    ) % (128 / width)
    depth = (
        -np.logaddexp(-from_joint(along) * width, -from_joint(courses) * height) - 0.5 + 0.25 * art.noise(2)
    )
    moss = step(1.5 - mossy, 2.3 - mossy, art.noise(12) + 0.4 * art.noise(1))
    art.lay(art.box(99, 99), mix(GROUT, MOSS * 0.7, moss), 0 * depth)
    colour = scaled(
        stone(art, np.floor(along) + 17 * np.floor(courses), *colours), 0.75 + 0.25 * step(0, 3, depth)
    )
    art.lay(
        depth, mix(colour, MOSS, moss * step(4, 0, depth)), 0.6 * bevel(depth, 2.5) + 0.22 * art.noise(2.5)
    )
    return art


def water(phase: float) -> Relief:
    art = Relief(TILE, TILE, 3)
    ripples = np.cos(phase * TAU) * art.noise(3, 1.8) + np.sin(phase * TAU) * art.noise(3, 1.8)
    art.lay(art.box(99, 99), mix(rgb("16485C"), rgb("3C8C9C"), step(0.4, 2, ripples)), 0.3 * ripples)
    return art


def carpet() -> Relief:
    """The upper half of a runner. Flipped, it is the lower."""
    art = Relief(TILE, TILE, 4)
    diamond = np.abs(np.abs(art.x) + 16 - art.y - 13)
    pattern = np.maximum(step(1.3, 0.6, np.abs(art.y + 7)), step(1.5, 0.7, diamond))
    colour = scaled(mix(rgb("8C1C28"), GOLD * 0.8, pattern), 1 + 0.05 * art.noise(0.5))
    art.lay(art.y + 11, colour, 0.08 * art.noise(0.6), 2)
    return art


def pillar() -> Relief:
    art = Relief(TILE, TILE, 5)
    plinth, shaft = art.box(14, 14), 12 - art.radius
    art.lay(plinth, stone(art, 0 * plinth, "98989C", "98989C"), bevel(plinth, 2), 2)
    art.lay(
        shaft,
        stone(art, 0 * shaft, "C8C4BC", "C8C4BC"),
        2 + bevel(shaft, 11) + 0.3 * np.cos(art.angle * 12) * step(5, 10, art.radius),
        3,
    )
    return art


def barrel() -> Relief:
    art = Relief(TILE, TILE, 6)
    planks = art.x / 5
    art.lay(
        12 - art.radius,
        scaled(wood(art, art.angle * 2, art.noise(1)), 0.8 + 0 * planks),
        bevel(12 - art.radius, 4),
        4,
    )
    art.lay(1 - np.abs(art.radius - 9.5), IRON * 1.5, 4 + 0 * planks)
    art.lay(
        8.3 - art.radius,
        scaled(wood(art, planks, art.noise(0.5, 5)), 0.5 + 0.5 * step(0, 0.2, from_joint(planks))),
        3 + 0 * planks,
    )
    return art


def crate() -> Relief:
    art = Relief(TILE, TILE, 7)
    planks, frame = art.y / 5, 2 - np.abs(art.box(12, 12) - 2)
    gaps = step(0, 0.2, from_joint(planks))
    art.lay(art.box(12, 12), scaled(wood(art, planks, art.noise(5, 0.5)), 0.4 + 0.45 * gaps), 0.5 * gaps, 4)
    brace = np.maximum(frame, np.minimum(1.8 - np.abs(art.x - art.y) * 0.7, art.box(11, 11)))
    art.lay(brace, wood(art, 0 * brace, art.noise(1)), 1 + bevel(brace, 1.5), 1.5)
    return art


def brazier() -> Relief:
    art = Relief(TILE, TILE, 8)
    legs = np.minimum(1.4 - np.minimum(np.abs(art.x - art.y), np.abs(art.x + art.y)) * 0.7, 14 - art.radius)
    art.lay(legs, IRON * 1.2, bevel(legs, 1), 2)
    art.lay(10.5 - art.radius, IRON * 1.7, 1 + bevel(2.5 - np.abs(art.radius - 8.5), 2), 3)
    art.lay(
        7.5 - art.radius, mix(rgb("301008"), rgb("D85018"), step(-0.6, 1, art.noise(0.8))), 0.4 * art.noise(1)
    )
    return art


def rubble() -> Relief:
    art = Relief(TILE, TILE, 9)
    for x, y, size in art.dice.uniform((-10, -10, 1.5), (10, 10, 4), (7, 3)):
        depth = size - np.hypot(art.x - x, art.y - y) + 0.4 * art.noise(1.5)
        art.lay(depth, stone(art, 0 * depth, "888890", "A09888"), 0.8 * bevel(depth, 3), 2)
    return art


def tiles() -> Relief:
    """Eight columns: four rows of floor and wall, then water, then things."""
    floor, wall = (
        blocks(1, 32, 128 / 6, ("8C8C98", "A49888"), 0.5),
        blocks(2, 16, 8, ("A8B4CC", "D8CCBC"), 0.2),
    )
    things = [
        carpet(),
        pillar(),
        barrel(),
        crate(),
        brazier(),
        rubble(),
        Relief(TILE, TILE, 0),
        Relief(TILE, TILE, 0),
    ]
    sheet = Sheet([[floor, wall], [water(frame / 8) for frame in range(8)], things])
    sheet.emboss(0.2)
    return sheet


def hero(phase: float) -> Relief:
    """Seen from above and facing right, with a torch in the left hand."""
    art, swing = Relief(TILE, TILE, 10), np.sin(phase * TAU)

    def limb(x: float, y: float, across: float, down: float, colour: Field, base: float) -> None:
        depth = (1 - np.hypot((art.x - x) / across, (art.y - y) / down)) * min(across, down)
        art.lay(depth, colour, base + bevel(depth, min(across, down)), 1)

    for side in (-1, 1):
        limb(1 + 5 * side * swing, 3.5 * side, 4, 2.2, rgb("5C4028"), 0)
    limb(-4, swing, 6, 8, rgb("2C58A8"), 1)
    limb(3 - 2 * swing, 8, 4.5, 2.2, rgb("D8A878"), 2)
    limb(6, -8, 6, 2, rgb("D8A878"), 2)
    limb(0, 0, 4.5, 9.5, rgb("3C70C8"), 3)
    limb(1, 0, 4.8, 4.6, rgb("D0D4DC"), 6)
    limb(0, 0, 5.5, 1.1, rgb("D83830"), 10)
    return art


def flame(phase: float) -> Relief:
    art = Relief(TILE, TILE, 11)
    flicker = np.cos(phase * TAU) * art.noise(1.8) + np.sin(phase * TAU) * art.noise(1.8)
    heat = np.clip(1.15 - art.radius / 9 + 0.17 * flicker, 0, 1)
    colour = mix(
        mix(rgb("C03008"), rgb("FF9820"), step(0.1, 0.5, heat)), rgb("FFF4C0"), step(0.5, 0.95, heat)
    )
    art.paint(np.maximum(step(0, 0.35, heat), 0.3 * step(16, 4, art.radius)), colour)
    return art


def coin(phase: float) -> Relief:
    art = Relief(16, 16, 12)
    depth = 5.5 - np.hypot(art.x / max(abs(np.cos(phase * TAU / 2)), 0.25), art.y)
    art.lay(depth, scaled(GOLD, 1 - 0.25 * step(1, 2, depth) * step(4, 3, depth)), bevel(depth, 1.5), 1.5)
    return art


def crystals() -> Relief:
    art = Relief(48, 48, 13)
    for angle, length in [
        (0.2, 20),
        (1.3, 14),
        (2.2, 21),
        (3.2, 15),
        (4.1, 19),
        (5.3, 16),
        (0.8, 10),
        (3.7, 9),
    ]:
        along, across = art.turned(0, 0, angle)
        depth = np.minimum(
            np.minimum(3.6 - np.abs(across), (length - along) * 0.6 - np.abs(across) * 0.8), along + 1
        )
        colour = mix(rgb("185878"), rgb("A0F0F8"), np.clip(along / length * 0.75 + 0.25 * (across > 0), 0, 1))
        art.lay(depth, colour, depth, 2)
    return art


def grating() -> Relief:
    """The moon's light, as it falls through a round window in the roof."""
    art = Relief(96, 96, 14)
    spokes = from_joint(art.angle / TAU * 8) * art.radius * TAU / 8
    bars = step(0.6, 2.2, spokes + 9 * step(13, 11, art.radius)) * step(
        0.6, 2.2, np.minimum(np.abs(art.radius - 13), np.abs(art.radius - 30))
    )
    art.paint(1 + 0 * bars, scaled(rgb("FFFFFF"), bars * step(45, 42, art.radius)))
    return art


def save_all() -> None:
    tiles().save("dungeon", colours=255)
    Sheet([[hero(frame / 6) for frame in range(6)]]).save("hero")
    Sheet([[flame(frame / 8) for frame in range(8)]]).save("flame", lit=False)
    Sheet([[coin(frame / 6) for frame in range(6)]]).save("coin", lit=False)
    crystals().save("crystals", lit=False)
    grating().save("grating", lit=False)
