//! Agents with a wall distance, a corner radius or a turning radius.

use crowd::{AgentId, AgentSettings, Crowd, State, Vec3};
use detour::{NavMesh, Query};

use crate::saving::linked_rooms;
use crate::scene::{STEP, Scene, at, floor, floor_where, immovable, rooms, round};

fn walker(wall_distance: f32, corner_radius: f32) -> AgentSettings {
    let mut settings = AgentSettings::default();
    (settings.wall_distance, settings.corner_radius) = (wall_distance, corner_radius);
    settings
}

pub(crate) fn vehicle(turning_radius: f32, may_reverse: bool) -> AgentSettings {
    let mut settings = AgentSettings::default();
    (settings.turning_radius, settings.may_reverse) = (turning_radius, may_reverse);
    settings
}

/// Two arms 10 wide, with the inner corner at (10, 10).
fn elbow() -> NavMesh {
    floor_where(40, 40, |x, z| (x < 10 || z < 10).then_some(0))
}

fn clearance(mesh: &NavMesh, point: Vec3) -> f32 {
    let wall = Query::new().nearest_wall(mesh, mesh.nearest(point).unwrap(), 99.0, mesh.filter());
    wall.unwrap().unwrap().distance
}

/// Runs until all have arrived, holds a vehicle to its heading and radius, and returns how far it reversed.
#[track_caller]
pub(crate) fn drive(scene: &mut Scene, id: AgentId, limit: f32) -> f32 {
    let (mut before, mut reversed) = ((scene.position(id), scene.agent(id).heading()), 0.0);
    scene.run_until(limit, |scene| {
        let agent = scene.agent(id);
        if let (Some(old), Some(heading)) = (before.1, agent.heading())
            && agent.settings().turning_radius > 0.0
        {
            let stride = agent.point() - before.0;
            let most = stride.length() / agent.settings().turning_radius;
            assert!(old.distance(heading) <= most + 1e-4, "too tight at {}", agent.point());
            assert!(stride.cross(heading).length() < 1e-3, "sideways at {}", agent.point());
            reversed -= stride.dot(heading).min(0.0);
        }
        before = (agent.point(), agent.heading());
        scene.all_arrived()
    });
    reversed
}

#[test]
fn an_agent_keeps_its_distance_round_a_corner_and_still_passes_a_door() {
    let mut scene = Scene::on(elbow());
    let id = scene.send_with(at(36.0, 7.0), at(7.0, 36.0), walker(2.0, 0.0));
    let trail = scene.trail(id, 20.0);
    let least = trail.iter().map(|&point| clearance(&scene.mesh, point)).fold(99.0, f32::min);
    assert!((1.9..2.1).contains(&least), "{least}");

    let mut scene = Scene::on(rooms(&[14]));
    let id = scene.send_with(at(20.0, 4.0), at(40.0, 4.0), walker(2.0, 0.0));
    for point in scene.trail(id, 20.0).iter().filter(|point| (28.0..32.0).contains(&point.x)) {
        assert!((point.z - 15.0).abs() < 0.15, "{point}");
    }
}

#[test]
fn a_wide_agent_keeps_its_distance_on_top_of_its_radius() {
    let mut mesh = elbow();
    let radius = mesh.settings().agent_radius + 1.0;
    mesh.set_radii(&[radius]).unwrap();
    let (mut crowd, mut settings) = (Crowd::default(), walker(1.5, 4.0).with_size(radius, 2.0));
    settings.keeps_radius = true;
    let id = crowd.add(&mesh, at(34.0, 7.0), settings).unwrap();
    crowd.go_to(id, at(7.0, 34.0)).unwrap();
    let mut least = f32::MAX;
    for _ in 0..600 {
        crowd.step(&mesh, STEP).unwrap();
        least = least.min(clearance(&mesh, crowd.agent(id).unwrap().point()));
    }
    assert_eq!(crowd.agent(id).unwrap().state(), State::Arrived);
    // The obstacle's corner lies 0.6 √2 behind the mesh's, and 1.6 + 1.5 are kept from that.
    assert!((2.25..2.5).contains(&least), "{least}");
}

#[test]
fn an_agent_takes_a_rounded_corner_at_full_speed() {
    let mut scene = Scene::on(elbow());
    let id = scene.send_with(at(36.0, 7.0), at(7.0, 36.0), walker(0.0, 6.0));
    let trail = scene.trail(id, 20.0);
    for three in trail[30..trail.len() - 40].windows(3) {
        let [a, b] = [three[1] - three[0], three[2] - three[1]];
        assert!(a.length() > 3.45 * STEP, "slow at {}", three[1]);
        assert!(a.normalize().distance(b.normalize()) < a.length() / 4.5, "{}", three[1]);
    }
}

