//! The record of which tiles changed, and the islands that follow it.

use std::collections::BTreeSet;

use detour::{Link, NavMesh, Override, Revision, TileKey};

use crate::scenes::{Random, at, floor, pillars};

fn changed(mesh: &NavMesh, since: Revision) -> Option<Vec<i32>> {
    let columns: BTreeSet<i32> = mesh.tiles_changed_since(since)?.map(|key| key.x).collect();
    Some(columns.into_iter().collect())
}

#[test]
fn each_kind_of_edit_names_the_tiles_that_it_touches() {
    let mut mesh = floor([80.0, 10.0], 10.0, 5.0, |_, _| Some(0));
    let first = mesh.revision();
    assert_eq!(changed(&mesh, first), Some(vec![]));
    let mut edit = |edit: &dyn Fn(&mut NavMesh)| {
        let before = mesh.revision();
        edit(&mut mesh);
        changed(&mesh, before).unwrap()
    };
    assert_eq!(edit(&|mesh| mesh.set_area(at(mesh, 2.0, 2.0).polygon, 3).unwrap()), [0]);
    let gate = Override::new([12.0, -1.0, 2.0], [13.0, 1.0, 3.0]).with_flags(2);
    assert_eq!(edit(&|mesh| _ = mesh.add_override(gate).unwrap()), [1]);
    let link = Link::new([22.0, 0.0, 2.0], [72.0, 0.0, 2.0]);
    assert_eq!(edit(&|mesh| _ = mesh.add_link(link).unwrap()), [2, 7]);
    assert_eq!(edit(&|mesh| _ = mesh.remove_tile(TileKey::new(5, 0, 0))), [4, 5, 6]);
    assert_eq!(changed(&mesh, first), Some(vec![0, 1, 2, 4, 5, 6, 7]));
}

#[test]
fn a_revision_of_another_history_or_from_long_ago_is_unknown() {
    let mut mesh = floor([20.0, 10.0], 10.0, 5.0, |_, _| Some(0));
    let (first, mut other, door) = (mesh.revision(), mesh.clone(), at(&mesh, 2.0, 2.0).polygon);
    other.set_flags(door, 4).unwrap();
    mesh.set_flags(door, 2).unwrap();
    mesh.set_flags(door, 1).unwrap();
    assert_eq!(changed(&mesh, other.revision()), None);
    assert_eq!(changed(&other, mesh.revision()), None);
    (0..5000).for_each(|flags| mesh.set_flags(door, 2 + flags).unwrap());
    let recent = mesh.revision();
    (0..500).for_each(|flags| mesh.set_flags(door, 2 + flags).unwrap());
    assert_eq!((changed(&mesh, first), changed(&mesh, recent)), (None, Some(vec![0])));
}

#[test]
fn islands_that_follow_edits_equal_those_of_a_fresh_mesh() {
    let (mut mesh, mut random, mut removed) = (pillars(), Random(3), Vec::new());
    for _ in 0..150 {
        let polygon = mesh.polygon(random.position(&mesh).polygon).unwrap();
        let (id, key) = (polygon.id(), polygon.tile_key());
        match random.below(8) {
            0 => removed.extend(mesh.remove_tile(key)),
            1 | 2 => removed.pop().into_iter().for_each(|tile| _ = mesh.insert_tile(tile).unwrap()),
            _ => mesh.set_flags(id, 0).unwrap(),
        }
        let fresh = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
        let same_place = |polygon: detour::Polygon<'_>| {
            let twin = fresh.polygons_of(polygon.tile_key()).nth(polygon.id().index() as usize);
            (mesh.islands().of(polygon), fresh.islands().of(twin.unwrap()))
        };
        let pairs: BTreeSet<_> = mesh.polygons().filter(|p| p.is_open()).map(same_place).collect();
        assert_eq!([mesh.islands().count(), fresh.islands().count()], [pairs.len(); 2]);
    }
}

#[test]
fn islands_are_kept_through_the_edits_that_leave_them_the_same() {
    let (mut mesh, mut random) = (pillars(), Random(5));
    let (mut links, mut removed, mut kept) = (Vec::new(), Vec::new(), 0);
    for step in 0..400 {
        let before = mesh.clone();
        before.islands();
        for _ in 0..=random.below(2) {
            let [here, there] = [(); 2].map(|()| random.position(&mesh));
            let key = mesh.polygon(here.polygon).unwrap().tile_key();
            match random.below(16) {
                0 if removed.len() < 3 => removed.extend(mesh.remove_tile(key)),
                1 => removed.pop().into_iter().for_each(|tile| _ = mesh.insert_tile(tile).unwrap()),
                2 => _ = mesh.insert_tile(mesh.tile(key).unwrap().clone()).unwrap(),
                3 => links.push(mesh.add_link(Link::new(here.point, there.point)).unwrap()),
                4 if !links.is_empty() => _ = mesh.remove_link(links.remove(0)),
                5 if !links.is_empty() => {
                    let id = links[random.below(links.len())];
                    mesh.set_link(id, mesh.link(id).unwrap().one_way()).unwrap();
                }
                _ => mesh.set_flags(here.polygon, 0).unwrap(),
            }
        }
        // A snapshot has the same slots, so even the numbers must agree.
        let fresh = NavMesh::from_bytes(&mesh.to_snapshot()).unwrap();
        assert_eq!(format!("{:?}", mesh.islands()), format!("{:?}", fresh.islands()), "{step}");
        kept += usize::from(std::ptr::eq(mesh.islands(), before.islands()));
    }
    assert!((40..360).contains(&kept), "{kept}");
}
