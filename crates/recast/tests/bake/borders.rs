//! Tile borders, tile sizes and the level's place in the world change nothing.

use std::collections::BTreeSet;

use recast::detour::{Edge, NavMesh, Side};
use recast::{Baker, Settings, Vec3};

use crate::scenes::{Random, Soup, covers, joins, settings};

#[test]
fn a_ledge_separates_and_a_step_joins_on_a_border_as_inside_a_tile() {
    for (x, height) in [(19.2, 1.5), (16.2, 1.5), (19.2, 0.6), (16.2, 0.6)] {
        for radius in [0.0, 0.6] {
            let soup = Soup::default()
                .floor([5.0, 2.0], [x, 12.0], 0.0)
                .cuboid([x, 0.0, 2.0], [30.0, height, 12.0]);
            let mesh = soup.bake(&settings(|settings| {
                (settings.agent_radius, settings.cell_size) = (radius, Some(0.3))
            }));
            assert_eq!(
                joins(&mesh, [8.0, 0.0, 7.0], [27.0, height, 7.0]),
                height < 0.9,
                "{height} at {x}"
            );
        }
    }
}

#[test]
fn a_board_of_touching_boxes_has_no_holes_and_its_wall_blocks() {
    let squares = (0..400).map(|square| ((square % 20) as f32, (square / 20) as f32));
    let board = squares
        .fold(Soup::default(), |soup, (x, z)| soup.cuboid([x, -1.0, z], [x + 1.0, 0.0, z + 1.0]));
    let soup = board.cuboid([9.5, 0.0, 0.0], [9.7, 3.0, 20.0]);
    for radius in [0.0, 0.1] {
        let mesh = soup.bake(&settings(|settings| {
            (settings.agent_radius, settings.cell_size) = (radius, Some(0.05))
        }));
        // Every seam and every centre, but for those in the wall.
        for (x, z) in (1..40).filter(|&x| x != 19).flat_map(|x| (1..40).map(move |z| (x, z))) {
            let point = [0.5 * x as f32, 0.0, 0.5 * z as f32];
            assert!(mesh.nearest(point).unwrap().point.distance(point.into()) < 1e-4, "{point:?}");
        }
        assert!(joins(&mesh, [0.5, 0.0, 0.5], [9.0, 0.0, 19.5]));
        assert!(!joins(&mesh, [9.0, 0.0, 10.0], [10.5, 0.0, 10.0]));
    }
}

fn pillars(side: f32, count: usize) -> Soup {
    let mut random = Random(7);
    (0..count).fold(Soup::default().floor([0.0, 0.0], [side, side], 0.0), |soup, _| {
        let corner = random.point([3.0, 0.0, 3.0], [side - 4.0, 0.0, side - 4.0]).round();
        soup.cuboid(
            (corner + Vec3::new(0.1, 0.0, 0.1)).into(),
            (corner + Vec3::new(0.85, 3.0, 0.85)).into(),
        )
    })
}

#[test]
fn any_tile_size_gives_the_same_surface() {
    let soup = pillars(100.0, 200);
    let meshes = [32, 64, 128, 256, 512]
        .map(|size| soup.bake(&settings(|settings| settings.tile_size = size)));
    for mesh in &meshes {
        assert_eq!(mesh.islands().count(), 1);
        assert!((mesh.plan_area() / meshes[0].plan_area() - 1.0).abs() < 0.01);
    }
}

/// The corners, as bits, at the ends of the edges on one side of every tile.
fn border_corners(mesh: &NavMesh, side: Side) -> BTreeSet<[u32; 3]> {
    let mut found = BTreeSet::new();
    for polygon in mesh.tiles().flat_map(|tile| tile.polygons()) {
        let corners: Vec<Vec3> = polygon.corners().collect();
        for (index, _) in
            polygon.edges().enumerate().filter(|&(_, edge)| edge == Edge::Border(side))
        {
            found.extend(
                [index, (index + 1) % corners.len()]
                    .map(|corner| corners[corner].to_array().map(f32::to_bits)),
            );
        }
    }
    found
}

#[test]
fn a_scene_that_is_moved_or_scaled_stays_joined_with_identical_corners() {
    let soup = pillars(50.0, 40).map(|point| point + Vec3::Y * (0.1 * point.x + 0.05 * point.z));
    for (tiles, scale) in [(0.0, 1.0), (260.0, 1.0), (-26_042.0, 1.0), (0.0, 100.0), (0.0, 0.01)] {
        let shift = Vec3::new(1.0, 0.0, 1.0) * tiles * 19.2;
        let mesh = soup.map(|point| point * scale + shift).bake(&settings(|settings| {
            (settings.agent_height, settings.agent_radius) = (2.0 * scale, 0.6 * scale);
            (settings.max_climb, settings.max_edge_length) = (0.9 * scale, 12.0 * scale);
        }));
        assert_eq!(
            (mesh.islands().count(), mesh.tile_count()),
            (1, 9),
            "moved {tiles}, scaled {scale}"
        );
        for side in [Side::PositiveX, Side::PositiveZ] {
            let (near, far) = (border_corners(&mesh, side), border_corners(&mesh, side.opposite()));
            let point = |bits: &[u32; 3]| Vec3::from(bits.map(f32::from_bits));
            let is_shared =
                |a: &&[u32; 3]| far.iter().any(|b| point(a).distance(point(b)) < 0.2 * scale);
            let shared: Vec<_> = near.iter().filter(is_shared).collect();
            assert!(shared.len() >= 8 && shared.iter().all(|&corner| far.contains(corner)));
        }
    }
}

