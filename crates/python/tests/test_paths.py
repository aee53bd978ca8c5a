import math

import numpy as np
import pytest
from scenes import banks, close, elbow, floor, pond

import navmesh
from navmesh import Filter, Link, Override, PathStatus

NOWHERE = (500, 500, 0)


@pytest.mark.parametrize("shortest", [False, True])
def test_a_path_bends_at_the_inner_corner(shortest):
    path = elbow().find_path((8, 1, 0), (1, 8, 0), shortest=shortest)
    assert path
    assert path.status == "complete" == f"{PathStatus.COMPLETE}"
    close(path.points, [(8, 1, 0), (4, 4, 0), (1, 8, 0)])
    assert path.length == pytest.approx(10)


@pytest.mark.parametrize("shortest", [False, True])
def test_a_batch_gives_each_status(shortest):
    goals = [(8, 5, 0), (20, 5, 0), NOWHERE, (math.nan, 0, 0)]
    mesh = banks()
    paths = mesh.find_paths((2, 5, 0), goals, shortest=shortest)
    assert paths.statuses.tolist() == ["complete", "unreachable", "off_mesh", "off_mesh"]
    assert (paths.statuses == PathStatus.COMPLETE).tolist() == paths.complete.tolist()
    assert [bool(path) for path in paths] == [True, False, False, False]
    close(paths[1].points[-1], (9.4, 5, 0), 0.1)
    assert paths[-1].points.shape == (0, 3)
    close(mesh.distance((2, 5, 0), goals, shortest=shortest), [6] + [math.inf] * 3)
    assert mesh.can_reach((2, 5, 0), goals).tolist() == [True, False, False, False]


def test_points_are_found_along_paths():
    paths = elbow().find_paths([(8, 1, 0), NOWHERE, (1, 1, 0), (1, 8, 0)], (1, 8, 0))
    close(paths.point_at(7.5), [(2.5, 6, 0), [math.nan] * 3, (1, 8, 0), (1, 8, 0)])
    close(paths.point_at([-1, 0, 2, 0])[[0, 2]], [(8, 1, 0), (1, 3, 0)])
    close(paths[0].point_at([2.5, math.inf]), [(6, 2.5, 0), (1, 8, 0)])
    close(paths[0].point_at(5), (4, 4, 0))
    close(paths[1].point_at(5), [math.nan] * 3)


def test_batches_equal_single_calls_on_any_number_of_threads(citadel):
    citadel.build_tables()
    starts, goals = citadel.random_points(600, rng=1).reshape(2, -1, 3)
    singles = [citadel.find_path(*pair) for pair in zip(starts, goals, strict=True)]
    assert 50 < sum(map(bool, singles)) < 300
    for threads in (1, 3):
        navmesh.set_threads(threads)
        paths = citadel.find_paths(starts, goals)
        assert [path.status for path in paths] == [path.status for path in singles]
        assert all(np.array_equal(a.points, b.points) for a, b in zip(paths, singles, strict=True))
        expected = [path.length if path else math.inf for path in singles]
        assert citadel.distance(starts, goals).tolist() == expected


def test_a_matrix_equals_broadcast_distances(citadel):
    points = citadel.random_points(23, rng=2)
    matrix = citadel.distance_matrix(points[:9], points)
    assert np.array_equal(matrix, citadel.distance(points[:9, None], points))
    assert np.array_equal(matrix, citadel.distance_matrix(points)[:9])


def test_a_matrix_is_right_across_its_parts():
    starts = np.full((1100, 3), 500.0)
    goals = starts[:1000].copy()
    starts[[3, 1099]], goals[998] = (8, 1, 0), (1, 8, 0)
    found = np.argwhere(np.isfinite(elbow().distance_matrix(starts, goals)))
    assert found.tolist() == [[3, 998], [1099, 998]]


def test_the_exact_search_is_never_longer_seen_from_above(citadel):
    def plan_lengths(paths):
        return np.array([np.hypot(*np.diff(path.points[:, ::2], axis=0).T).sum() for path in paths])

    ends = citadel.random_points(400, rng=3, centre=(8, 0, 48)).reshape(2, -1, 3)
    quick, exact = (
        plan_lengths(citadel.find_paths(*ends, shortest=flag)) for flag in (False, True)
    )
    assert (exact <= quick + 1e-3).all()
    assert (exact < quick - 0.01).any()


def test_empty_batches_are_empty():
    mesh, none = elbow(), np.empty((0, 3))
    assert len(mesh.find_paths([], [])) == 0
    assert mesh.distance(none, (1, 1, 0)).shape == (0,)
    assert mesh.distance_matrix([(1, 1, 0)], none).shape == (1, 0)
    assert mesh.cast_ray(none, none).point.shape == mesh.random_points(0).shape == (0, 3)
    assert mesh.find_path_to_nearest((1, 1, 0), none) is None
    assert mesh.cost_to_nearest((1, 1, 0), none) == math.inf


@pytest.mark.parametrize("tables", [False, True])
def test_filters_price_and_refuse_ground(tables):
    mesh, ends = pond(), [(2, 2, 0), (18, 2, 0)]
    if tables:
        mesh.build_tables()
    assert mesh.has_tables == tables
    assert mesh.distance(*ends) == pytest.approx(16)
    close(mesh.path_cost(*ends, filter=Filter(costs={"water": 2})), 20, 0.4)
    for dry in (Filter(exclude=2), Filter(include=1), Filter(costs={"water": 50})):
        close(mesh.distance(*ends, filter=dry), 2 * math.hypot(6, 14) + 4, 0.8)
    assert not mesh.can_reach(*ends, filter=Filter(include=4))


