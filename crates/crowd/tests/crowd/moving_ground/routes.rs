//! Which docks an order leads through, as the ground changes.

use EventKind::{Arrived, DockCrossed, Unloaded, Unreachable};
use detour::{AreaFilter, Override, TileKey};

use super::*;
use crate::scene::floor_where;

const FAR_BERTH: Vec3 = Vec3::new(59.4, 0.0, 6.0);

/// Two banks in one mesh, at x 0..30 and 80..110, and a ferry with a gangway at each end.
fn river(bridge_at: i32) -> Port {
    let mut port = Port::quay();
    port.meshes[0] =
        floor_where(110, 100, |x, z| (!(30..80).contains(&x) || z == bridge_at).then_some(0));
    port.dock(Dock::new(LAND, FAR_BERTH + at(20.3, 4.0), SHIP, at(20.3, 4.0)).with_cost(50.0));
    port
}

fn ferry_until_arrived(port: &mut Port, limit: f32) {
    port.run_until(limit, |port| {
        port.shuttle(SHIP, &[BERTH, FAR_BERTH], 8.0);
        port.all_arrived()
    });
}

#[test]
fn the_ferry_is_taken_only_where_the_bridge_is_further() {
    // By ferry it is 10 + 20 + 10 on foot, and 60 for the docks. Over the bridges it is 72 and 227.
    for (bridge_at, crossings) in [(14, 0), (98, 2)] {
        let mut port = river(bridge_at);
        let id = port.add(on(LAND), at(20.0, 10.0));
        port.crowd.go_to(id, at(90.0, 10.0)).unwrap();
        ferry_until_arrived(&mut port, 40.0);
        assert_eq!(port.events_of(id), [vec![DockCrossed; crossings], vec![Arrived]].concat());
        port.assert_at(id, LAND, at(90.0, 10.0));
    }
}

#[test]
fn one_order_leads_down_a_lift_over_a_ferry_and_onto_a_second_ship() {
    let mut port = Port::tower(2, u32::MAX);
    port.meshes.extend([floor(6, 6), floor(10, 10)]);
    port.put(3, at(5.0, 100.0));
    port.dock(Dock::new(LAND, at(8.0, 20.5), 2, at(3.0, -0.5)));
    port.dock(Dock::new(3, at(3.0, -0.5), 2, at(3.0, 6.5)));
    let id = port.send((LAND, at(2.0, 2.0).with_y(STOREY)), (3, at(9.0, 9.0)));
    let mut meshes = vec![];
    port.run_until(70.0, |port| {
        port.run_lift(&[0, 1], 4.0);
        port.shuttle(2, &[at(5.0, 21.0), at(5.0, 93.0)], 5.0);
        meshes.push(port.mesh_of(id));
        port.all_arrived()
    });
    meshes.dedup();
    assert_eq!(meshes, [LAND, LIFT, LAND, 2, 3]);
    port.assert_at(id, 3, at(9.0, 9.0));
}

#[test]
fn it_waits_for_a_dear_ferry_and_does_not_pass_the_time_on_a_cheap_one() {
    let mut port = Port::quay();
    port.dock(Dock::new(LAND, at(30.6, 13.0), SHIP, at(-0.6, 7.0)));
    port.meshes.push(floor(10, 10));
    port.put(2, AT_SEA);
    port.dock(Dock::new(LAND, at(25.0, 20.5), 2, at(5.0, -0.5)).with_cost(200.0));
    let id = port.send((LAND, at(25.0, 10.0)), (2, at(5.0, 5.0)));
    port.run(10.0);
    assert_eq!((port.events_of(id), port.status(2).boarding), (vec![], 1));
}

#[test]
fn of_two_lifts_it_takes_the_one_that_comes() {
    let mut port = Port::tower(2, u32::MAX);
    port.meshes.push(floor(2, 2));
    let (door, second) = (at(-0.6, 1.0), SHAFT + at(0.0, 5.0));
    for y in [0.0, STOREY] {
        port.dock(Dock::new(LAND, second.with_y(y) + door, 2, door));
    }
    port.put(LIFT, SHAFT.with_y(STOREY));
    port.put(2, second.with_y(STOREY));
    let id = port.send((LAND, at(10.0, 8.0)), (LAND, at(10.0, 12.0).with_y(STOREY)));
    port.run(6.0);
    assert_eq!(port.agent(id).dock(), Some(port.docks[0]));
    port.put(2, second);
    port.run_until(4.0, |port| port.mesh_of(id) == 2);
}

#[test]
fn a_point_of_the_world_means_the_deck_that_is_there_even_if_given_in_every_step() {
    let mut port = Port::quay();
    let id = port.add(on(LAND), at(25.0, 10.0));
    port.run_until(12.0, |port| {
        if port.mesh_of(id) == SHIP {
            port.put(SHIP, BERTH + at(port.seconds * 10.0, 0.0));
        }
        port.crowd.go_to(id, port.to_world(SHIP, at(15.0, 2.0))).unwrap();
        port.all_arrived()
    });
    port.step();
    port.assert_at(id, SHIP, at(15.0, 2.0));
    port.put(SHIP, BERTH);
    port.crowd.go_to(id, at(25.0, 10.0)).unwrap();
    port.arrive_within(10.0);
    port.assert_at(id, LAND, at(25.0, 10.0));
    assert_eq!(port.events_of(id), [DockCrossed, Arrived, DockCrossed, Arrived]);
}

