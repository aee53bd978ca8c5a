//! An order is carried out as far as it can be, and has one outcome.

use crowd::EventKind::{Arrived, Unloaded, Unreachable};
use crowd::{AgentSettings, Crowd, State, Vec3};
use detour::{Filter, Polygon, TileKey};

use crate::scene::{STEP, Scene, at, floor, floor_where, immovable, rooms, round, slabs};

#[test]
fn an_order_into_a_building_or_off_the_mesh_ends_as_near_as_it_can() {
    let mesh = floor_where(40, 30, |x, z| {
        (!((16..24).contains(&x) && (10..20).contains(&z))).then_some(0)
    });
    for (goal, end) in [(at(19.5, 15.0), at(16.0, 15.0)), (at(43.0, 5.0), at(40.0, 5.0))] {
        let mut scene = Scene::on(mesh.clone());
        let id = scene.send(at(3.0, 5.0), goal);
        scene.run(13.0);
        assert!(scene.position(id).distance(end) < 0.2, "{}", scene.position(id));
        assert_eq!(scene.events_of(id), [Unreachable]);
    }
}

#[test]
fn an_order_to_unloaded_ground_goes_on_as_tiles_come() {
    let mut scene = Scene::on(floor(50, 10));
    let tiles = [2, 3, 4].map(|x| scene.mesh.remove_tile(TileKey::new(x, 0, 0)).unwrap());
    scene.mesh.set_streamed(true);
    let id = scene.send(at(3.0, 5.0), at(45.0, 5.0));
    for (tile, edge) in tiles.into_iter().zip([20.0, 30.0, 40.0]) {
        scene.run(6.0);
        assert_eq!(scene.agent(id).state(), State::Unloaded);
        assert!(scene.position(id).distance(at(edge, 5.0)) < 0.2, "{}", scene.position(id));
        scene.mesh.insert_tile(tile).unwrap();
    }
    scene.arrive_within(3.0);
    assert_eq!(scene.events_of(id), [Unloaded, Arrived]);
}

#[test]
fn each_order_has_its_outcome_even_if_that_is_the_last_ones_again() {
    let mut scene = Scene::on(rooms(&[]));
    let id = scene.add(at(5.0, 5.0), AgentSettings::default());
    let orders = [
        (40.0, Unreachable),
        (50.0, Unreachable),
        (50.5, Unreachable),
        (50.5, Unreachable),
        (26.0, Arrived),
        (26.0, Arrived),
        (26.05, Arrived),
        (25.0, Arrived),
    ];
    for (x, outcome) in orders {
        scene.events.clear();
        scene.crowd.go_to(id, at(x, 5.0)).unwrap();
        scene.run(3.0);
        assert_eq!(scene.events_of(id), [outcome], "{x}");
    }
}

#[test]
fn an_order_repeated_in_each_frame_takes_one_search_and_has_one_outcome() {
    for (goal, outcome) in [(at(20.0, 5.0), Arrived), (at(40.0, 5.0), Unreachable)] {
        let mut scene = Scene::on(rooms(&[]));
        let id = scene.add(at(5.0, 5.0), AgentSettings::default());
        for _ in 0..300 {
            scene.crowd.go_to(id, goal).unwrap();
            scene.step_by(STEP);
        }
        assert_eq!((scene.crowd.paths_found(), scene.events_of(id)), (1, vec![outcome]));
    }
}

#[test]
fn agents_with_places_of_their_own_end_there() {
    let (mut ring, centre) = (Scene::on(floor(40, 40)), at(20.0, 20.0));
    let mut large = immovable().with_size(2.0, 2.0);
    large.oversized = true;
    ring.add(centre, large);
    for index in 0..8 {
        ring.send(at(4.0, 14.0 + 1.5 * index as f32), round(centre, 2.7, index as f32 * 3.0 / 8.0));
    }
    let mut swap = Scene::on(floor(40, 40));
    for index in 0..15 {
        let (x, z) = (10.0 + 1.4 * (index / 5) as f32, 17.0 + 1.4 * (index % 5) as f32);
        swap.send(at(x, z), at(x + 15.0, z));
        swap.send(at(x + 15.0, z), at(x, z));
    }
    for mut scene in [ring, swap] {
        scene.arrive_within(25.0);
        scene.run(8.0);
        for agent in scene.crowd.agents() {
            let Some(crowd::Target::Point(place)) = agent.target() else { continue };
            assert!(agent.point().distance(place) < 0.21, "{} is not at {place}", agent.point());
            assert_eq!(
                (agent.velocity(), scene.events_of(agent.id())),
                (Vec3::ZERO, vec![Arrived])
            );
        }
    }
}

