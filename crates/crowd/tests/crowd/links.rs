//! Off-mesh links.

use crowd::EventKind::{Arrived, LinkCancelled, LinkFinished, LinkStarted, Unreachable};
use crowd::{AgentSettings, LinkSettings, State, Vec3};
use detour::{Link, LinkId, TileKey};

use crate::scene::{STEP, Scene, at, rooms};

fn bridged() -> (Scene, LinkId) {
    let mut mesh = rooms(&[]);
    let link = mesh.add_link(Link::new(at(27.0, 15.0), at(33.0, 15.0))).unwrap();
    (Scene::on(mesh), link)
}

#[test]
fn the_crowd_carries_a_queue_of_agents_across() {
    let (mut scene, _) = bridged();
    let ids =
        [3.0, 7.0, 11.0, 15.0, 19.0, 23.0, 27.0].map(|z| scene.send(at(20.0, z), at(40.0, z)));
    scene.arrive_within(20.0);
    ids.iter()
        .for_each(|&id| assert_eq!(scene.events_of(id), [LinkStarted, LinkFinished, Arrived]));
    assert!(scene.deepest < 0.2, "{}", scene.deepest);
}

#[test]
fn a_link_is_shared_by_agents_from_both_ends() {
    let (mut scene, _) = bridged();
    for z in [11.0, 15.0, 19.0] {
        scene.send(at(20.0, z), at(40.0, z));
        scene.send(at(40.0, z), at(20.0, z));
    }
    scene.arrive_within(30.0);
}

#[test]
fn the_game_carries_an_agent_across_and_says_when_it_is_done() {
    let (mut scene, link) = bridged();
    let mut settings = AgentSettings::default();
    settings.manual_links = true;
    let id = scene.send_with(at(20.0, 15.0), at(40.0, 15.0), settings);
    scene.run(6.0);
    let crossing = scene.agent(id).link().unwrap();
    assert_eq!(
        (crossing.link, crossing.entry, crossing.exit),
        (link, scene.position(id), at(33.0, 15.0))
    );
    assert_eq!(scene.agent(id).state(), State::OnLink);

    scene.crowd.set_point(id, [30.0, 3.0, 15.0]).unwrap();
    scene.run(1.0);
    assert_eq!(scene.position(id), Vec3::new(30.0, 3.0, 15.0));
    scene.crowd.finish_link(id).unwrap();
    assert_eq!(scene.position(id), crossing.exit);
    scene.arrive_within(3.0);
    assert_eq!(scene.events_of(id), [LinkStarted, Arrived]);
}

#[test]
fn a_removed_link_is_finished_by_those_on_it_and_not_begun_by_others() {
    let (mut scene, link) = bridged();
    let early = scene.send(at(25.0, 15.0), at(40.0, 15.0));
    let late = scene.send(at(15.0, 15.0), at(40.0, 20.0));
    scene.run_until(2.0, |scene| scene.agent(early).state() == State::OnLink);
    scene.mesh.remove_link(link).unwrap();
    scene.run(8.0);
    assert_eq!(scene.events_of(early), [LinkStarted, LinkFinished, Arrived]);
    assert_eq!(scene.events_of(late), [Unreachable]);
}

#[test]
fn a_new_target_during_a_crossing_is_taken_up_on_landing() {
    let (mut scene, _) = bridged();
    let id = scene.send(at(25.0, 15.0), at(40.0, 15.0));
    scene.run_until(2.0, |scene| scene.agent(id).state() == State::OnLink);
    scene.crowd.go_to(id, at(20.0, 15.0)).unwrap();
    scene.arrive_within(9.0);
    assert_eq!(
        scene.events_of(id),
        [LinkStarted, LinkFinished, LinkStarted, LinkFinished, Arrived]
    );
}

fn on_link(scene: &Scene) -> Vec<(Vec3, f32)> {
    let ways = scene.crowd.agents().filter_map(|agent| Some((agent.point(), agent.link()?)));
    ways.map(|(point, way)| (point, (way.exit.x - way.entry.x).signum())).collect()
}

