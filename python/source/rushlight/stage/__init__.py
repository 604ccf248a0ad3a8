"""2D scenes: tile maps, sprites, occluders and lights, and what can be seen from where.

Lengths are pixels from the top left, with y down. Angles are degrees, clockwise. A colour is "RRGGBB", whole
numbers up to 255, or floats, of which 1 is white. The fields stand for the keys of the stage language, and
are checked when the stage is used.
"""

from ._parts import Camera, Circle, Light, Line, Occluder, Polygon, Sprite, Viewer
from ._sightlines import Hit, Sightlines
from ._stage import Stage
from ._tiles import FLIP_DIAGONAL, FLIP_X, FLIP_Y, Tile, TileMap, Tileset
from ._values import Image

__all__ = [
    "FLIP_DIAGONAL",
    "FLIP_X",
    "FLIP_Y",
    "Camera",
    "Circle",
    "Hit",
    "Image",
    "Light",
    "Line",
    "Occluder",
    "Polygon",
    "Sightlines",
    "Sprite",
    "Stage",
    "Tile",
    "TileMap",
    "Tileset",
    "Viewer",
]
