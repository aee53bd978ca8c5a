//! Off-mesh links.

use crowd::EventKind::{Arrived, LinkFinished, LinkStarted, Unreachable};
use crowd::{AgentSettings, State, Vec3};
use detour::{Link, LinkId};

use crate::scene::{Scene, at, rooms};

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
