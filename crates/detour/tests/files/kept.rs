//! Files written by the first release, which every later one must still read. Never rewrite them.

use detour::{NavMesh, ReferenceSize, Tile};

use crate::sample::{self, assert_same};

#[test]
fn the_first_nav_file_and_tile_still_load() {
    let mesh = NavMesh::from_bytes(include_bytes!("kept/version-1.nav")).unwrap();
    assert_same(&mesh, &sample::rich());
    assert_eq!(
        Tile::from_bytes(include_bytes!("kept/version-1.tile")).unwrap(),
        sample::tile(3, -4)
    );
}

/// C++ Detour has loaded these very bytes, and found paths across their tiles and their link.
#[test]
fn a_tile_set_is_read_and_written_as_it_was() {
    let bytes = include_bytes!("kept/tile-set.bin");
    assert_same(&NavMesh::from_bytes(bytes).unwrap(), &sample::plain());
    assert!(sample::plain().to_detour_set(ReferenceSize::Bits32).unwrap().bytes == bytes);
}
