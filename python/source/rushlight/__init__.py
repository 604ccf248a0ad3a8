"""A fast renderer that needs no GPU, display or system library.

>>> import rushlight
>>> rushlight.render("demo:cube", size=(80, 60)).array.shape
(60, 80, 3)
"""

from importlib.metadata import version

from . import stage
from ._errors import (
    ContentError,
    DeviceError,
    Error,
    FileError,
    MissingFileError,
    RushlightWarning,
    SettingsError,
)
from ._native import demos
from ._options import Environment, Options
from ._picture import Picture, merge, save_movie
from ._rays import Hits, RayCaster
from ._render import Renderer, render
from ._scene import Info, Scene

__version__ = version("rushlight")
__all__ = [
    "ContentError",
    "DeviceError",
    "Environment",
    "Error",
    "FileError",
    "Hits",
    "Info",
    "MissingFileError",
    "Options",
    "Picture",
    "RayCaster",
    "Renderer",
    "RushlightWarning",
    "Scene",
    "SettingsError",
    "demos",
    "merge",
    "render",
    "save_movie",
    "stage",
]
