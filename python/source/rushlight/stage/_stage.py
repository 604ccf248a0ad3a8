"""The stage itself."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Self

from .._errors import SettingsError
from .._options import StrPath
from .._scene import Scene, as_scene
from ._parts import Camera, Light, Occluder, Part, Sprite, Viewer
from ._tiles import TileMap
from ._values import Colour, Point, plain


@dataclass(slots=True)
class Stage(Part):
    """Give it to `rushlight.render`, and change it between frames as you like."""

    size: tuple[int, int]
    _: KW_ONLY
    floor: Colour = (1, 1, 1)
    ambient: Colour = (0, 0, 0)
    rays: int = 0
    sprites: list[Sprite] = field(default_factory=list)
    occluders: list[Occluder] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    maps: list[TileMap] = field(default_factory=list)
    camera: Camera = field(default_factory=Camera)
    viewer: Viewer | None = None

    @classmethod
    def open(cls, source: Scene | StrPath) -> Self:
        """The contents of a stage file, a Tiled map, `demo:NAME` or a 2D Scene, to change as you like."""
        given = plain(as_scene(source)._native.stage(), {})
        if given is None:
            raise SettingsError(f"{source} is not a 2D stage")
        parts = {
            "sprites": [Sprite(**own) for own in given["sprites"]],
            "occluders": [Occluder._of(own) for own in given["occluders"]],
            "lights": [Light(**own) for own in given["lights"]],
            "maps": [TileMap._of(own) for own in given["maps"]],
            "camera": Camera(**given["camera"]),
            "viewer": given["viewer"] and Viewer(**given["viewer"]),
        }
        return cls(**given | parts)

    def save(self, path: StrPath) -> None:
        """Writes a stage file. Maps, and pictures that no file holds, go in a folder beside it."""
        as_scene(self)._native.save_stage(path)

    def point_at(self, pixel: Point) -> Point:
        """The point of the stage that the camera shows at a place of the picture, such as the pointer's."""
        return as_scene(Stage(self.size, camera=self.camera))._native.stage_point_at(pixel)