#[test]
fn without_a_dock_it_is_unreachable_until_there_is_one() {
    let mut port = Port::quay();
    let id = port.send((LAND, at(5.0, 10.0)), (SHIP, at(5.0, 4.0)));
    port.run(1.0);
    let dock = port.crowd.remove_dock(port.docks[0]).unwrap();
    port.run(2.0);
    assert_eq!(
        (port.agent(id).state(), port.agent(id).velocity()),
        (State::Unreachable, Vec3::ZERO)
    );
    port.crowd.go_to_on(id, SHIP, at(5.0, 4.0)).unwrap();
    port.run(2.0);
    port.dock(dock);
    assert_eq!(port.crowd.dock_status(port.docks[0]), None);
    port.arrive_within(12.0);
    assert_eq!(port.events_of(id), [Unreachable, Unreachable, DockCrossed, Arrived]);
}

#[test]
fn a_target_that_no_lift_leads_to_is_reported_once() {
    let mut port = Port::tower(3, u32::MAX);
    port.crowd.remove_dock(port.docks[2]);
    let id = port.send((LAND, at(5.0, 10.0)), (LAND, at(9.0, 9.0).with_y(2.0 * STOREY)));
    port.run(8.0);
    assert_eq!((port.events_of(id), port.mesh_of(id)), (vec![Unreachable], LAND));
    assert_eq!(port.agent(id).state(), State::Unreachable);
}

#[test]
fn a_gangway_that_is_closed_by_an_edit_is_left_for_another() {
    let mut port = Port::quay();
    port.dock(Dock::new(LAND, at(30.6, 6.5), SHIP, at(-0.6, 0.5)).with_cost(30.0));
    port.put(SHIP, AT_SEA);
    let id = port.send((LAND, at(5.0, 10.0)), (SHIP, at(15.0, 4.0)));
    port.run(12.0);
    assert_eq!(port.agent(id).dock(), Some(port.docks[0]));
    let crate_on_deck = Override::new([0.1, -1.0, 2.1], [1.9, 1.0, 5.9]).with_flags(0);
    port.meshes[1].add_override(crate_on_deck).unwrap();
    port.run(2.0);
    assert_eq!(port.agent(id).dock(), Some(port.docks[1]));
    port.put(SHIP, BERTH);
    port.arrive_within(10.0);
    assert_eq!(port.events_of(id), [DockCrossed, Arrived]);
}

#[test]
fn a_passenger_stays_aboard_until_the_far_bank_is_loaded() {
    let mut port = river(-1);
    port.meshes[0].set_streamed(true);
    let keys: Vec<TileKey> = port.meshes[0].tiles().map(|tile| tile.key()).collect();
    let far = keys.into_iter().filter(|key| key.x >= 6);
    let tiles: Vec<_> = far.filter_map(|key| port.meshes[0].remove_tile(key)).collect();
    let id = port.add(on(LAND), at(20.0, 10.0));
    port.crowd.go_to(id, at(100.0, 10.0)).unwrap();
    port.run_until(8.0, |port| port.mesh_of(id) == SHIP);
    port.put(SHIP, FAR_BERTH);
    port.run(15.0);
    assert_eq!(port.mesh_of(id), SHIP);
    tiles.into_iter().for_each(|tile| _ = port.meshes[0].insert_tile(tile).unwrap());
    port.arrive_within(10.0);
    assert_eq!(port.events_of(id), [DockCrossed, DockCrossed, Arrived]);
}

#[test]
fn a_dock_on_unloaded_ground_is_walked_towards() {
    let mut port = Port::quay();
    port.meshes[0].set_streamed(true);
    let tiles = [0, 1].map(|z| port.meshes[0].remove_tile(TileKey::new(2, z, 0)).unwrap());
    let id = port.send((LAND, at(2.0, 10.0)), (SHIP, at(5.0, 4.0)));
    port.run(10.0);
    assert!(port.agent(id).state() == State::Unloaded && port.agent(id).point().x > 19.0);
    tiles.into_iter().for_each(|tile| _ = port.meshes[0].insert_tile(tile).unwrap());
    port.arrive_within(10.0);
    assert_eq!(port.events_of(id), [Unloaded, DockCrossed, Arrived]);
}

#[test]
fn only_those_board_whose_size_and_filter_allow_it() {
    let mut port = Port::quay();
    port.meshes[0].set_radii(&[1.2, 2.0]).unwrap();
    port.meshes[1].set_radii(&[1.2]).unwrap();
    port.meshes[1].add_override(Override::new([-1.0; 3], [30.0; 3]).with_flags(3)).unwrap();
    let landlubber = port.crowd.add_filter(AreaFilter::default().excluding(2));
    let sized = |radius| {
        let mut settings = AgentSettings::default().with_size(radius, 2.0);
        settings.keeps_radius = true;
        settings
    };
    let kinds = [sized(1.2), sized(2.0), on(LAND).with_filter(landlubber)];
    let ids = [0, 1, 2].map(|n| port.add(kinds[n], at(20.0 - 6.0 * n as f32, 10.0)));
    ids.iter().for_each(|&id| port.crowd.go_to_on(id, SHIP, at(15.0, 4.0)).unwrap());
    let step = |port: &mut Port| {
        port.crowd.step_on(&[&port.meshes[0], &port.meshes[1]], 0.25).unwrap();
    };
    (0..60).for_each(|_| step(&mut port));
    let states = ids.map(|id| port.agent(id).state());
    assert_eq!(states, [State::Arrived, State::Unreachable, State::Unreachable]);
    port.crowd.set_filter(landlubber, AreaFilter::default()).unwrap();
    (0..80).for_each(|_| step(&mut port));
    assert_eq!((port.mesh_of(ids[2]), port.agent(ids[2]).state()), (SHIP, State::Arrived));
}
