//! Snapping, heights and boxes.

use detour::{Edge, MeshBuilder, MeshSettings, NavMesh, PolygonId, TileBuilder, TileKey, Vec3};

use crate::scenes::*;

/// One square of 10 whose detail sinks to -2 in the middle.
pub(crate) fn bowl() -> NavMesh {
    let mut builder = TileBuilder::new(TileKey::default());
    let corners = [[0.0, 0.0], [0.0, 10.0], [10.0, 10.0], [10.0, 0.0]]
        .map(|[x, z]| builder.add_vertex([x, 0.0, z]));
    builder.add_polygon(&corners, &[Edge::Wall; 4], 0, 1);
    builder.add_detail(&[Vec3::new(5.0, -2.0, 5.0)], &[[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]]);
    NavMesh::from_tiles(MeshSettings::default(), [builder.build().unwrap()]).unwrap()
}

#[test]
fn the_bottom_of_a_bowl_is_found_with_a_short_reach() {
    let mesh = bowl();
    let found = mesh.nearest_within([5.0, -1.8, 5.0], [0.5; 3], mesh.filter()).unwrap();
    assert_eq!(found.point, Vec3::new(5.0, -2.0, 5.0));
    assert_eq!(mesh.nearest_within([5.0, -2.6, 5.0], [0.5; 3], mesh.filter()), None);
    assert_eq!(mesh.height_at([2.5, 0.0, 5.0]), Some(-1.0));
    assert_eq!(mesh.height_at([-0.1, 0.0, 5.0]), None);
    let polygon = mesh.polygon(found.polygon).unwrap();
    assert_eq!(polygon.closest_boundary_point([4.0, 0.0, 5.0]).point, Vec3::new(0.0, 0.0, 5.0));
}

/// Three storeys of riddled floor, in one large tile each or in many small ones.
fn storeys(tile_size: f32) -> NavMesh {
    let count = (48.0 / tile_size) as i32;
    let tiles = (0..3 * count * count).map(|tile| {
        let key =
            TileKey::new(tile % count - 1, tile / count % count - 1, (tile / count / count) as u32);
        let lines = |column: i32| {
            (0..=tile_size as i32)
                .map(|step| column as f32 * tile_size + step as f32)
                .collect::<Vec<_>>()
        };
        let area = |x: f32, z: f32| {
            (Random((x * 999.0 + z * 7.0).abs() as u64 + u64::from(key.layer)).below(2) == 0)
                .then_some(0)
        };
        lattice(key, &lines(key.x), &lines(key.z), 3.0 * key.layer as f32, area)
    });
    NavMesh::from_tiles(settings(tile_size), tiles).unwrap()
}

#[test]
fn nearest_points_and_boxes_equal_brute_force() {
    let mut random = Random(1);
    for mesh in [storeys(48.0), storeys(6.0)] {
        let [low, high] = mesh.bounds().unwrap();
        for _ in 0..150 {
            let point = Vec3::from_array(
                [0, 1, 2].map(|axis| random.between(low[axis] - 5.0, high[axis] + 5.0)),
            );
            let reach = Vec3::splat([0.4, 3.0, 20.0, f32::INFINITY][random.below(4)]);
            let near = mesh.polygons().filter(|polygon| {
                let [low, high] = polygon.shape().bounds();
                (point.clamp(low, high) - point).abs().cmple(reach).all()
            });
            // Ground straight under or over the point counts as a climb nearer.
            let distance = |place: Vec3| match place.with_y(point.y) == point {
                true => (place.distance(point) - mesh.settings().max_climb).max(0.0),
                false => place.distance(point),
            };
            let least = near
                .clone()
                .map(|polygon| distance(polygon.closest_point(point).point))
                .reduce(f32::min);
            assert_eq!(
                mesh.nearest_within(point, reach, mesh.filter()).map(|found| distance(found.point)),
                least
            );

            let mut found: Vec<PolygonId> = Vec::new();
            mesh.polygons_in_box(point - reach, point + reach, mesh.filter(), |polygon| {
                found.push(polygon.id())
            });
            found.sort();
            assert_eq!(found, near.map(|polygon| polygon.id()).collect::<Vec<_>>());
        }
    }
}

#[test]
fn every_snapped_point_is_a_valid_input() {
    // Slanted edges far from the origin, where rounding is coarse.
    let mut random = Random(2);
    for offset in [0.0, 5e3, 5e5] {
        let mut builder = TileBuilder::new(TileKey::default());
        let corners = [[0.3, 1.0, 1.7], [2.9, 2.0, 9.1], [9.7, 0.5, 0.1]]
            .map(|[x, y, z]| builder.add_vertex([x + offset, y, z - offset]));
        builder.add_polygon(&corners, &[Edge::Wall; 3], 0, 1);
        let mesh =
            NavMesh::from_tiles(MeshSettings::default(), [builder.build().unwrap()]).unwrap();
        let polygon = mesh.polygons().next().unwrap();
        for _ in 0..3400 {
            let point =
                [offset + random.between(-5.0, 15.0), 0.0, random.between(-5.0, 15.0) - offset];
            let snapped = mesh.nearest_within(point, Vec3::INFINITY, mesh.filter()).unwrap();
            assert_eq!(polygon.height_at(snapped), Some(snapped.point.y));
            assert_eq!(mesh.height_at(snapped), Some(snapped.point.y));
            assert!(mesh.find_path(snapped, polygon.centre()).is_complete());
        }
    }
}

