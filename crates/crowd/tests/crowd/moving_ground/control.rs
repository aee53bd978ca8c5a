//! Bodies that the game moves, followers, and orders that change on the way.

use EventKind::{Arrived, DockCrossed, TargetLost};

use super::*;

#[test]
fn a_follower_boards_after_the_player_and_keeps_clear_of_him_at_sea() {
    let mut port = Port::quay();
    let player = port.add(on(LAND).with_control(Control::Game), at(25.0, 10.0));
    let dog = port.add(on(LAND), at(20.0, 10.0));
    port.crowd.follow(dog, player).unwrap();
    for step in 0..300 {
        port.crowd.set_point(player, at((25.0 + 0.1 * step as f32).min(45.0), 10.0)).unwrap();
        port.step();
    }
    assert_eq!([player, dog].map(|id| port.mesh_of(id)), [SHIP; 2]);
    for step in 0..240 {
        port.put(SHIP, BERTH + at(step as f32, 0.0));
        let on_deck = at((13.8 - 0.05 * step as f32).max(5.0), 4.0);
        port.crowd.set_point(player, port.to_world(SHIP, on_deck)).unwrap();
        port.step();
        assert!(port.agent(player).velocity().length() < 1.6);
    }
    assert!(port.agent(dog).point().distance(port.agent(player).point()) < 2.2);
    assert!(port.deepest < 0.15, "{}", port.deepest);
}

#[test]
fn a_follower_takes_the_next_lift_and_notices_when_its_leader_is_gone() {
    let mut port = Port::tower(2, 1);
    let leader = port.send((LAND, at(15.0, 10.0)), (LAND, at(2.0, 2.0).with_y(STOREY)));
    let [first, second] = [8.0, 2.0].map(|x| port.add(on(LAND), at(x, 10.0)));
    [first, second].into_iter().for_each(|id| port.crowd.follow(id, leader).unwrap());
    port.run_until(40.0, |port| {
        port.run_lift(&[0, 1], 6.0);
        port.agent(first).point().distance(at(2.0, 2.0).with_y(STOREY)) < 2.0
    });
    assert!(!port.events.iter().any(|event| event.kind == EventKind::Unreachable));
    port.crowd.remove(leader);
    port.run(2.0);
    assert_eq!(port.events_of(second).last(), Some(&TargetLost));
    assert_eq!((port.agent(second).state(), port.agent(second).target()), (State::Idle, None));
}

#[test]
fn a_physics_body_is_steered_over_the_gap_whenever_the_ship_leaves() {
    for leaves_at in (20..50).step_by(2) {
        let mut port = Port::quay();
        let id = port.add(on(LAND).with_control(Control::Physics), at(27.0, 10.0));
        port.crowd.go_to_on(id, SHIP, at(6.0, 2.0)).unwrap();
        for step in 0..270 {
            // The game's physics carries a body that is past the middle of the gap.
            let (agent, origin) = (port.agent(id), port.to_world(SHIP, Vec3::ZERO));
            let point = agent.point() + agent.velocity() * STEP;
            let new = if (leaves_at..90).contains(&step) { AT_SEA } else { BERTH };
            let is_aboard = port.mesh_of(id) == SHIP;
            assert!(is_aboard || point.x < 30.9, "in the water at {point}");
            port.put(SHIP, new);
            port.crowd.set_point(id, if is_aboard { point + new - origin } else { point }).unwrap();
            port.step();
        }
        port.assert_at(id, SHIP, at(6.0, 2.0));
        assert_eq!(port.events_of(id), [DockCrossed, Arrived]);
    }
}

#[test]
fn a_physics_body_that_is_thrown_aboard_walks_back_by_the_gangway() {
    let mut port = Port::quay();
    let id = port.add(on(LAND).with_control(Control::Physics), at(20.0, 10.0));
    port.crowd.go_to(id, at(25.0, 3.0)).unwrap();
    port.step();
    port.crowd.set_point(id, BERTH + at(10.0, 2.0)).unwrap();
    port.step();
    assert_eq!(port.mesh_of(id), SHIP);
    port.run_until(10.0, |port| {
        let agent = port.agent(id);
        port.crowd.set_point(id, agent.point() + agent.velocity() * STEP).unwrap();
        port.all_arrived()
    });
    port.assert_at(id, LAND, at(25.0, 3.0));
}

#[test]
fn any_call_in_the_gap_leaves_the_agent_on_ground_and_the_dock_free() {
    let calls: [fn(&mut Port, AgentId); 7] = [
        |port, id| port.crowd.stop(id).unwrap(),
        |port, id| port.crowd.go_to(id, at(5.0, 5.0)).unwrap(),
        |port, id| port.crowd.move_at(id, at(0.0, 1.0)).unwrap(),
        |port, _| _ = port.crowd.remove_dock(port.docks[0]),
        |port, id| port.crowd.retune(&port.meshes[0], id, on(LAND).with_speed(2.0)).unwrap(),
        |port, id| port.crowd.retune(&port.meshes[1], id, on(SHIP)).unwrap(),
        |port, id| {
            let mesh = port.mesh_of(id);
            let point = port.to_world(mesh, at(5.0, 5.0));
            port.crowd.teleport(&port.meshes[usize::from(mesh)], id, point).unwrap()
        },
    ];
    let mut start = Port::quay();
    let id = start.send((LAND, at(27.0, 10.0)), (SHIP, at(5.0, 4.0)));
    start.run_until(2.0, |port| port.status(0).is_in_use);
    while start.status(0).is_in_use {
        for call in calls {
            let mut port = start.clone();
            call(&mut port, id);
            port.crowd = Crowd::from_saved(port.crowd.to_saved()).unwrap();
            for _ in 0..15 {
                port.crowd.step_on(&[&port.meshes[0], &port.meshes[1]], 1.0).unwrap();
            }
            let (agent, status) = (port.agent(id), port.crowd.dock_status(port.docks[0]));
            assert!(agent.position().is_some() && agent.dock().is_none(), "{agent:?}");
            assert!(status.is_none_or(|status| !status.is_in_use));
        }
        start.step();
    }
}

#[test]
fn a_vehicle_drives_aboard() {
    let mut port = Port::quay();
    let mut settings = on(LAND);
    (settings.turning_radius, settings.may_reverse) = (2.0, true);
    let ids = [4.0, 10.0, 16.0].map(|z| port.add(settings, at(10.0, z)));
    for (id, x) in ids.into_iter().zip([18.0, 14.0, 10.0]) {
        port.crowd.go_to_on(id, SHIP, at(x, 4.0)).unwrap();
    }
    port.arrive_within(40.0);
    assert_eq!(port.count_on(SHIP), 3);
}