#[test]
fn a_vehicle_reaches_goals_all_round_it_from_any_heading() {
    for index in 0..24 {
        let (mut scene, may_reverse) = (Scene::on(rooms(&[14])), index % 2 == 1);
        let (from, turns) = (at(16.0, 15.0), index as f32 * 0.382);
        let goal =
            if index < 16 { round(from, 0.5 + 0.5 * index as f32, turns) } else { at(45.0, 5.0) };
        let id = scene.send_with(from, goal, vehicle(3.0, may_reverse));
        scene.crowd.set_heading(id, round(Vec3::ZERO, 1.0, 2.3 * turns)).unwrap();
        let reversed = drive(&mut scene, id, 25.0);
        assert!(may_reverse || reversed == 0.0);
        assert!(scene.position(id).distance(goal) <= 0.3);
    }
}

#[test]
fn in_a_narrow_hall_a_vehicle_turns_in_several_moves_or_is_blocked() {
    for may_reverse in [true, false] {
        let mut scene = Scene::on(floor(60, 4));
        let id = scene.send_with(at(52.0, 2.0), at(5.0, 2.0), vehicle(3.0, may_reverse));
        scene.crowd.set_heading(id, Vec3::X).unwrap();
        if may_reverse {
            assert!((1.0..10.0).contains(&drive(&mut scene, id, 30.0)));
        } else {
            scene.run_until(10.0, |scene| scene.agent(id).state() == State::Blocked);
        }
    }
}

#[test]
fn a_vehicle_turns_round_to_a_velocity_behind_it() {
    let mut scene = Scene::on(floor(60, 60));
    let id = scene.add(at(30.0, 30.0), vehicle(4.0, false));
    scene.crowd.set_heading(id, Vec3::X).unwrap();
    scene.crowd.move_at(id, at(-3.0, 0.0)).unwrap();
    scene.run(7.0);
    assert!(scene.agent(id).heading().unwrap().distance(Vec3::NEG_X) < 1e-3);
    assert!(((scene.position(id).z - 30.0).abs() - 8.0).abs() < 0.1);
}

#[test]
fn vehicles_pass_each_other_and_a_body_in_the_way() {
    let mut scene = Scene::on(floor(60, 30));
    let id = scene.send_with(at(5.0, 15.0), at(55.0, 15.0), vehicle(3.0, true));
    scene.send_with(at(55.0, 15.0), at(5.0, 15.0), vehicle(3.0, false));
    scene.add(at(18.0, 15.0), immovable());
    drive(&mut scene, id, 30.0);
    assert!(scene.deepest < 0.02, "{}", scene.deepest);
}

#[test]
fn a_curve_follows_an_edit_and_a_new_goal() {
    for settings in [walker(1.5, 3.0), vehicle(2.0, true)] {
        let mut scene = Scene::on(floor(60, 30));
        let id = scene.send_with(at(5.0, 15.0), at(55.0, 15.0), settings);
        scene.run(2.0);
        scene.mesh.remove_tile(detour::TileKey::new(3, 1, 0));
        scene.run(9.0);
        scene.crowd.go_to(id, at(5.0, 15.0)).unwrap();
        scene.step_by(STEP);
        drive(&mut scene, id, 25.0);
    }
}

fn mixed_crowd() -> Scene {
    let mut scene = Scene::on(linked_rooms());
    for index in 0..12 {
        let (x, z) = (if index % 2 == 0 { 8.0 } else { 50.0 }, 3.0 + 2.0 * index as f32);
        let settings = if index < 2 { vehicle(2.0, true) } else { walker(1.5, 3.0) };
        scene.send_with(at(x, z), at(60.0 - x, z), settings);
    }
    scene
}

#[test]
fn a_crowd_on_curves_shares_a_door_and_a_link() {
    let mut scene = mixed_crowd();
    scene.arrive_within(60.0);
    // The separation constraint allows 6.5% to any bodies that press on each other.
    assert!(scene.deepest < 0.066, "{}", scene.deepest);
}

#[test]
fn a_restored_crowd_keeps_its_curves_and_headings() {
    let mut original = mixed_crowd();
    for _ in 0..6 {
        original.run(1.3);
        let saved = original.crowd.to_saved();
        assert_eq!(saved, bincode::deserialize(&bincode::serialize(&saved).unwrap()).unwrap());
        let text = serde_json::to_string(&saved).unwrap();
        let crowd = Crowd::from_saved(serde_json::from_str(&text).unwrap()).unwrap();
        let mut restored = Scene { crowd, ..original.clone() };
        original.run(1.5);
        restored.run(1.5);
        assert_eq!(original.crowd.to_saved(), restored.crowd.to_saved());
    }
}

#[test]
fn a_heading_needs_a_direction() {
    let mut scene = Scene::on(floor(10, 10));
    let ids = [walker(1.0, 1.0), vehicle(1.0, false)].map(|it| scene.add(at(5.0, 5.0), it));
    assert!(scene.crowd.set_heading(ids[0], Vec3::X).is_ok());
    assert!(scene.crowd.set_heading(ids[1], Vec3::Y).is_err());
    assert_eq!(scene.agent(ids[1]).heading(), None);
    let error = scene.crowd.add(&scene.mesh, at(1.0, 1.0), vehicle(-1.0, false)).unwrap_err();
    assert!(error.to_string().contains("turning_radius"));
}
