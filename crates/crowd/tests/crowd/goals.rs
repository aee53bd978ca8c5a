//! Getting there, and coming to rest.

use crowd::{AgentSettings, Control, EventKind, State, Vec3};
use detour::AreaFilter;

use crate::scene::{STEP, Scene, at, floor, floor_where, immovable, rooms, round, slabs};

#[test]
fn a_lone_agent_speeds_up_walks_straight_and_stops() {
    let mut scene = Scene::on(floor(40, 30));
    let (from, to) = (at(3.0, 3.0), at(35.0, 27.0));
    let id = scene.send(from, to);
    let mut velocity = Vec3::ZERO;
    // 40 m at 3.5 m/s, and half of the 0.44 s that starting and stopping each take.
    scene.run_until(12.1, |scene| {
        let agent = scene.agent(id);
        assert!(agent.velocity().distance(velocity) <= 8.0 * STEP + 1e-3);
        assert!((agent.point() - from).cross((to - from).normalize()).length() < 0.05);
        velocity = agent.velocity();
        scene.all_arrived()
    });
    assert!(scene.seconds > 11.6);
}

#[test]
fn any_speed_and_step_ends_at_rest_on_the_goal_with_one_event() {
    for (speed, acceleration) in [(3.5, 8.0), (50.0, 8.0), (50.0, 2000.0)] {
        for step in [1.0 / 240.0, 0.1, 5.0] {
            let mut settings = AgentSettings::default().with_speed(speed);
            settings.acceleration = acceleration;
            let mut scene = Scene::on(rooms(&[26]));
            let id = scene.send_with(at(3.0, 3.0), at(36.0, 3.0), settings);
            while scene.seconds < 25.0 {
                scene.step_by(step);
            }
            assert!(
                scene.position(id).distance(at(36.0, 3.0)) <= 0.1,
                "{speed} {step}: {}",
                scene.position(id)
            );
            assert_eq!(scene.agent(id).velocity(), Vec3::ZERO);
            assert_eq!(scene.events_of(id), [EventKind::Arrived]);
        }
    }
}

#[test]
fn steps_of_no_length_and_of_years_are_safe() {
    let mut scene = Scene::on(floor(20, 20));
    let id = scene.send(at(3.0, 3.0), at(17.0, 3.0));
    [0.0, 1e-30].into_iter().for_each(|seconds| scene.step_by(seconds));
    assert_eq!(scene.position(id), at(3.0, 3.0));
    scene.step_by(1e9);
    assert_eq!(scene.events_of(id), [EventKind::Arrived]);
}

#[test]
fn an_agent_stops_at_its_arrival_distance() {
    let mut settings = AgentSettings::default();
    settings.arrival_distance = 5.0;
    let mut scene = Scene::on(floor(30, 10));
    let id = scene.send_with(at(3.0, 5.0), at(25.0, 5.0), settings);
    scene.run(8.0);
    assert!((20.0..21.0).contains(&scene.position(id).x), "{}", scene.position(id));
    assert_eq!(scene.agent(id).state(), State::Arrived);
}

/// Once the first has arrived, all must be at rest within 10 s, and stay so.
fn assert_settles(scene: &mut Scene, goal: Vec3, within: f32) {
    scene.run_until(15.0, |scene| !scene.events.is_empty());
    scene.run(10.0);
    let positions = scene.positions();
    scene.run(3.0);
    assert!(scene.all_arrived());
    assert_eq!(scene.positions(), positions);
    let furthest = positions.iter().map(|point| point.distance(goal)).fold(0.0, f32::max);
    assert!(furthest < within && scene.deepest < 0.1, "{furthest} {}", scene.deepest);
}

#[test]
fn twenty_settle_round_an_immovable_agent_without_moving_it() {
    let (mut scene, centre) = (Scene::on(floor(30, 30)), at(15.0, 15.0));
    let post = scene.add(centre, immovable());
    for index in 0..20 {
        scene.send(round(centre, 12.0, index as f32 / 20.0), centre);
    }
    assert_settles(&mut scene, centre, 5.0);
    assert_eq!(scene.position(post), centre);
}

#[test]
fn fifty_with_one_goal_settle_round_it() {
    let goal = at(30.0, 20.0);
    let ring = |index: u32| round(goal, 15.0, index as f32 / 50.0);
    let block = |index: u32| at(2.0 + 1.5 * (index / 10) as f32, 13.0 + 1.5 * (index % 10) as f32);
    for start in [&ring as &dyn Fn(u32) -> Vec3, &block] {
        let mut scene = Scene::on(floor(50, 40));
        for index in 0..50 {
            scene.send(start(index), goal);
        }
        // Fifty packed tight would reach 4.5 m.
        assert_settles(&mut scene, goal, 8.5);
        assert_eq!(scene.events.len(), 50);
    }
}

