import copy
import pickle

import numpy as np
import pytest
import trimesh
from scenes import banks, close, floor, walk

import navmesh
from navmesh import Area, Box, Cylinder, NavMesh, Volume, World

ENDS = [(2, 5, 0), (18, 5, 0)]
WALL = Box((9, -1, -1), (11, 11, 2))


def test_an_obstacle_shows_after_an_update_and_equals_a_fresh_bake():
    world = World(floor(0, 0, 20, 10))
    mesh, snapshot = world.mesh, world.mesh.copy()
    wall = world.add_obstacle(WALL)
    assert world.pending_tiles > 0
    assert mesh.can_reach(*ENDS)
    assert world.tile_at((10, 5, 0)) in world.update()
    assert (mesh.can_reach(*ENDS), snapshot.can_reach(*ENDS)) == (False, True)
    fresh = navmesh.bake(floor(0, 0, 20, 10), volumes=[Volume(WALL, obstacle=True)])
    assert mesh.to_bytes() == fresh.to_bytes()

    world.move_volume(wall, Cylinder((10, 5, 0), 1, 2))
    while world.pending_tiles:
        world.update(max_tiles=1)
    assert 16.1 < mesh.distance(*ENDS) < 17
    world.remove_volume(wall)
    world.update()
    assert mesh.to_bytes() == snapshot.to_bytes()
    with pytest.raises(navmesh.StaleError):
        world.remove_volume(wall)


def test_a_large_edit_marks_its_area_on_many_tiles():
    world = World(floor(0, 0, 80, 80), areas=[Area("mud", cost=3)])
    world.add_volume(Volume(Box((-5, -5, -1), (85, 85, 1)), area="mud"))
    assert len(world.update()) > 16
    assert world.mesh.path_cost(*ENDS) == pytest.approx(48)


def test_geometry_is_placed_in_the_worlds_axes():
    world = World([floor(0, 0, 8, 10), floor(12, 0, 20, 10)], areas=[Area("wood")])
    matrix = trimesh.transformations.rotation_matrix(np.pi / 2, (0, 0, 1))
    matrix[:3, 3] = (14, 3, 0.2)
    bridge = world.add_geometry(floor(0, 0, 4, 8), matrix, area="wood")
    world.update()
    assert world.mesh.can_reach(*ENDS)
    close(world.mesh.height_at((10, 5, 0)), 0.2, 0.01)
    assert world.mesh.polygon_at((10, 5, 0)).area == "wood"

    world.move_geometry(bridge, (8, 30, 1))
    world.update()
    assert not world.mesh.can_reach(*ENDS)
    assert world.mesh.is_walkable((10, 34, 1))
    world.remove_geometry(bridge)
    world.add_geometry(trimesh.creation.box((4, 4, 6)), (4, 5, 2), solid=True, walkable=False)
    world.update()
    assert not world.mesh.is_walkable([(10, 34, 1), (4, 5, 0), (4, 5, 5)]).any()


def test_tiles_load_on_request():
    world = World(floor(0, 0, 60, 10), loaded=False)
    key = world.tile_at((50, 5, 0))
    assert key in world.tile_keys
    assert np.isnan(world.mesh.bounds).all()
    assert world.mesh.top_down_map(1).shape == (0, 0)
    world.load_tile(key)
    assert world.update() == world.mesh.tiles == [key]
    world.unload_tile(key)
    world.update()
    assert world.mesh.tiles == []


def test_links_are_generated_again_for_new_ground():
    world = World(floor(0, 0, 8, 10), generated_links=True)
    world.add_geometry(floor(10, 0, 20, 10))
    world.regenerate_links()
    assert world.mesh.find_path(*ENDS).links