#[test]
fn bumpy_ground_is_open_all_along_every_border() {
    let soup = Soup::default().terrain(45, |x, z| 1.2 * (x / 2.5).sin() + 1.2 * (z / 2.1).cos());
    assert_borders_open(&soup.bake(&Settings::default()));
}

#[test]
fn uneven_steps_are_open_all_along_every_border() {
    for seed in 0..30 {
        let (mut random, mut soup) =
            (Random(seed), Soup::default().floor([0.0, 0.0], [38.0, 38.0], 0.0));
        for _ in 0..60 {
            let (centre, width) =
                (random.point([0.0; 3], [38.0, 0.0, 38.0]), random.between(0.7, 2.0));
            for tier in 1..=3 {
                let half = Vec3::new(1.0, 0.0, 1.0) * width * (4 - tier) as f32 / 2.0;
                let top = Vec3::Y * tier as f32 * 0.7;
                soup = soup.cuboid((centre - half).into(), (centre + half + top).into());
            }
        }
        assert_borders_open(&soup.bake(&settings(|settings| settings.tile_size = 32)));
    }
}

fn assert_borders_open(mesh: &NavMesh) {
    for polygon in mesh.polygons() {
        let corners: Vec<Vec3> = polygon.corners().collect();
        for (index, _) in
            polygon.shape().edges().enumerate().filter(|(_, edge)| matches!(edge, Edge::Border(_)))
        {
            let plan = |from: Vec3, to: Vec3| (to - from).with_y(0.0).length();
            let open: f32 =
                polygon.portals_on(index).map(|portal| plan(portal.start, portal.end)).sum();
            assert!(
                (open - plan(corners[index], corners[(index + 1) % corners.len()])).abs() < 1e-3
            );
        }
    }
}

/// C++ Detour would leave a second edge unjoined.
#[test]
fn no_polygon_has_two_edges_on_one_border() {
    let soup = Soup::default().terrain(45, |x, z| 1.2 * (x / 2.5).sin() + 1.2 * (z / 2.1).cos());
    for polygon in soup.bake(&Settings::default()).tiles().flat_map(|tile| tile.polygons()) {
        for side in [Side::PositiveX, Side::PositiveZ, Side::NegativeX, Side::NegativeZ] {
            assert!(polygon.edges().filter(|&edge| edge == Edge::Border(side)).count() <= 1);
        }
    }
}

#[test]
fn threads_and_the_order_of_triangles_change_no_byte() {
    let mut soup = pillars(60.0, 80).helix([30.0, 30.0], [3.0, 7.0], 2.0, 3.0);
    let settings = Settings::default();
    let bytes = |soup: &Soup, threads| {
        Baker::new(&settings).unwrap().threads(threads).bake(&soup.level()).unwrap().mesh.to_bytes()
    };
    let expected = bytes(&soup, 1);
    assert!(bytes(&soup, 2) == expected && bytes(&soup, 0) == expected);
    soup.0.reverse();
    assert!(bytes(&soup, 1) == expected);
}

#[test]
fn threads_and_order_change_no_byte_of_a_tile_with_thousands_of_triangles() {
    let walls = |x: f32, z: f32| if x % 18.0 == 0.0 || z % 18.0 == 0.0 { 15.0 } else { 0.0 };
    let mut soup = Soup::default().terrain(110, walls).map(|corner| 0.2 * corner);
    let settings = settings(|settings| settings.min_region_area = Some(0.0));
    let bake = |soup: &Soup, threads| {
        Baker::new(&settings).unwrap().threads(threads).bake(&soup.level()).unwrap().mesh
    };
    let expected = bake(&soup, 1);
    assert_eq!(expected.summary().islands, 36);
    assert!(bake(&soup, 0).to_bytes() == expected.to_bytes());
    soup.0.reverse();
    assert!(bake(&soup, 2).to_bytes() == expected.to_bytes());
}

#[test]
fn bounds_cut_the_level_on_every_side() {
    let soup =
        Soup::default().floor([-1e4, -1e4], [1e4, 1e4], 0.0).floor([0.0, 0.0], [30.0, 30.0], 9.0);
    for (fit, inset) in [(recast::Fit::Cells, 0.9), (recast::Fit::Exact, 0.61875)] {
        let mesh = soup.bake(&settings(|settings| {
            settings.fit = fit;
            settings.bounds = Some([Vec3::new(5.0, -1.0, 5.0), Vec3::new(25.0, 4.0, 15.0)])
        }));
        // The bounds round outward to cells.
        let [low, high] = mesh.bounds().unwrap();
        assert!(
            low.abs_diff_eq(Vec3::new(4.8 + inset, 0.0, 4.8 + inset), 1e-3)
                && high.abs_diff_eq(Vec3::new(25.2 - inset, 0.0, 15.0 - inset), 1e-3),
            "{low} {high}"
        );
        assert!(covers(&mesh, [20.0, 0.0, 10.0]));
    }
}

#[test]
fn one_tile_baked_through_the_tree_equals_that_of_the_whole_bake() {
    let (level, settings) = (pillars(60.0, 80).level(), Settings::default());
    let (baker, tree) = (Baker::new(&settings).unwrap(), recast::ChunkTree::new(&level));
    let mesh = baker.bake(&level).unwrap().mesh;
    for (x, z) in (0..36).map(|column| (column % 6 - 1, column / 6 - 1)) {
        assert!(
            baker.bake_tile(&level, &tree, x, z).unwrap().as_ref() == mesh.tiles_at(x, z).next()
        );
    }
    assert!(baker.bake_tile(&pillars(60.0, 1).level(), &tree, 0, 0).is_err());
}
