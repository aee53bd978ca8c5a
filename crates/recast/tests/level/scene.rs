//! Scenes built in code, and levels from memory.

use recast::detour::Up;
use recast::glam::Affine3A;
use recast::{Level, LevelSettings, Scene, Selector, Vec3};

use crate::{areas, assert_refused, bounds};

fn triangle() -> Level {
    Level::new([Vec3::ZERO, Vec3::Z, Vec3::X], [[0, 1, 2]]).unwrap()
}

/// Root > Position > Bike > FrontWheel, RearWheel; and Ground below Root.
fn bike() -> Scene {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(triangle());
    let shift = |x, y, z| Affine3A::from_translation(Vec3::new(x, y, z));
    let root = scene.add_node(None, "Root", Affine3A::IDENTITY).unwrap();
    let position = scene.add_node(Some(root), "Position", shift(100.0, 0.0, 0.0)).unwrap();
    let bike = scene.add_node(
        Some(position),
        "Bike",
        shift(0.0, 1.0, 0.0) * Affine3A::from_scale(Vec3::splat(2.0)),
    );
    let bike = bike.unwrap();
    for (parent, name, z) in
        [(bike, "FrontWheel", 3.0), (bike, "RearWheel", -3.0), (root, "Ground", 0.0)]
    {
        let node = scene.add_node(Some(parent), name, shift(0.0, 0.0, z)).unwrap();
        scene.attach(node, mesh).unwrap();
    }
    scene
}

fn flatten(scene: &Scene, edit: impl FnOnce(&mut LevelSettings)) -> recast::Result<Level> {
    let mut settings = LevelSettings::default();
    edit(&mut settings);
    scene.flatten(&settings)
}

#[test]
fn a_root_keeps_its_own_transform_and_loses_its_ancestors() {
    let scene = bike();
    let level = flatten(&scene, |settings| settings.root = Some("Bike".into())).unwrap();
    assert_eq!(bounds(&level), [[0.0, 1.0, -6.0], [2.0, 1.0, 8.0]]);
    assert_eq!(
        scene.flatten_subtree(scene.find("Bike").unwrap(), &LevelSettings::default()).unwrap(),
        level
    );
}

#[test]
fn only_takes_a_subtree_where_it_stands() {
    let scene = bike();
    let level = flatten(&scene, |settings| settings.only = vec!["B?ke".into()]).unwrap();
    assert_eq!(bounds(&level), [[100.0, 1.0, -6.0], [102.0, 1.0, 8.0]]);
    let wheel = scene.world_transform(scene.find("FrontWheel").unwrap()).unwrap();
    assert_eq!(wheel.transform_point3(Vec3::ZERO), Vec3::new(100.0, 1.0, 6.0));
}

#[test]
fn exclude_takes_the_children_too_and_beats_only() {
    let level = flatten(&bike(), |settings| {
        settings.only = vec!["*Wheel".into(), "Ground".into()];
        settings.exclude = vec!["Pos*".into()];
    });
    assert_eq!(
        level.unwrap().parts().iter().map(|part| part.name()).collect::<Vec<_>>(),
        [Some("Ground")]
    );
}

#[test]
fn a_name_that_picks_nothing_is_refused_with_the_names_there_are() {
    assert_refused(
        flatten(&bike(), |settings| settings.root = Some("Car".into())),
        "Position, Bike",
    );
    assert_refused(
        flatten(&bike(), |settings| settings.only = vec!["Car*".into()]),
        "only: no node is named \"Car*\"",
    );
}

#[test]
fn mirrored_floors_still_face_up() {
    for scale in [[-1.0, 1.0, 1.0], [1.0, 1.0, -1.0], [-1.0, 1.0, -1.0]] {
        let mut scene = bike();
        scene
            .set_transform(scene.find("Root").unwrap(), Affine3A::from_scale(scale.into()))
            .unwrap();
        assert!(areas(&flatten(&scene, |_| {}).unwrap()).iter().all(|area| area.y > 0.0));
    }
}

#[test]
fn a_z_up_scene_in_centimetres_converts_both_ways() {
    let mut scene = Scene::new();
    let floor =
        Level::new([[0.0, 0.0, 300.0], [200.0, 0.0, 300.0], [0.0, 100.0, 300.0]], [[0, 1, 2]]);
    let (mesh, node) =
        (scene.add_mesh(floor.unwrap()), scene.add_node(None, "", Affine3A::IDENTITY).unwrap());
    scene.attach(node, mesh).unwrap();
    let level = flatten(&scene, |settings| (settings.up, settings.scale) = (Up::Z, 0.01)).unwrap();
    assert_eq!(bounds(&level), [[0.0, 3.0, -1.0], [2.0, 3.0, 0.0]]);
    assert!(areas(&level)[0].abs_diff_eq(Vec3::Y, 1e-6));
    assert!(
        level
            .conversion()
            .to_source(level.vertices()[2])
            .abs_diff_eq(Vec3::new(0.0, 100.0, 300.0), 1e-4)
    );
    assert_refused(flatten(&scene, |settings| settings.scale = 0.0), "scale");
}

#[test]
fn a_very_deep_tree_needs_no_stack() {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(triangle());
    let step = |parent, _| scene.add_node(parent, "", Affine3A::from_translation(Vec3::Y)).ok();
    let leaf = (0..100_000).fold(None, step).unwrap();
    scene.attach(leaf, mesh).unwrap();
    assert_eq!(bounds(&flatten(&scene, |_| {}).unwrap())[0][1], 100_000.0);
}

#[test]
fn appended_levels_keep_their_parts_and_names() {
    let mut level = triangle();
    for _ in 0..2 {
        level.append(&flatten(&bike(), |_| {}).unwrap()).unwrap();
    }
    assert_eq!(level.set_area(Selector::Node("Bike"), 9), 4);
    let areas: Vec<u8> = (0..7).map(|triangle| level.part_of(triangle).unwrap().area()).collect();
    assert_eq!(areas, [0, 9, 9, 0, 9, 9, 0]);
    assert_eq!(level.part_of(7), None);
}

#[test]
fn bad_geometry_is_named() {
    assert_refused(Level::new([Vec3::ZERO, Vec3::NAN], []), "vertex 1 is not finite");
    assert_refused(Level::new([Vec3::ZERO], [[0, 0, 0], [0, 0, 1]]), "triangle 1 uses vertex 1");
    let mut scene = bike();
    let ground = scene.find("Ground").unwrap();
    scene.set_transform(ground, Affine3A::NAN).unwrap();
    assert_refused(flatten(&scene, |_| {}), "\"Ground\"");
    assert_refused(Scene::new().set_transform(ground, Affine3A::IDENTITY), "another scene");
}