def test_a_crowd_walks_on_after_a_reload_with_another_grid():
    world = World(floor(0, 0, 20, 10))
    crowd = navmesh.Crowd(world.mesh)
    crowd.go_to(crowd.add(ENDS[0]), ENDS[1])
    walk(crowd, 1)
    world.reload(floor(0, 0, 20, 10), cell_size=0.2, areas=[Area("mud")])
    assert "mud" in world.mesh.areas
    assert "arrived" in [event.kind for event in walk(crowd, 8)]


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda both: pickle.loads(pickle.dumps(both))]
)
def test_a_world_and_its_crowd_go_on_bit_for_bit_in_a_copy(duplicate):
    world = World(floor(0, 0, 20, 10), areas=[Area("mud")])
    crowd = navmesh.Crowd(world.mesh)
    ids = crowd.add([(2, y, 0) for y in range(1, 10, 2)], filter=navmesh.Filter(costs={"mud": 2}))
    crowd.go_to(ids, ENDS[1])
    walk(crowd, 0.5)
    pillar = world.add_obstacle(Cylinder((12, 5, 0), 1, 2))

    other_world, other_crowd = duplicate((world, crowd))
    assert other_crowd.mesh is other_world.mesh is not world.mesh
    for each_world, each_crowd in [(world, crowd), (other_world, other_crowd)]:
        assert each_world.update()
        walk(each_crowd, 3)
        each_world.remove_volume(pillar)
    assert np.array_equal(crowd.points, other_crowd.points)
    assert other_crowd.agent(ids[0]).settings == crowd.agent(ids[0]).settings


def test_a_world_is_saved_and_loaded(tmp_path):
    world = World(floor(0, 0, 20, 10))
    world.add_obstacle(WALL)
    world.save(tmp_path / "saved.world")
    for other in (
        World.load(tmp_path / "saved.world"),
        World.from_bytes(world.to_bytes()),
        world.copy(),
    ):
        other.update()
        assert not other.mesh.can_reach(*ENDS)
    assert world.mesh.can_reach(*ENDS)


def test_a_mesh_pickles_with_its_ids_tables_and_axes():
    mesh = NavMesh.from_bytes(banks().to_bytes(), up="y")
    mesh.remove_link(mesh.add_link(navmesh.Link((1, 0, -1), (2, 0, -2))))
    mesh.add_link(navmesh.Link((9, 0, -5), (15, 0, -5)))
    mesh.build_tables()
    other = pickle.loads(pickle.dumps(mesh))
    assert (other.up, other.has_tables, other.links) == ("y", True, mesh.links)
    assert other.revision == mesh.revision


def test_results_and_errors_pickle(citadel):
    ends = [(8, 0, 48), (4, 12, 4)]
    with pytest.raises(navmesh.OffMeshError) as raised:
        citadel.walls_near((900, 0, 0), 1)
    for value in (
        citadel.find_path(*ends),
        citadel.find_paths(ends, ends[::-1]),
        citadel.find_curve(*ends),
        citadel.cast_ray(*ends),
        citadel.polygon_at(ends[0]),
        citadel.drawing(),
        navmesh.Filter(costs={"ground": 2}),
        raised.value,
    ):
        assert repr(pickle.loads(pickle.dumps(value))) == repr(value)


def test_each_format_is_written(citadel, tmp_path):
    for name in ("level.nav", "level.bin"):
        citadel.save(tmp_path / name)
        assert NavMesh.load(tmp_path / name).plan_area == pytest.approx(citadel.plan_area)
    for name in ("level.obj", "level.glb", "level.gltf"):
        citadel.save(tmp_path / name)
        assert len(navmesh.Level.load(tmp_path / name).triangles) == len(
            citadel.to_triangles().triangles
        )
    with pytest.warns(navmesh.NavMeshWarning, match="(?i)coordinates|up"):
        banks().to_bytes("detour64")


def test_a_streamer_loads_round_its_points_and_routes_beyond_them(tmp_path):
    navmesh.bake(floor(0, 0, 200, 40), tile_size=32).save(tmp_path / "long.nav")
    streamer = navmesh.Streamer(tmp_path / "long.nav")
    near, far = (5, 30, 0), (195, 30, 0)
    first = streamer.update(near, 20, max_loads=2)
    assert (len(first.loaded), first.unloaded) == (2, [])
    assert len(streamer.update(near, 20).loaded) == first.waiting > 0
    for shortest in (False, True):
        path = streamer.mesh.find_path(near, far, shortest=shortest)
        assert path.status == "unloaded"
        close(path.remainder[-1], far)

    other = pickle.loads(pickle.dumps(streamer))
    assert set(other.update(far, 20).unloaded) == set(streamer.mesh.tiles)
    assert other.mesh.is_walkable([near, far]).tolist() == [False, True]
