//! The mesh lies on the true ground, and the filters remove what they should.

use recast::{Level, Settings, Shape, Vec3, glam::Affine3A};

use crate::scenes::{PARTITIONS, Random, Soup, covers, heights, joins, settings};

#[test]
fn slabs_of_any_thickness_have_their_top_at_zero() {
    for thickness in [0.1, 0.5, 1.0, 1.13] {
        let slab = Soup::default().cuboid([3.0, -thickness, 3.0], [7.0, 0.0, 7.0]);
        let mesh = slab.bake(&settings(|settings| settings.min_region_area = Some(0.0)));
        assert_eq!(mesh.bounds().map(|[low, high]| [low.y, high.y]), Some([0.0, 0.0]));
    }
}

#[test]
fn far_geometry_changes_nothing_near() {
    let slabs = Soup::default().floor([2.0, 2.0], [12.0, 12.0], 0.0).floor(
        [2.0, 2.0],
        [12.0, 12.0],
        4000.0,
    );
    let mesh = slabs.bake(&Settings::default());
    assert_eq!(heights(&mesh, 7.0, 6.0), [0.0, 4000.0]);
    for stray in [Vec3::new(5.0, -2000.0, 5.0), Vec3::new(50_000.0, 0.0, 5.0)] {
        let mut soup = slabs.clone();
        soup.0.push([stray, stray + Vec3::Z, stray + Vec3::X]);
        let (level, settings) = (soup.level(), Settings::default());
        let baker =
            recast::Baker::new(&settings).unwrap().on_progress(|tiles| assert!(tiles.total <= 2));
        assert!(baker.bake(&level).unwrap().mesh.to_bytes() == mesh.to_bytes());
    }
}

#[test]
fn ceilings_block_below_the_agents_height_at_any_cell_height() {
    for (cell_height, ceiling) in [(0.05, 1.8), (0.05, 2.4), (0.2, 1.8), (0.2, 2.4)] {
        let soup = Soup::default()
            .floor([0.0, 0.0], [18.0, 6.0], 0.0)
            .cuboid([7.0, ceiling, -1.0], [11.0, 3.0, 7.0]);
        let mesh = soup.bake(&settings(|settings| settings.cell_height = Some(cell_height)));
        assert_eq!(joins(&mesh, [3.0, 0.0, 3.0], [15.0, 0.0, 3.0]), ceiling > 2.0);
    }
}

#[test]
fn each_filter_has_a_switch() {
    let floor = Soup::default().floor([0.0, 0.0], [18.0, 6.0], 0.0);
    let crosses = |soup: &Soup, settings: Settings| {
        joins(&soup.bake(&settings), [3.0, 0.0, 3.0], [15.0, 0.0, 3.0])
    };

    let fence =
        floor.clone().quad([[9.1, 0.0, 0.0], [9.1, 0.5, 0.0], [9.1, 0.5, 6.0], [9.1, 0.0, 6.0]]);
    assert!(crosses(&fence, Settings::default()));
    assert!(!crosses(&fence, settings(|settings| settings.filter_low_obstacles = false)));

    let beam = floor.clone().cuboid([8.0, 1.5, -1.0], [10.0, 1.8, 7.0]);
    assert!(!crosses(&beam, Settings::default()));
    assert!(crosses(&beam, settings(|settings| settings.filter_low_ceilings = false)));

    for (fit, error) in [(recast::Fit::Cells, 1e-3), (recast::Fit::Exact, 1.0)] {
        let unfiltered = settings(|settings| (settings.fit, settings.filter_ledges) = (fit, false));
        let area = floor.bake(&unfiltered).plan_area();
        assert!((area - 16.8 * 4.8).abs() < error, "{area}");
    }
}

#[test]
fn a_slope_is_followed_exactly_up_to_the_limit() {
    let ramp = |rise: f32| {
        Soup::default().quad([
            [0.0, 0.0, 0.0],
            [0.0, 0.0, 9.0],
            [30.0, rise, 9.0],
            [30.0, rise, 0.0],
        ])
    };
    let mesh = ramp(27.0).bake(&Settings::default());
    for x in [1.5, 10.0, 19.3, 28.0] {
        assert!((heights(&mesh, x, 4.1)[0] - 0.9 * x).abs() < 1e-3);
    }
    assert!(recast::bake(&ramp(30.0).level(), &Settings::default()).is_err());
}

