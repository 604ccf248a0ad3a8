"""Letting `color` stand for `colour` in a dataclass."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)


def with_color(cls: _Class) -> _Class:
    """The class declares `color` as an InitVar, so that type checkers know the keyword."""
    init: Callable[..., None] = cls.__init__  # type: ignore[misc]

    @wraps(init)
    def either(self: Any, *arguments: Any, color: Any = None, **keywords: Any) -> None:
        # `dataclasses.replace` gives both: the one that it was given, and the other as it is.
        init(self, *arguments, **(keywords if color is None else {"colour": color} | keywords))

    alias = property(lambda self: self.colour, lambda self, colour: setattr(self, "colour", colour))
    for name, value in [("__init__", either), ("color", alias)]:
        setattr(cls, name, value)
    return cls
