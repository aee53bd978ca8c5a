"""Small levels whose answers can be worked out by hand, with Z up."""

from pathlib import Path

import numpy as np

import navmesh

ROOT = Path(__file__).resolve().parents[3]
CITADEL = ROOT / "assets/citadel.obj"


def rectangle(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def floor(x0, y0, x1, y1, z=0.0, name=""):
    corners = [(x, y, z) for x, y in rectangle(x0, y0, x1, y1)]
    return navmesh.Level(corners, [(0, 1, 2), (0, 2, 3)], up="z", name=name)


def elbow():
    """A hand-made L, whose inner corner is at (4, 4)."""
    corners = [(0, 0, 0), (10, 0, 0), (10, 4, 0), (4, 4, 0), (4, 10, 0), (0, 10, 0)]
    return navmesh.NavMesh.from_polygons(corners, [range(6)], up="z")


def banks(**settings):
    """Two floors with a gap from x = 10 to 14."""
    return navmesh.bake([floor(0, 0, 10, 10), floor(14, 0, 30, 10)], **settings)


def pond():
    """A field with water from (8, 0) to (12, 16), which has flag 2."""
    water = navmesh.Volume(navmesh.Box((8, -1, -1), (12, 16, 1)), area="water")
    return navmesh.bake(
        floor(0, 0, 20, 20), areas=[navmesh.Area("water", flags=2)], volumes=[water]
    )


def close(found, expected, tolerance=1e-4):
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected, atol=tolerance, rtol=0)


def walk(crowd, seconds):
    return [event for _ in range(round(seconds * 20)) for event in crowd.step(0.05)]
