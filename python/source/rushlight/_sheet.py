"""Contact sheets."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Unpack

from . import _native
from ._errors import warn
from ._options import RenderOptions, native_settings, plain_values
from ._picture import Picture
from ._scene import SceneLike, as_scene


def sheet(
    subjects: SceneLike | list[SceneLike | Picture] | Mapping[str, SceneLike | Picture],
    views: str | Iterable[str] = (),
    *,
    columns: int | None = None,
    **options: Unpack[RenderOptions],
) -> Picture:
    """One labelled picture of some scenes, or of pictures that are already drawn. A mapping gives the labels.

    Each scene is drawn from each of the views, at one scale: "front", "back", "left", "right", "top",
    "bottom", or an azimuth and an elevation such as "45:20". The option `size` is that of one view.
    """
    if isinstance(subjects, Mapping):
        labelled = list(subjects.items())
    else:
        listed = subjects if isinstance(subjects, list | tuple) else [subjects]
        paths = [Path(it if isinstance(it, str | os.PathLike) else "") for it in listed]
        stems = [path.stem for path in paths]
        names = [path.stem if stems.count(path.stem) == 1 else path.name for path in paths]
        labelled = list(zip(names, listed, strict=True))
    sides, cells = views.split(",") if isinstance(views, str) else list(views), _native.Sheet()
    settings = native_settings(plain_values(options))
    for label, subject in labelled:
        if isinstance(subject, Picture):
            cells.add(label, subject._native)
        else:
            cells.add_views(label, as_scene(subject, settings)._native, sides, settings)
    picture = cells.to_picture(columns)
    warn(picture.warnings())
    return Picture(picture, False)
