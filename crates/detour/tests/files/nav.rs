use detour::{Error, NavMesh, Tile};

use crate::sample::{self, assert_same};
use crate::scenes::rubble;

/// The bytes with one more section in the head.
fn with_section(bytes: &[u8], tag: &[u8; 4]) -> Vec<u8> {
    let length = u64::from_le_bytes(bytes[16..24].try_into().unwrap()) as usize;
    let (head, tiles) = bytes[24..].split_at(length);
    let head = [head, tag, &3_u64.to_le_bytes(), b"new"].concat();
    let (checksum, length) = (crc32fast::hash(&head), head.len() as u64);
    [&bytes[..12], &checksum.to_le_bytes(), &length.to_le_bytes(), &head, tiles].concat()
}

#[test]
fn a_mesh_comes_back_whole() {
    for mesh in [sample::rich(), sample::tiled([]), rubble(0), rubble(1)] {
        let copy = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
        assert_same(&mesh, &copy);
        assert_eq!(copy.to_bytes(), mesh.to_bytes());
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_order_of_edits() {
    let mesh = sample::rich();
    let mut other = mesh.clone();
    let links: Vec<_> = mesh.links().map(|(id, _)| other.remove_link(id).unwrap()).collect();
    other.insert_tile(sample::tile(5, 5)).unwrap();
    let tile = other.remove_tile(sample::tile(-1, 0).key()).unwrap();
    other.remove_tile(sample::tile(5, 5).key());
    other.insert_tile(tile).unwrap();
    for link in links {
        other.add_link(link).unwrap();
    }
    assert!(!other.links().map(|link| link.1).eq(mesh.links().map(|link| link.1)));
    assert_eq!(other.to_bytes(), mesh.to_bytes());
}

#[test]
fn a_change_that_undoes_an_override_is_kept() {
    let mut mesh = sample::rich();
    let polygon = mesh.nearest([-8.5, 0.0, 8.5]).unwrap().polygon;
    assert_eq!(mesh.polygon(polygon).unwrap().flags(), 8);
    mesh.set_flags(polygon, 1).unwrap();
    assert_same(&mesh, &NavMesh::from_bytes(&mesh.to_bytes()).unwrap());
}

#[test]
fn a_file_cut_short_lengthened_or_with_any_bit_flipped_is_an_error() {
    fn check(bytes: Vec<u8>, loads: impl Fn(&[u8]) -> bool) {
        assert!(loads(&bytes) && !loads(&[&bytes[..], &[0]].concat()));
        assert!((0..bytes.len()).all(|length| !loads(&bytes[..length])));
        for bit in 0..8 * bytes.len() {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(!loads(&damaged), "bit {bit}");
        }
    }
    check(sample::rich().to_bytes(), |bytes| NavMesh::from_bytes(bytes).is_ok());
    check(sample::tile(3, -4).to_bytes(), |bytes| Tile::from_bytes(bytes).is_ok());
}

#[test]
fn a_tile_with_a_right_checksum_is_still_checked() {
    let tile = sample::tile(3, -4);
    let bytes = tile.to_bytes();
    assert_eq!(Tile::from_bytes(&bytes).unwrap(), tile);
    let mut refused = 0;
    for (place, value) in (8..bytes.len() - 4).flat_map(|place| [(place, 0x7f), (place, 0xff)]) {
        let mut forged = bytes[..bytes.len() - 4].to_vec();
        forged[place] = value;
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        match Tile::from_bytes(&forged) {
            Ok(tile) => assert!(
                tile.polygons().flat_map(|it| it.triangles()).flatten().all(|it| it.is_finite())
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 80, "{refused}");
}

#[test]
fn an_unknown_section_is_skipped_only_if_it_says_that_it_may_be() {
    let mesh = sample::rich();
    assert_same(&mesh, &NavMesh::from_bytes(&with_section(&mesh.to_bytes(), b"note")).unwrap());
    let error = NavMesh::from_bytes(&with_section(&mesh.to_bytes(), b"NEXT")).unwrap_err();
    assert!(error.to_string().contains("NEXT"), "{error}");
}

#[test]
fn what_is_not_a_mesh_is_named() {
    let mut later = sample::plain().to_bytes();
    later[8] = 2;
    let cases: [(&[u8], &str); 5] = [
        (b"", "empty"),
        (b"v 0 0 0\n", "not a .nav"),
        (b"TEST\x01\0\0\0", "DetourTileCache"),
        (b"MSET\0\0\0\x01", "the tile set is cut short"),
        (&later, "version 2"),
    ];
    for (bytes, words) in cases {
        let error = NavMesh::from_bytes(bytes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_save_replaces_the_file_and_a_failed_one_leaves_nothing() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("save-{}", std::process::id()));
    std::fs::create_dir_all(folder.join("taken")).unwrap();
    let path = folder.join("level.nav");
    sample::plain().save(&path).unwrap();
    sample::rich().save(&path).unwrap();
    assert_same(&NavMesh::load(&path).unwrap(), &sample::rich());

    assert!(matches!(sample::plain().save(folder.join("taken")), Err(Error::File { .. })));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    assert!(
        NavMesh::load(folder.join("absent.nav")).unwrap_err().to_string().contains("absent.nav")
    );
    std::fs::remove_dir_all(folder).unwrap();
}
