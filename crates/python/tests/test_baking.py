import math
import pickle

import numpy as np
import pytest
import trimesh
from scenes import CITADEL, banks, close, floor, rectangle

import navmesh
from navmesh import Area, Box, Cylinder, Level, Link, Prism, Volume


def test_a_floor_loses_the_agents_radius():
    mesh = navmesh.bake(floor(0, 0, 10, 20), agent_radius=1)
    close(mesh.bounds, [(1, 1, 0), (9, 19, 0)], 0.06)
    assert (mesh.up, mesh.agent_radius, mesh.agent_height) == ("z", 1, 2)
    assert mesh.plan_area == pytest.approx(8 * 18, rel=0.02)


def test_arrays_of_any_type_and_layout_bake_as_their_file_does(citadel):
    level = Level.load(CITADEL)
    vertices, triangles = np.asfortranarray(level.vertices, float), level.triangles.astype(int)
    mesh = navmesh.bake(vertices, np.asfortranarray(triangles), agent_radius=np.float32(0.4))
    assert mesh.to_bytes() == citadel.to_bytes()


def test_a_level_with_z_up_gives_the_same_answers_in_its_own_axes(citadel):
    def turned(points):
        return np.asarray(points)[..., [0, 2, 1]] * [1, -1, 1]

    level = Level.load(CITADEL)
    mesh = navmesh.bake(turned(level.vertices), level.triangles, up="z", agent_radius=0.4)
    ends = [(8, 0, 48), (4, 12, 4)]
    close(mesh.find_path(*turned(ends)).points, turned(citadel.find_path(*ends).points))
    close(mesh.drawing().lines, turned(citadel.drawing().lines))
    close(mesh.to_triangles().vertices, turned(citadel.to_triangles().vertices))
    assert navmesh.NavMesh.from_bytes(mesh.to_bytes()).up == "z"


def test_scale_converts_the_level_and_nothing_else():
    corners = [(x, y, 0) for x, y in rectangle(0, 0, 1000, 1000)]
    mesh = navmesh.bake(corners, [(0, 1, 2), (0, 2, 3)], up="z", scale=0.01)
    assert mesh.distance((1, 1, 0), (4, 5, 0)) == pytest.approx(5)


def test_a_trimesh_and_its_scenes_go_straight_in():
    slab = trimesh.creation.box((10, 10, 1))
    close(navmesh.bake(slab, up="z").height_at((0, 0, 1)), 0.5, 0.01)

    scene = trimesh.Scene()
    scene.graph.update("Annex", matrix=trimesh.transformations.translation_matrix((0, 20, 0)))
    scene.add_geometry(slab, node_name="Hall")
    raised = trimesh.transformations.translation_matrix((0, 0, 3))
    scene.add_geometry(slab, node_name="Deck", parent_node_name="Annex", transform=raised)
    scene.add_geometry(trimesh.PointCloud([(0, 0, 0), (1, 1, 1)]))
    points = [(0, 0, 0.5), (0, 20, 3.5)]
    assert navmesh.bake(scene, up="z").is_walkable(points).tolist() == [True, True]
    assert navmesh.bake(scene, up="z", exclude="Annex").is_walkable(points).tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize("up", ["y", "z"])
def test_grids_outlines_and_heights_lie_on_the_horizontal_axes(up):
    def at(x, y, height=0):
        return (x, y, height) if up == "z" else (x, height, y)

    blocked = np.zeros((4, 6), bool)
    blocked[1, 4] = True
    mesh = navmesh.bake(Level.from_grid(blocked, 2, origin=(10, 20), up=up), agent_radius=0.25)
    close(mesh.bounds, [at(10.25, 20.25), at(21.75, 27.75)], 0.002)
    assert np.array_equal(mesh.top_down_map(2, bounds=[at(10, 20), at(22, 28)]), ~blocked)

    plan = Level.from_outlines([rectangle(0, 0, 9, 5)], [rectangle(2, 1, 3, 2)], up=up)
    mesh = navmesh.bake(plan, agent_radius=0.25)
    close(mesh.nearest_wall(at(2.5, 3)).distance, 0.75, 0.002)

    ramp = Level.from_heights(np.arange(11)[:, None] * np.full(6, 0.5), (2, 1), up=up)
    close(navmesh.bake(ramp).height_at(at(7, 4, 2)), 2, 0.05)


@pytest.mark.parametrize(
    "shape",
    [
        Box((7, 9, 2), (3, 7, -1)),
        Box((4, 6, -1), (6, 10, 2), angle=math.pi / 2),
        Cylinder((5, 8, -1), 1, 3),
        Prism(rectangle(3, 7, 7, 9), -1, 2),
    ],
)
def test_volumes_are_in_the_levels_axes(shape):
    mesh = navmesh.bake(floor(0, 0, 20, 20), volumes=[Volume(shape, obstacle=True)])
    close(mesh.cast_ray((5, 2, 0), (5, 18, 0)).point, (5, 6.4, 0), 0.2)


def test_a_box_turns_anticlockwise():
    bar = Volume(Box((5, 9.5, -1), (15, 10.5, 2), angle=math.pi / 4), obstacle=True)
    mesh = navmesh.bake(floor(0, 0, 20, 20), volumes=[bar])
    assert mesh.is_walkable([(13, 13, 0), (13, 7, 0)]).tolist() == [False, True]


