"""Writes the demos' sprites into demos/art. Run it with no arguments; it needs NumPy and Pillow."""

import numpy as np
from relief import Field, Relief, bevel, blur, mix, rgb, step

TAU = 2 * np.pi
EARTH, MOSS, IRON = rgb("2A2723"), rgb("55702F"), rgb("4A4E58")


def scaled(colour: Field, factor: Field) -> Field:
    return colour * factor[..., None]


def stone(art: Relief, pieces: Field, cool: str, warm: str) -> Field:
    mottling = 0.72 + 0.36 * art.lots(pieces) + 0.035 * art.noise(3) + 0.02 * art.noise(0.8)
    return scaled(mix(rgb(cool), rgb(warm), art.lots(pieces)), mottling)


def wood(art: Relief, pieces: Field, grain: Field) -> Field:
    return scaled(mix(rgb("8A6240"), rgb("BC9464"), art.lots(pieces)), 1 + 0.08 * grain)


def from_joint(pieces: Field) -> Field:
    """The distance to the nearest whole number."""
    return np.asarray(np.abs(pieces - np.round(pieces)))


def cobbles() -> None:
    """The rounded cells of a Voronoi diagram on a torus."""
    side, art = 480, Relief(480, 480, 1)
    sites = np.zeros((0, 2))
    for site in art.dice.uniform(0, side, (4000, 2)):
        if np.all(np.hypot(*(from_joint((sites - site) / side).T * side * [[0.8], [1]])) > 25):
            sites = np.vstack([sites, site])
    x, y = art.x + 0.9 * art.noise(9), art.y + 0.9 * art.noise(9)
    closest, owner, crowd = np.full_like(x, np.inf), np.zeros_like(x), np.zeros_like(x)
    for number, (site_x, site_y) in enumerate(sites):
        square = (from_joint((x - site_x) / side) * 0.8) ** 2 + from_joint((y - site_y) / side) ** 2
        square *= side**2 / 60
        owner[square < closest] = number
        closest = np.minimum(closest, square)
        crowd += np.exp(-np.minimum(square / 2.2, 60))
    # A soft minimum over the other sites rounds the corners.
    depth = -2.2 * np.log(np.maximum(crowd - np.exp(-closest / 2.2), 1e-12)) - closest - 0.7
    moss = step(-0.2, 1.2, art.noise(26) + 0.5 * art.noise(2))
    art.lay(art.box(side, side), mix(EARTH, MOSS * 0.8, moss), 0.3 * art.noise(1))
    height = 4.6 * (1 - np.exp(-np.maximum(depth, 0) / 3.4)) + 0.3 * art.noise(4) + 0.05 * art.noise(1)
    colour = scaled(stone(art, owner, "8E96A0", "B0A290"), 0.6 + 0.4 * step(-1, 4, depth))
    art.lay(depth, mix(colour, MOSS, moss * step(3, 0, depth) * 0.7), height)
    art.emboss(0.38)
    art.save("cobbles")


def masonry(art: Relief, inner: float, width: float, length: float, base: float, colours: list[str]) -> None:
    """A ring of blocks."""
    count = round(TAU * (inner + width / 2) / length)
    pieces = (art.angle / TAU + art.dice.random()) % 1 * count
    ring = width / 2 - np.abs(art.radius - inner - width / 2)
    depth = -1.5 * np.logaddexp(-ring / 1.5, -from_joint(pieces) * length / 1.5) - 0.7 + 0.3 * art.noise(2.5)
    art.lay(ring + 0.6, mix(EARTH, MOSS * 0.8, step(-0.5, 1, art.noise(14))), 0 * ring + base)
    colour = scaled(stone(art, pieces, *colours), 0.7 + 0.3 * step(0, 4, depth))
    art.lay(depth, colour, base + 0.6 * bevel(depth, 5) + 0.3 * art.noise(4))


