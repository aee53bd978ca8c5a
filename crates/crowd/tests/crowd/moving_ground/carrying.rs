//! Agents that stay on one moving mesh.

use crowd::{AreaSettings, Error, Formation, LinkSettings, Target};
use detour::{Link, Override};

use super::*;
use crate::scene::{Scene, counterflow, floor_where, rooms};

/// At 40 units a second, turning and rolling.
fn sail(crowd: &mut Crowd, mesh: u8, seconds: f32) {
    let rotation = turn(Vec3::Y, 0.5 * seconds) * turn(Vec3::X, 0.15 * libm::sinf(seconds));
    crowd.set_transform(mesh, at(40.0 * seconds, 500.0 * f32::from(mesh)), rotation).unwrap();
}

#[test]
fn streams_pass_a_door_on_a_fast_ship_exactly_as_on_land() {
    let mut land = counterflow(10);
    let mut crowd = land.crowd.clone();
    for step in 0..900 {
        land.step_by(STEP);
        sail(&mut crowd, 0, step as f32 * STEP);
        crowd.step(&land.mesh, STEP).unwrap();
        assert!(crowd.agents().map(Agent::position).eq(land.crowd.agents().map(Agent::position)));
        assert_eq!(crowd.events(), land.crowd.events());
    }
    assert!(land.all_arrived());
}

#[test]
fn links_area_events_groups_and_edits_are_exactly_as_on_land() {
    let mut land = Scene::on(floor_where(60, 30, |x, _| (x != 28).then_some(u8::from(x == 32))));
    land.mesh.add_link(Link::new(at(27.0, 3.0), at(31.0, 3.0))).unwrap();
    land.crowd.set_area_settings(1, AreaSettings::default().with_events(0.7)).unwrap();
    land.send(at(20.0, 3.0), at(40.0, 3.0));
    let squad: Vec<_> = (0..15).map(|n| land.add(in_rows(at(2.0, 12.0), n), on(0))).collect();
    land.crowd.go_together(&squad, at(15.0, 15.0), &Formation::block()).unwrap();
    let mut crowd = land.crowd.clone();
    for step in 0..450 {
        if step == 270 {
            let hatch = Override::new([12.5, -1.0, 12.5], [15.5, 1.0, 15.5]).with_flags(0);
            land.mesh.add_override(hatch).unwrap();
        }
        land.step_by(STEP);
        sail(&mut crowd, 0, step as f32 * STEP);
        crowd.step(&land.mesh, STEP).unwrap();
        assert!(crowd.agents().map(Agent::position).eq(land.crowd.agents().map(Agent::position)));
        assert_eq!(crowd.events(), land.crowd.events());
    }
    for kind in [EventKind::AreaAhead, EventKind::Displaced] {
        assert!(land.events.iter().any(|event| event.kind == kind), "{kind:?}");
    }
}

#[test]
fn sister_ships_do_not_notice_each_other() {
    // Each has a narrow door, a link for one, and a goal that several share.
    let mut mesh = rooms(&[14]);
    let link = mesh.add_link(Link::new(at(27.0, 3.0), at(33.0, 3.0))).unwrap();
    let run = |ships: u8| {
        let mut crowd = Crowd::default();
        crowd.set_link_settings(&mesh, link, LinkSettings::default().with_capacity(1)).unwrap();
        for ship in 0..ships {
            for number in 0..20 {
                let (from, to) = [(20.0, 45.0), (38.0, 12.0)][(number + usize::from(ship)) % 2];
                let id = crowd.add(&mesh, at(from, 1.0 + 1.4 * number as f32), on(ship)).unwrap();
                crowd.go_to_on(id, ship, at(to, 10.0)).unwrap();
            }
        }
        for step in 0..600 {
            (0..ships).for_each(|ship| sail(&mut crowd, ship, step as f32 * STEP));
            crowd.step_on(&[&mesh; 2], STEP).unwrap();
        }
        let first = crowd.agents().next().unwrap().id();
        assert!(crowd.neighbours(first).unwrap().all(|other| other.settings().mesh == 0));
        crowd.agents().take(20).map(Agent::position).collect::<Vec<_>>()
    };
    assert_eq!(run(2), run(1));
}

