//! Crossing wide links abreast.

use crowd::EventKind::{Arrived, LinkFinished, LinkStarted};
use crowd::{AgentSettings, Crowd, LinkSettings, Vec3};
use detour::{Link, LinkId, Override};

use crate::scene::{STEP, Scene, at, rooms};

/// Two rooms, and a link over the wall between them from one z to another.
fn low_wall([first, last]: [f32; 2]) -> (Scene, LinkId) {
    let mut mesh = rooms(&[]);
    let edge = |x| [at(x, first), at(x, last)];
    let link = mesh.add_link(Link::wide(edge(28.0), edge(32.0))).unwrap();
    (Scene::on(mesh), link)
}

/// Sends a block of 24 from one corner to the same corner of the other room.
fn send_block(scene: &mut Scene, settings: impl Fn(usize) -> AgentSettings) {
    for index in 0..24 {
        let (x, z) = (6.0 + 2.5 * (index / 4) as f32, 2.0 + 2.5 * (index % 4) as f32);
        scene.send_with(at(x, z), at(x + 36.0, z), settings(index));
    }
}

fn on_link(scene: &Scene) -> Vec<Vec3> {
    scene.crowd.agents().filter(|agent| agent.link().is_some()).map(|agent| agent.point()).collect()
}

/// Runs until all have arrived, and gives the most that were on the link at once.
#[track_caller]
fn most_at_once(scene: &mut Scene, limit: f32) -> usize {
    let mut most = 0;
    scene.run_until(limit, |scene| {
        most = most.max(on_link(scene).len());
        scene.all_arrived()
    });
    most
}

#[test]
fn a_rank_crosses_abreast_without_turning_aside() {
    let (mut scene, _) = low_wall([0.0, 30.0]);
    let zs = [3.0, 5.0, 7.0, 9.5, 11.0, 14.0, 20.0, 27.0];
    let ids = zs.map(|z| scene.send(at(20.0, z), at(40.0, z)));
    scene.run(3.0);
    assert_eq!(on_link(&scene).len(), 8);
    assert!(on_link(&scene).iter().zip(zs).all(|(point, z)| (point.z - z).abs() < 0.1));
    scene.arrive_within(4.0);
    ids.iter()
        .for_each(|&id| assert_eq!(scene.events_of(id), [LinkStarted, LinkFinished, Arrived]));
}

#[test]
fn agents_whose_shortest_ways_meet_spread_along_it() {
    // All would cross at z = 14, as they must by a link between points.
    let ((mut wide, _), (mut narrow, link)) = (low_wall([14.0, 28.0]), low_wall([14.0, 28.0]));
    narrow.mesh.set_link(link, Link::new(at(28.0, 14.0), at(32.0, 14.0))).unwrap();
    let [abreast, in_file] = [&mut wide, &mut narrow].map(|scene| {
        send_block(scene, |_| AgentSettings::default());
        most_at_once(scene, 60.0)
    });
    assert!(abreast >= 2 * in_file, "{abreast} against {in_file}");
    assert!(wide.seconds < 0.8 * narrow.seconds, "{} against {}", wide.seconds, narrow.seconds);
    assert!(wide.deepest < 0.2, "{}", wide.deepest);
}

#[test]
fn streams_of_several_sizes_cross_both_ways_at_once() {
    let (mut scene, _) = low_wall([6.0, 24.0]);
    for index in 0..16 {
        let (x, z) = (10.0 + 3.0 * (index / 4) as f32, 10.0 + 3.0 * (index % 4) as f32);
        let mut settings = AgentSettings::default();
        (settings.radius, settings.oversized) = ([0.4, 0.6, 1.0][index % 3], true);
        scene.send_with(at(x, z), at(x + 36.0, z), settings);
        scene.send_with(at(60.0 - x, z), at(24.0 - x, z), settings);
    }
    let mut is_shared = false;
    scene.run_until(45.0, |scene| {
        let ways = || scene.crowd.agents().filter_map(|agent| agent.link());
        is_shared |= ways().any(|way| way.exit.x > 30.0) && ways().any(|way| way.exit.x < 30.0);
        scene.all_arrived()
    });
    assert!(is_shared && scene.deepest < 0.25, "{is_shared} {}", scene.deepest);
}

#[test]
fn the_capacity_is_that_of_the_whole_link() {
    let (mut scene, link) = low_wall([0.0, 30.0]);
    scene
        .crowd
        .set_link_settings(&scene.mesh, link, LinkSettings::default().with_capacity(3))
        .unwrap();
    send_block(&mut scene, |_| AgentSettings::default());
    assert_eq!(most_at_once(&mut scene, 45.0), 3);
}

#[test]
fn agents_keep_to_what_an_edit_leaves_of_it() {
    let (mut scene, _) = low_wall([0.0, 30.0]);
    let mut curved = AgentSettings::default();
    curved.corner_radius = 1.0;
    send_block(&mut scene, |index| if index % 2 == 0 { curved } else { AgentSettings::default() });
    scene.run(1.0);
    scene
        .mesh
        .add_override(Override::new([32.5, -1.0, 0.0], [33.5, 1.0, 15.5]).with_flags(0))
        .unwrap();
    scene.run_until(35.0, |scene| {
        assert!(
            scene.crowd.agents().filter_map(|agent| agent.link()).all(|way| way.exit.z > 15.99)
        );
        scene.all_arrived()
    });
}

#[test]
fn a_crowd_that_is_saved_while_it_crosses_goes_on_alike() {
    let (mut scene, _) = low_wall([14.0, 28.0]);
    send_block(&mut scene, |_| AgentSettings::default());
    scene.run_until(10.0, |scene| on_link(scene).len() > 3);
    let saved = bincode::serialize(&scene.crowd.to_saved()).unwrap();
    let mut restored = Scene {
        crowd: Crowd::from_saved(bincode::deserialize(&saved).unwrap()).unwrap(),
        mesh: detour::NavMesh::from_bytes(&scene.mesh.to_snapshot()).unwrap(),
        ..scene.clone()
    };
    for _ in 0..300 {
        scene.step_by(STEP);
        restored.step_by(STEP);
        assert_eq!(scene.positions(), restored.positions());
    }
}

#[test]
fn a_formation_crosses_abreast_and_forms_again() {
    let (mut scene, _) = low_wall([0.0, 30.0]);
    let ids = [9.0, 11.0, 13.0, 15.0, 17.0, 19.0]
        .map(|z| scene.add(at(15.0, z), AgentSettings::default()));
    scene.crowd.go_together(&ids, at(48.0, 14.0), &crowd::Formation::line()).unwrap();
    let most = most_at_once(&mut scene, 25.0);
    assert!(most >= 5, "{most}");
    assert!(scene.positions().iter().all(|point| (point.x - 48.0).abs() < 0.5));
}
