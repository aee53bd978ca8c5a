//! Narrow stretches, which agents take in turns.

use crowd::{AgentSettings, EventKind};
use detour::NavMesh;

use crate::scene::{Scene, at, slabs};

fn flat(rectangles: &[[f32; 4]]) -> NavMesh {
    slabs(
        &rectangles.iter().map(|&[x0, x1, z0, z1]| [x0, x1, z0, z1, 0.0, 0.0]).collect::<Vec<_>>(),
    )
}

/// Two yards, and 40 m of single file between them along z = 10.
fn corridor() -> NavMesh {
    flat(&[[0.0, 20.0, 0.0, 20.0], [20.0, 60.0, 9.8, 10.2], [60.0, 80.0, 0.0, 20.0]])
}

fn assert_in_their_places(scene: &Scene) {
    for agent in scene.crowd.agents() {
        let Some(crowd::Target::Point(place)) = agent.target() else { continue };
        assert!(agent.point().distance(place) < 0.25, "{} is not at {place}", agent.point());
    }
}

#[test]
fn one_of_two_waits_outside_a_corridor_and_neither_turns_back() {
    let mut scene = Scene::on(corridor());
    let ids = [scene.send(at(10.0, 10.0), at(75.0, 5.0)), scene.send(at(71.0, 10.0), at(5.0, 5.0))];
    // 66 m each, and the second waits while the first walks 50.
    scene.run_until(36.0, |scene| {
        let inside = ids.iter().filter(|&&id| (20.0..60.0).contains(&scene.position(id).x));
        assert!(inside.count() < 2);
        scene.all_arrived()
    });
    ids.into_iter().for_each(|id| assert_eq!(scene.events_of(id), [EventKind::Arrived]));
}

#[test]
fn of_two_that_start_inside_one_backs_out() {
    let mut scene = Scene::on(corridor());
    scene.send(at(35.0, 10.0), at(75.0, 5.0));
    scene.send(at(45.0, 10.0), at(5.0, 5.0));
    scene.arrive_within(32.0);
}

#[test]
fn an_endless_stream_lets_one_through_the_other_way() {
    let mut scene = Scene::on(corridor());
    let mut next = 0.0;
    scene.send(at(15.0, 10.0), at(75.0, 3.0));
    let lone = scene.send(at(72.0, 16.0), at(3.0, 18.0));
    scene.run_until(50.0, |scene| {
        if scene.seconds >= next {
            scene.send(at(2.0, 10.0), at(75.0, 3.0));
            next += 2.0;
        }
        scene.position(lone).x < 20.0
    });
}

#[test]
fn forty_pass_both_ways_round_a_switchback() {
    let mut scene = Scene::on(flat(&[
        [-12.0, 0.6, -12.0, 0.0],
        [0.0, 0.6, 0.0, 5.0],
        [0.0, 1.8, 5.0, 5.6],
        [1.2, 1.8, 0.0, 5.0],
        [1.2, 14.0, -12.0, 0.0],
    ]));
    let small = AgentSettings::default().with_size(0.2, 2.0).with_speed(1.4);
    for index in 0..20 {
        let (x, z) = (4.0 + (index % 5) as f32, -3.0 - (index / 5) as f32);
        scene.send_with(at(-x, z), at(x + 2.0, z - 4.0), small);
        scene.send_with(at(x + 2.0, z), at(-x, z - 4.0), small);
    }
    scene.arrive_within(80.0);
    assert!(scene.deepest < 0.18, "{}", scene.deepest);
}

#[test]
fn a_dead_end_is_filled_in_any_order() {
    let mut scene = Scene::on(flat(&[[0.0, 20.0, 0.0, 20.0], [20.0, 36.0, 9.8, 10.2]]));
    for place in [23.0, 31.0, 27.0, 35.0] {
        scene.send(at(5.0, 10.0), at(place, 10.0));
        scene.arrive_within(40.0);
    }
    scene.run(60.0);
    assert_in_their_places(&scene);
}

#[test]
fn two_change_places_inside_a_corridor() {
    let mut scene = Scene::on(corridor());
    scene.send(at(24.0, 10.0), at(32.0, 10.0));
    scene.send(at(32.0, 10.0), at(24.0, 10.0));
    scene.arrive_within(30.0);
    scene.run(20.0);
    assert_in_their_places(&scene);
}

#[test]
fn idle_agents_leave_a_corridor_for_one_who_passes() {
    let mut scene = Scene::on(corridor());
    for x in [30.0, 40.0, 41.5, 55.0] {
        scene.add(at(x, 10.0), AgentSettings::default());
    }
    scene.send(at(10.0, 10.0), at(75.0, 10.0));
    scene.arrive_within(26.0);
}

#[test]
fn a_room_between_two_corridors_does_not_fill_up_for_good() {
    let mut scene = Scene::on(flat(&[
        [0.0, 20.0, 0.0, 20.0],
        [20.0, 28.0, 9.8, 10.2],
        [28.0, 34.0, 7.5, 12.5],
        [34.0, 42.0, 9.8, 10.2],
        [42.0, 62.0, 0.0, 20.0],
    ]));
    for index in 0..24 {
        let (x, z) = (2.0 + 2.0 * (index / 8) as f32, 3.0 + 2.0 * (index % 8) as f32);
        scene.send(at(x + 8.0, z), at(62.0 - x, z));
        scene.send(at(54.0 - x, z), at(x, z));
    }
    scene.arrive_within(180.0);
}
