//! Who pushes whom.

use crowd::{AgentId, AgentSettings, Control, State};

use crate::scene::{STEP, Scene, at, floor, floor_where, rooms};

pub(crate) fn of_mass(mass: f32) -> AgentSettings {
    let mut settings = AgentSettings::default();
    settings.mass = mass;
    settings
}

fn engine(mass: f32) -> AgentSettings {
    let mut settings = of_mass(mass).with_size(2.0, 4.0).with_speed(2.0);
    settings.oversized = true;
    settings
}

/// Forty places in eight ranks of five, round z = 15.
fn ranks(x: f32, spacing: f32) -> impl Iterator<Item = crowd::Vec3> {
    (0..40)
        .map(move |it| at(x + spacing * (it / 5) as f32, 15.0 + spacing * ((it % 5) as f32 - 2.0)))
}

/// Runs until all have arrived, and returns the furthest that one agent got from where it was.
#[track_caller]
fn furthest_push(scene: &mut Scene, id: AgentId, limit: f32) -> f32 {
    let start = scene.position(id);
    scene.trail(id, limit).iter().map(|point| point.distance(start)).fold(0.0, f32::max)
}

#[test]
fn forty_soldiers_go_round_an_idle_siege_engine_that_they_would_shove_without_its_mass() {
    let [light, heavy] = [1.0, 50.0].map(|mass| {
        let mut scene = Scene::on(floor(80, 30));
        let id = scene.add(at(25.0, 15.0), engine(mass));
        ranks(4.0, 1.4).for_each(|from| _ = scene.send(from, from + at(60.0, 0.0)));
        furthest_push(&mut scene, id, 40.0)
    });
    assert!(light > 2.0 && heavy == 0.0, "{light} {heavy}");
}

#[test]
fn a_siege_engine_keeps_its_line_and_pace_through_soldiers_who_stand_or_come_at_it() {
    for (march, turning_radius) in [(0.0, 0.0), (-28.0, 0.0), (0.0, 5.0), (-28.0, 5.0)] {
        let (mut scene, mut settings) = (Scene::on(floor(60, 30)), engine(50.0));
        settings.turning_radius = turning_radius;
        let id = scene.send_with(at(15.0, 15.0), at(55.0, 15.0), settings);
        ranks(30.0, 1.4).for_each(|from| _ = scene.send(from, from + at(march, 0.0)));
        // Alone it takes 20.3 seconds.
        scene.run_until(22.0, |scene| {
            assert!((scene.position(id).z - 15.0).abs() < 0.3, "{march} {turning_radius}");
            scene.agent(id).state() == State::Arrived
        });
        scene.arrive_within(20.0);
        assert!(scene.deepest < 0.1, "{}", scene.deepest);
    }
}

#[test]
fn of_two_that_meet_the_lighter_swerves_more() {
    let swerves = [1.0, 3.0, 5.0].map(|mass| {
        let mut scene = Scene::on(floor(30, 10));
        let id = scene.send_with(at(5.0, 5.0), at(25.0, 5.0), of_mass(mass));
        scene.send(at(25.0, 5.0), at(5.0, 5.0));
        let trail = scene.trail(id, 10.0);
        assert!(scene.deepest < 0.03, "{}", scene.deepest);
        trail.iter().map(|point| (point.z - 5.0).abs()).fold(0.0, f32::max)
    });
    assert!(swerves[0] > 0.55 && swerves[1] < 0.8 * swerves[0] && swerves[2] < 0.05, "{swerves:?}");
}

#[test]
fn only_the_ratio_of_masses_counts() {
    let [small, large] = [1.0, 64.0].map(|unit| {
        let mut scene = Scene::on(rooms(&[14]));
        for (index, from) in ranks(14.0, 1.5).enumerate() {
            scene.send_with(from, from + at(30.0, 0.0), of_mass(unit * (1 + index % 7) as f32));
        }
        scene.run(12.0);
        scene.positions()
    });
    assert_eq!(small, large);
}

#[test]
fn a_heavy_agent_that_rests_in_a_door_is_not_driven_out_and_others_take_the_next() {
    let mut scene = Scene::on(floor_where(60, 30, |x, z| {
        (!(28..32).contains(&x) || z == 14 || z == 24).then_some(0)
    }));
    let mut settings = engine(50.0);
    settings.radius = 1.0;
    let id = scene.add(at(30.0, 15.0), settings);
    scene.send(at(20.0, 15.0), at(40.0, 15.0));
    assert_eq!(furthest_push(&mut scene, id, 40.0), 0.0);
}

#[test]
fn soldiers_sent_to_where_a_heavy_agent_stands_gather_round_it() {
    let mut scene = Scene::on(floor(50, 30));
    let id = scene.add(at(30.0, 15.0), engine(50.0));
    ranks(4.0, 1.4).take(10).for_each(|from| _ = scene.send(from, at(30.0, 15.0)));
    assert_eq!(furthest_push(&mut scene, id, 30.0), 0.0);
}

#[test]
fn the_player_shoves_only_what_is_not_far_heavier() {
    for (mass, is_moved) in [(2.0, true), (50.0, false)] {
        let mut scene = Scene::on(floor(30, 10));
        let id = scene.add(at(10.0, 5.0), of_mass(mass));
        let player = scene.add(at(5.0, 5.1), of_mass(1.0).with_control(Control::Game));
        for step in 0..90 {
            scene.crowd.set_point(player, at(5.0 + 3.0 * STEP * step as f32, 5.1)).unwrap();
            scene.step_by(STEP);
        }
        assert_eq!(scene.position(id) != at(10.0, 5.0), is_moved);
    }
}

#[test]
fn a_mass_or_turn_rate_out_of_range_is_refused_by_name() {
    let (mut scene, mut spinning) = (Scene::on(floor(10, 10)), of_mass(1.0));
    spinning.turn_rate = f32::NAN;
    for (settings, name) in [(of_mass(0.0), "mass"), (spinning, "turn_rate")] {
        let error = scene.crowd.add(&scene.mesh, at(5.0, 5.0), settings).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}
