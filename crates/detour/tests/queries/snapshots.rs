//! Meshes that are saved with their ids and history.

use detour::{Link, NavMesh, Override, Path, Query, TileKey};

use crate::scenes::*;

/// What [`edited`] gave in version 1 of the format. Every later release must load it.
const VERSION_1: &[u8] = include_bytes!("version-1.snapshot");

/// With gaps among the ids of tiles, links and overrides, and tables that are older than an edit.
fn edited() -> NavMesh {
    let mut mesh = two_rooms();
    let links =
        [3.0, 4.0, 5.0].map(|x| mesh.add_link(Link::new([x, 0.0, 5.0], [18.0, 0.0, 5.0])).unwrap());
    let overrides = [2, 4, 8].map(|flags| {
        mesh.add_override(Override::new([0.0; 3], [1.0; 3]).with_flags(flags)).unwrap()
    });
    mesh.remove_tile(TileKey::new(2, 0, 0));
    mesh.set_hidden([at(&mesh, 9.0, 9.0).polygon], true).unwrap();
    mesh.build_tables();
    mesh.remove_link(links[0]);
    mesh.remove_override(overrides[1]);
    mesh
}

#[test]
fn a_restored_mesh_has_the_same_ids_and_hands_out_the_same_new_ones() {
    let mut mesh = edited();
    let mut restored = NavMesh::from_bytes(&mesh.to_snapshot()).unwrap();
    assert!(restored.links().eq(mesh.links()) && restored.overrides().eq(mesh.overrides()));
    let start = two_rooms().revision();
    let [a, b] = [&mut mesh, &mut restored].map(|mesh| {
        let changed: Vec<_> = mesh.tiles_changed_since(start).unwrap().collect();
        mesh.insert_tile(two_rooms().tile(TileKey::new(2, 0, 0)).unwrap().clone()).unwrap();
        let link = mesh.add_link(Link::default()).unwrap();
        let change = mesh.add_override(Override::default()).unwrap();
        (changed, at(mesh, 25.0, 5.0), link, change, mesh.revision(), mesh.to_snapshot())
    });
    assert!(a == b);
}

#[test]
fn a_restored_mesh_has_the_tables_that_it_was_saved_with() {
    let steps: [fn(&mut NavMesh); 5] = [
        NavMesh::build_tables,
        |mesh| mesh.set_manual_repair(true),
        NavMesh::build_shortest_tables,
        |mesh| mesh.set_area(at(mesh, 1.0, 1.0).polygon, 3).unwrap(),
        NavMesh::drop_tables,
    ];
    let mut mesh = pillars();
    for step in steps {
        step(&mut mesh);
        let restored = NavMesh::from_bytes(&mesh.to_snapshot()).unwrap();
        let tables = |mesh: &NavMesh| {
            let path = mesh.find_path([1.0, 0.0, 1.0], [57.0, 0.0, 55.0]);
            (mesh.has_tables(), mesh.has_shortest_tables(), mesh.has_manual_repair(), path)
        };
        assert_eq!(tables(&restored), tables(&mesh));
        assert!(restored.to_snapshot() == mesh.to_snapshot());
    }
}

#[test]
fn a_snapshot_of_version_1_still_loads() {
    let mesh = NavMesh::from_bytes(VERSION_1).unwrap();
    assert!(mesh.to_bytes() == edited().to_bytes() && mesh.has_tables());
    let ids: Vec<u32> = mesh.links().map(|(id, _)| id.to_bits()[0]).collect();
    assert_eq!(ids, [1, 2]);
}

#[test]
fn a_damaged_snapshot_is_refused_and_a_forged_one_does_no_harm() {
    let mut mesh = floor([8.0, 4.0], 4.0, 4.0, |_, _| Some(0));
    let links = [1.0, 2.0]
        .map(|x| mesh.add_link(Link::new([x, 0.0, 1.0], [6.0, 0.0, 1.0]).with_cost(1.0)).unwrap());
    mesh.add_override(Override::new([0.0; 3], [1.0; 3]).with_flags(2)).unwrap();
    mesh.build_tables();
    mesh.remove_link(links[0]);
    let bytes = mesh.to_snapshot();
    for (place, bit) in (0..bytes.len() - 4).flat_map(|place| [(place, 1), (place, 0x80)]) {
        let mut bytes = bytes.clone();
        bytes[place] ^= bit;
        assert!(
            NavMesh::from_bytes(&bytes).is_err() && NavMesh::from_bytes(&bytes[..place]).is_err()
        );
        let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(body).to_le_bytes();
        let Ok(mut mesh) = NavMesh::from_bytes(&bytes) else { continue };
        if let [Some(from), Some(to)] = [1.0, 7.0].map(|x| mesh.nearest([x, 0.0, 3.0])) {
            Query::new()
                .find_shortest_path(&mesh, from, to, mesh.filter(), &mut Path::new())
                .unwrap();
        }
        mesh.add_link(Link::default()).unwrap();
        mesh.remove_tile(TileKey::default());
        mesh.find_path([5.0, 0.0, 1.0], [7.0, 0.0, 3.0]);
        NavMesh::from_bytes(&mesh.to_snapshot()).unwrap();
    }
}
