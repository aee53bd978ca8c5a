//! Agents in each other's way.

use crowd::{AgentSettings, Crowd, EventKind, State, Vec3};

use crate::scene::{
    STEP, Scene, at, counterflow, floor, floor_where, immovable, rooms, round, slabs,
};

fn furthest_from(trail: &[Vec3], z: f32) -> f32 {
    trail.iter().map(|point| (point.z - z).abs()).fold(0.0, f32::max)
}

#[test]
fn two_that_meet_exactly_head_on_each_keep_right() {
    let mut scene = Scene::on(floor(30, 10));
    let eastward = scene.send(at(5.0, 5.0), at(25.0, 5.0));
    let westward = scene.send(at(25.0, 5.0), at(5.0, 5.0));
    scene.run_until(4.0, |scene| scene.position(eastward).x >= scene.position(westward).x);
    assert!(scene.position(eastward).z > 5.5 && scene.position(westward).z < 4.5);
    scene.arrive_within(3.5);
    assert_eq!(scene.deepest, 0.0);
}

#[test]
fn sixteen_swap_across_a_circle() {
    let mut scene = Scene::on(floor(30, 30));
    for index in 0..16 {
        let turns = index as f32 / 16.0;
        scene.send(round(at(15.0, 15.0), 10.0, turns), round(at(15.0, 15.0), 10.0, turns + 0.5));
    }
    scene.arrive_within(12.0);
    assert!(scene.deepest < 0.1);
}

#[test]
fn opposing_streams_take_turns_at_a_door() {
    let mut scene = counterflow(30);
    scene.arrive_within(60.0);
    assert!(scene.deepest < 0.1);
}

#[test]
fn one_side_backs_out_of_a_passage_too_narrow_for_two() {
    let passage = [10.0, 20.0, 4.9, 5.1, 0.0, 0.0];
    let mut scene = Scene::on(slabs(&[
        [0.0, 10.0, 0.0, 10.0, 0.0, 0.0],
        passage,
        [20.0, 30.0, 0.0, 10.0, 0.0, 0.0],
    ]));
    for z in [2.0, 5.0, 8.0] {
        scene.send(at(3.0, z), at(27.0, z));
        scene.send(at(27.0, z), at(3.0, z));
    }
    scene.arrive_within(40.0);
    assert!(scene.deepest < 0.1);
}

#[test]
fn a_parked_row_is_passed_whether_or_not_it_makes_way() {
    for settings in [immovable(), AgentSettings::default()] {
        for z in [15.0, 15.6, 13.1] {
            let mut scene = Scene::on(floor(30, 30));
            for place in -3..=3 {
                scene.add(at(15.0, 15.0 + 1.2 * place as f32), settings);
            }
            let walker = scene.send(at(5.0, z), at(25.0, z));
            scene.arrive_within(12.0);
            assert_eq!(scene.events_of(walker), [EventKind::Arrived]);
            assert!(scene.deepest < 0.1);
        }
    }
}

#[test]
fn a_parked_row_against_a_wall_is_passed_at_its_open_end() {
    let mut scene = Scene::on(floor(30, 20));
    for place in 0..7 {
        scene.add(at(15.0, 0.5 + 1.2 * place as f32), immovable());
    }
    scene.send(at(5.0, 2.0), at(25.0, 2.0));
    scene.arrive_within(20.0);
}

fn plug(scene: &mut Scene, z: f32) -> Vec<crowd::AgentId> {
    let places = [
        (28.6, -0.6),
        (28.6, 0.6),
        (29.65, 0.0),
        (30.7, -0.6),
        (30.7, 0.6),
        (31.75, 0.0),
        (27.55, 0.0),
    ];
    places.map(|(x, aside)| scene.add(at(x, z + aside), immovable())).to_vec()
}

#[test]
fn a_plugged_door_is_given_up_for_the_other() {
    let mut scene = Scene::on(rooms(&[8, 22]));
    plug(&mut scene, 9.0);
    let walker = scene.send(at(22.0, 9.0), at(38.0, 9.0));
    let trail = scene.trail(walker, 20.0);
    assert!(trail.iter().any(|point| point.z >= 22.0));
}

#[test]
fn an_agent_is_blocked_at_the_only_door_until_it_clears() {
    let mut scene = Scene::on(rooms(&[8]));
    let parked = plug(&mut scene, 9.0);
    let walker = scene.send(at(22.0, 9.0), at(38.0, 9.0));
    scene.run_until(20.0, |scene| scene.agent(walker).state() == State::Blocked);
    scene.run(20.0);
    assert_eq!(scene.agent(walker).state(), State::Blocked);

    parked.into_iter().for_each(|id| assert!(scene.crowd.remove(id).is_some()));
    scene.arrive_within(10.0);
    assert_eq!(scene.events_of(walker), [EventKind::Blocked, EventKind::Arrived]);
}

