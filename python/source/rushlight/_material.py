"""What surfaces look like."""

import copy
import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, InitVar, dataclass
from typing import Any, ClassVar, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Colour, colour_floats, floats, rgba_bytes
from ._errors import suggestion
from ._options import StrPath, check_exists
from ._pattern import Pattern
from ._spelling import with_color


class Texture:
    """A picture for materials, from an array of height x width x 3 or 4: bytes, or floats from 0 to 1.

    Unless it repeats, its edges go on for ever. If it is crisp, enlarged texels are squares.
    """

    def __init__(self, pixels: ArrayLike, repeats: bool = True, crisp: bool = False) -> None:
        rgba = rgba_bytes(pixels)
        self._native = _native.Texture(rgba.shape[1], rgba.shape[0], rgba).sampled(repeats, crisp)

    @classmethod
    def open(cls, path: StrPath, repeats: bool = True, crisp: bool = False) -> Self:
        """Reads a file, once for any number of materials."""
        check_exists(path)
        return cls._of(_native.Texture.open(path).sampled(repeats, crisp))

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """A new array of height x width x 4."""
        width, height = self._native.size()
        return self._native.rgba().reshape(height, width, 4)

    @classmethod
    def _of(cls, native: _native.Texture) -> Self:
        texture = cls.__new__(cls)
        texture._native = native
        return texture

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.pixels, *self._native.sampling())

    def __repr__(self) -> str:
        return "<rushlight.Texture {}x{}>".format(*self._native.size())


TextureLike: TypeAlias = Texture | StrPath | ArrayLike


def as_texture(given: TextureLike) -> Texture:
    if isinstance(given, Texture):
        return given
    return Texture.open(given) if isinstance(given, str | os.PathLike) else Texture(given)


_COLOURS = ("colour", "emission", "specular_colour", "sheen", "diffuse_transmission_colour")
_TEXTURES = ("texture", "normal_map", "emission_map", "metallic_roughness_map")


@with_color
@dataclass(eq=False)
class Material:
    """glTF's metallic-roughness material, unless `model` names another. Colours are sRGB.

    A texture may be an array or a path. A material that is read from a node writes its changes back to that
    node, and keeps all that has no field here.
    """

    colour: Colour = "FFFFFF"
    _: KW_ONLY
    color: InitVar[Colour | None] = None
    metallic: float = 0
    roughness: float = 0.5
    emission: Colour = "000000"
    emission_strength: float = 1
    opacity: float = 1
    # It makes a cut-out, which is there only where the opacity times the texture's alpha is at least this.
    alpha_cutoff: float | None = None
    transmission: float = 0
    ior: float = 1.5
    # Whether its glass bounds a volume that refracts, instead of being a thin sheet.
    solid: bool = True
    specular: float = 1
    specular_colour: Colour = "FFFFFF"
    clearcoat: float = 0
    clearcoat_roughness: float = 0
    sheen: Colour = "000000"
    diffuse_transmission: float = 0
    diffuse_transmission_colour: Colour = "FFFFFF"
    # 20 over the Abbe number.
    dispersion: float = 0
    anisotropy: float = 0
    # In degrees, from a texture's right toward its top.
    anisotropy_rotation: float = 0
    iridescence: float = 0
    iridescence_ior: float = 1.3
    # In nanometres.
    iridescence_thickness: float = 400
    one_sided: bool = False
    shadows: bool = True
    pattern: Pattern | None = None
    texture: TextureLike | None = None
    normal_map: TextureLike | None = None
    emission_map: TextureLike | None = None
    metallic_roughness_map: TextureLike | None = None
    mapping: Literal["uv", "planar", "cube"] = "uv"
    texture_scale: float | Sequence[float] = 1
    texture_offset: float | Sequence[float] = 0
    model: Literal["physical", "unlit", "classic", "fixed-function", "shadow-catcher"] = "physical"
    # The mirror of a classic or fixed-function material, and the exponent of the latter's highlight.
    reflectance: float = 0
    shininess: float = 50

    _source: ClassVar[_native.Material | None] = None
    _write_back: ClassVar[Callable[[str, Any], None] | None] = None

    def replace(self, **changes: Any) -> Self:
        """A copy with these fields changed, which belongs to no node."""
        material = copy.copy(self)
        for name, value in changes.items():
            setattr(material, name, value)
        return material

    def __setattr__(self, name: str, value: Any) -> None:
        name = {"color": "colour", "specular_color": "specular_colour"}.get(name, name)
        if name not in Material.__annotations__:
            raise AttributeError(f"a material has no {name!r}{suggestion(name, Material.__annotations__)}")
        if name in _COLOURS:
            value = colour_floats(value, name)
        elif name in _TEXTURES and value is not None:
            value = as_texture(value)
        elif name in ("texture_scale", "texture_offset"):
            given = floats(value, name).ravel().tolist()
            value = tuple(given * 3 if len(given) == 1 else [*given, float(name == "texture_scale")][:3])
        if write_back := vars(self).get("_write_back"):
            write_back(name, value)
        vars(self)[name] = value

    @classmethod
    def _of(cls, native: _native.Material, write_back: Callable[[str, Any], None] | None = None) -> Self:
        material, fields = cls.__new__(cls), native.fields()
        vars(material).update(
            {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
            | {name: fields[name] and Texture._of(fields[name]) for name in _TEXTURES},
            pattern=fields["pattern"] and Pattern(**fields["pattern"]),
            _source=native,
            _write_back=write_back,
        )
        return material

    @classmethod
    def _unpacked(cls, content: bytes) -> Self:
        return cls._of(_native.Material.unpack(content))

    def __copy__(self) -> Self:
        material = type(self).__new__(type(self))
        vars(material).update(vars(self), _write_back=None)
        return material

    def __reduce__(self) -> tuple[Any, ...]:
        return self._unpacked, (_native.Material.pack(self),)
