import numpy as np
import pytest
from scenes import banks, close, floor, pond, rectangle, walk

import navmesh
from navmesh import Crowd, EventKind, Filter, Link, State


@pytest.fixture
def crowd():
    return Crowd(navmesh.bake(floor(0, 0, 30, 30), agent_radius=0.4))


def kinds(events):
    return [event.kind for event in events]


def test_agents_swap_places_and_report_it(crowd):
    places = np.array([(5, 5, 0), (15, 8, 0)])
    ids = crowd.add(places)
    assert (crowd.states == State.IDLE).all()
    crowd.go_to(ids, places[::-1])
    walk(crowd, 0.5)
    assert crowd.states.tolist() == ["walking"] * 2
    assert np.sign(crowd.velocities).tolist() == [[1, 1, 0], [-1, -1, 0]]
    events = walk(crowd, 6)
    assert sorted(event.agent for event in events) == ids.tolist()
    assert kinds(events) == [EventKind.ARRIVED] * 2
    close(crowd.points, places[::-1], 0.11)


def test_settings_may_differ_for_each_agent_and_change(crowd):
    ids = crowd.add([(2, 5, 0), (2, 15, 0)], speed=np.array([1, 2]), priority=7)
    crowd.move_at(ids, (9, 0, 0))
    walk(crowd, 1)
    close(crowd.velocities[:, 0], [1, 2], 0.01)
    crowd.retune(ids[0], speed=3)
    walk(crowd, 1)
    close(crowd.velocities[:, 0], [3, 2], 0.01)
    settings = crowd.agent(ids[0]).settings
    assert (settings["priority"], settings["radius"]) == (7, pytest.approx(0.4))
    assert settings.keys() == navmesh.AgentSettings.__annotations__.keys()
    assert (settings["mass"], settings["turn_rate"]) == (1, 0)
    assert crowd.agent(crowd.add((9, 25, 0), **settings)).settings == settings
    crowd.stop(ids)
    walk(crowd, 1)
    close(crowd.velocities, np.zeros((3, 3)))


def test_a_removed_id_stays_stale_and_refuses_its_whole_batch(crowd):
    first, second, third = crowd.add([(2, 2, 0), (5, 2, 0), (8, 2, 0)])
    crowd.remove(first)
    assert crowd.rows([third, second]).tolist() == [1, 0]
    again = crowd.add((2, 2, 0))
    assert (first in crowd, again in crowd, len(crowd)) == (False, True, 3)
    assert crowd.ids.tolist() == [again, second, third]
    with pytest.raises(navmesh.StaleError):
        crowd.go_to([second, first], (9, 9, 0))
    assert crowd.agent(second).goal is None


def test_a_point_off_the_mesh_adds_nobody(crowd):
    with pytest.raises(navmesh.OffMeshError, match=r"point 1\. .*mesh\.nearest"):
        crowd.add([(2, 2, 0), (99, 2, 0)])
    assert len(crowd) == 0


def test_an_agent_follows_a_body_that_the_caller_moves(crowd):
    player, dog = crowd.add((5, 5, 0), control="game"), crowd.add((2, 2, 0))
    crowd.follow(dog, player)
    crowd.set_point(player, (10, 15, 0))
    walk(crowd, 7)
    assert crowd.agent(dog).leader == player
    close(crowd.agent(dog).point, (10, 15, 0), 1.5)
    crowd.set_paused(dog)
    crowd.teleport(dog, (20, 3, 0))
    walk(crowd, 1)
    assert crowd.agent(dog).state == "paused"
    close(crowd.agent(dog).point, (20, 3, 0), 0.01)
    crowd.set_paused(dog, False)
    crowd.remove(player)
    assert kinds(walk(crowd, 1)) == ["target_lost"]


def test_an_agent_keeps_to_its_filter():
    crowd = Crowd(pond())
    cat = crowd.add((2, 2, 0), filter=Filter(exclude=2))
    crowd.go_to(cat, (18, 2, 0))
    walk(crowd, 0.1)
    close(crowd.agent(cat).corners[0], (8, 16, 0), 0.7)
    crowd.retune(cat, filter=None)
    assert kinds(walk(crowd, 6)) == ["arrived"]


def test_links_are_crossed_by_the_crowd_or_by_hand():
    mesh = banks(areas=[navmesh.Area("rope")])
    link = mesh.add_link(Link((9, 5, 0), (15, 5, 0), area="rope"))
    crowd = Crowd(mesh)
    crowd.set_link_settings("rope", speed=0.1)
    crowd.set_link_settings(link, duration=0)
    agent = crowd.add((7, 5, 0))
    crowd.go_to(agent, (17, 5, 0))
    assert kinds(walk(crowd, 3)) == ["link_started", "link_finished", "arrived"]

    crowd.retune(agent, manual_links=True)
    crowd.go_to(agent, (7, 5, 0))
    assert kinds(walk(crowd, 3)) == ["link_started"]
    assert (crowd.agent(agent).state, crowd.agent(agent).link.link) == ("on_link", link)
    close(crowd.agent(agent).link.exit, (9, 5, 0), 0.3)
    crowd.finish_link(agent)
    assert kinds(walk(crowd, 3)) == ["arrived"]


