//! Handles and revisions never pass for those of another mesh.

use detour::{Link, NavMesh, Override, Revision, TileKey};

use crate::scenes::*;

fn open_floor() -> NavMesh {
    floor([30.0, 10.0], 10.0, 2.0, |_, _| Some(0))
}

#[test]
fn a_handle_is_stale_where_the_ground_differs_and_good_where_it_is_the_same() {
    let (rooms, open) = (two_rooms(), open_floor());
    let [west, middle] = [5.0, 11.0].map(|x| at(&rooms, x, 5.0).polygon);
    assert!(open.polygon(west).is_some() && open.polygon(middle).is_none());
    let [first, second] = [0; 2].map(|_| NavMesh::from_bytes(&rooms.to_bytes()).unwrap());
    assert!(second.polygon(at(&first, 11.0, 5.0).polygon).is_some());
    assert_eq!(first.revision(), second.revision());
    assert_ne!(rooms.revision(), open.revision());
}

#[test]
fn clones_that_are_edited_differently_share_no_new_handle_or_revision() {
    let (mut first, mut second) = (two_rooms(), two_rooms());
    let jump = |x| Link::new([x, 0.0, 5.0], [20.0, 0.0, 5.0]);
    let link = first.add_link(jump(3.0)).unwrap();
    second.add_link(jump(4.0)).unwrap();
    assert!(second.link(link).is_none());
    assert_eq!(first.revision().count(), second.revision().count());
    assert_ne!(first.revision(), second.revision());
    assert!(second.changed_since(at(&second, 29.0, 9.0).polygon, first.revision()));
    assert_eq!(Revision::from_bits(first.revision().to_bits()), first.revision());

    let door = |flags| Override::new([0.0; 3], [1.0; 3]).with_flags(flags);
    let id = first.add_override(door(2)).unwrap();
    second.add_override(door(4)).unwrap();
    assert!(second.remove_override(id).is_none());
}

#[test]
fn a_tile_of_another_grid_is_refused_and_changes_nothing() {
    let mut mesh = two_rooms();
    let (key, place, revision) = (TileKey::new(1, 0, 0), at(&mesh, 11.0, 5.0), mesh.revision());
    let wider = slab(key, [15.0, 30.0], [0.0, 15.0], [0.0; 4]);
    assert!(mesh.insert_tile(wider).unwrap_err().to_string().contains("another grid"));
    assert!(mesh.polygon(place.polygon).is_some() && mesh.revision() == revision);
}

#[test]
fn overrides_of_single_bits_stack_and_each_undoes_only_its_own() {
    let mut mesh = two_rooms();
    let door = at(&mesh, 15.0, 1.0).polygon;
    let over_door = Override::new([14.5, -1.0, 0.5], [15.5, 1.0, 1.5]);
    assert_eq!(mesh.polygons_under(&over_door), [door]);
    let state =
        |mesh: &NavMesh| mesh.polygon(door).map(|door| (door.flags(), door.area())).unwrap();
    mesh.set_area(door, 7).unwrap();
    let locked = mesh.add_override(over_door.setting_flags(2).clearing_flags(1)).unwrap();
    let burning = mesh.add_override(over_door.setting_flags(4)).unwrap();
    assert_eq!(state(&mesh), (6, 7));
    let loaded = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
    assert!(loaded.overrides().map(|entry| entry.1).eq(mesh.overrides().map(|entry| entry.1)));
    mesh.remove_override(locked);
    assert_eq!(state(&mesh), (5, 7));
    mesh.remove_override(burning);
    assert_eq!(state(&mesh), (1, 7));
}

#[test]
fn saved_changes_leave_alone_what_a_new_bake_changed() {
    let mut old = open_floor();
    old.set_flags(at(&old, 1.0, 1.0).polygon, 8).unwrap();
    let mut new = floor([30.0, 10.0], 10.0, 2.0, |_, _| Some(3));
    assert_eq!(new.restore_changes(&old.save_changes()).unwrap(), []);
    let changed = new.polygon(at(&new, 1.0, 1.0).polygon).unwrap();
    assert_eq!((changed.flags(), changed.area()), (8, 3));
}