#[test]
fn hills_are_followed_within_the_detail_error() {
    let hill = |x: f32, z: f32| 1.5 * (x / 4.0).sin() + (z / 3.0).cos();
    let fine = settings(|settings| {
        (settings.detail_spacing, settings.detail_error) = (Some(0.9), Some(0.08))
    });
    let (mesh, mut random) = (Soup::default().terrain(40, hill).bake(&fine), Random(1));
    for _ in 0..500 {
        let point = random.point([1.5; 3], [38.5; 3]);
        let error = (heights(&mesh, point.x, point.z)[0] - hill(point.x, point.z)).abs();
        assert!(error < 0.2, "{error} at {point}");
    }
}

#[test]
fn a_narrow_curved_ramp_has_no_spikes() {
    let ramp = Soup::default().floor([0.0, 0.0], [12.0, 12.0], -3.0).helix(
        [6.0, 6.0],
        [3.0, 3.5],
        0.75,
        4.0,
    );
    let mesh = ramp.bake(&settings(|settings| {
        (settings.cell_size, settings.agent_radius, settings.max_edge_error) =
            (Some(0.1), 0.0, Some(0.3));
    }));
    let corners = mesh.polygons().flat_map(|polygon| polygon.triangles()).flatten();
    let on_ramp: Vec<Vec3> = corners.filter(|corner| corner.y != -3.0).collect();
    assert!(on_ramp.len() > 30);
    for corner in on_ramp {
        let turned =
            ((corner.z - 6.0).atan2(corner.x - 6.0) + 0.1).rem_euclid(std::f32::consts::TAU) - 0.1;
        assert!((corner.y - 4.0 * turned / std::f32::consts::TAU).abs() < 0.05, "{corner}");
    }
}

#[test]
fn stairs_that_turn_back_over_the_floor_keep_each_storeys_heights() {
    let mut soup = Soup::default()
        .floor([8.0, 0.0], [24.0, 12.0], 0.0)
        .cuboid([8.0, 2.9, 6.0], [21.0, 3.0, 12.0]);
    for step in 0..6 {
        soup = soup.cuboid([15.0 + step as f32, 0.0, 0.0], [24.0, 0.5 * (step + 1) as f32, 4.0]);
    }
    soup = soup.cuboid([21.0, 2.9, 4.0], [24.0, 3.0, 12.0]);
    for partition in PARTITIONS {
        let mesh = soup.bake(&settings(|settings| {
            (settings.partition, settings.max_climb) = (partition, 1.6)
        }));
        for x in [10.0, 15.1, 19.1, 19.3, 22.0] {
            assert_eq!(heights(&mesh, x, 9.1), [0.0, 3.0], "{partition:?} at {x}");
        }
        let path = mesh.find_path([10.0, 0.0, 9.0], [10.0, 3.0, 9.0]);
        assert!(path.is_complete() && path.length() > 20.0, "{partition:?}");
    }
}

#[test]
fn a_winding_ramp_never_overlaps_itself() {
    for partition in PARTITIONS {
        let mesh = Soup::default()
            .helix([9.5, 9.5], [2.0, 6.0], 5.0, 3.0)
            .bake(&settings(|settings| settings.partition = partition));
        let found = heights(&mesh, 5.5, 9.6);
        assert_eq!(found.len(), 5, "{partition:?}");
        assert!(
            (0..5).all(|turn| (found[turn] - (1.5 + 3.0 * turn as f32)).abs() < 0.3),
            "{found:?}"
        );
        assert_eq!(mesh.islands().count(), 1);
    }
}

#[test]
fn a_tower_keeps_every_storey() {
    let storeys = (0..200).map(|storey| storey * 77 % 200);
    let tower = storeys.fold(Soup::default(), |soup, storey| {
        soup.floor([2.0, 2.0], [8.0, 8.0], 3.0 * storey as f32)
    });
    let expected: Vec<f32> = (0..200).map(|storey| 3.0 * storey as f32).collect();
    assert_eq!(heights(&tower.bake(&Settings::default()), 5.0, 4.0), expected);
}

#[test]
fn nothing_is_walkable_inside_a_solid() {
    let mut level = Soup::default().floor([0.0, 0.0], [30.0, 30.0], 0.0).level();
    let place = Affine3A::from_translation(Vec3::new(19.0, 2.0, 15.0));
    level
        .append(
            &Level::solid(&Shape::Cuboid { half_extents: Vec3::new(4.0, 3.0, 4.0) }, place)
                .unwrap(),
        )
        .unwrap();
    let mesh = recast::bake(&level, &Settings::default()).unwrap();
    assert_eq!(heights(&mesh, 18.0, 15.1), [5.0]);
    assert!(covers(&mesh, [5.0, 0.0, 5.0]));
}
