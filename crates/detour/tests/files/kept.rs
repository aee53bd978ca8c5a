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

#[cfg(feature = "serde")]
#[test]
fn the_first_serialised_changes_filter_and_corridor_still_load() {
    use detour::{AreaFilter, Corridor, SavedChanges};

    let kept = include_str!("kept/version-1.json");
    let kept: (SavedChanges, AreaFilter, Corridor) = serde_json::from_str(kept).unwrap();
    assert_eq!(kept, bincode::deserialize(include_bytes!("kept/version-1.bincode")).unwrap());
    let (changes, filter, corridor) = kept;
    let mut mesh = sample::plain();
    assert!(corridor.is_valid(&mesh, mesh.filter()));
    assert_eq!(corridor.corners().last().unwrap().position.point.to_array(), [8.0, 0.0, 2.0]);
    assert_eq!((filter.include, filter.exclude, filter.area_cost(5)), (0x103, 4, 2.5));
    assert_eq!(mesh.restore_changes(&changes).unwrap(), []);
    assert_eq!(mesh.save_changes(), sample::rich().save_changes());
}
