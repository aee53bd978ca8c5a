"""Points between the caller's shapes and axes, and the compiled half's flat arrays with Y up."""

from __future__ import annotations

import enum
import os
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InvalidValueError

Floats: TypeAlias = NDArray[np.float32]
Shape: TypeAlias = tuple[int, ...]
Up: TypeAlias = Literal["y", "z"]
FilePath: TypeAlias = str | os.PathLike[str]
TileKey: TypeAlias = tuple[int, int, int]

# One point gives a plain Python value, and many give an array. With `Any` beside the array, type
# checkers accept either use.
FloatOrArray: TypeAlias = Floats | Any
BoolOrArray: TypeAlias = NDArray[np.bool_] | Any
IntOrArray: TypeAlias = NDArray[np.int64] | Any

_N = TypeVar("_N", bound="Names")


class Names(str, enum.Enum):
    """An enum whose members equal their strings, in the order of the Rust enum behind it."""

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return repr(self.value)

    @classmethod
    def _of(cls: type[_N], code: int) -> _N:
        return cls[cls._member_names_[code]]

    @classmethod
    def _array(cls, codes: NDArray[np.uint8]) -> NDArray[np.str_]:
        return np.array([member.value for member in cls])[codes]


def numbers(value: ArrayLike, name: str) -> Floats:
    """A copy of the value as an array of floats."""
    try:
        return np.array(value, np.float32, order="C")
    except (TypeError, ValueError) as error:
        raise InvalidValueError(f"{name} must be an array of numbers: {error}") from None


def rows(value: ArrayLike, name: str, width: int = 3) -> Floats:
    """A copy of the value, whose last axis must have this width."""
    array = numbers(value, name)
    if array.shape == (0,):
        return array.reshape(0, width)
    if array.shape[-1:] != (width,):
        raise InvalidValueError(
            f"{name} must have {width} coordinates in its last axis, but its shape is {array.shape}"
        )
    return array


def indices(value: ArrayLike, name: str) -> NDArray[np.uint32]:
    array = np.asarray(value)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= 2**32):
        raise InvalidValueError(f"{name} must hold whole numbers that count vertices from 0")
    return array.astype(np.uint32, order="C")


def shaped(values: NDArray[Any], shape: Shape) -> Any:
    """One value for each point: an array, or for a single point, a plain number."""
    return values.reshape(shape) if shape else values.item()


def plain(value: Any) -> Any:
    """The value without NumPy's types, and without the entries of dictionaries that are None."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


@dataclass(frozen=True)
class Axes:
    """The caller's axes. With Z up, their (x, y, z) is the mesh's (x, z, -y)."""

    up: Up

    def __post_init__(self) -> None:
        if self.up not in ("y", "z"):
            raise InvalidValueError(f'up must be "y" or "z", not {self.up!r}')

    @property
    def vertical(self) -> int:
        return 1 if self.up == "y" else 2

    @property
    def level(self) -> list[int]:
        """The two horizontal axes."""
        return [0, 3 - self.vertical]

    def inward(self, value: ArrayLike, name: str) -> Floats:
        """Points of any shape, in the mesh's axes."""
        points = rows(value, name)
        if self.up == "z":
            points[..., 1], points[..., 2] = points[..., 2].copy(), 0 - points[..., 1]
        return points

    def outward(self, flat: Floats, shape: Shape = (-1,)) -> Floats:
        """The reverse, for an array that nobody else holds."""
        points = flat.reshape(*shape, 3)
        if self.up == "z":
            points[..., 1], points[..., 2] = 0 - points[..., 2], points[..., 1].copy()
        return points

    def point(self, value: ArrayLike, name: str) -> list[float]:
        """Exactly one point."""
        point = self.inward(value, name)
        if point.ndim != 1:
            raise InvalidValueError(f"{name} must be one point, but its shape is {point.shape}")
        return list(point.tolist())

    def coordinates(self, point: ArrayLike) -> tuple[float, ...]:
        """A point of the mesh as a tuple, in the caller's axes."""
        return tuple(self.outward(np.array(point, np.float32), ()).tolist())

    def box(self, low: ArrayLike, high: ArrayLike) -> list[list[float]]:
        """The lowest and highest corner, in the mesh's axes, of the box with these corners."""
        corners = [self.point(low, "low"), self.point(high, "high")]
        return list(np.sort(corners, axis=0).tolist())

    def pairs(self, starts: ArrayLike, ends: ArrayLike, name: str) -> tuple[Floats, Floats, Shape]:
        """Two sets of points, broadcast against each other and flattened, and their shape."""
        first, second = self.inward(starts, "starts"), self.inward(ends, name)
        if first.shape != second.shape:
            try:
                first, second = (each.copy() for each in np.broadcast_arrays(first, second))
            except ValueError:
                raise InvalidValueError(
                    f"starts of shape {first.shape} and {name} of shape {second.shape} do not pair "
                    "up: give as many of each, or one point for all"
                ) from None
        return first.ravel(), second.ravel(), first.shape[:-1]

    def transform(self, value: ArrayLike) -> list[float]:
        """An offset or a 4 by 4 matrix, as the rows of a matrix in the mesh's axes."""
        given, matrix = numbers(value, "transform"), np.eye(4, dtype=np.float32)
        if given.shape == (3,):
            matrix[:3, 3] = given
        elif given.shape == (4, 4) and np.allclose(given[3], matrix[3], atol=1e-5):
            matrix = given
        else:
            raise InvalidValueError(
                "transform must be an offset, or a 4 by 4 matrix with the offset in its last column"
            )
        turn = np.eye(4, dtype=np.float32)
        turn[:3, :3] = self.inward(np.eye(3), "axes").T
        return list((turn @ matrix @ turn.T).ravel().tolist())
