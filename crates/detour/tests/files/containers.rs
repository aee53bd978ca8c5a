//! The files of other programs, written here field by field.

use std::fs;

use detour::{DetourTile, NavMesh, Vec3};

/// How a program lays out its files.
#[derive(Clone, Copy, Debug)]
struct Dialect {
    tile_version: u32,
    corners: usize,
    is_big_endian: bool,
}

const CPP: Dialect = Dialect { tile_version: 7, corners: 6, is_big_endian: false };

/// The numbers of a tile that tests vary.
#[derive(Clone, Copy)]
struct Scene {
    /// Height, radius and climb.
    agent: [f32; 3],
    /// The height of the link's start in its own record, and in its polygon.
    link_heights: [f32; 2],
}

const USUAL: Scene = Scene { agent: [2.0, 0.6, 0.5], link_heights: [0.0; 2] };

impl Dialect {
    fn ordered<const N: usize>(self, numbers: impl Iterator<Item = [u8; N]>) -> Vec<u8> {
        let order = |mut bytes: [u8; N]| {
            if self.is_big_endian {
                bytes.reverse();
            }
            bytes
        };
        numbers.flat_map(order).collect()
    }

    fn ints(self, numbers: &[u32]) -> Vec<u8> {
        self.ordered(numbers.iter().map(|number| number.to_le_bytes()))
    }

    fn shorts(self, numbers: &[u16]) -> Vec<u8> {
        self.ordered(numbers.iter().map(|number| number.to_le_bytes()))
    }

    fn floats(self, numbers: &[f32]) -> Vec<u8> {
        self.ordered(numbers.iter().map(|number| number.to_le_bytes()))
    }

    fn polygon(self, corners: &[u16], neighbours: &[u16], area_and_kind: u8) -> Vec<u8> {
        let padded = |numbers: &[u16]| {
            [self.shorts(numbers), vec![0; 2 * (self.corners - numbers.len())]].concat()
        };
        let first_connection = vec![0xff; if self.tile_version < 0x8808 { 4 } else { 0 }];
        let rest = vec![corners.len() as u8, area_and_kind];
        [first_connection, padded(corners), padded(neighbours), self.shorts(&[0x102]), rest]
            .concat()
    }

    /// A square of side 10 in column `x`, with a mound 1 high in its middle and a link across it.
    fn tile(self, x: u32, scene: Scene) -> Vec<u8> {
        let (left, right, is_cpp) =
            (10.0 * x as f32, 10.0 * (x + 1) as f32, self.tile_version == 7);
        let link = |height| self.floats(&[left, height, 2.0, right - 1.0, 0.0, 8.0]);
        [
            self.ints(&[0x444e_4156, self.tile_version, x, 0, 0, 0, 2, 6, 3, 1, 1, 4, 2, 1, 1]),
            self.floats(&scene.agent),
            self.floats(&[left, 0.0, 0.0, right, 1.0, 10.0, 4.0]),
            self.floats(&[left, 0.0, 0.0, left, 0.0, 10.0, right, 0.0, 10.0, right, 0.0, 0.0]),
            link(scene.link_heights[1]),
            self.polygon(&[0, 1, 2, 3], &[0x8004, 0, 0x8000, 0], 5),
            self.polygon(&[4, 5], &[], 0x40),
            vec![0; if is_cpp { 3 * 16 } else { 0 }],
            [self.ints(&[0, 0]), vec![1, 4], vec![0; if is_cpp { 2 } else { 0 }]].concat(),
            self.floats(&[left + 5.0, 1.0, 5.0]),
            vec![0, 1, 4, 1, 1, 2, 4, 1, 2, 3, 4, 1, 3, 0, 4, 1],
            vec![0; 2 * if self.tile_version == 0x8809 { 28 } else { 16 }],
            link(scene.link_heights[0]),
            [self.floats(&[0.25]), self.shorts(&[1]), vec![1, 0xff], self.ints(&[77])].concat(),
        ]
        .concat()
    }

    fn parameters(self) -> Vec<u8> {
        [self.floats(&[0.0, 0.0, 0.0, 10.0, 10.0]), self.ints(&[4, 1 << 31])].concat()
    }

    /// Two tiles, with `extra` after the header, and some bytes before and after each length.
    fn set(self, version: u32, extra: &[u8], [reference, padding]: [usize; 2]) -> Vec<u8> {
        let entry = |x| {
            let tile = self.tile(x, USUAL);
            [vec![1; reference], self.ints(&[tile.len() as u32]), vec![0; padding], tile].concat()
        };
        let header = self.ints(&[0x4d53_4554, version, 2]);
        [header, self.parameters(), extra.into(), entry(0), entry(1)].concat()
    }
}

fn mmtile(x: u32, version: u32, settings: usize) -> Vec<u8> {
    let tile = CPP.tile(x, USUAL);
    [CPP.ints(&[0x4d4d_4150, 7, version, tile.len() as u32, 1]), vec![9; settings], tile].concat()
}

#[track_caller]
fn assert_is_both_tiles(mesh: &NavMesh) {
    assert_eq!((mesh.polygon_count(), mesh.link_count(), mesh.validate()), (2, 2, vec![]));
    assert_eq!((mesh.settings().max_climb, mesh.height_at([15.0, 0.0, 5.0])), (0.5, Some(1.0)));
    assert!(
        mesh.polygons().all(|it| (it.area(), it.flags(), it.portals().count()) == (5, 0x102, 1))
    );
    assert!(mesh.links().all(|(_, it)| (it.user_id, it.radius, it.two_way) == (77, 0.25, true)));
}

