"""Exceptions and warnings."""

import difflib
import inspect
import warnings
from collections.abc import Iterable
from typing import NamedTuple


class Diagnostic(NamedTuple):
    """One problem, with the file and the line that it is about, if any."""

    message: str
    file: str | None
    line: int | None


class Error(Exception):
    """The base of all that Rushlight raises."""

    # Each cause that the library found, and the warnings that came before them.
    diagnostics: tuple[Diagnostic, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()

    def _explain(self, *lists: list[tuple[str, str | None, int | None]]) -> None:
        self.diagnostics, self.warnings = (tuple(map(Diagnostic._make, each)) for each in lists)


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


class CancelledError(Error):
    """The render was ended through `Renderer.cancel`."""


class OutOfMemoryError(Error, MemoryError):
    """The work needs more memory than `max_memory` allows, or than the process can get."""


class TimedOutError(Error, TimeoutError):
    """The work took longer than its `timeout`."""


class RushlightWarning(UserWarning):
    """Something was skipped or guessed, or the picture is probably not what was meant."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the known one that is nearest, if any is near."""
    return "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, known, n=1))


def warn(messages: Iterable[str]) -> None:
    """The warnings point at the nearest caller outside this package."""
    for message in messages:
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "rushlight":
            level, frame = level + 1, frame.f_back
        warnings.warn(message, RushlightWarning, stacklevel=level)