def test_agents_walk_on_their_own_meshes_and_on_a_new_one():
    crowd = Crowd([banks(), navmesh.bake(floor(0, 0, 30, 10))])
    ids = crowd.add([(8, 2, 0), (8, 8, 0)], mesh=[0, 1])
    crowd.go_to(ids, [(16, 2, 0), (16, 8, 0)])
    walk(crowd, 4)
    assert crowd.states.tolist() == ["unreachable", "arrived"]
    crowd.replace_mesh([navmesh.bake(floor(0, 0, 30, 10))] * 2)
    walk(crowd, 4)
    assert crowd.states.tolist() == ["arrived", "arrived"]


def test_a_vehicle_takes_its_heading_in_the_callers_axes(crowd):
    cart = crowd.add((15, 15, 0), turning_radius=3)
    crowd.set_heading(cart, (0, 2, 0))
    close(crowd.headings, [(0, 1, 0)])


def test_an_agent_turns_at_its_rate_to_face_a_direction(crowd):
    guard = crowd.add((15, 15, 0), turn_rate=np.pi / 4, mass=80)
    crowd.set_heading(guard, (1, 0, 0))
    crowd.face(guard, (0, 1, 0))
    walk(crowd, 1)
    close(crowd.headings, [(0.707, 0.707, 0)], 0.01)


def test_an_area_slows_agents_and_is_reported():
    crowd = Crowd(pond())
    crowd.set_area_settings("water", speed_factor=0.5, notice=1)
    crowd.go_to(crowd.add((2, 5, 0), speed=2), (15, 5, 0))
    events = walk(crowd, 5)
    close(crowd.velocities, [(1, 0, 0)], 0.01)
    events += walk(crowd, 6)
    assert kinds(events) == ["area_ahead", "area_entered", "area_left", "arrived"]
    assert [event.area for event in events] == ["water"] * 3 + [None]
    close(events[1].point, (8, 5, 0), 0.3)


def test_an_agent_waits_for_a_ferry_boards_it_and_is_carried():
    quay, ferry = (
        navmesh.NavMesh.from_polygons([(x, y, 0) for x, y in corners], [range(4)], up="z")
        for corners in (rectangle(0, 0, 10, 10), rectangle(0, 0, 6, 4))
    )
    crowd = Crowd([quay, ferry])
    crowd.set_transform(1, (50, 3, 0))
    dock = crowd.add_dock(0, (10, 5, 0), 1, (0, 2, 0))
    agent = crowd.add((5, 5, 0))
    crowd.go_to(agent, (4, 1, 0), mesh=1)
    assert walk(crowd, 3) == []
    assert (crowd.dock_status(dock), crowd.agent(agent).dock) == ((False, False, 1, 0), dock)

    crowd.set_transform(1, (10, 3, 0))
    crowd.set_dock_locked(dock)
    assert walk(crowd, 2) == []
    crowd.set_dock_locked(dock, False)
    assert kinds(walk(crowd, 5)) == ["dock_crossed", "arrived"]
    close(crowd.points, [(14, 4, 0)], 0.11)

    crowd.set_transform(1, [(0, -1, 0, 30), (1, 0, 0, 40), (0, 0, 1, 2), (0, 0, 0, 1)])
    walk(crowd, 0.1)
    close(crowd.points, [(29, 44, 2)], 0.11)
    with pytest.raises(navmesh.InvalidValueError, match="only turn and move"):
        crowd.set_transform(1, np.diag([2, 2, 2, 1]))
    crowd.remove_dock(dock)
    with pytest.raises(navmesh.StaleError):
        crowd.dock_status(dock)


@pytest.mark.parametrize(
    ("order", "places"),
    [
        ({"formation": "line", "gap": 1.2}, [(17, 20), (19, 20), (21, 20), (23, 20)]),
        ({"formation": "column", "files": 1, "gap": 1.2}, [(20, 17), (20, 19), (20, 21), (20, 23)]),
        ({"gap": 1.2}, [(19, 19), (19, 21), (21, 19), (21, 21)]),
        ({"formation": [(0, 0), (2, 0), (4, 0), (0, 3)]}, [(20, 20), (20, 23), (22, 20), (24, 20)]),
    ],
)
def test_a_group_ends_in_its_formation(crowd, order, places):
    ids = crowd.add([(3, 3, 0), (5, 3, 0), (3, 5, 0), (5, 5, 0)])
    crowd.go_together(ids, (20, 20, 0), facing=(0, 1, 0), **order)
    assert kinds(walk(crowd, 16)) == ["arrived"] * 4
    close(sorted(crowd.points[:, :2].round().tolist()), places)
    close([crowd.agent(id).place for id in ids], crowd.points, 0.2)


def test_agents_surround_a_body(crowd):
    ogre = crowd.add((20, 20, 0), pushable=False)
    ids = crowd.add([(3 + 2 * number, 3, 0) for number in range(5)])
    crowd.surround(ids, ogre)
    walk(crowd, 14)
    assert crowd.agent(ids[0]).leader == ogre
    close(np.linalg.norm(crowd.points[1:] - (20, 20, 0), axis=1), [1] * 5, 0.3)
