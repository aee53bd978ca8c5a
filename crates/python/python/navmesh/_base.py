"""What all parts of `NavMesh` share: its axes, the names of its areas, and its prepared filters."""

from __future__ import annotations

import re

from . import _native
from ._arrays import Axes, Up
from ._errors import InvalidValueError
from ._values import Area, Filter, suggestion

# Each filter may hold search tables, so only the latest are kept.
_KEPT_FILTERS = 16


class MeshBase:
    _inner: _native.Mesh

    def _adopt(self, native: _native.Mesh, up: Up | None = None) -> None:
        self._inner = native
        self._axes = Axes(up or native.conversion()["up"])
        self._areas = [Area(**kind) for kind in native.areas()]
        self._filters: dict[Filter, _native.Filter] = {}

    @property
    def up(self) -> Up:
        """The axis that points up in all points that go in and come out."""
        return self._axes.up

    @property
    def areas(self) -> dict[str, Area]:
        """Plain ground and the named areas, each with its id, cost and flags."""
        named = {area.name: area for area in self._areas}
        has_ground = any(area.id == 0 for area in self._areas)
        return named if has_ground else {"ground": Area("ground", id=0), **named}

    def _area(self, name: str) -> Area:
        areas = self.areas
        if name in areas:
            return areas[name]
        # Meshes from other bakers have areas without names.
        if (match := re.fullmatch(r"area_(\d+)", str(name))) and int(match[1]) < 256:
            return Area(name, id=int(match[1]))
        raise InvalidValueError(f"the mesh has no area {name!r}: {suggestion(str(name), areas)}")

    def _area_id(self, name: str) -> int:
        return self._area(name).id or 0

    def _area_name(self, number: int) -> str:
        unnamed = f"area_{number}" if number else "ground"
        return next((area.name for area in self._areas if area.id == number), unnamed)

    def _prepared(self, filter: Filter) -> _native.Filter:
        if not isinstance(filter, Filter):
            raise TypeError(f"filter must be a navmesh.Filter, not {type(filter).__name__}")
        prepared = self._filters.get(filter)
        if prepared is None:
            costs = [(self._area_id(name), cost) for name, cost in filter.costs.items()]
            prepared = _native.Filter(self._inner, filter.include, filter.exclude, costs)
            # A new dictionary, since other threads may be reading the old one.
            self._filters = dict([*self._filters.items(), (filter, prepared)][-_KEPT_FILTERS:])
        return prepared
