//! A mesh's snapshot, restored and then edited.

#![no_main]

use detour::{Link, NavMesh};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(mut mesh) = NavMesh::from_bytes(&navmesh_fuzz::with_checksum(bytes)) {
        navmesh_fuzz::exercise(&mesh);
        // Edits use the free places and generations that the snapshot gave.
        let _ = mesh.add_link(Link::new([-3.0, 0.0, -3.0], [3.0, 0.0, -3.0]));
        let first = mesh.tiles().next().cloned();
        if let Some(tile) = first {
            mesh.remove_tile(tile.key());
            let _ = mesh.insert_tile(tile);
        }
        NavMesh::from_bytes(&mesh.to_snapshot()).expect("what is saved loads");
    }
});
