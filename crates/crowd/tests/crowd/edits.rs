//! A mesh that changes under the crowd.

use crowd::EventKind::{Arrived, Displaced, OffMesh, Unreachable};
use crowd::{AgentSettings, State, Target};
use detour::{AreaFilter, Override, TileKey};

use crate::scene::{STEP, Scene, at, floor, floor_where, rooms, slabs};

fn door(z: f32, flags: u32) -> Override {
    Override::new([28.5, -1.0, z + 0.5], [31.5, 1.0, z + 1.5]).with_flags(flags)
}

#[test]
fn an_agent_outlives_the_loss_of_its_tile_and_a_teleport() {
    let (mut scene, goal) = (Scene::on(floor(80, 20)), at(25.0, 5.0));
    let id = scene.send(at(2.0, 5.0), goal);
    scene.run(1.0);
    let (tile, place) =
        (scene.mesh.remove_tile(TileKey::new(0, 0, 0)).unwrap(), scene.position(id));
    scene.run(2.0);
    assert_eq!((scene.agent(id).state(), scene.position(id)), (State::OffMesh, place));

    scene.mesh.insert_tile(tile).unwrap();
    scene.run(2.0);
    assert!(scene.agent(id).state() == State::Walking && scene.position(id).x > place.x + 4.0);

    scene.crowd.teleport(&scene.mesh, id, scene.position(id) + at(50.0, 0.0)).unwrap();
    scene.arrive_within(12.0);
    assert!(scene.position(id).distance(goal) <= 0.1);
    assert_eq!(
        (scene.agent(id).target(), scene.events_of(id)),
        (Some(Target::Point(goal)), vec![OffMesh, Arrived])
    );
}

#[test]
fn tiles_replaced_at_every_step_do_not_slow_an_agent() {
    let mut scene = Scene::on(floor(40, 10));
    let id = scene.send(at(2.0, 5.0), at(37.0, 5.0));
    let tiles: Vec<_> = scene.mesh.tiles().cloned().collect();
    scene.run_until(10.8, |scene| {
        tiles.iter().for_each(|tile| drop(scene.mesh.insert_tile(tile.clone())));
        scene.all_arrived()
    });
    assert_eq!(scene.events_of(id), [Arrived]);
}

#[test]
fn a_restored_agent_sees_an_open_door_on_a_mesh_with_as_many_edits() {
    let mut scene = Scene::on(rooms(&[4]));
    let mut other = scene.mesh.clone();
    scene.mesh.add_override(door(4.0, 0)).unwrap();
    other.add_override(door(4.0, 1)).unwrap();
    assert_eq!(scene.mesh.revision().count(), other.revision().count());
    let id = scene.send(at(20.0, 5.0), at(40.0, 5.0));
    scene.run(5.0);
    assert_eq!(scene.agent(id).state(), State::Unreachable);

    (scene.crowd, scene.mesh) = (crowd::Crowd::from_saved(scene.crowd.to_saved()).unwrap(), other);
    scene.arrive_within(10.0);
}

#[test]
fn a_door_that_closes_sends_agents_to_the_other() {
    let mut scene = Scene::on(rooms(&[4, 24]));
    let id = scene.send(at(20.0, 5.0), at(40.0, 5.0));
    scene.run(1.0);
    scene.mesh.add_override(door(4.0, 0)).unwrap();
    assert!(scene.trail(id, 16.0).iter().any(|point| point.z >= 24.0));
}

#[test]
fn a_door_that_opens_frees_agents_that_had_no_path() {
    let mut scene = Scene::on(rooms(&[4]));
    let lock = scene.mesh.add_override(door(4.0, 0)).unwrap();
    let id = scene.send(at(20.0, 5.0), at(40.0, 5.0));
    scene.run(5.0);
    scene.mesh.remove_override(lock).unwrap();
    scene.arrive_within(5.0);
    assert_eq!(scene.events_of(id), [Unreachable, Arrived]);
}

#[test]
fn a_changed_filter_takes_effect_under_way() {
    let mut scene = Scene::on(rooms(&[4, 24]));
    scene.mesh.add_override(door(4.0, 2)).unwrap();
    let (filter, mut settings) =
        (scene.crowd.add_filter(AreaFilter::default()), AgentSettings::default());
    settings.filter = Some(filter);
    let id = scene.send_with(at(20.0, 5.0), at(40.0, 5.0), settings);
    scene.run(1.0);
    scene.crowd.set_filter(filter, AreaFilter::default().excluding(2)).unwrap();
    assert!(scene.trail(id, 16.0).iter().any(|point| point.z >= 24.0));
}