#[test]
fn agents_on_a_link_keep_their_distance_and_never_meet_head_on() {
    let (mut scene, _) = bridged();
    for index in 0..12 {
        let (x, z) = (20.0 + 1.5 * (index / 4) as f32, 12.0 + 1.5 * (index % 4) as f32);
        let settings = AgentSettings::default().with_speed(2.0 + (index % 3) as f32);
        scene.send_with(at(x, z), at(x + 28.0, z), settings);
        scene.send_with(at(60.0 - x, z), at(32.0 - x, z), settings);
    }
    let mut most = 0;
    scene.run_until(70.0, |scene| {
        let on = on_link(scene);
        most = most.max(on.len());
        for (index, a) in on.iter().enumerate() {
            assert!(on[..index].iter().all(|b| a.1 == b.1 && a.0.distance(b.0) > 1.1), "{on:?}");
        }
        scene.all_arrived()
    });
    assert!(most > 1 && scene.deepest < 0.2, "{most} {}", scene.deepest);
}

#[test]
fn a_link_has_a_capacity_and_a_speed_or_duration() {
    // The link is 6 long, and is entered up to 0.3 early.
    let (one, any) = (LinkSettings::default().with_capacity(1), LinkSettings::default());
    for (settings, seconds, by_area) in [
        (one.with_speed(2.0), 3.1, false),
        (one.with_duration(0.5), 0.5, true),
        (any.with_duration(0.0), 0.0, false),
    ] {
        let (mut scene, link) = bridged();
        match by_area {
            true => scene.crowd.set_area_link_settings(0, settings).unwrap(),
            false => scene.crowd.set_link_settings(&scene.mesh, link, settings).unwrap(),
        }
        let ids = [12.0, 15.0, 18.0].map(|z| scene.send(at(22.0, z), at(40.0, z)));
        let mut spent = 0.0;
        scene.run_until(20.0, |scene| {
            assert!(on_link(scene).len() <= 1);
            spent += STEP * on_link(scene).len() as f32;
            scene.all_arrived()
        });
        assert!((spent / 3.0 - seconds).abs() < 0.1, "{spent}");
        assert_eq!(scene.events_of(ids[0]), [LinkStarted, LinkFinished, Arrived]);
    }
}

#[test]
fn bad_link_settings_are_refused() {
    let (mut scene, link) = bridged();
    let usual = LinkSettings::default();
    for settings in [usual.with_capacity(0), usual.with_speed(0.0), usual.with_duration(f32::NAN)] {
        assert_eq!(
            scene.crowd.set_link_settings(&scene.mesh, link, settings).unwrap_err().code(),
            "invalid_value"
        );
    }
    scene.mesh.remove_link(link).unwrap();
    assert_eq!(
        scene.crowd.set_link_settings(&scene.mesh, link, usual).unwrap_err().code(),
        "stale_link"
    );
}

#[test]
fn an_agent_that_waits_to_be_carried_leaves_if_its_order_or_the_link_goes() {
    for (case, end) in [State::Arrived, State::Idle, State::Unreachable].into_iter().enumerate() {
        let (mut scene, link) = bridged();
        let mut settings = AgentSettings::default();
        settings.manual_links = true;
        let id = scene.send_with(at(24.0, 15.0), at(40.0, 15.0), settings);
        scene.run(3.0);
        assert_eq!(scene.agent(id).state(), State::OnLink);
        match case {
            0 => scene.crowd.go_to(id, at(20.0, 5.0)).unwrap(),
            1 => scene.crowd.stop(id).unwrap(),
            _ => assert!(scene.mesh.remove_link(link).is_some()),
        }
        scene.run(5.0);
        assert_eq!(scene.agent(id).state(), end);
        assert_eq!(scene.events_of(id)[..2], [LinkStarted, LinkCancelled]);
        assert!(scene.position(id).x <= 28.0);
    }
}

#[test]
fn an_agent_whose_landing_place_is_unloaded_waits_there_for_it() {
    // The ground of the next tile is within snapping reach of the far end.
    let (mut scene, exit) = (Scene::on(rooms(&[])), at(33.0, 19.5));
    scene.mesh.add_link(Link::new(at(27.0, 19.5), exit)).unwrap();
    let id = scene.send(at(26.0, 19.5), at(50.0, 15.0));
    scene.run_until(2.0, |scene| scene.agent(id).state() == State::OnLink);
    let tile = scene.mesh.tile(TileKey::new(3, 1, 0)).unwrap().clone();
    scene.mesh.remove_tile(tile.key()).unwrap();
    scene.run(4.0);
    assert_eq!((scene.agent(id).state(), scene.position(id)), (State::OffMesh, exit));
    scene.mesh.insert_tile(tile).unwrap();
    scene.arrive_within(8.0);
}
