//! Vehicles among walkers and each other.

use crowd::{AgentId, AgentSettings, Control, State, Vec3};

use crate::curves::{drive, vehicle};
use crate::scene::{STEP, Scene, at, floor, round};

fn lorry(may_reverse: bool) -> AgentSettings {
    let mut settings = vehicle(6.0, may_reverse).with_size(1.5, 3.0).with_speed(6.0);
    settings.oversized = true;
    settings
}

/// A lorry that is about to make a U-turn.
fn u_turn() -> (Scene, AgentId) {
    let mut scene = Scene::on(floor(60, 50));
    let id = scene.send_with(at(30.0, 15.0), at(5.0, 30.0), lorry(false));
    scene.crowd.set_heading(id, Vec3::X).unwrap();
    (scene, id)
}

/// Runs until a vehicle has arrived, and returns the least gap between it and another.
#[track_caller]
fn least_gap(scene: &mut Scene, id: AgentId, limit: f32) -> f32 {
    let mut least = f32::MAX;
    scene.run_until(limit, |scene| {
        let own = scene.agent(id);
        for other in scene.crowd.agents().filter(|other| other.id() != id) {
            let touching = own.settings().radius + other.settings().radius;
            least = least.min(own.point().distance(other.point()) - touching);
        }
        own.state() == State::Arrived
    });
    least
}

#[test]
fn those_who_stand_on_its_arc_step_out_and_back_and_those_straight_ahead_stay() {
    let (mut scene, id) = u_turn();
    let alone = scene.clone().trail(id, 20.0);
    let places = [60, 85, 110, 140, 170].map(|step| alone[step]);
    let standing = places.map(|place| scene.send(place, place));
    let ahead = scene.add(at(40.0, 15.0), AgentSettings::default());
    assert_eq!(scene.clone().trail(id, 20.0)[..alone.len()], alone);
    assert!(least_gap(&mut scene, id, 20.0) > 0.1);
    assert_eq!(scene.position(ahead), at(40.0, 15.0));
    scene.run(4.0);
    for (id, place) in standing.into_iter().zip(places) {
        assert!(scene.position(id).distance(place) < 0.25);
    }
}

#[test]
fn walkers_from_any_side_let_it_keep_its_course() {
    let (empty, id) = u_turn();
    let alone = empty.clone().trail(id, 20.0);
    for index in 0..40 {
        // Each would reach a point of the arc just as the lorry does.
        let (mut scene, step) = (empty.clone(), 60 + 2 * index);
        let offset = round(Vec3::ZERO, 3.5 * (step as f32 * STEP - 0.22), 0.382 * index as f32);
        let inside = |point: Vec3| point.clamp(at(1.0, 1.0), at(59.0, 49.0));
        let (from, to) = (inside(alone[step] + offset), inside(alone[step] - offset));
        if from.distance(alone[0]) > 4.0 {
            scene.send(from, to);
            let gap = least_gap(&mut scene, id, 20.0);
            let delay = scene.seconds - alone.len() as f32 * STEP;
            assert!(gap > 0.0 && delay < 0.1, "{index}: {gap} {delay}");
            scene.arrive_within(10.0);
        }
    }
}

#[test]
fn a_vehicle_that_physics_moves_is_made_way_for_and_steers_round_another() {
    let mut scene = Scene::on(floor(70, 30));
    let id =
        scene.send_with(at(5.0, 15.0), at(65.0, 15.0), lorry(false).with_control(Control::Physics));
    scene.add(at(15.0, 15.0), AgentSettings::default());
    scene.add(at(40.0, 15.0), lorry(false));
    scene.run_until(14.0, |scene| {
        let moved = scene.position(id) + scene.agent(id).velocity() * STEP;
        scene.crowd.set_point(id, moved).unwrap();
        scene.all_arrived()
    });
    assert_eq!(scene.deepest, 0.0);
}

#[test]
fn one_beside_a_wall_steps_out_to_the_side_that_has_room() {
    let mut scene = Scene::on(floor(60, 20));
    let id = scene.send_with(at(5.0, 1.0), at(55.0, 1.0), lorry(false));
    scene.add(at(30.0, 0.7), AgentSettings::default());
    assert!(least_gap(&mut scene, id, 10.0) > 0.1);
}

#[test]
fn a_parked_vehicle_is_walked_round() {
    let mut scene = Scene::on(floor(40, 20));
    let id = scene.add(at(20.0, 10.0), lorry(true));
    scene.crowd.set_heading(id, Vec3::X).unwrap();
    for index in 0..12 {
        let from = at(3.0 + 1.5 * (index / 3) as f32, 8.5 + 1.5 * (index % 3) as f32);
        scene.send(from, from + at(28.0, 0.0));
    }
    scene.arrive_within(15.0);
    assert_eq!(scene.position(id), at(20.0, 10.0));
}

#[test]
fn the_arc_of_a_car_that_the_game_drives_is_foreseen() {
    let (mut scene, centre) = (Scene::on(floor(40, 40)), at(20.0, 20.0));
    let car = scene.add(round(centre, 8.0, 0.0), lorry(false).with_control(Control::Game));
    for turns in [0.3, 0.5, 0.7] {
        scene.add(round(centre, 8.0, turns), AgentSettings::default());
    }
    for step in 0..200 {
        scene.crowd.set_point(car, round(centre, 8.0, 0.005 * step as f32)).unwrap();
        scene.step_by(STEP);
    }
    assert_eq!(scene.deepest, 0.0);
}
#[test]
fn two_vehicles_that_meet_at_any_angle_both_get_through() {
    for index in 0..24 {
        let (mut scene, centre) = (Scene::on(floor(70, 70)), at(35.0, 35.0));
        let turns = (1 + index / 2) as f32 / 13.0 - 0.5 / 13.0 * (index % 2) as f32;
        let id = scene.send_with(at(60.0, 35.0), at(10.0, 35.0), lorry(false));
        scene.send_with(round(centre, 25.0, turns), round(centre, -25.0, turns), lorry(false));
        // At the narrowest angle, one is forced wide of its goal and drives a loop.
        drive(&mut scene, id, if index == 1 { 20.0 } else { 11.0 });
        assert!(scene.deepest < 0.02, "{index}: {}", scene.deepest);
    }
}

#[test]
fn a_vehicle_drives_round_a_parked_one_and_backs_away_from_one_at_its_nose() {
    for (x, may_reverse) in [(30.0, false), (13.1, true)] {
        let mut scene = Scene::on(floor(60, 30));
        let id = scene.send_with(at(10.0, 15.0), at(55.0, 15.0), lorry(may_reverse));
        scene.crowd.set_heading(id, Vec3::X).unwrap();
        let parked = scene.add(at(x, 15.0), lorry(true));
        drive(&mut scene, id, 25.0);
        assert_eq!(scene.position(parked), at(x, 15.0));
    }
}

#[test]
fn eight_vehicles_swap_across_a_circle_and_if_they_may_reverse_do_so_among_forty_walkers() {
    for (may_reverse, count) in [(false, 8), (true, 48)] {
        let (mut scene, centre) = (Scene::on(floor(80, 80)), at(40.0, 40.0));
        for index in 0..count {
            let (settings, radius, turns) = match index {
                0..8 => (lorry(may_reverse), 28.0, index as f32 / 8.0),
                _ => (AgentSettings::default(), 18.0, index as f32 / 40.0),
            };
            scene.send_with(round(centre, radius, turns), round(centre, -radius, turns), settings);
        }
        scene.arrive_within(60.0);
    }
}
