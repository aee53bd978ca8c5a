//! Vehicles among walkers and each other.

use crowd::{AgentId, AgentSettings, Control, State, Vec3};

use crate::curves::vehicle;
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
