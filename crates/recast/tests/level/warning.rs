//! Warnings about axes, winding and units.

use recast::detour::Up;
use recast::glam::Affine3A;
use recast::{Level, LevelSettings, LevelWarning, Scene, Shape, Vec3};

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

/// The warnings of the yard, in units of which `per_metre` make a metre, as it is then read.
fn read_as(per_metre: f32, up: Up, scale: f32, agent_height: f32) -> Vec<LevelWarning> {
    let (mut scene, mut settings) = (Scene::new(), LevelSettings::default());
    let node = scene.add_node(None, "", Affine3A::from_scale(Vec3::splat(per_metre))).unwrap();
    let mesh = scene.add_mesh(yard());
    scene.attach(node, mesh).unwrap();
    (settings.up, settings.scale) = (up, scale);
    scene.flatten(&settings).unwrap().warnings(agent_height)
}

#[test]
fn the_suggested_scale_gives_metres_and_ends_the_warning() {
    for per_metre in [1000.0, 100.0, 1.0 / 0.0254] {
        let scale = read_as(per_metre, Up::Y, 1.0, 2.0)[0].scale().unwrap();
        assert!((scale * per_metre - 1.0).abs() < 1e-3);
        assert_eq!(read_as(per_metre, Up::Y, scale, 2.0), []);
        assert_eq!(read_as(per_metre, Up::Y, 1.0, 2.0 * per_metre), []);
    }
    assert_eq!(read_as(1000.0, Up::Y, 0.0254, 2.0), [LevelWarning::Millimetres]);
    assert_eq!(read_as(1.0, Up::Y, 1.0, 0.05), [], "a mouse's world is still in metres");
}

#[test]
fn axes_and_units_are_judged_together() {
    assert_eq!(read_as(1.0, Up::Z, 1.0, 2.0), [LevelWarning::YUp]);
    assert_eq!(read_as(100.0, Up::Z, 1.0, 2.0), [LevelWarning::YUp, LevelWarning::Centimetres]);
    let both = warnings(|point| Vec3::new(point.x, -point.z, point.y) * 1000.0);
    assert_eq!(both, [LevelWarning::ZUp, LevelWarning::Millimetres]);
}

#[test]
fn a_scale_model_looks_small_and_finely_divided_walls_do_not() {
    assert_eq!(warnings(|point| point * 0.2), [LevelWarning::TooSmall]);
    let mut stacked = Level::default();
    for course in 0..10 {
        let squash = Affine3A::from_scale(Vec3::new(0.2, 0.1, 0.2));
        let lift = Affine3A::from_translation(Vec3::Y * 0.3 * course as f32);
        let walls =
            Level::new(yard().vertices().to_vec(), yard().triangles()[2..].to_vec()).unwrap();
        stacked.append(&walls.transformed(lift * squash).unwrap()).unwrap();
    }
    assert_eq!(stacked.warnings(2.0), []);
}

#[test]
fn an_alley_is_not_on_its_side() {
    let corners = [
        [0., 0., 0.],
        [0., 0., 2.],
        [40., 0., 2.],
        [40., 0., 0.],
        [0., 9., 0.],
        [40., 9., 0.],
        [0., 9., 2.],
        [40., 9., 2.],
    ];
    let alley =
        Level::new(corners, [[0, 1, 2], [0, 2, 3], [0, 3, 5], [0, 5, 4], [2, 1, 6], [2, 6, 7]])
            .unwrap();
    assert_eq!(alley.warnings(2.0), []);
}
