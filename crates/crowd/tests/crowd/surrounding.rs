//! Groups that stand round a body.

use crowd::{AgentId, AgentSettings, Control, EventKind, State, Vec3};
use detour::NavMesh;

use crate::formations::{in_place, muster};
use crate::scene::{STEP, Scene, at, floor, floor_where, immovable};

/// A body of radius 3, round which 18 of radius 0.6 fit: 180° / asin(0.6 / 3.6) is 18.8.
fn siege(mesh: NavMesh, point: Vec3, count: u32) -> (Scene, Vec<AgentId>, AgentId) {
    let mut scene = Scene::on(mesh);
    let mut settings = immovable().with_size(3.0, 2.0).with_control(Control::Game);
    settings.oversized = true;
    let body = scene.add(point, settings);
    let ids = muster(&mut scene, at(4.0, 15.0), 6, count);
    scene.crowd.surround(&ids, body).unwrap();
    (scene, ids, body)
}

/// Those within half a radius of touching the body.
fn beside(scene: &Scene, ids: &[AgentId], body: AgentId) -> Vec<AgentId> {
    let is_beside = |&id: &AgentId| {
        let reach = scene.agent(body).settings().radius + 1.5 * scene.agent(id).settings().radius;
        scene.position(id).distance(scene.position(body)) < reach
    };
    ids.iter().copied().filter(is_beside).collect()
}

#[test]
fn thirty_fill_all_eighteen_places_and_the_rest_wait_behind() {
    let (mut scene, ids, body) = siege(floor(70, 40), at(50.0, 20.0), 30);
    scene.arrive_within(25.0);
    scene.run(3.0);
    let first = beside(&scene, &ids, body);
    assert_eq!((first.len(), in_place(&scene, &ids)), (18, 1.0));
    assert!(ids.iter().filter(|id| !first.contains(id)).all(|&id| scene.position(id).x < 51.0));
    assert_eq!(scene.crowd.paths_found(), 1);
}

#[test]
fn four_take_four_sides() {
    let (mut scene, ids, body) = siege(floor(70, 40), at(50.0, 18.0), 4);
    scene.arrive_within(20.0);
    assert_eq!(beside(&scene, &ids, body).len(), 4);
    let middle = ids.iter().map(|&id| scene.position(id)).sum::<Vec3>() / 4.0;
    assert!(middle.distance(scene.position(body)) < 0.2);
    scene.run(1.0);
    let inwards = |id| (scene.position(body) - scene.position(id)).normalize();
    assert!(ids.iter().all(|&id| scene.agent(id).heading().unwrap().dot(inwards(id)) > 0.99));
}

#[test]
fn one_who_waits_steps_into_a_place_that_comes_free() {
    let (mut scene, mut ids, body) = siege(floor(70, 40), at(30.0, 20.0), 24);
    scene.arrive_within(20.0);
    scene.run(2.0);
    let mut first = beside(&scene, &ids, body);
    first.sort_by(|&a, &b| scene.position(a).x.total_cmp(&scene.position(b).x));
    for gone in [first.remove(17), first.remove(0)] {
        scene.crowd.remove(gone);
        ids.retain(|&id| id != gone);
    }
    let places: Vec<_> = first.iter().map(|&id| scene.agent(id).place()).collect();
    scene.run(10.0);
    assert_eq!(beside(&scene, &ids, body).len(), 18);
    assert!(first.iter().map(|&id| scene.agent(id).place()).eq(places), "the others stay");
}

#[test]
fn a_body_against_a_wall_is_surrounded_on_its_own_side() {
    // Half the ring is ground: 9 places, or 10 with both ends on the edge.
    let mesh = floor_where(70, 40, |x, z| (x != 40 || z < 2).then_some(0));
    let (mut scene, ids, body) = siege(mesh, at(40.0, 20.0), 20);
    scene.arrive_within(25.0);
    scene.run(3.0);
    assert!((9..=10).contains(&beside(&scene, &ids, body).len()));
    assert!(scene.positions().iter().all(|point| point.x <= 40.0));
}

#[test]
fn a_building_with_no_ground_under_it_is_surrounded() {
    let mesh =
        floor_where(70, 40, |x, z| (!(38..42).contains(&x) || !(18..22).contains(&z)).then_some(0));
    let (mut scene, ids, body) = siege(mesh, at(40.0, 20.0), 18);
    scene.arrive_within(25.0);
    scene.run(3.0);
    assert_eq!(beside(&scene, &ids, body).len(), 18);
}

#[test]
fn those_sent_later_and_of_other_sizes_share_the_rings() {
    let (mut scene, mut ids, body) = siege(floor(70, 40), at(35.0, 20.0), 6);
    scene.run(2.0);
    let mut large = AgentSettings::default().with_size(1.2, 2.0);
    large.oversized = true;
    for z in [8.0, 14.0, 20.0, 26.0, 32.0] {
        for (x, settings) in [(60.0, large), (64.0, AgentSettings::default())] {
            ids.push(scene.add(at(x, z), settings));
            scene.crowd.surround(&ids[ids.len() - 1..], body).unwrap();
        }
        scene.run(0.5);
    }
    scene.arrive_within(25.0);
    scene.run(3.0);
    assert_eq!(in_place(&scene, &ids), 1.0);
    assert!(scene.overlap() < 0.03 && beside(&scene, &ids, body).len() >= 12);
}

#[test]
fn the_ring_follows_a_body_that_moves_and_ends_with_it() {
    let (mut scene, ids, body) = siege(floor(90, 40), at(25.0, 20.0), 12);
    for step in 0..600 {
        scene.crowd.set_point(body, at(25.0 + 2.0 * STEP * step as f32, 20.0)).unwrap();
        scene.crowd.surround(&ids, body).unwrap();
        scene.step_by(STEP);
    }
    assert!(ids.iter().all(|&id| scene.position(id).distance(scene.position(body)) < 8.0));
    scene.run(8.0);
    assert_eq!(beside(&scene, &ids, body).len(), 12);
    scene.crowd.remove(body);
    scene.run(0.3);
    for id in ids {
        assert_eq!((scene.agent(id).state(), scene.agent(id).place()), (State::Idle, None));
        assert_eq!(scene.events_of(id).last(), Some(&EventKind::TargetLost));
    }
}

#[test]
fn an_idle_agent_is_surrounded_and_not_driven_off() {
    let mut scene = Scene::on(floor(50, 40));
    let body = scene.add(at(30.0, 20.0), AgentSettings::default());
    let ids = muster(&mut scene, at(4.0, 15.0), 6, 18);
    scene.crowd.surround(&ids, body).unwrap();
    scene.arrive_within(25.0);
    scene.run(3.0);
    assert!(scene.position(body).distance(at(30.0, 20.0)) < 1.0, "{}", scene.position(body));
    assert_eq!(beside(&scene, &ids, body).len(), 6);
}