def well() -> None:
    paving = Relief(400, 400, 2)
    for inner in (84, 114, 144):
        masonry(paving, inner, 30, 42, 0, ["A09A94", "B8A48C"])
    masonry(paving, 174, 22, 24, 0, ["96705E", "B08468"])
    paving.paint(0.7 * step(114, 84, paving.radius) ** 2, rgb("04050A"))
    masonry(paving, 58, 32, 46, 8, ["C4C4C4", "DCD0BC"])
    paving.height += 0.6 * bevel(16 - np.abs(paving.radius - 74), 12)
    paving.emboss(0.38)
    paving.save("well")

    water = Relief(120, 120, 3)
    ripples = np.sin(np.hypot(water.x - 14, water.y - 18) * 0.62 + 0.5 * water.noise(8))
    x, y = water.x + 12 + 0.9 * ripples, water.y + 10 + 0.9 * ripples
    moon = np.hypot(x, y)
    crescent = step(15, 13.5, moon) * step(12, 14, np.hypot(x - 6, y + 4))
    colour = mix(rgb("0C1C30"), rgb("34608C"), np.exp(-moon / 16) + 0.16 * step(0.3, 1, ripples))
    colour = scaled(mix(colour, rgb("C8DCF0"), crescent), 0.2 + 0.8 * step(60, 46, water.radius))
    water.lay(59 - water.radius, colour, 0 * moon)
    water.save("water", lit=False)


def crate() -> None:
    art = Relief(128, 128, 4)
    planks, across, down = art.y / 16, art.noise(14, 0.6), art.noise(0.6, 14)
    gaps = step(0, 0.1, from_joint(planks))
    art.lay(art.box(48, 48), scaled(wood(art, planks, across), 0.3 + 0.55 * gaps), gaps + 0.1 * across, 16)
    brace = np.minimum(7 - np.abs(art.x - art.y) / np.sqrt(2), art.box(40, 40))
    art.lay(brace, wood(art, 0 * brace, np.sin((art.x - art.y) * 1.3) * 0.6), 2 + bevel(brace, 2), 5)
    frame, upright = 6.5 - np.abs(art.box(48, 48) - 6.5), np.abs(art.x) > np.abs(art.y)
    grain = np.where(upright, down, across)
    art.lay(frame, wood(art, upright.astype(float), grain), 3 + bevel(frame, 4) + 0.1 * grain, 5)
    corner = np.minimum(frame, np.minimum(np.abs(art.x), np.abs(art.y)) - 30)
    rivet = 3 - np.hypot(np.abs(art.x) - 41, np.abs(art.y) - 41)
    art.lay(corner, IRON * 1.5, 4 + bevel(frame, 4) + bevel(rivet, 3))
    art.emboss(0.15)
    art.save("crate")


def barrel() -> None:
    art = Relief(108, 108, 5)
    staves, planks, grain = art.angle / TAU * 18, art.x / 13, art.noise(0.6, 12)
    belly = bevel(40 - art.radius, 14)
    colour = scaled(wood(art, staves, art.noise(2)), 0.4 + 0.55 * step(0, 0.1, from_joint(staves)))
    art.lay(40 - art.radius, colour, belly, 14)
    hoop = 2 - np.abs(art.radius - 34.5)
    art.lay(hoop, IRON * 1.3, belly + bevel(hoop, 1))
    gaps = step(0, 0.1, from_joint(planks))
    lid = scaled(wood(art, planks, grain), (0.35 + 0.6 * gaps) * (0.5 + 0.5 * step(28, 21, art.radius)))
    art.lay(27 - art.radius, lid, 10 + gaps + 0.1 * grain)
    bung = 4 - np.hypot(art.x - 7, art.y + 10)
    art.lay(bung, rgb("5C4028"), 11 + bevel(bung, 2), 2)
    art.emboss(0.2)
    art.save("barrel")


def pillar() -> None:
    art = Relief(104, 104, 6)
    marble = scaled(rgb("D0CABE"), 0.92 + 0.03 * art.noise(3))
    art.lay(art.box(38, 38), marble * 0.75, bevel(art.box(38, 38), 4), 14)
    flutes = 29 + 1.6 * np.abs(np.sin(art.angle * 8)) - art.radius
    art.lay(flutes, marble, 4 + bevel(flutes, 9), 8)
    art.lay(17 - art.radius, marble, 13 + 0.7 * bevel(17 - art.radius, 17), 5)
    art.emboss(0.45)
    art.save("pillar")


