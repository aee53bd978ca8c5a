use detour::{
    DetourTile, Edge, ExportLoss, MeshSettings, NavMesh, ReferenceSize, TileBuilder, TileKey, Vec3,
};

use crate::sample::{self, assert_same};
use crate::scenes::{Random, faces, grid};

const SIZES: [ReferenceSize; 2] = [ReferenceSize::Bits32, ReferenceSize::Bits64];

#[test]
fn a_tile_set_comes_back_whole_with_references_of_either_size() {
    for mesh in [sample::plain(), grid(&["..~.", ".#D.", "...."], 2)] {
        for size in SIZES {
            let export = mesh.to_detour_set(size).unwrap();
            assert_eq!(export.warnings, []);
            assert_same(&mesh, &NavMesh::from_bytes(&export.bytes).unwrap());
        }
    }
    let empty = sample::tiled([]).to_detour_set(ReferenceSize::Bits32).unwrap();
    assert_eq!(NavMesh::from_bytes(&empty.bytes).unwrap().tile_count(), 0);
}

#[test]
fn a_single_tile_brings_the_links_that_start_in_it() {
    let (mesh, key) = (sample::plain(), TileKey::new(-1, -1, 0));
    for size in SIZES {
        let bytes = mesh.to_detour_tile(key, size).unwrap().bytes;
        let read = DetourTile::from_bytes(&bytes).unwrap();
        assert_eq!(Some(&read.tile), mesh.tile(key));
        assert_eq!(read.links, [*mesh.links().next().unwrap().1]);
        assert_eq!(NavMesh::from_bytes(&bytes).unwrap().height_at([-7.0, 0.0, -3.0]), Some(1.0));
    }
    assert!(mesh.to_detour_tile(TileKey::new(7, 7, 0), ReferenceSize::Bits32).is_err());
}

#[test]
fn whatever_does_not_fit_is_named() {
    use ExportLoss::*;
    let mut mesh = sample::rich();
    let mut jump = detour::Link::new([1.0, 0.0, 2.0], [2.0, 0.0, 1.0]).with_cost(1.0);
    jump.user_id = 1 << 40;
    mesh.add_link(jump).unwrap();
    let export = mesh.to_detour_set(ReferenceSize::Bits32).unwrap();
    let losses: Vec<_> = export.warnings.iter().map(|warning| warning.loss).collect();
    assert_eq!(losses, [AreaKinds, Conversion, Overrides, Area, Flags, Link, LinkCost, LinkUserId]);
    assert!(export.warnings[3].to_string().contains("polygon 1 of tile (0, 0, layer 0)"));

    let copy = NavMesh::from_bytes(&export.bytes).unwrap();
    assert_eq!((copy.polygon_count(), copy.link_count()), (5, 2));
    assert_eq!(copy.polygon(copy.nearest([-8.5, 0.0, 8.5]).unwrap().polygon).unwrap().flags(), 8);
    assert!(copy.validate().is_empty());
}

/// Exports a mesh, and requires the same ground without straight corners.
#[track_caller]
fn exported(mesh: &NavMesh) -> NavMesh {
    let export = mesh.to_detour_set(ReferenceSize::Bits32).unwrap();
    let copy = NavMesh::from_bytes(&export.bytes).unwrap();
    assert_eq!((export.warnings, copy.validate()), (vec![], vec![]));
    assert!((copy.plan_area() / mesh.plan_area() - 1.0).abs() < 1e-5);
    for polygon in copy.polygons() {
        let corners: Vec<_> = polygon.corners().chain(polygon.corners().take(2)).collect();
        for three in corners.windows(3) {
            let [u, v] = [1, 2].map(|at| (three[at] - three[at - 1]).with_y(0.0).normalize());
            assert!(u.cross(v).y > 9e-4 || u.dot(v) < 0.0, "{three:?}");
        }
    }
    let mut random = Random(3);
    for _ in 0..200 {
        let point = random.place(mesh).point;
        assert!((copy.height_at(point).unwrap() - point.y).abs() < 1e-3, "{point}");
    }
    copy
}