#[test]
fn tile_sets_of_every_known_version_are_read_in_either_byte_order() {
    for is_big_endian in [false, true] {
        let cpp = Dialect { is_big_endian, ..CPP };
        let java = |tile_version, corners| Dialect { tile_version, corners, is_big_endian };
        for bytes in [
            cpp.set(1, &[], [4, 0]),
            cpp.set(1, &[], [8, 4]),
            cpp.set(2, &[3; 56], [4, 0]),
            java(0x8807, 6).set(0x8801, &[], [8, 0]),
            java(0x8808, 4).set(0x8802, &cpp.ints(&[4]), [8, 0]),
            java(0x8809, 12).set(0x8802, &cpp.ints(&[12]), [8, 0]),
        ] {
            assert_is_both_tiles(&NavMesh::from_bytes(&bytes).unwrap());
            assert!((0..bytes.len()).all(|length| NavMesh::from_bytes(&bytes[..length]).is_err()));
        }
        let lone = NavMesh::from_bytes(&java(0x8809, 6).tile(1, USUAL)).unwrap();
        assert_eq!(lone.height_at([15.0, 0.0, 5.0]), Some(1.0));
    }
}

#[test]
fn a_map_is_loaded_with_its_own_tiles_or_filled_one_by_one() {
    let folder = std::env::temp_dir().join(format!("detour-maps-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    let wrapped = [CPP.ints(&[0x4d4d_4150, 16]), CPP.parameters(), CPP.ints(&[1]), vec![0; 44]];
    for (name, bytes) in [
        ("000.mmap", CPP.parameters()),
        ("0003132.mmtile", mmtile(0, 8, 0)),
        ("0003232.mmtile", mmtile(1, 19, 36)),
        ("0001.mmap", wrapped.concat()),
        ("0001_31_32.mmtile", mmtile(0, 16, 0)),
        ("00013232.mmtile", mmtile(1, 16, 0)),
        ("002.mmap", CPP.parameters()),
        ("0020101.mmtile", mmtile(0, 15, 0)[..99].into()),
    ] {
        fs::write(folder.join(name), bytes).unwrap();
    }
    let [old, new, damaged] =
        ["000.mmap", "0001.mmap", "002.mmap"].map(|name| NavMesh::load(folder.join(name)));
    fs::remove_dir_all(folder).unwrap();
    assert_is_both_tiles(&old.unwrap());
    assert_is_both_tiles(&new.unwrap());
    assert!(damaged.unwrap_err().to_string().ends_with("0020101.mmtile: the .mmtile is cut short"));

    let mut mesh = NavMesh::from_bytes(&CPP.parameters()).unwrap();
    for x in 0..2 {
        mesh.insert_detour_tile(DetourTile::from_bytes(&mmtile(x, 15, 0)).unwrap()).unwrap();
    }
    assert!(mesh.find_path([1.0, 0.0, 9.0], [19.0, 0.0, 1.0]).is_complete());
    assert_eq!(NavMesh::from_bytes(&mmtile(1, 15, 0)).unwrap().plan_area(), 100.0);
}

#[test]
fn an_unknown_version_is_refused_by_name() {
    let later_tiles = Dialect { tile_version: 0x880a, ..CPP };
    for (bytes, words) in [
        (CPP.set(3, &[], [4, 0]), "tile set has version 3;"),
        (CPP.set(0x8803, &[], [4, 0]), "tile set has version 0x8803;"),
        (later_tiles.set(0x8801, &[], [8, 0]), "tile 1 of 2: the Detour tile has version 0x880a"),
        (mmtile(0, 21, 0), ".mmtile has version 21"),
        ([CPP.ints(&[0x4d4d_4150, 17]), vec![0; 32]].concat(), ".mmap has version 17"),
        (b"text that is 28 bytes long.\n".into(), "not a .nav"),
    ] {
        let error = NavMesh::from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_link_s_end_attaches_wherever_detour_s_does() {
    let start = |link_heights| {
        let mesh = NavMesh::from_bytes(&CPP.tile(0, Scene { link_heights, ..USUAL })).unwrap();
        let (id, link) = mesh.links().next().unwrap();
        (link.start.y, mesh.link_ends(id).unwrap()[0].is_some())
    };
    assert_eq!(start([0.25, 0.0]), (0.25, true), "within a climb, it stays as it was given");
    assert_eq!(start([3.0, 0.0]), (0.0, true), "Detour found ground for it");
    assert_eq!(start([-0.875; 2]), (0.0, true), "Detour would, by rounding its boxes");
    assert_eq!(start([-3.0; 2]), (-3.0, false));
}

#[test]
fn a_token_agent_still_snaps() {
    let mesh = |agent| NavMesh::from_bytes(&CPP.tile(0, Scene { agent, ..USUAL })).unwrap();
    for mesh in [mesh([0.4, 0.0, 0.4]), mesh([0.0; 3])] {
        assert_eq!(mesh.nearest([-1.0, 1.7, 5.0]).unwrap().point, Vec3::new(0.0, 0.0, 5.0));
        let saved = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
        assert_eq!(saved.snap_reach(), Vec3::new(1.5, 3.0, 1.5));
    }
    assert_eq!(mesh(USUAL.agent).snap_reach(), Vec3::new(2.0, 4.0, 2.0));
}