#[test]
fn an_arrived_agent_makes_way_and_goes_back() {
    let passage = [10.0, 20.0, 4.9, 5.1, 0.0, 0.0];
    let mut scene = Scene::on(slabs(&[
        [0.0, 10.0, 0.0, 10.0, 0.0, 0.0],
        passage,
        [20.0, 30.0, 0.0, 10.0, 0.0, 0.0],
    ]));
    let guard = scene.send(at(12.0, 5.0), at(14.0, 5.0));
    scene.arrive_within(3.0);
    scene.send(at(3.0, 5.0), at(28.0, 8.0));
    scene.arrive_within(20.0);
    scene.run(6.0);
    assert!(scene.position(guard).distance(at(14.0, 5.0)) < 0.2, "{}", scene.position(guard));
    assert_eq!(scene.events_of(guard), [EventKind::Arrived]);
}

#[test]
fn a_deck_is_left_by_its_ramp_after_a_target_that_moves_below() {
    let ground = [[0.0, 60.0, 0.0, 20.0, 0.0, 0.0], [60.0, 70.0, 0.0, 30.0, 0.0, 0.0]];
    let (deck, ramp) = ([[0.0, 50.0, 0.0, 30.0, 4.0, 4.0]], [[50.0, 60.0, 22.0, 30.0, 4.0, 0.0]]);
    let mut scene = Scene::on(slabs(&[&ground[..], &deck, &ramp].concat()));
    let start =
        |index: u32| Vec3::new(6.0 + 1.5 * (index / 6) as f32, 4.0, 6.0 + 1.5 * (index % 6) as f32);
    let ids: Vec<_> =
        (0..30).map(|index| scene.add(start(index), AgentSettings::default())).collect();
    let ideal = (start(0).distance(Vec3::new(50.0, 4.0, 22.0)) + 10.0) / 3.5;
    scene.run_until(1.5 * ideal, |scene| {
        let mover = round(at(10.0, 10.0), 6.0, scene.seconds / 12.0);
        ids.iter().for_each(|&id| scene.crowd.go_to(id, mover).unwrap());
        scene.positions().iter().all(|point| point.y < 0.01)
    });
}

#[test]
fn costly_ground_is_walked_round_by_those_who_mind_it() {
    let is_swamp = |x: f32, z: f32| (14.0..26.0).contains(&x) && z < 16.0;
    let mut scene =
        Scene::on(floor_where(40, 20, |x, z| Some(u8::from(is_swamp(x as f32, z as f32)))));
    let mut filter = AreaFilter::default();
    filter.set_cost(1, 100.0).unwrap();
    let mut careful = AgentSettings::default();
    careful.filter = Some(scene.crowd.add_filter(filter));

    let steps_in_swamp = [careful, AgentSettings::default()].map(|settings| {
        let mut scene = scene.clone();
        let id = scene.send_with(at(2.0, 8.0), at(38.0, 8.0), settings);
        scene.trail(id, 14.0).iter().filter(|point| is_swamp(point.x, point.z + 0.1)).count()
    });
    assert!(steps_in_swamp[0] == 0 && steps_in_swamp[1] > 90, "{steps_in_swamp:?}");
}

#[test]
fn an_unreachable_target_is_reported_once_and_approached() {
    let mut scene = Scene::on(rooms(&[]));
    let walled_off = scene.send(at(5.0, 5.0), at(40.0, 5.0));
    let nowhere = scene.send(at(5.0, 20.0), at(500.0, 25.0));
    scene.run(12.0);
    assert!(scene.position(walled_off).distance(at(28.0, 5.0)) < 0.2);
    assert!(scene.position(nowhere).distance(at(28.0, 25.0)) < 0.2);
    for id in [walled_off, nowhere] {
        assert_eq!(
            (scene.agent(id).state(), scene.events_of(id)),
            (State::Unreachable, vec![EventKind::Unreachable])
        );
    }
    scene.crowd.go_to(nowhere, at(23.0, 20.0)).unwrap();
    scene.run_until(4.0, |scene| scene.agent(nowhere).state() == State::Arrived);
}

#[test]
fn a_follower_keeps_up_through_a_door_and_notices_its_leader_leave() {
    let mut scene = Scene::on(rooms(&[14]));
    let player = scene.add(at(10.0, 15.0), AgentSettings::default().with_control(Control::Game));
    let dog = scene.add(at(3.0, 3.0), AgentSettings::default());
    scene.crowd.follow(dog, player).unwrap();
    scene.run_until(21.0, |scene| {
        scene.crowd.set_point(player, at(10.0 + 2.0 * scene.seconds, 15.0)).unwrap();
        assert!(scene.seconds < 10.0 || scene.position(dog).distance(scene.position(player)) < 3.0);
        scene.seconds > 20.0
    });
    scene.arrive_within(3.0);
    assert!((1.2..2.2).contains(&scene.position(dog).distance(scene.position(player))));

    scene.crowd.remove(player).unwrap();
    scene.step_by(STEP);
    assert_eq!(scene.events_of(dog).last(), Some(&EventKind::TargetLost));
    assert_eq!((scene.agent(dog).state(), scene.agent(dog).target()), (State::Idle, None));
}
