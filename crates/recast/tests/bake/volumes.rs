//! Areas and obstacles.

use recast::detour::{AreaKind, NavMesh};
use recast::{Selector, Settings, Volume, VolumeShape};

use crate::scenes::{Soup, covers, joins, settings};

fn bake_with(volumes: Vec<Volume>) -> NavMesh {
    let storeys =
        Soup::default().floor([0.0, 0.0], [36.0, 36.0], 0.0).floor([0.0, 0.0], [36.0, 36.0], 6.0);
    storeys.bake(&settings(|settings| {
        let mut water = AreaKind::new(255, "water");
        water.flags = 6;
        (settings.volumes, settings.areas, settings.max_edge_error) =
            (volumes, vec![water], Some(0.2));
    }))
}

fn area_of(mesh: &NavMesh, area: u8) -> f32 {
    mesh.polygons()
        .filter(|polygon| polygon.area() == area)
        .map(|polygon| polygon.plan_area())
        .sum()
}

#[test]
fn each_shape_marks_its_own_area_on_its_own_storey() {
    let pi = std::f32::consts::PI;
    let square = VolumeShape::cuboid([15.0, 0.0, 15.0], [21.0, 1.0, 21.0]);
    for (volume, expected) in [
        (Volume::area(square.clone(), 255), 36.0),
        (Volume::area(square, 255).grown(3.0), 36.0 + 4.0 * 18.0 + 9.0 * pi),
        (Volume::area(VolumeShape::cylinder([19.0, -1.0, 19.0], 6.0, 2.0), 255), 36.0 * pi),
        (
            Volume::area(VolumeShape::turned_cuboid([10.0, 0.0, 10.0], [5.0, 1.0, 2.0], 0.6), 255),
            40.0,
        ),
        (
            Volume::area(
                VolumeShape::prism(
                    [[6.0, 0.0, 6.0], [30.0, 0.0, 6.0], [6.0, 0.0, 18.0]],
                    -1.0,
                    1.0,
                ),
                255,
            ),
            144.0,
        ),
    ] {
        let mesh = bake_with(vec![volume]);
        assert!(
            (area_of(&mesh, 255) / expected - 1.0).abs() < 0.04,
            "{} against {expected}",
            area_of(&mesh, 255)
        );
        assert!(
            mesh.polygons()
                .all(|polygon| polygon.flags() == if polygon.area() == 255 { 6 } else { 1 })
        );
        assert!((mesh.plan_area() - bake_with(Vec::new()).plan_area()).abs() < 0.01);
        assert_eq!(mesh.islands().count(), 2);
    }
}

#[test]
fn the_later_volume_wins() {
    let square = |half: f32, area| {
        Volume::area(
            VolumeShape::cuboid([9.0 - half, 0.0, 9.0 - half], [9.0 + half, 1.0, 9.0 + half]),
            area,
        )
    };
    assert!((area_of(&bake_with(vec![square(3.0, 1), square(1.5, 2)]), 1) - 27.0).abs() < 1e-3);
    assert_eq!(area_of(&bake_with(vec![square(1.5, 2), square(3.0, 1)]), 2), 0.0);
}

#[test]
fn an_obstacle_blocks_however_thin_unless_it_hangs_high() {
    let wall = |low: f32| {
        vec![Volume::obstacle(VolumeShape::turned_cuboid(
            [18.0, low + 0.5, 18.0],
            [40.0, 0.5, 0.01],
            0.3,
        ))]
    };
    let crosses = |low| joins(&bake_with(wall(low)), [18.0, 0.0, 3.0], [18.0, 0.0, 33.0]);
    assert_eq!([crosses(0.0), crosses(1.5), crosses(2.5)], [false, false, true]);
    assert!(!covers(&bake_with(wall(0.0)), [18.0, 0.0, 18.55]));
}

#[test]
fn a_bad_volume_is_named() {
    let dart = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 4.0]];
    for (shape, fault) in [
        (VolumeShape::prism(dart, 0.0, 1.0), "not convex"),
        (VolumeShape::cylinder([0.0; 3], -1.0, 1.0), "negative size"),
        (VolumeShape::cuboid([0.0; 3], [f32::NAN; 3]), "not finite"),
    ] {
        let error = settings(|settings| settings.volumes.push(Volume::obstacle(shape)))
            .validate()
            .unwrap_err();
        assert!(error.to_string().contains(fault), "{error}");
    }
}

#[test]
fn parts_carry_their_area_and_the_median_filter_removes_specks() {
    let mut level = Soup::default().floor([0.0, 0.0], [18.0, 18.0], 0.0).level();
    let mut paint = Soup::default()
        .floor([3.0, 3.0], [6.0, 6.0], 0.0)
        .floor([12.0, 12.0], [12.3, 12.3], 0.0)
        .level();
    paint.set_area(Selector::All, 3);
    level.append(&paint).unwrap();
    let painted = |smooth| {
        let settings: Settings = settings(|settings| {
            (settings.smooth_areas, settings.max_edge_error) = (smooth, Some(0.0))
        });
        (area_of(&recast::bake(&level, &settings).unwrap(), 3) / 0.09).round()
    };
    // A hundred cells and a speck; the filter takes the speck and the square's four corners.
    assert_eq!([painted(false), painted(true)], [101.0, 96.0]);
}