#[test]
fn meshes_with_equal_transforms_are_one_deck() {
    let mut port = Port::new(vec![floor(20, 8), floor(20, 8)]);
    (0..2).for_each(|mesh| port.put(mesh, AT_SEA));
    port.send((0, at(2.0, 4.0)), (0, at(18.0, 4.0)));
    port.send((1, at(18.0, 4.0)), (1, at(2.0, 4.0)));
    port.arrive_within(7.0);
    assert!(port.deepest < 0.05);
}

#[test]
fn what_is_given_and_read_is_in_the_world() {
    let mut mesh = rooms(&[]);
    mesh.add_link(Link::new(at(27.0, 3.0), at(33.0, 3.0))).unwrap();
    let mut port = Port::new(vec![mesh]);
    // The mesh's X is the world's -Z, and its Z the world's X.
    let quarter = turn(Vec3::Y, std::f32::consts::FRAC_PI_2);
    port.crowd.set_transform(0, [100.0, 5.0, 0.0], quarter).unwrap();
    let is_near = |a: Vec3, b: [f32; 3]| a.distance(b.into()) < 0.01;
    let id = port.crowd.add(&port.meshes[0], [103.0, 5.5, -10.0], on(0)).unwrap();
    assert!(is_near(port.agent(id).point(), [103.0, 5.0, -10.0]));
    assert!(is_near(port.agent(id).position().unwrap().point, [10.0, 0.0, 3.0]));

    let target = Vec3::new(103.0, 5.0, -50.0);
    port.crowd.go_to(id, target).unwrap();
    port.run(1.0);
    let agent = port.agent(id);
    assert_eq!(agent.target(), Some(Target::Point(target)));
    assert!(is_near(agent.velocity(), [0.0, 0.0, -3.5]));
    assert!(is_near(agent.wanted_velocity(), [0.0, 0.0, -3.5]));
    assert!(is_near(agent.corners()[0], [103.0, 5.0, -27.0]));
    port.run_until(6.0, |port| port.agent(id).link().is_some());
    assert!(is_near(port.agent(id).link().unwrap().exit, [103.0, 5.0, -33.0]));

    port.crowd.teleport(&port.meshes[0], id, [110.0, 5.0, -45.0]).unwrap();
    port.put(0, AT_SEA);
    port.arrive_within(5.0);
    port.assert_at(id, 0, at(50.0, 3.0));
    port.crowd.set_transform(0, AT_SEA, quarter).unwrap();
    port.crowd.move_at(id, [2.0, 0.0, 0.0]).unwrap();
    port.run(1.0);
    assert!(is_near(port.agent(id).velocity(), [2.0, 0.0, 0.0]));
    port.put(0, AT_SEA);
    port.run(1.0);
    assert!(is_near(port.agent(id).velocity(), [2.0, 0.0, 0.0]));
}

#[test]
fn bad_values_are_refused_by_name() {
    let mut port = Port::quay();
    let (id, dock) = (port.add(on(LAND), at(1.0, 1.0)), Dock::new(0, GANGWAY, 1, GANGWAY));
    let (crowd, before) = (&mut port.crowd.clone(), port.crowd.to_saved());
    let refusals = [
        (crowd.set_transform(1, Vec3::NAN, Quat::IDENTITY).err(), "translation"),
        (crowd.set_transform(1, Vec3::ZERO, Quat::from_array([0.0; 4])).err(), "rotation"),
        (crowd.set_transform(1, Vec3::ZERO, Quat::NAN).err(), "rotation"),
        (crowd.add_dock(Dock::new(1, GANGWAY, 1, GANGWAY)).err(), "carrier"),
        (crowd.add_dock(Dock::new(0, Vec3::INFINITY, 1, GANGWAY)).err(), "shore_point"),
        (crowd.add_dock(dock.with_reach(0.0)).err(), "reach"),
        (crowd.add_dock(dock.with_cost(-1.0)).err(), "cost"),
        (crowd.add_dock(dock.with_capacity(0)).err(), "capacity"),
        (crowd.go_to_on(id, 1, Vec3::NAN).err(), "target"),
        (crowd.set_dock_locked(DockId::from_bits(7), true).err(), "dock 7"),
    ];
    for (error, name) in refusals {
        assert!(error.unwrap().to_string().contains(name), "{name}");
    }
    assert!(matches!(crowd.step(&port.meshes[0], STEP), Err(Error::MissingMesh(1))));
    assert_eq!(crowd.to_saved(), before);
}