def leaf(art: Relief, x: float, y: float, angle: float, length: float, colour: Field, base: float) -> None:
    along, across = art.turned(x, y, angle)
    shape = length * 0.26 * (1 - (2 * along / length) ** 2) - np.abs(across)
    height = base - 0.45 * np.abs(across) - along**2 / length * 0.6
    art.lay(shape, scaled(colour, 1.12 - 0.12 * step(0, 1, np.abs(across))), height, 4 if base else 1.5)


def plants() -> None:
    bush = Relief(208, 208, 7)
    bush.lay(66 - bush.radius, rgb("101C12"), 0 * bush.x, 36)
    for number in range(190, 0, -1):
        out, angle = 5.9 * np.sqrt(number) + bush.dice.normal(0, 2.5), number * 2.39996
        green = mix(rgb("78A84C"), rgb("2C5C3C"), np.asarray(out / 130 + 0.4 * bush.dice.random()))
        leaf(bush, out * np.cos(angle), out * np.sin(angle), bush.dice.normal(angle, 0.5), 26, green, 2)
    for x, y in bush.dice.uniform(-52, 52, (11, 2)):
        along, across = bush.turned(x, y, x)
        petals = 4.6 + 1.2 * np.cos(5 * np.arctan2(across, along)) - np.hypot(along, across)
        bush.lay(petals, mix(rgb("F8E4EC"), rgb("F0B040"), step(2.5, 4, petals)), 3 + 0.2 * petals, 3)
    bush.height += 0.5 * bevel(100 - bush.radius, 100)
    bush.emboss(0.4)
    bush.save("bush")

    litter = Relief(256, 256, 8)
    for x, y in np.clip(litter.dice.normal(0, 56, (26, 2)), -112, 112):
        colour = mix(rgb("B84C24"), rgb("E0A83C"), np.asarray(litter.dice.random()))
        leaf(litter, x, y, litter.dice.uniform(0, TAU), litter.dice.uniform(13, 20), colour, 0)
    litter.save("leaves")


def roof() -> None:
    """Courses of round slates, with the moonlight painted in. It tiles from side to side."""
    art = Relief(320, 192, 9)
    art.lay(52 - art.y, rgb("05070C"), 0 * art.x, 44)
    for course in range(9):
        slates, down = (art.x / 32 + course / 2) % 10, art.y - 46 + 20 * course
        shape = 15.6 - np.hypot((slates % 1 - 0.5) * 32, np.maximum(down, 0))
        colour = mix(rgb("1C2844"), rgb("34405C"), art.lots(slates))
        colour = scaled(colour, (0.6 + 0.55 * step(-14, 14, down)) * (1 - 0.05 * course))
        art.lay(shape, colour, 0.6 * bevel(shape, 3), 5)
    art.emboss(0.5)
    art.save("roof", lit=False)


def lantern() -> None:
    art = Relief(56, 56, 10)
    sector = (art.angle / TAU * 6) % 1 - 0.5
    out, flat = art.radius * np.cos(sector * TAU / 6), 0 * art.x
    art.lay(21 - out, mix(rgb("FFFCE0"), rgb("FFB040"), step(9, 22, art.radius)), flat)
    ribs = np.minimum(1.1 - (0.5 - np.abs(sector)) * art.radius, 23 - out)
    art.lay(np.maximum(ribs, 1.4 - np.abs(out - 21)), rgb("5A3014"), flat)
    art.lay(7 - out, mix(rgb("B87830"), rgb("4A2810"), step(1, 5, art.radius)), flat)
    art.save("lantern", lit=False)

    halo = Relief(160, 160, 11)
    glow = blur(np.exp(-halo.radius / 24), 2, 2) * step(80, 40, halo.radius)
    halo.paint(0.9 * glow, rgb("FFCC7A"))
    halo.save("halo", lit=False)


if __name__ == "__main__":
    for draw in (cobbles, well, crate, barrel, pillar, plants, roof, lantern):
        draw()
