import math

import numpy as np
import pytest
from scenes import banks, close, elbow, floor, pond

import navmesh

NAN = (math.nan,) * 3


def test_snapping_keeps_the_shape_and_gives_nan_out_of_reach():
    mesh = elbow()
    close(mesh.nearest([[(2, 2, 1)], [(8, 5, 0)], [(50, 2, 0)]]), [[(2, 2, 0)], [(8, 4, 0)], [NAN]])
    close(mesh.nearest((50, 2, 0), reach=math.inf), (10, 2, 0))
    close(mesh.nearest([(2, 2, 8), (2, 18, 0)], reach=(0, 0, 9)), [(2, 2, 0), NAN])


def test_one_point_gives_plain_values():
    mesh, point = elbow(), (2, 2, 0)
    answers = [mesh.height_at(point), mesh.is_walkable(point), mesh.island_at(point)]
    assert [type(answer) for answer in answers] == [float, bool, int]


@pytest.mark.parametrize("bad", [math.nan, math.inf, 1e30])
def test_points_that_are_nowhere_are_off_the_mesh(bad):
    mesh, here, there = elbow(), (2, 2, 0), (bad, 2, 0)
    close(mesh.nearest(there), NAN)
    close(mesh.move_along_surface(there, here), NAN)
    assert math.isnan(mesh.height_at(there))
    assert math.isnan(mesh.nearest_wall(there).distance)
    assert mesh.cast_ray(there, here).blocked
    assert not mesh.can_walk_straight(here, there)
    assert not mesh.is_walkable(there)
    assert mesh.polygon_at(there) is None


def test_the_callers_array_is_left_alone():
    points = np.array([(1, 2, 3)], np.float32)
    elbow().nearest(points)
    assert points.tolist() == [[1, 2, 3]]


def test_a_step_slides_and_a_ray_stops():
    mesh = elbow()
    close(mesh.move_along_surface((6, 2, 0), [(9, 6, 0), NAN]), [(9, 4, 0), NAN])
    ray = mesh.cast_ray((6, 2, 0), [(9, 6, 0), (9, 2, 0)])
    assert ray.blocked.tolist() == [True, False]
    close(ray.point, [(7.5, 4, 0), (9, 2, 0)])
    close(ray.normal, [(0, -1, 0), NAN])
    close([ray.distance, ray.fraction], [(2.5, 3), (0.5, 1)])
    assert mesh.can_walk_straight((8, 1, 0), [(1, 1, 0), (1, 8, 0)]).tolist() == [True, False]


def test_walls_are_found():
    mesh = elbow()
    wall = mesh.nearest_wall((7, 3, 0))
    close([wall.point, wall.normal], [(7, 4, 0), (0, -1, 0)])
    assert wall.distance == pytest.approx(1)
    assert mesh.nearest_wall((7, 3, 0), 0.5).distance == math.inf
    close(mesh.walls_near((7, 3, 0), 1.5), [[(10, 4, 0), (4, 4, 0)]])


def test_islands_are_numbered_and_measured():
    mesh = banks()
    small, large, none = mesh.island_at([(5, 5, 0), (20, 5, 0), (90, 5, 0)])
    assert none == -1
    close(mesh.island_areas[[small, large]], [8.8 * 8.8, 14.8 * 8.8], 2)
    close(mesh.nearest((5, 5, 0), island=large, reach=99), (14.6, 5, 0), 0.06)
    reached = mesh.explore((5, 5, 0), 99)
    assert {polygon.island for polygon, _ in reached} == {small}


def test_random_points_are_even_and_repeatable():
    mesh = banks()
    points = mesh.random_points(4000, rng=1)
    assert mesh.is_walkable(points, tolerance=0.01).all()
    close((points[:, 0] < 12).mean(), 8.8 / (8.8 + 14.8), 0.03)
    navmesh.set_threads(3)
    assert np.array_equal(points, mesh.random_points(4000, rng=np.random.default_rng(1)))
    assert not np.array_equal(mesh.random_points(5), mesh.random_points(5))

    assert (mesh.island_at(mesh.random_points(99, island=1)) == 1).all()
    near = mesh.random_points(99, centre=(9, 5, 0), radius=7)
    assert (np.linalg.norm(near - (9, 5, 0), axis=1) <= 7.001).all()
    assert (near[:, 0] < 10).all()
    close(mesh.random_points(1, filter=navmesh.Filter(include=0)), [NAN])


def test_a_map_shows_one_storey_or_the_highest():
    mesh = navmesh.bake([floor(0, 0, 12, 8), floor(0, 4, 8, 8, z=5)])
    box = [(0, 0, 0), (12, 8, 0)]
    close(mesh.top_down_map(4, values="height", bounds=box), [(0, 0, 0), (5, 5, 0)], 0.01)
    assert mesh.top_down_map(4, 5, bounds=box).tolist() == [[False] * 3, [True, True, False]]
    upper = mesh.island_at((2, 6, 5))
    assert mesh.top_down_map(4, 5, values="island", bounds=box).tolist() == [
        [-1] * 3,
        [upper, upper, -1],
    ]


def test_a_large_map_adds_up_to_the_meshs_area():
    mesh = pond()
    cells = mesh.top_down_map(0.03, values="area")
    assert cells.size > 2**18
    assert (cells >= 0).sum() * 0.03**2 == pytest.approx(mesh.plan_area, rel=0.01)
    assert (cells[100, 313], cells[-30, 313], cells[100, 30]) == (1, 0, 0)


def test_the_best_place_is_scored_as_one_array():
    mesh = elbow()
    best = mesh.best_place((2, 2, 0), 5, lambda points, _: points[:, 1])
    close([*best.point, best.distance, best.score], (2, 7, 0, 5, 7))
    hidden = mesh.best_place(
        (7, 1, 0), 20, lambda points, walks: np.where(points[:, 1] > 7.5, -walks, np.nan)
    )
    close(hidden.point, (4, 8, 0))
    assert mesh.best_place((2, 2, 0), 5, lambda _, walks: walks * np.nan) is None
