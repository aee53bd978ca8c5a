//! Outlines never cross, and polygons cover exactly what they enclose.

use recast::glam::{IVec2, Vec3Swizzles};
use recast::stages::*;
use recast::{Level, Settings, Vec3};

use crate::scenes::{PARTITIONS, Random, Soup, covers, heights, settings};

fn turn(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    (c - a).perp_dot(b - a).into()
}

fn edges(ring: &[IVec2]) -> impl Iterator<Item = [IVec2; 2]> {
    (0..ring.len()).map(|corner| [ring[corner], ring[(corner + 1) % ring.len()]])
}

fn doubled_area(ring: &[IVec2]) -> i64 {
    edges(ring).map(|[a, b]| i64::from(b.perp_dot(a))).sum()
}

/// Runs the stages on the tile at the origin, and checks each against the one before.
pub(crate) fn check_stages(level: &Level, settings: &Settings) {
    let mut rasteriser = Rasteriser::new(TileGrid::new(settings, 0, 0).unwrap());
    rasteriser.add(level, &(0..level.triangles().len() as u32).collect::<Vec<_>>()).unwrap();
    let mut surface = Surface::new(&Floors::new(rasteriser.finish().unwrap()));
    let distances = DistanceField::new(&surface);
    surface.erode(&distances);
    settings.volumes.iter().for_each(|volume| surface.mark(volume));
    let regions = Regions::new(&surface, &distances);
    let mut cells: Vec<_> =
        surface.spans().filter_map(|span| Some((regions.get(span.index)?, span.cell))).collect();
    cells.sort();
    assert!(cells.windows(2).all(|pair| pair[0] != pair[1]), "a region lies over itself");

    let contours = Contours::new(&surface, &regions);
    // Corners lie on thirty-seconds of a cell.
    let grain = settings.effective_cell_size() / 32.0;
    let in_grains = |points: &[Vec3]| -> Vec<IVec2> {
        points.iter().map(|point| (point.xz() / grain).round().as_ivec2()).collect()
    };
    let outlines: Vec<Contour> = contours.outlines().collect();
    assert_eq!(outlines.iter().filter(|outline| !outline.is_hole).count(), regions.count());
    for region in outlines.chunk_by(|a, b| a.region == b.region) {
        let all: Vec<_> = region
            .iter()
            .flat_map(|outline| edges(&in_grains(&outline.points)).collect::<Vec<_>>())
            .collect();
        let crosses = |&[a, b]: &[IVec2; 2]| {
            all.iter().any(|&[c, d]| {
                turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0
            })
        };
        assert!(!all.iter().any(crosses), "outlines cross");
    }

    let polygons = Polygons::new(&contours);
    let faces: Vec<_> = polygons.outlines().map(|corners| in_grains(&corners)).collect();
    for face in &faces {
        assert!(doubled_area(face) > 0 && face.len() <= settings.max_corners as usize);
        assert!(
            edges(face).all(|[a, b]| face.iter().all(|&corner| turn(a, b, corner) >= 0)),
            "{face:?} is not convex"
        );
    }
    let enclosed: i64 =
        outlines.iter().map(|outline| doubled_area(&in_grains(&outline.points))).sum();
    assert_eq!(faces.iter().map(|face| doubled_area(face)).sum::<i64>(), enclosed);

    let upward = DetailMesh::new(&surface, &polygons)
        .triangles()
        .map(|[a, b, c]| (b - a).cross(c - a).y)
        .collect::<Vec<_>>();
    assert!(upward.iter().all(|&area| area > 0.0), "a detail triangle is flat or turned over");
    let detailed = upward.iter().sum::<f32>() / grain.powi(2);
    assert!((detailed - enclosed as f32).abs() <= 1e-3 * enclosed as f32);
}