def test_a_path_says_where_it_takes_a_link():
    mesh, ends = banks(), [(2, 5, 0), (20, 5, 0)]
    link = Link((9, 5, 0), (15, 5, 0), two_way=False, cost=1, user_id=2**63 + 1)
    id = mesh.add_link(link)
    assert mesh.links == {id: Link(**{**vars(link), "flags": 1})}
    for path in (
        mesh.find_path(*ends),
        mesh.find_path(*ends, follow_ground=True),
        mesh.find_curve(*ends),
    ):
        ((taken, entry),) = path.links
        assert taken == id
        close(path.points[entry : entry + 2], [link.start, link.end], 0.01)
    batch = mesh.find_paths(ends[0], [ends[0]] * 40 + [ends[1]])
    assert [number for number, path in enumerate(batch) if path.links] == [40]
    assert mesh.path_cost(*ends) == pytest.approx(13)
    assert not mesh.can_reach(*ends[::-1])

    mesh.set_link(id, Link((9, 5, 0), NOWHERE))
    assert mesh.loose_links == [id]
    mesh.remove_link(id)
    with pytest.raises(navmesh.StaleError):
        mesh.remove_link(id)


def test_a_wide_link_is_crossed_where_that_is_shortest():
    link = Link(((9, 1, 0), (9, 9, 0)), ((15, 1, 0), (15, 9, 0)), flags=1)
    added = banks()
    added.add_link(link)
    for mesh in (added, banks(links=[link])):
        assert list(mesh.links.values()) == [link]
        close(mesh.distance([(2, 2, 0), (2, 7, 0)], [(20, 2, 0), (20, 7, 0)]), [18, 18], 0.02)
    generated = banks(generated_links={"max_distance": 6, "wide": True}).links
    assert [np.shape(each.start) for each in generated.values()] == [(2, 3)]


def test_an_override_closes_ground_until_it_is_removed():
    mesh = pond()
    before, lock = mesh.copy(), Override((9, 1, -1), (11, 15, 1), only_area="water", flags=0)
    id = mesh.add_override(lock)
    assert mesh.overrides == {id: lock}
    assert (mesh.is_walkable((10, 5, 0)), before.is_walkable((10, 5, 0))) == (False, True)
    assert mesh.revision != before.revision
    mesh.remove_override(id)
    assert mesh.is_walkable((10, 5, 0))


def test_single_polygons_can_be_read_and_changed():
    mesh = pond()
    polygon = mesh.polygon_at((10, 5, 0))
    assert (polygon.area, polygon.flags, polygon.island) == ("water", 2, 0)
    mesh.set_area(polygon.id, "area_9")
    mesh.set_flags(polygon.id, 8)
    changed = mesh.polygon_at((10, 5, 0))
    assert (changed.id, changed.area, changed.flags) == (polygon.id, "area_9", 8)
    assert sum(each.plan_area for each in mesh.polygons()) == pytest.approx(mesh.plan_area)
    with pytest.raises(navmesh.StaleError, match="again"):
        elbow().set_flags(polygon.id, 1)


def test_the_nearest_goal_is_the_nearest_on_foot():
    mesh, goals = banks(), [NOWHERE, (15, 5, 0), (1, 5, 0)]
    index, path = mesh.find_path_to_nearest((9, 5, 0), goals)
    assert (index, path.length) == (2, pytest.approx(8))
    close(mesh.cost_to_nearest([(9, 5, 0), (18, 5, 0), NOWHERE], goals), [8, 3, math.inf], 0.8)


def test_a_path_can_follow_the_ground(citadel):
    path = citadel.find_path((8, 0, 48), (4, 12, 4), follow_ground=True)
    middles = (path.points[1:] + path.points[:-1]) / 2
    assert np.median(np.abs(citadel.height_at(middles) - middles[:, 1])) < 0.001
    assert path.length > citadel.distance((8, 0, 48), (4, 12, 4))


def test_a_vehicle_turns_left_on_its_radius():
    mesh = navmesh.bake(floor(0, 0, 30, 30))
    curve = mesh.find_curve((15, 10, 0), (5, 16, 0), turning_radius=3, heading=(1, 0, 0))
    assert curve
    close(curve.length, 3 * math.pi + 10, 0.01)
    close(curve.directions[[0, -1]], [(1, 0, 0), (-1, 0, 0)], 0.01)
    close(curve.curvatures[0], 1 / 3)
    assert np.diff(curve.distances).max() <= 0.2501
    assert mesh.find_curve((15, 10, 0), NOWHERE).status == "off_mesh"
    cramped = elbow().find_curve((8, 2, 0), (1, 8, 0), turning_radius=9, heading=(1, 0, 0))
    assert cramped.status == "no_room"


def test_a_wider_agent_keeps_further_from_walls():
    mesh = navmesh.bake(floor(0, 0, 20, 20))
    mesh.set_radii([2])
    close(mesh.for_radius(2).nearest((10, 0.5, 0)), (10, 2, 0), 0.06)
