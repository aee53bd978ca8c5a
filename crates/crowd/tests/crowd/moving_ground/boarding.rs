//! What happens at a dock.

use EventKind::{Arrived, DockCrossed};

use super::*;
use crate::scene::floor_where;

#[test]
fn one_order_waits_for_the_ship_and_ends_in_the_cabin() {
    let mut port = Port::quay();
    port.put(SHIP, AT_SEA);
    let id = port.send((LAND, at(5.0, 5.0)), (SHIP, at(18.0, 2.0)));
    assert_eq!(port.agent(id).state(), State::Planning);
    port.run(30.0);
    let (agent, status) = (port.agent(id), port.status(0));
    assert_eq!((agent.state(), agent.dock()), (State::Walking, Some(port.docks[0])));
    assert_eq!((status.is_open, status.boarding, status.leaving), (false, 1, 0));
    assert_eq!(agent.velocity(), Vec3::ZERO);
    assert!((2.0..4.0).contains(&agent.point().distance(BERTH + GANGWAY)));

    port.put(SHIP, BERTH);
    port.run_until(2.0, |port| port.mesh_of(id) == SHIP);
    port.put(SHIP, AT_SEA);
    port.arrive_within(7.0);
    port.assert_at(id, SHIP, at(18.0, 2.0));
    assert_eq!((port.events_of(id), port.agent(id).dock()), (vec![DockCrossed, Arrived], None));
}

#[test]
fn whenever_the_ship_leaves_the_boarder_ends_up_on_one_side() {
    let mut start = Port::quay();
    let id = start.send((LAND, at(27.0, 10.0)), (SHIP, at(5.0, 4.0)));
    let mut caught_in_the_gap = [0; 2];
    for _ in 0..60 {
        start.step();
        let (mut port, side) = (start.clone(), start.mesh_of(id));
        caught_in_the_gap[usize::from(side)] += usize::from(port.status(0).is_in_use);
        port.put(SHIP, AT_SEA);
        port.run(1.5);
        assert!(port.mesh_of(id) == side && port.agent(id).position().is_some());
        port.put(SHIP, BERTH);
        port.run_until(5.0, |port| port.agent(id).state() == State::Arrived);
        assert_eq!(port.events_of(id), [DockCrossed, Arrived]);
    }
    assert!(caught_in_the_gap.iter().all(|&steps| steps >= 4), "{caught_in_the_gap:?}");
}

#[test]
fn nobody_boards_a_passing_train_or_through_shut_doors() {
    let mut port = Port::quay();
    port.put(SHIP, AT_SEA);
    let id = port.send((LAND, at(29.0, 10.0)), (SHIP, at(5.0, 4.0)));
    for step in -60..60 {
        // It is moved only in every second step.
        port.put(SHIP, BERTH + at(0.0, (step / 2) as f32 * 2.0 * STEP));
        port.step();
        assert!(!port.status(0).is_open);
    }
    port.crowd.set_dock_locked(port.docks[0], true).unwrap();
    port.put(SHIP, BERTH);
    port.run(5.0);
    assert_eq!(port.mesh_of(id), LAND);
    port.crowd.set_dock_locked(port.docks[0], false).unwrap();
    port.arrive_within(5.0);
}

#[test]
fn thirty_get_off_a_rolling_ship_before_thirty_get_on() {
    let mut port = Port::quay();
    port.put(SHIP, AT_SEA);
    let leavers: Vec<_> = (0..30)
        .map(|n| port.send((SHIP, in_rows(at(8.0, 1.0), n)), (LAND, in_rows(at(2.0, 2.0), n))))
        .collect();
    for n in 0..30 {
        port.send((LAND, in_rows(at(10.0, 8.0), n)), (SHIP, in_rows(at(11.0, 1.0), 29 - n)));
    }
    port.run(20.0);
    let roll = |port: &mut Port| {
        let rotation = turn(Vec3::X, 0.04 * libm::sinf(port.seconds));
        port.crowd.set_transform(SHIP, BERTH, rotation).unwrap();
    };
    port.run_until(20.0, |port| {
        roll(port);
        leavers.iter().all(|&id| port.mesh_of(id) == LAND)
    });
    assert_eq!(port.count_on(SHIP), 0);
    port.run_until(30.0, |port| {
        roll(port);
        port.all_arrived()
    });
    assert!(port.deepest < 0.18, "{}", port.deepest);
}

