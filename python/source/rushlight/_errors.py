"""Exceptions and warnings."""

import inspect
import warnings
from collections.abc import Iterable


class Error(Exception):
    """The base of all that Rushlight raises."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """The scene's file is not there."""


class ContentError(Error, ValueError):
    """A file's content is wrong, or past a limit."""


class SettingsError(Error, ValueError):
    """An option or an argument is wrong, or past a limit."""


class DeviceError(Error, RuntimeError):
    """There is no GPU, it has failed, or it cannot draw this scene."""


class RushlightWarning(UserWarning):
    """Something was skipped or guessed, or the picture is probably not what was meant."""


def warn(messages: Iterable[str]) -> None:
    """The warnings point at the nearest caller outside this package."""
    for message in messages:
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "rushlight":
            level, frame = level + 1, frame.f_back
        warnings.warn(message, RushlightWarning, stacklevel=level)
