//! Saved worlds.

use recast::detour::{Link, Override};
use recast::glam::Affine3A;
use recast::{Level, Selector, Vec3, Volume, VolumeShape, World};

use crate::*;

/// What [`furnished`] saved in version 1 of the format. Every later release must load it.
/// Its baker's version is 0, so its tiles are always baked again.
const VERSION_1: &[u8] = include_bytes!("version-1.world");
/// What [`unfinished`] saved in version 2, likewise.
const VERSION_2: &[u8] = include_bytes!("version-2.world");

fn obstacles() -> Vec<VolumeShape> {
    (0..5).map(|index| crate_at(4.0 + 5.0 * index as f32, 5.0)).collect()
}

fn deck() -> (Level, Affine3A) {
    let mut deck = blocks(&[[[0.0, -0.2, 0.0], [6.0, 0.0, 6.0]]]);
    deck.set_area(Selector::All, 4);
    (deck, Affine3A::from_translation(Vec3::new(20.0, 3.0, 20.0)))
}

fn furnished() -> World {
    let ladder = |z| Link::new([18.0, 0.0, z], [22.0, 3.0, z]);
    let mut world =
        World::new(floor(30.0), &settings(|settings| settings.links.push(ladder(22.0)))).unwrap();
    for shape in obstacles() {
        world.add_obstacle(shape).unwrap();
    }
    let (deck, place) = deck();
    world.add_geometry(deck, place).unwrap();
    for z in [23.0, 24.0] {
        world.mesh_mut().add_link(ladder(z)).unwrap();
    }
    world
        .mesh_mut()
        .add_override(Override::new([2.0, -1.0, 27.0], [3.0, 1.0, 28.0]).with_flags(6))
        .unwrap();
    world.update().unwrap();
    world
}

/// In the middle of an update, with a job that a later edit has overtaken.
fn unfinished() -> World {
    let mut world = furnished();
    world.mesh_mut().build_tables();
    let wall = VolumeShape::cuboid([1.0, 0.0, 19.0], [29.0, 2.0, 19.5]);
    let wall = world.add_obstacle(wall).unwrap();
    world.update_some(1).unwrap();
    world.remove_volume(wall);
    world
}

#[track_caller]
fn assert_editable(mut world: World) {
    assert_eq!(
        (world.mesh().link_count(), world.mesh().loose_links().count(), world.pending_tiles()),
        (3, 0, 0)
    );
    assert!(
        connects(world.mesh(), [2.0, 0.0, 15.0], [23.0, 3.0, 23.0])
            && !is_ground(world.mesh(), 4.0, 5.0)
    );
    let (first, volume) = world.volumes().next().unwrap();
    assert_eq!(volume, &Volume::obstacle(obstacles().remove(0)));
    world.remove_volume(first).unwrap();
    world.update().unwrap();

    let (mut level, (deck, place)) = (floor(30.0), deck());
    level.append(&deck.transformed(place).unwrap()).unwrap();
    let mut settings = with_obstacles(obstacles().split_off(1));
    settings.fit = world.settings().fit;
    assert_fresh(world.mesh(), &level, &settings);
    let marked = world.mesh().nearest([2.5, 0.0, 27.5]).unwrap();
    assert_eq!(world.mesh().polygon(marked.polygon).unwrap().flags(), 6);
}

#[test]
fn a_loaded_world_is_editable_at_once_and_keeps_its_ids() {
    let world = furnished();
    let loaded = World::from_bytes(&world.to_bytes()).unwrap();
    assert!(loaded.volumes().eq(world.volumes()) && loaded.to_bytes() == world.to_bytes());
    assert_editable(loaded);
}

#[test]
fn a_world_saved_in_version_1_still_loads() {
    let world = World::from_bytes(VERSION_1).unwrap();
    assert_eq!(world.settings().fit, recast::Fit::Cells);
    assert_editable(world);
}

#[test]
fn a_world_saved_by_another_baker_is_rebaked() {
    // Its one obstacle moves behind the back of its tiles, which only a rebake can notice.
    let mut world = World::new(
        floor(30.0),
        &with_obstacles([VolumeShape::cylinder([7.25, 0.0, 5.0], 1.0, 2.0)]),
    )
    .unwrap();
    world.update().unwrap();
    let mut bytes = world.to_bytes();
    let place = bytes.windows(4).position(|window| window == b"7.25").unwrap();
    bytes[place] = b'3';
    let reload = |bytes: &mut Vec<u8>| {
        mend_checksum(bytes);
        is_ground(World::from_bytes(bytes).unwrap().mesh(), 7.25, 5.0)
    };
    assert!(!reload(&mut bytes));
    bytes[12] ^= 0x80;
    assert!(reload(&mut bytes));
}

#[test]
fn a_damaged_world_is_an_error() {
    let bytes = furnished().to_bytes();
    for place in (0..bytes.len()).step_by(7) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 4;
        assert!(
            World::from_bytes(&flipped).is_err() && World::from_bytes(&bytes[..place]).is_err(),
            "{place}"
        );
    }
}

#[test]
fn a_field_from_a_later_release_is_refused_and_not_dropped() {
    let mut bytes = furnished().to_bytes();
    let place = bytes.windows(7).position(|window| window == b"next_id").unwrap();
    bytes[place] = b'l';
    mend_checksum(&mut bytes);
    assert!(World::from_bytes(&bytes).unwrap_err().to_string().contains("later release"));
}

#[test]
fn a_world_is_saved_to_a_file_and_a_failure_names_it() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let world = furnished();
    world.save(folder.join("furnished.world")).unwrap();
    assert_editable(World::load(folder.join("furnished.world")).unwrap());

    let error = world.save(folder.join("no such folder/lost.world")).unwrap_err();
    assert!(error.to_string().contains("lost.world"), "{error}");
}

#[test]
fn a_world_saved_in_version_2_still_loads() {
    let world = World::from_bytes(VERSION_2).unwrap();
    let ids: Vec<u32> = world.mesh().links().map(|(id, _)| id.to_bits()[0]).collect();
    assert!(world.mesh().has_tables() && ids == [0, 1, 2]);
    assert_editable(world);
}

#[test]
fn an_update_that_was_under_way_goes_on_as_it_would_have() {
    let mut world = unfinished();
    let mut loaded = World::from_bytes(&world.to_bytes()).unwrap();
    let mut has_shown_wall = false;
    while world.pending_tiles() > 0 {
        assert_eq!(loaded.update_some(1).unwrap(), world.update_some(1).unwrap());
        has_shown_wall |= !is_ground(loaded.mesh(), 10.0, 19.2);
    }
    assert!(has_shown_wall);
    assert_editable(loaded);
}