#[test]
fn tiny_pillars_are_all_left_out_at_radius_zero() {
    for (seed, partition) in (0..12).zip(PARTITIONS.into_iter().cycle()) {
        let (mut random, mut soup, mut centres) =
            (Random(seed), Soup::default().floor([0.0, 0.0], [16.0, 16.0], 0.0), Vec::new());
        for _ in 0..40 {
            let (corner, cells) = (
                random.point([4.0, 0.0, 4.0], [54.0, 0.0, 54.0]).floor(),
                random.pick(&[1.0, 2.0, 3.0]),
            );
            let diagonal = corner + Vec3::new(cells, 0.0, cells);
            for (low, cells) in
                [(corner, cells), (diagonal, 1.0)].into_iter().take(random.pick(&[1, 2]))
            {
                soup = soup.cuboid(
                    ((low + 0.1) * 0.25).with_y(0.0).into(),
                    ((low + cells - 0.1) * 0.25).with_y(1.5).into(),
                );
                centres.extend([0.1, 0.5 * cells, cells - 0.1].map(|inside| (low + inside) * 0.25));
            }
        }
        let settings = settings(|settings| {
            (settings.agent_radius, settings.cell_size, settings.partition) =
                (0.0, Some(0.25), partition)
        });
        check_stages(&soup.level(), &settings);
        let mesh = soup.bake(&settings);
        assert!(centres.iter().all(|centre| !covers(&mesh, [centre.x, 0.0, centre.z])));
        assert!(mesh.plan_area() > 0.85 * 15.5 * 15.5, "{}", mesh.plan_area());
    }
}

#[test]
fn rocky_ground_is_sound_at_any_edge_error() {
    for seed in 0..24 {
        let mut random = Random(seed);
        let (a, b) = (random.between(2.0, 5.0), random.between(2.0, 5.0));
        let ground =
            |x: f32, z: f32| (x / a).sin() + (z / b).cos() + 0.1 * (x * 7.0 + z * 13.0).sin();
        let mut soup = Soup::default().terrain(40, ground);
        for _ in 0..300 {
            let at = random.point([0.0; 3], [40.0; 3]);
            let base = at.with_y(ground(at.x, at.z));
            let corners = [Vec3::X, Vec3::new(-0.5, 0.0, -0.9), Vec3::new(-0.5, 0.0, 0.9)]
                .map(|way| base + way * random.between(0.1, 0.5));
            soup.0.extend(
                (0..3).map(|side| [corners[side], corners[(side + 1) % 3], base + Vec3::Y * 1.8]),
            );
        }
        let settings = settings(|settings| {
            (settings.cell_size, settings.tile_size) = (Some(0.3), 128);
            settings.agent_radius = random.pick(&[0.0, 0.3, 0.6]);
            settings.max_edge_error = Some(0.3 * [0.2, 1.3, 4.0, 20.0][seed as usize % 4]);
            settings.partition = PARTITIONS[seed as usize % 3];
        });
        check_stages(&soup.level(), &settings);
        let mesh = soup.bake(&settings);
        for point in (0..300).map(|_| random.point([0.0; 3], [40.0; 3])) {
            assert!(
                heights(&mesh, point.x, point.z).len() <= 1,
                "seed {seed}: polygons overlap at {point}"
            );
        }
    }
}

#[test]
fn long_walls_are_split_and_corners_limited() {
    let floor = Soup::default().floor([0.0, 0.0], [36.0, 6.0], 0.0);
    let count = |length, corners| {
        let settings = settings(|settings| {
            (settings.tile_size, settings.max_edge_length, settings.max_corners) =
                (128, length, corners)
        });
        floor.bake(&settings).polygon_count()
    };
    // Each long wall is cut in four at 12 units: ten corners, and so eight triangles.
    assert_eq!([count(0.0, 6), count(0.0, 3), count(12.0, 3)], [1, 2, 8]);
}

#[test]
fn a_region_with_hundreds_of_holes_is_filled() {
    let (mut random, mut soup) = (Random(1), Soup::default().floor([1.0, 1.0], [70.0, 70.0], 0.0));
    let posts: Vec<Vec3> = (0..225)
        .map(|post| Vec3::new((post % 15 + 1) as f32, 0.0, (post / 15 + 1) as f32) * 4.3)
        .map(|post| post + random.point([0.0; 3], [1.0, 0.0, 1.0]))
        .collect();
    for post in &posts {
        soup = soup.cuboid([post.x - 0.2, 0.0, post.z - 0.2], [post.x + 0.2, 3.0, post.z + 0.2]);
    }
    let (level, settings) = (
        soup.level(),
        settings(|settings| {
            (settings.tile_size, settings.partition) = (256, recast::Partition::Layers)
        }),
    );
    check_stages(&level, &settings);
    let mesh = soup.bake(&settings);
    assert!(mesh.validate().is_empty());
    for post in posts {
        assert!(!covers(&mesh, post.into()) && covers(&mesh, (post + Vec3::X * 1.5).into()));
    }
}