#[test]
fn a_junction_leaves_no_straight_corner() {
    let tee = faces(&[
        &[[0., 0., 0.], [0., 0., 9.], [18., 0., 9.], [18., 0., 0.]],
        &[[3., 0., 9.], [3., 0., 18.], [9., 0., 18.], [9., 0., 9.]],
    ]);
    let copy = exported(&tee);
    let from = copy.nearest([6.0, 0.0, 5.0]).unwrap();
    let is_blocked = |x| copy.cast_ray(from, [x, 0.0, 12.0], copy.filter()).unwrap().is_blocked();
    assert_eq!([0.0, 6.0, 14.0].map(is_blocked), [true, false, true]);
}

#[test]
fn a_polygon_of_many_corners_is_cut_up_and_keeps_its_heights() {
    let mut random = Random(5);
    for round in 0..60 {
        // A turned polygon with up to two more corners on each side, all at any height.
        let (sides, start) = (3 + round % 7, random.unit());
        let corner = |index: usize| {
            let (sine, cosine) =
                (start + std::f32::consts::TAU * index as f32 / sides as f32).sin_cos();
            Vec3::new(9.0 + 8.0 * sine, 0.0, 9.0 + 8.0 * cosine)
        };
        let (mut builder, mut corners) = (TileBuilder::new(TileKey::default()), Vec::new());
        for side in 0..sides {
            let parts = 1 + random.below(3);
            for part in 0..parts {
                let point = corner(side).lerp(corner(side + 1), part as f32 / parts as f32);
                corners.push(builder.add_vertex(point.with_y(random.unit())));
            }
        }
        let count = corners.len() as u8;
        builder.add_polygon(&corners, &vec![Edge::Wall; corners.len()], 0, 1);
        let mound: Vec<_> = (0..count).map(|at| [at, (at + 1) % count, count]).collect();
        builder.add_detail(&[[9.0, 2.0, 9.0]], &mound);
        let mesh = NavMesh::from_tiles(MeshSettings::default(), [builder.build().unwrap()]);
        let copy = exported(&mesh.unwrap());
        assert!(copy.find_path(corner(0), corner(sides / 2)).is_complete());
    }
}

#[test]
fn a_mesh_too_large_for_narrow_references_asks_for_wide_ones() {
    let (many, large) =
        (sample::tiled((1..=1024).map(|x| (x, 9))), grid(&vec![".".repeat(46); 46], 46));
    let tiles = many.tiles().chain(large.tiles()).cloned();
    let mesh = NavMesh::from_tiles(many.settings().clone(), tiles).unwrap();
    let error = mesh.to_detour_set(ReferenceSize::Bits32).unwrap_err();
    assert!(error.to_string().contains("64-bit"), "{error}");
    let wide = mesh.to_detour_set(ReferenceSize::Bits64).unwrap();
    assert_eq!(NavMesh::from_bytes(&wide.bytes).unwrap().polygon_count(), mesh.polygon_count());
}

#[test]
fn a_damaged_tile_set_is_an_error_or_a_mesh_that_can_be_queried() {
    let bytes = sample::plain().to_detour_set(ReferenceSize::Bits32).unwrap().bytes;
    assert!((0..bytes.len()).all(|length| NavMesh::from_bytes(&bytes[..length]).is_err()));
    let (mut random, mut loaded) = (Random(1), 0);
    for _ in 0..5000 {
        let mut damaged = bytes.clone();
        for _ in 0..=random.below(4) {
            damaged[random.below(bytes.len())] ^= 1 << random.below(8);
        }
        let Ok(mesh) = NavMesh::from_bytes(&damaged) else { continue };
        loaded += 1;
        for from in mesh.polygons().map(|polygon| polygon.centre()) {
            let moved = mesh.move_along_surface(from, random.offset(20.0), mesh.filter()).unwrap();
            assert!(moved.point.is_finite());
            assert!(
                mesh.find_path(moved, Vec3::ONE).points().iter().all(|point| point.is_finite())
            );
        }
    }
    assert!(loaded > 500, "{loaded}");
}

#[test]
fn a_tile_that_is_inserted_again_does_not_double_its_links() {
    let mut mesh = sample::plain();
    let bytes = mesh.to_detour_tile(TileKey::new(-1, -1, 0), ReferenceSize::Bits32).unwrap().bytes;
    let link = mesh.links().next().unwrap().0;
    let mut tile = DetourTile::from_bytes(&bytes).unwrap();
    mesh.insert_detour_tile(tile.clone()).unwrap();
    assert!(mesh.link_count() == 1 && mesh.link(link).is_some());
    tile.links.clear();
    mesh.insert_detour_tile(tile).unwrap();
    assert_eq!(mesh.link_count(), 0);
}