#[test]
fn fifty_at_one_point_spread_out() {
    let mut scene = Scene::on(floor(30, 30));
    for _ in 0..50 {
        scene.add(at(15.0, 15.0), AgentSettings::default());
    }
    scene.run(5.0);
    assert!(scene.overlap() * 1.2 < 0.05 * 0.6, "{}", scene.overlap());
    assert!(scene.positions().iter().all(|point| point.distance(at(15.0, 15.0)) < 8.0));
}

#[test]
fn storeys_ignore_each_other() {
    let mut scene =
        Scene::on(slabs(&[[0.0, 30.0, 0.0, 10.0, 0.0, 0.0], [0.0, 30.0, 0.0, 10.0, 2.5, 2.5]]));
    let below = scene.send(at(5.0, 5.0), at(25.0, 5.0));
    scene.send(Vec3::new(25.0, 2.5, 5.0), Vec3::new(5.0, 2.5, 5.0));
    assert_eq!(furthest_from(&scene.trail(below, 7.0), 5.0), 0.0);
}

#[test]
fn bodies_outside_an_agents_layers_are_walked_through() {
    let mut ghost = AgentSettings::default();
    (ghost.layers, ghost.avoids) = (2, 2);
    let mut living = AgentSettings::default();
    living.avoids = 1;
    let mut scene = Scene::on(floor(30, 10));
    let walker = scene.send_with(at(5.0, 5.0), at(25.0, 5.0), living);
    scene.send_with(at(25.0, 5.0), at(5.0, 5.0), ghost);
    assert!(furthest_from(&scene.trail(walker, 7.0), 5.0) < 1e-3);
    assert!(scene.deepest > 0.9);
}

#[test]
fn the_lower_priority_gives_way() {
    let mut king = AgentSettings::default();
    king.priority = 200;
    let mut scene = Scene::on(floor(30, 10));
    let high = scene.send_with(at(5.0, 5.0), at(25.0, 5.0), king);
    let low = scene.send(at(25.0, 5.0), at(5.0, 5.0));
    let swerves = [high, low].map(|id| furthest_from(&scene.clone().trail(id, 8.0), 5.0));
    assert!(swerves[0] < 0.35 && swerves[1] > 0.85, "{swerves:?}");
}

#[test]
fn agents_on_meshes_of_their_own_avoid_each_other() {
    let small = floor(30, 20);
    let large = floor_where(30, 20, |_, z| (4..16).contains(&z).then_some(0));
    let mut ogre = AgentSettings::default().with_size(2.0, 4.0);
    (ogre.mesh, ogre.oversized) = (1, true);
    let mut crowd = Crowd::default();
    let ids = [(&small, 5.0, AgentSettings::default()), (&large, 25.0, ogre)].map(
        |(mesh, x, settings)| {
            let id = crowd.add(mesh, at(x, 10.0), settings).unwrap();
            crowd.go_to(id, at(30.0 - x, 10.0)).unwrap();
            id
        },
    );
    assert!(matches!(crowd.step(&small, STEP), Err(crowd::Error::MissingMesh(1))));
    for _ in 0..270 {
        crowd.step_on(&[&small, &large], STEP).unwrap();
        let [a, b] = ids.map(|id| crowd.agent(id).unwrap().point());
        assert!(a.distance(b) > 0.95 * 2.6);
    }
    crowd.agents().for_each(|agent| assert_eq!(agent.state(), State::Arrived, "{agent:?}"));
}

#[test]
fn a_crush_of_mixed_sizes_and_speeds_never_overlaps_by_a_tenth() {
    let mut scene = Scene::on(floor(40, 40));
    for index in 0..60 {
        let radius = [0.15, 0.3, 0.6, 1.5][index % 4];
        let mut settings =
            AgentSettings::default().with_size(radius, 2.0).with_speed([1.5, 4.0, 9.0][index % 3]);
        settings.oversized = true;
        let turns = index as f32 / 60.0;
        scene.send_with(
            round(at(20.0, 20.0), 19.0, turns),
            round(at(20.0, 20.0), 19.0, turns + 0.5),
            settings,
        );
    }
    scene.arrive_within(60.0);
    assert!(scene.deepest < 0.1, "{}", scene.deepest);
}
