//! Solid shapes are closed, face outwards and have the volume that geometry says.

use std::f32::consts::PI;

use proptest::prelude::*;
use recast::glam::Affine3A;
use recast::{Level, Shape, Vec3};

use crate::{assert_refused, bounds, corners, seeded};

fn solid(shape: Shape) -> recast::Result<Level> {
    Level::solid(&shape, Affine3A::IDENTITY)
}

fn volume(level: &Level) -> f32 {
    corners(level).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn lattice() -> Vec<Vec3> {
    (0..64u8)
        .map(|index| Vec3::from([index % 4, index / 4 % 4, index / 16].map(f32::from)))
        .collect()
}

#[test]
fn shapes_have_their_volumes_wherever_they_stand() {
    let shapes = [
        (Shape::Cuboid { half_extents: Vec3::new(1.0, 2.0, 3.0) }, 48.0),
        (Shape::Sphere { radius: 2.0 }, PI * 32.0 / 3.0),
        (Shape::Cylinder { radius: 2.0, half_height: 1.5 }, PI * 12.0),
        (Shape::Capsule { radius: 1.0, half_height: 2.0 }, PI * (4.0 + 4.0 / 3.0)),
        (Shape::ConvexHull { points: lattice() }, 27.0),
        (
            Shape::HeightMap {
                heights: vec![1.0, 2.0, 3.0, 1.0, 2.0, 3.0],
                columns: 3,
                spacing: [2.0, 5.0],
            },
            40.0,
        ),
    ];
    // Away from the origin, a gap in the surface or a face turned inwards changes the sum.
    let mirrored = Affine3A::from_translation(Vec3::new(9.0, 7.0, 5.0))
        * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    for (shape, expected) in shapes {
        for transform in [Affine3A::IDENTITY, mirrored] {
            let level = Level::solid(&shape, transform).unwrap();
            assert!(level.parts().len() == 1 && level.parts()[0].is_solid());
            assert!(
                (volume(&level) / expected - 1.0).abs() < 0.01,
                "{shape:?}: {}",
                volume(&level)
            );
        }
    }
}

#[test]
fn a_capsule_is_its_straight_part_and_two_domes_tall() {
    let capsule = solid(Shape::Capsule { radius: 1.0, half_height: 2.0 }).unwrap();
    assert_eq!(bounds(&capsule), [[-1.0, -3.0, -1.0], [1.0, 3.0, 1.0]]);
}

#[test]
fn senseless_shapes_are_refused() {
    assert_refused(solid(Shape::Sphere { radius: -1.0 }), "radius");
    assert_refused(solid(Shape::Cuboid { half_extents: Vec3::NAN }), "half_extents");
    assert_refused(solid(Shape::ConvexHull { points: Vec::new() }), "four points");
    assert_refused(solid(Shape::ConvexHull { points: lattice()[..16].to_vec() }), "one plane");
    assert_refused(
        solid(Shape::HeightMap { heights: vec![0.0; 7], columns: 3, spacing: [1.0; 2] }),
        "grid",
    );
    assert_refused(
        solid(Shape::HeightMap { heights: vec![0.0; 4], columns: 0, spacing: [1.0; 2] }),
        "grid",
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_hull_is_closed_and_holds_all_its_points(points in prop::collection::vec([-3i8..4, -3i8..4, -3i8..4], 10..80)) {
        let points: Vec<Vec3> = points.into_iter().map(|point| point.map(f32::from).into()).collect();
        let hull = solid(Shape::ConvexHull { points: points.clone() }).unwrap();
        prop_assert_eq!(hull.triangles().len(), 2 * hull.vertices().len() - 4);
        for [a, b, c] in corners(&hull) {
            prop_assert!(points.iter().all(|&point| (b - a).cross(c - a).dot(point - a) <= 0.0));
        }
    }
}