#[test]
fn an_edit_replans_only_those_whom_it_touches() {
    let mut scene = Scene::on(floor(40, 60));
    let near = scene.send(at(2.0, 5.0), at(38.0, 5.0));
    scene.send(at(2.0, 55.0), at(38.0, 55.0));
    scene.run(1.0);
    let searches = scene.crowd.paths_found();
    scene.mesh.remove_tile(TileKey::new(2, 0, 0)).unwrap();
    scene.run(1.0);
    assert_eq!(scene.crowd.paths_found(), searches + 1);
    assert!(scene.trail(near, 12.0).iter().any(|point| point.z >= 10.0));
}

#[test]
fn agents_carry_on_over_a_mesh_that_replaces_theirs() {
    let mut scene = Scene::on(rooms(&[4]));
    let id = scene.send(at(20.0, 5.0), at(40.0, 5.0));
    scene.run(1.0);
    scene.mesh = rooms(&[24]);
    scene.crowd.mesh_replaced();
    scene.step_by(STEP);
    assert!(scene.trail(id, 16.0).iter().any(|point| point.z >= 24.0));
}

#[test]
fn a_breach_that_leaves_a_much_shorter_way_is_taken() {
    let mut scene = Scene::on(floor_where(60, 100, |x, z| {
        (!(28..32).contains(&x) || [26, 96].contains(&z)).then_some(0)
    }));
    let lock = scene.mesh.add_override(door(26.0, 0)).unwrap();
    // Its path to the far door passes two tiles from the breach.
    let id = scene.send(at(2.0, 5.0), at(58.0, 5.0));
    scene.run(1.0);
    scene.mesh.remove_override(lock).unwrap();
    assert!(scene.trail(id, 21.0).iter().all(|point| point.z < 30.0));
}

#[test]
fn those_who_are_shut_out_together_share_one_search_after_an_edit() {
    let mut scene = Scene::on(rooms(&[4]));
    let lock = scene.mesh.add_override(door(4.0, 0)).unwrap();
    for index in 0..20 {
        scene.send(
            at(12.0 + 1.5 * (index / 5) as f32, 1.0 + 1.5 * (index % 5) as f32),
            at(45.0, 5.0),
        );
    }
    scene.run(20.0);
    let searches = scene.crowd.paths_found();
    scene.mesh.remove_tile(TileKey::new(5, 2, 0)).unwrap();
    scene.run(2.0);
    assert_eq!(scene.crowd.paths_found(), searches + 1);
    scene.mesh.remove_override(lock).unwrap();
    scene.arrive_within(25.0);
}

#[test]
fn an_agent_on_closed_ground_leaves_it_on_its_own_storey_and_its_own_side_of_a_wall() {
    // The ground that is closed, the rest of its room, a room beyond a thin wall, and the floor above.
    let mut scene = Scene::on(slabs(&[
        [24.0, 30.0, 0.0, 10.0, 0.0, 0.0],
        [0.0, 24.0, 0.0, 10.0, 0.0, 0.0],
        [30.2, 40.0, 0.0, 10.0, 0.0, 0.0],
        [0.0, 40.0, 0.0, 10.0, 3.0, 3.0],
    ]));
    let id = scene.add(at(29.4, 5.0), AgentSettings::default());
    let mut shut_in = scene.clone();
    let close = |from| Override::new([from, -1.0, 1.0], [29.0, 1.0, 9.0]).with_flags(0);
    scene.mesh.add_override(close(25.0)).unwrap();
    scene.step_by(STEP);
    assert_eq!((scene.position(id), scene.events_of(id)), (at(24.0, 5.0), vec![Displaced]));

    let lock = shut_in.mesh.add_override(close(1.0)).unwrap();
    shut_in.run(2.0);
    assert_eq!((shut_in.position(id), shut_in.events_of(id)), (at(29.4, 5.0), vec![OffMesh]));
    shut_in.mesh.remove_override(lock).unwrap();
    shut_in.step_by(STEP);
    assert_eq!((shut_in.position(id), shut_in.agent(id).state()), (at(29.4, 5.0), State::Idle));
}