#[test]
fn snapping_can_keep_to_one_side_of_a_line() {
    // Two squares that touch along x = 10, but with a wall between them.
    let mut builder = TileBuilder::new(TileKey::default());
    for left in [0.0, 10.0] {
        let corners = [[0.0, 0.0], [0.0, 10.0], [10.0, 10.0], [10.0, 0.0]]
            .map(|[x, z]| builder.add_vertex([left + x, 0.0, z]));
        builder.add_polygon(&corners, &[Edge::Wall; 4], 0, 1);
    }
    let mesh = NavMesh::from_tiles(settings(20.0), [builder.build().unwrap()]).unwrap();
    for polygon in mesh.polygons() {
        let island = mesh.islands().of(polygon).unwrap();
        let found = mesh.nearest_on_island([10.0, 0.0, 5.0], [1.0; 3], island).unwrap();
        assert_eq!(found.polygon, polygon.id());
        assert!(
            every_search(&mesh, found, polygon.centre(), mesh.filter())
                .iter()
                .all(|path| path.is_complete())
        );
    }
}

#[test]
fn a_box_beside_a_slanted_edge_misses_the_polygon() {
    let mut builder = TileBuilder::new(TileKey::default());
    let corners =
        [[0.0, 0.0], [0.0, 10.0], [10.0, 0.0]].map(|[x, z]| builder.add_vertex([x, 0.0, z]));
    builder.add_polygon(&corners, &[Edge::Wall; 3], 0, 1);
    let mesh = NavMesh::from_tiles(MeshSettings::default(), [builder.build().unwrap()]).unwrap();
    for (low, expected) in [(4.0, 1), (6.0, 0)] {
        let mut count = 0;
        mesh.polygons_in_box([low, -1.0, low], [9.0, 1.0, 9.0], mesh.filter(), |_| count += 1);
        assert_eq!(count, expected);
    }
}

fn mesh_of(faces: &[&[[f32; 3]]]) -> NavMesh {
    let mut builder = MeshBuilder::new(MeshSettings::default());
    for face in faces {
        let corners: Vec<u32> = face.iter().map(|&corner| builder.add_vertex(corner)).collect();
        builder.add_face(&corners, 0, 1);
    }
    builder.build().unwrap()
}

#[test]
fn nothing_beyond_the_reach_is_found_however_large_its_polygon() {
    // The triangle's box holds the point, and its edge x + z = 20 is 7.07 away.
    let mesh = mesh_of(&[&[[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 0.0]]]);
    let within = |reach: [f32; 3]| mesh.nearest_within([15.0, 0.0, 15.0], reach, mesh.filter());
    assert_eq!((mesh.nearest([15.0, 0.0, 15.0]), within([4.9; 3])), (None, None));
    assert_eq!(within([5.1; 3]).unwrap().point, Vec3::new(10.0, 0.0, 10.0));
    assert!(within([9.0, 1.0, 2.0]).unwrap().point.abs_diff_eq(Vec3::new(7.0, 0.0, 13.0), 1e-4));
}

#[test]
fn a_slope_is_found_only_where_it_comes_within_reach() {
    let mesh =
        mesh_of(&[&[[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [20.0, 10.0, 9.0], [20.0, 10.0, 0.0]]]);
    let within = |reach: [f32; 3]| mesh.nearest_within([4.0, 5.0, 4.0], reach, mesh.filter());
    assert_eq!(within([1.0, 2.0, 1.0]), None);
    assert!(within([3.0, 2.0, 3.0]).unwrap().point.abs_diff_eq(Vec3::new(6.0, 3.0, 4.0), 1e-4));
}

#[test]
fn ground_under_a_point_counts_as_a_climb_nearer_than_a_ledge_beside_it() {
    let deck = |low, high, y| [[low, y, 0.0], [low, y, 9.0], [high, y, 9.0], [high, y, 0.0]];
    let mesh = mesh_of(&[&deck(0.0, 9.5, 0.0), &deck(10.5, 20.0, 2.0)]);
    assert_eq!(mesh.settings().max_climb, 0.9);
    // The floor counts as 1.1 away.
    assert_eq!(mesh.nearest([9.3, 2.0, 5.0]).unwrap().point, Vec3::new(9.3, 0.0, 5.0));
    assert_eq!(mesh.nearest([9.45, 2.0, 5.0]).unwrap().point, Vec3::new(10.5, 2.0, 5.0));
}
