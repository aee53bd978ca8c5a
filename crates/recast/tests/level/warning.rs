//! Warnings about axes, winding and units.

use recast::glam::Affine3A;
use recast::{Level, LevelWarning, Shape, Vec3};

/// A one-sided floor of 30 by 20 with three walls on it.
fn yard() -> Level {
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [30.0, 0.0, 20.0], [30.0, 0.0, 0.0]];
    let mut level = Level::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap();
    for z in [5.0, 10.0, 15.0] {
        let wall = Shape::Cuboid { half_extents: Vec3::new(8.0, 1.5, 0.2) };
        level
            .append(
                &Level::solid(&wall, Affine3A::from_translation(Vec3::new(15.0, 1.5, z))).unwrap(),
            )
            .unwrap();
    }
    level
}

fn warnings(change: impl Fn(Vec3) -> Vec3) -> Vec<LevelWarning> {
    let level = yard();
    Level::new(level.vertices().iter().copied().map(change), level.triangles().to_vec())
        .unwrap()
        .warnings(2.0)
}

#[test]
fn each_mistake_gets_its_own_warning() {
    assert_eq!(warnings(|point| point), []);
    assert_eq!(warnings(|point| Vec3::new(point.x, -point.z, point.y)), [LevelWarning::ZUp]);
    assert_eq!(warnings(|point| point.with_x(-point.x)), [LevelWarning::UpsideDown]);
    assert_eq!(warnings(|point| point * 100.0), [LevelWarning::Centimetres]);
}

#[test]
fn a_level_that_is_only_wide_is_not_in_centimetres() {
    assert_eq!(warnings(|point| point * Vec3::new(100.0, 1.0, 100.0)), []);
    assert_eq!(Level::default().warnings(2.0), []);
}