#[test]
fn those_who_wait_leave_a_narrow_pier_to_those_who_get_off() {
    let mut port = Port::quay();
    port.meshes[0] = slabs(&[[0.0, 22.0, 0.0, 20.0, 0.0, 0.0], [22.0, 30.0, 9.7, 10.3, 0.0, 0.0]]);
    port.put(SHIP, AT_SEA);
    for n in 0..6 {
        port.send((SHIP, in_rows(at(8.0, 1.0), n)), (LAND, in_rows(at(2.0, 2.0), n)));
        port.send((LAND, in_rows(at(10.0, 8.0), n)), (SHIP, in_rows(at(14.0, 1.0), n)));
    }
    port.run(20.0);
    port.put(SHIP, BERTH);
    port.arrive_within(30.0);
}

#[test]
fn a_full_lift_comes_back_for_the_rest() {
    for capacity in [2, u32::MAX] {
        let mut port = Port::tower(2, capacity);
        for n in 0..12 {
            let id = port.add(on(LAND), in_rows(at(10.0, 6.0), n));
            port.crowd.go_to(id, in_rows(at(2.0, 2.0), n).with_y(STOREY)).unwrap();
        }
        let mut most = 0;
        port.run_until(150.0, |port| {
            port.run_lift(&[0, 1], 8.0);
            most = most.max(port.count_on(LIFT));
            port.all_arrived()
        });
        // Four fit in its corners, and one in the middle.
        assert!(if capacity == 2 { most == 2 } else { (3..=6).contains(&most) }, "{most}");
        for id in port.crowd.agents().map(Agent::id) {
            assert_eq!(port.events_of(id), [DockCrossed, DockCrossed, Arrived]);
        }
        assert!(port.deepest < 0.2, "{}", port.deepest);
    }
}

#[test]
fn a_small_lift_serves_three_storeys_in_all_directions() {
    let mut port = Port::tower(3, u32::MAX);
    for n in 0..24 {
        let [from, to] = [n % 3, (n + 1 + n / 3 % 2) % 3].map(|storey| storey as f32 * STOREY);
        let (start, goal) = (in_rows(at(10.0, 6.0), n), in_rows(at(1.0, 2.0), n));
        port.send((LAND, start.with_y(from)), (LAND, goal.with_y(to)));
    }
    port.run_until(240.0, |port| {
        port.run_lift(&[0, 1, 2, 1], 10.0);
        port.all_arrived()
    });
    assert!(port.deepest < 0.2, "{}", port.deepest);
}

#[test]
fn idlers_at_both_ends_of_the_gangway_make_way() {
    let mut port = Port::quay();
    port.add(on(LAND), at(30.0, 10.0));
    let guard = port.send((SHIP, at(1.0, 4.0)), (SHIP, at(0.0, 4.0)));
    port.run(2.0);
    port.send((LAND, at(20.0, 10.0)), (SHIP, at(15.0, 4.0)));
    port.arrive_within(12.0);
    port.run(3.0);
    port.assert_at(guard, SHIP, at(0.0, 4.0));
    assert!(port.deepest < 0.15, "{}", port.deepest);
}

#[test]
fn two_carriages_that_touch_are_crossed_both_ways_at_speed() {
    let carriage = floor_where(10, 4, |_, _| Some(0));
    let mut port = Port::new(vec![carriage.clone(), carriage]);
    port.put(1, at(10.0, 0.0));
    port.dock(Dock::new(0, at(10.0, 2.0), 1, at(0.0, 2.0)));
    for n in 0..6 {
        let place = at(1.0 + 1.5 * (n / 2) as f32, 1.0 + 2.0 * (n % 2) as f32);
        port.send((0, place), (1, place + at(5.0, 0.0)));
        port.send((1, place + at(5.0, 0.0)), (0, place));
    }
    port.run_until(40.0, |port| {
        let rotation = turn(Vec3::Y, 0.1 * port.seconds);
        for mesh in 0..2 {
            let origin = rotation * at(10.0 * f32::from(mesh), 300.0);
            port.crowd.set_transform(mesh, origin, rotation).unwrap();
        }
        port.all_arrived()
    });
    assert!(port.deepest < 0.2, "{}", port.deepest);
}

#[test]
fn a_place_beside_a_closed_dock_can_be_reached_while_others_wait() {
    let mut port = Port::quay();
    port.put(SHIP, AT_SEA);
    port.send((LAND, at(25.0, 10.0)), (SHIP, at(15.0, 4.0)));
    let angler = port.send((LAND, at(20.0, 4.0)), (LAND, at(29.5, 10.0)));
    port.run(6.0);
    port.assert_at(angler, LAND, at(29.5, 10.0));
}
