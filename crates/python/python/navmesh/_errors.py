"""Exceptions and warnings. The compiled half raises them through `from_code` and `from_os`."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable


class Error(Exception):
    """The base of this package's exceptions. Trouble with a file itself is an `OSError`.

    `code` names the kind of error as the Rust libraries do, such as "too_large".
    """

    code = "invalid_value"


class InvalidValueError(Error, ValueError):
    """An argument or a setting cannot work. The message names it."""


class FormatError(Error, ValueError):
    """A file or some bytes are damaged, or in a format that is not read."""


class StaleError(Error, LookupError):
    """An id names something that has been removed or replaced."""


class NothingWalkableError(Error):
    """A bake left no ground. The message says what removed it, and which setting to change."""


class OffMeshError(InvalidValueError):
    """A point that must be on the mesh has no ground near it."""

    code = "no_ground"


class NavMeshWarning(UserWarning):
    """Something looks like a mistake, such as a level's units, or is lost in an export."""


_ADVICE = {
    "no_ground": "Check which axis is up, or find ground with mesh.nearest(point, reach=math.inf)",
    "too_large": "Bake for a larger agent, or call mesh.set_radii and pass keeps_radius=True, "
    "or pass oversized=True",
    "stale_polygon": "Ask the mesh for the polygon again",
    "missing_mesh": "Give the crowd all its meshes, as in Crowd([small, large])",
    "panic": "This is a bug in navmesh: please report it, with the input that caused it",
}
_CLASSES: dict[str, type[Error]] = {
    "malformed": FormatError,
    "syntax": FormatError,
    "no_ground": OffMeshError,
    "nothing_walkable": NothingWalkableError,
    "panic": Error,
}


def from_code(code: str, message: str) -> Error:
    kind = StaleError if code.startswith("stale") else _CLASSES.get(code, InvalidValueError)
    error = kind(f"{message}. {_ADVICE[code]}." if code in _ADVICE else message)
    error.code = code
    return error


def from_os(number: int | None, message: str, file: str | None) -> OSError:
    if number is None:
        return OSError(f"{file}: {message}" if file else message)
    return OSError(number, os.strerror(number), file)


def warn(messages: Iterable[str]) -> None:
    """Issues warnings that point at the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, NavMeshWarning, stacklevel=level)