#[test]
fn a_point_beyond_the_range_of_a_mesh_can_be_saved() {
    let mut port = Port::new(vec![floor(10, 10)]);
    let id = port.add(on(0), at(5.0, 5.0));
    port.put(0, Vec3::splat(1e9));
    port.crowd.go_to(id, Vec3::splat(-1e9)).unwrap();
    port.crowd.step(&port.meshes[0], STEP).unwrap();
    assert!(Crowd::from_saved(port.crowd.to_saved()).is_ok());
}

#[test]
fn a_group_forms_up_on_deck_with_an_order_in_every_step_and_then_surrounds() {
    let mut port = Port::new(vec![floor(30, 20), floor(30, 20)]);
    sail(&mut port.crowd, SHIP, 0.0);
    let crew: Vec<_> = (0..5).map(|n| port.add(on(SHIP), in_rows(at(2.0, 2.0), n))).collect();
    let captain = port.add(on(SHIP), at(8.0, 15.0));
    port.run_until(15.0, |port| {
        sail(&mut port.crowd, SHIP, port.seconds);
        let line = Formation::line().with_facing(port.crowd.transform(SHIP).unwrap().1 * Vec3::X);
        port.crowd.go_together(&crew, port.to_world(SHIP, at(24.0, 10.0)), &line).unwrap();
        port.all_arrived()
    });
    port.step();
    for agent in crew.iter().map(|&id| port.agent(id)) {
        assert!((agent.position().unwrap().point.x - 24.0).abs() < 0.5);
        assert!(agent.place().unwrap().distance(agent.point()) < 0.3);
    }
    assert!(port.crowd.paths_found() <= 2, "{}", port.crowd.paths_found());

    port.crowd.surround(&crew, captain).unwrap();
    port.run_until(15.0, |port| {
        sail(&mut port.crowd, SHIP, port.seconds);
        port.all_arrived()
    });
    let centre = port.agent(captain).point();
    assert!(crew.iter().all(|&id| port.agent(id).point().distance(centre) < 1.6));
    let ashore = port.add(on(LAND), at(5.0, 5.0));
    assert!(port.crowd.go_together(&[crew[0], ashore], centre, &Formation::line()).is_err());
}

#[test]
fn a_group_marches_on_when_the_first_dock_is_added() {
    let mut port = Port::new(vec![floor(40, 20), floor(2, 2)]);
    let squad: Vec<_> = (0..5).map(|n| port.add(on(LAND), in_rows(at(2.0, 2.0), n))).collect();
    port.crowd.go_together(&squad, at(30.0, 10.0), &Formation::line()).unwrap();
    port.run(1.0);
    port.dock(Dock::new(LAND, at(40.5, 1.0), SHIP, at(-0.5, 1.0)));
    port.arrive_within(12.0);
    for agent in port.crowd.agents() {
        assert!(agent.place().unwrap().distance(agent.point()) < 0.3);
        assert_eq!(port.events_of(agent.id()), [EventKind::Arrived]);
    }
}

#[test]
fn a_door_on_a_ship_is_announced_at_its_place_on_the_ship() {
    let mut port = Port::quay();
    port.meshes[1] = floor_where(20, 8, |x, _| Some(u8::from(x == 10)));
    port.crowd.set_area_settings(1, AreaSettings::default().with_events(1.0)).unwrap();
    let id = port.send((LAND, at(25.0, 10.0)), (SHIP, at(18.0, 4.0)));
    port.arrive_within(10.0);
    use EventKind::{AreaAhead, AreaEntered, AreaLeft, Arrived, DockCrossed};
    assert_eq!(port.events_of(id), [DockCrossed, AreaAhead, AreaEntered, AreaLeft, Arrived]);
    assert!(port.events[1].point.unwrap().distance(at(10.0, 4.0)) < 0.2);
}