def test_seeds_bounds_and_links_are_in_the_levels_axes():
    assert banks(seeds=[(5, 5, 0)]).bounds[1, 0] < 10
    close(banks(bounds=[(0, 2, -1), (30, 6, 5)]).bounds[:, 1], (2, 6), 0.7)
    assert banks(links=[Link((9, 5, 0), (15, 5, 0))]).can_reach((2, 2, 0), (20, 2, 0))
    assert not banks(generated_links=True).links
    assert banks(generated_links={"max_distance": 6}).can_reach((2, 2, 0), (20, 2, 0))


def test_parts_are_marked_by_name():
    levels = [
        floor(0, 0, 10, 10, name="Lawn"),
        floor(10, 0, 20, 10, name="Lake"),
        floor(20, 0, 30, 10, name="Lava"),
    ]
    mesh = navmesh.bake(
        levels, areas=[Area("water", cost=3, nodes="Lake")], unwalkable={"nodes": "Lava"}
    )
    assert mesh.area_at([(5, 5, 0), (15, 5, 0), (25, 5, 0)]).tolist() == [0, 1, -1]
    assert mesh.areas["water"] == Area("water", cost=3, id=1)


def test_keywords_override_a_settings_file():
    file = CITADEL.with_suffix(".toml")
    by_file = navmesh.bake(file, profile="human", agent_radius=0.5)
    by_hand = navmesh.bake(
        CITADEL,
        agent_radius=0.5,
        seeds=[(8, 0, 48)],
        areas=[Area("water", cost=4, materials="Water"), Area("ladder", cost=2)],
        unwalkable={"nodes": ["TowerRoof", "Crates"]},
        links=list(by_file.links.values()),
    )
    assert len(by_file.links) == 3
    assert by_file.to_bytes() == by_hand.to_bytes()
    assert navmesh.bake(file, profile="cat").agent_height == pytest.approx(0.6)
    with pytest.raises(navmesh.InvalidValueError, match="choose one of: cat, human"):
        navmesh.bake(file)


def test_a_height_map_and_a_gset_are_read(tmp_path):
    np.full((9, 9), 255, np.uint8).tofile(tmp_path / "land.raw")
    scales = {"spacing": (1, 1), "heights": (0, 3), "sample": "u8"}
    close(navmesh.bake(tmp_path / "land.raw", height_map=scales).height_at((4, 3, 4)), 3, 0.01)
    (tmp_path / "level.gset").write_text(f"f {CITADEL}\nc 8 0 48 8 0 30 0.6 1 5 8\n")
    assert len(navmesh.bake(tmp_path / "level.gset").links) == 1


def test_shards_merge_into_the_same_mesh(citadel, tmp_path):
    shards = [navmesh.bake_shard(CITADEL, number, 3, agent_radius=0.4) for number in (3, 1, 2)]
    (tmp_path / "last.shard").write_bytes(shards[2])
    assert (
        navmesh.merge_shards([*shards[:2], tmp_path / "last.shard"]).to_bytes()
        == citadel.to_bytes()
    )
    with pytest.raises(navmesh.InvalidValueError, match="missing"):
        navmesh.merge_shards(shards[:2])


def test_progress_rises_to_the_total():
    calls = []
    navmesh.bake(floor(0, 0, 50, 50), progress=lambda *counts: calls.append(counts))
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1] >= 9


def test_levels_pickle_with_their_names():
    grid = Level.from_grid([[False] * 9] * 9, up="z", name="Lake")
    for level, name in [
        (floor(0, 0, 9, 9, name="Lake"), "Lake"),
        (grid, "Lake"),
        (Level.load(CITADEL), "Canal"),
    ]:
        both = (level, pickle.loads(pickle.dumps(level)))
        first, second = (navmesh.bake(each, areas=[Area("water", nodes=name)]) for each in both)
        assert first.to_bytes() == second.to_bytes()


def test_why_speaks_in_the_levels_axes():
    levels = [floor(0, 0, 10, 10), floor(10, 0, 20, 10, z=1.5)]
    assert navmesh.why(levels, (5, 5, 0))
    edge = navmesh.why(levels, (5, 0.5, 0))
    assert (edge.ok, edge.setting) == (False, "agent_radius")
    close(edge.point, (5, 0.5, 0), 0.2)

    step = navmesh.why_between(levels, (5, 5, 0), (15, 5, 1.5))
    assert (step.ok, step.setting, step.measured) == (
        False,
        "max_climb",
        pytest.approx(1.5, abs=0.01),
    )
    assert 0 < step.point[1] < 10
    assert ",".join(f"{value:.2f}" for value in step.point) in str(step)


def test_a_wrong_axis_warns_at_the_callers_line_before_the_bake_fails():
    corners = [(x, y, 0) for x, y in rectangle(0, 0, 10, 10)]
    with (
        pytest.warns(navmesh.NavMeshWarning, match="set `up` to z") as warned,
        pytest.raises(navmesh.NothingWalkableError),
    ):
        navmesh.bake(corners, [(0, 1, 2), (0, 2, 3)])
    assert warned[0].filename == __file__
