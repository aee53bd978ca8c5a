//! The way that agents face, and how fast they turn.

use crowd::{AgentSettings, Control, EventKind, Vec3};

use crate::curves::{drive, vehicle};
use crate::mass::of_mass;
use crate::saving::linked_rooms;
use crate::scene::{STEP, Scene, at, counterflow, floor, round};

pub(crate) fn turning_at(turn_rate: f32) -> AgentSettings {
    let mut settings = AgentSettings::default();
    settings.turn_rate = turn_rate;
    settings
}

/// Runs until all have arrived, and holds each to its turn rate.
#[track_caller]
fn arrive_turning(scene: &mut Scene, limit: f32) {
    let mut before: Vec<_> = scene.crowd.agents().map(|agent| agent.heading()).collect();
    scene.run_until(limit, |scene| {
        for (agent, before) in scene.crowd.agents().zip(&mut before) {
            if let Some((old, new)) = std::mem::replace(before, agent.heading()).zip(*before) {
                assert!(old.distance(new) <= agent.settings().turn_rate * STEP + 1e-5);
            }
        }
        scene.all_arrived()
    });
}

#[test]
fn an_agent_faces_the_way_that_it_walked_and_a_push_does_not_turn_it() {
    let mut scene = Scene::on(floor(30, 30));
    let id = scene.send(at(15.0, 5.0), at(15.0, 15.0));
    assert_eq!(scene.agent(id).heading(), None);
    scene.arrive_within(5.0);
    assert!(scene.agent(id).heading().unwrap().distance(Vec3::Z) < 1e-4);
    scene.send_with(at(5.0, 14.5), at(25.0, 14.5), of_mass(9.0));
    let trail = scene.trail(id, 10.0);
    scene.run(2.0);
    assert!(trail.iter().any(|point| point.distance(trail[0]) > 0.3));
    assert!(scene.agent(id).heading().unwrap().distance(Vec3::Z) < 1e-4);
}

#[test]
fn a_slow_turner_turns_before_it_walks_and_is_not_blocked_by_that() {
    let mut scene = Scene::on(floor(30, 30));
    let id = scene.send_with(at(15.0, 15.0), at(5.0, 15.0), turning_at(0.15));
    scene.crowd.set_heading(id, Vec3::X).unwrap();
    // A quarter turn takes 10.5 seconds.
    scene.run(10.0);
    assert_eq!(scene.position(id), at(15.0, 15.0));
    assert!((scene.agent(id).heading().unwrap().x - 1.5f32.cos()).abs() < 0.01);
    arrive_turning(&mut scene, 15.0);
    assert_eq!(scene.events_of(id), [EventKind::Arrived]);
}

#[test]
fn at_any_rate_it_reaches_goals_all_round_it_and_keeps_near_the_line() {
    for index in 0..30 {
        let (mut scene, from) = (Scene::on(floor(30, 30)), at(15.0, 15.0));
        let rate = [0.5, 2.0, 1000.0][index % 3];
        let goal = round(from, 0.3 + 0.3 * index as f32, 0.382 * index as f32);
        let id = scene.send_with(from, goal, turning_at(rate));
        scene.crowd.set_heading(id, Vec3::X).unwrap();
        for point in scene.clone().trail(id, 20.0) {
            assert!((point - from).cross((goal - from).normalize()).length() < 0.6, "{index}");
        }
        arrive_turning(&mut scene, 4.0 + 4.5 / rate);
    }
}

#[test]
fn two_streams_of_slow_turners_share_a_door_and_a_link() {
    let mut scene = Scene { mesh: linked_rooms(), ..counterflow(15) };
    scene.crowd.mesh_replaced();
    for id in scene.crowd.agents().map(|agent| agent.id()).collect::<Vec<_>>() {
        scene.crowd.retune(&scene.mesh, id, turning_at(2.0)).unwrap();
    }
    arrive_turning(&mut scene, 90.0);
    assert!(scene.events.iter().any(|event| event.kind == EventKind::LinkFinished));
}

#[test]
fn an_agent_turns_to_its_facing_whenever_it_stands() {
    for rate in [0.0, 2.0] {
        let mut scene = Scene::on(floor(30, 10));
        let id = scene.send_with(at(5.0, 5.0), at(15.0, 5.0), turning_at(rate));
        scene.crowd.face(id, at(0.0, -3.0)).unwrap();
        scene.run(2.0);
        assert!(scene.agent(id).heading().unwrap().distance(Vec3::X) < 1e-4);
        scene.run(3.0);
        assert_eq!(scene.agent(id).heading(), Some(Vec3::NEG_Z));
        scene.crowd.face(id, Vec3::ZERO).unwrap();
        scene.crowd.go_to(id, at(25.0, 5.0)).unwrap();
        scene.run(7.0);
        assert!(scene.agent(id).heading().unwrap().x > 0.95);
        assert!(scene.crowd.face(id, Vec3::NAN).is_err());
    }
}

#[test]
fn bodies_that_the_game_moves_have_headings_too() {
    let mut scene = Scene::on(floor(30, 30));
    let player = scene.add(at(5.0, 5.0), turning_at(0.0).with_control(Control::Game));
    let settings = turning_at(1.0).with_control(Control::Physics);
    let guard = scene.send_with(at(15.0, 15.0), at(25.0, 15.0), settings);
    scene.crowd.set_heading(guard, Vec3::NEG_X).unwrap();
    scene.run_until(8.0, |scene| {
        let moved = scene.position(guard) + scene.agent(guard).velocity() * STEP;
        assert!(scene.seconds > 1.5 || moved == at(15.0, 15.0));
        scene.crowd.set_point(guard, moved).unwrap();
        scene.crowd.set_point(player, at(5.0, 5.0 + scene.seconds)).unwrap();
        scene.all_arrived()
    });
    assert!(scene.agent(player).heading().unwrap().distance(Vec3::Z) < 1e-4);
    scene.crowd.face(player, Vec3::X).unwrap();
    scene.crowd.set_point(player, scene.position(player) + 0.1 * Vec3::Z).unwrap();
    scene.step_by(STEP);
    assert_eq!(scene.agent(player).heading(), Some(Vec3::X));
}

#[test]
fn a_vehicle_slows_in_a_bend_to_keep_to_its_turn_rate() {
    let (mut scene, mut settings) = (Scene::on(floor(40, 40)), vehicle(3.0, false));
    settings.turn_rate = 0.4;
    let id = scene.send_with(at(20.0, 20.0), at(5.0, 22.0), settings);
    scene.crowd.set_heading(id, Vec3::X).unwrap();
    arrive_turning(&mut scene.clone(), 16.0);
    drive(&mut scene, id, 16.0);
}