#[test]
fn two_whose_places_are_along_a_wall_do_not_drive_each_other_off_for_ever() {
    for gap in [0.0, 0.03, 0.1, 0.2] {
        for z in [gap, 10.0 - gap] {
            let mut scene = Scene::on(floor(30, 10));
            let places = [at(14.0, z), at(17.0, z)];
            scene.send(at(13.0, z), places[0]);
            scene.send(at(3.0, z), places[1]);
            scene.run(20.0);
            for (agent, place) in scene.crowd.agents().zip(places) {
                assert!(
                    agent.point().distance(place) < 0.21 && agent.velocity() == Vec3::ZERO,
                    "{z}"
                );
            }
        }
    }
}

#[test]
fn leeway_says_how_far_an_agent_may_stay_pushed_off() {
    let offsets = [0.1, 5.0].map(|leeway| {
        let (mut scene, mut settings) = (Scene::on(floor(30, 10)), AgentSettings::default());
        settings.leeway = leeway;
        let guard = scene.send_with(at(14.0, 5.0), at(15.0, 5.0), settings);
        scene.send(at(3.0, 5.0), at(28.0, 5.0));
        scene.run(10.0);
        scene.position(guard).distance(at(15.0, 5.0))
    });
    assert!(offsets[0] < 0.21 && offsets[1] > 0.8, "{offsets:?}");
}

#[test]
fn two_whose_places_overlap_come_to_rest() {
    let mut scene = Scene::on(floor(30, 10));
    scene.send(at(5.0, 5.0), at(15.0, 5.0));
    scene.send(at(28.0, 5.0), at(15.8, 5.0));
    scene.run(12.0);
    let positions = scene.positions();
    scene.run(3.0);
    assert!(scene.all_arrived() && scene.positions() == positions);
}

#[test]
fn a_large_crowd_packs_round_its_goal() {
    let (mut scene, goal) = (Scene::on(floor(80, 60)), at(55.0, 30.0));
    for index in 0..150 {
        scene.send(at(2.0 + 1.5 * (index / 6) as f32, 26.0 + 1.5 * (index % 6) as f32), goal);
    }
    scene.arrive_within(45.0);
    let furthest = scene.positions().iter().map(|point| point.distance(goal)).fold(0.0, f32::max);
    assert!(furthest < 1.4 * 0.6 * (150.0f32 / 0.9).sqrt(), "{furthest}");
}

#[test]
fn a_slow_agent_arrives_far_from_the_origin_at_a_high_frame_rate() {
    for (far, rate) in [(1e5, 240), (5e5, 144)] {
        let mesh = slabs(&[[far, far + 16.0, far, far + 16.0, 0.0, 0.0]]);
        let (mut crowd, goal) = (Crowd::default(), at(far + 9.0, far + 3.0));
        let id = crowd
            .add(&mesh, at(far + 2.0, far + 2.0), AgentSettings::default().with_speed(1.4))
            .unwrap();
        crowd.go_to(id, goal).unwrap();
        (0..6 * rate).for_each(|_| crowd.step(&mesh, 1.0 / rate as f32).unwrap());
        let agent = crowd.agent(id).unwrap();
        assert!(
            agent.state() == State::Arrived && agent.point().distance(goal) < 0.15,
            "{agent:?}"
        );
    }
}

struct NorthOf(f32);

impl Filter for NorthOf {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        let centre = polygon.centre().point;
        !(28.0..32.0).contains(&centre.x) || centre.z > self.0
    }
}

#[test]
fn a_filter_of_the_games_own_type_is_obeyed_and_handed_in_again_after_a_restore() {
    let mut scene = Scene::on(rooms(&[4, 24]));
    let filter = scene.crowd.add_custom_filter(NorthOf(10.0));
    let id =
        scene.send_with(at(20.0, 5.0), at(40.0, 5.0), AgentSettings::default().with_filter(filter));
    scene.run(1.0);
    let mut restored =
        Scene { crowd: Crowd::from_saved(scene.crowd.to_saved()).unwrap(), ..scene.clone() };
    assert_eq!(restored.crowd.step(&scene.mesh, STEP).unwrap_err().code(), "missing_filter");
    restored.crowd.set_custom_filter(filter, NorthOf(10.0)).unwrap();
    let trail = scene.trail(id, 16.0);
    assert!(trail.iter().any(|point| point.z >= 24.0));
    assert_eq!((restored.trail(id, 16.0), restored.crowd.paths_found()), (trail, 1));
}

#[test]
fn the_same_order_again_goes_the_rest_of_the_way_once_a_building_has_gone() {
    let (mut scene, goal) = (Scene::on(floor(30, 10)), at(15.0, 5.0));
    let building = detour::Override::new([14.5, -1.0, 4.5], [15.5, 1.0, 5.5]).with_flags(0);
    let building = scene.mesh.add_override(building).unwrap();
    let id = scene.send(at(5.0, 5.0), goal);
    scene.arrive_within(10.0);
    scene.mesh.remove_override(building).unwrap();
    scene.run(1.0);
    assert!(scene.position(id).distance(goal) > 0.9);
    scene.crowd.go_to(id, goal).unwrap();
    scene.run(4.0);
    assert!(scene.position(id).distance(goal) <= 0.1);
    assert_eq!(scene.events_of(id), [Arrived, Arrived]);
}
