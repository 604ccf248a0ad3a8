"""A fast renderer that needs no GPU, display or system library.

>>> import rushlight
>>> rushlight.render("demo:cube", size=(80, 60)).array.shape
(60, 80, 3)
"""

from importlib.metadata import version

from . import stage
from ._camera import Camera
from ._errors import (
    CancelledError,
    ContentError,
    DeviceError,
    Diagnostic,
    Error,
    FileError,
    MissingFileError,
    OutOfMemoryError,
    RushlightWarning,
    SettingsError,
    TimedOutError,
)
from ._frames import Frames, Label
from ._info import CameraInfo, Info, NodeInfo, ValueInfo
from ._lights import AreaLight, FixedFunction, Light, PointLight, SpotLight, SunLight
from ._material import Material, Texture
from ._mesh import Mesh
from ._native import demos
from ._node import Node
from ._options import Environment, Options, Pass, RenderOptions
from ._pattern import Pattern
from ._picture import Picture, Report, merge, save_movie
from ._rays import Hits, RayCaster
from ._render import Renderer, capture, render
from ._scene import Scene
from ._shapes import (
    Box,
    Capsule,
    Cone,
    CutCone,
    Cylinder,
    Disk,
    Hemisphere,
    Lathe,
    Plane,
    Rectangle,
    RoundedBox,
    Shape,
    Sphere,
    Torus,
)
from ._sheet import sheet
from ._solids import Difference, Intersection, Member, Union

__version__ = version("rushlight")
__all__ = [
    "AreaLight",
    "Box",
    "Camera",
    "CameraInfo",
    "CancelledError",
    "Capsule",
    "Cone",
    "ContentError",
    "CutCone",
    "Cylinder",
    "DeviceError",
    "Diagnostic",
    "Difference",
    "Disk",
    "Environment",
    "Error",
    "FileError",
    "FixedFunction",
    "Frames",
    "Hemisphere",
    "Hits",
    "Info",
    "Intersection",
    "Label",
    "Lathe",
    "Light",
    "Material",
    "Member",
    "Mesh",
    "MissingFileError",
    "Node",
    "NodeInfo",
    "Options",
    "OutOfMemoryError",
    "Pass",
    "Pattern",
    "Picture",
    "Plane",
    "PointLight",
    "RayCaster",
    "Rectangle",
    "RenderOptions",
    "Renderer",
    "Report",
    "RoundedBox",
    "RushlightWarning",
    "Scene",
    "SettingsError",
    "Shape",
    "Sphere",
    "SpotLight",
    "SunLight",
    "Texture",
    "TimedOutError",
    "Torus",
    "Union",
    "ValueInfo",
    "capture",
    "demos",
    "merge",
    "render",
    "save_movie",
    "sheet",
    "stage",
]
