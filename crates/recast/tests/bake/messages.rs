//! What a bake says when it cannot give a mesh, and what it reports when it can.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use recast::{
    Baker, Error, Explanation, Level, Removal, Settings, Stage, Vec3, Volume, VolumeShape,
};

use crate::scenes::{Soup, in_cells, settings};

fn refusal(soup: &Soup, settings: &Settings) -> String {
    recast::bake(&soup.level(), settings).unwrap_err().to_string()
}

fn plane(side: f32) -> Soup {
    Soup::default().floor([0.0, 0.0], [side, side], 0.0)
}

#[test]
fn a_plane_bakes_less_its_ledge_and_the_radius() {
    let mesh = plane(12.0).bake(&in_cells());
    assert_eq!(mesh.polygon_count(), 1);
    assert!((mesh.plan_area() - 10.2 * 10.2).abs() < 1e-3);
}

#[test]
fn with_an_exact_fit_a_plane_bakes_less_the_radius_alone() {
    let mesh = plane(12.0).bake(&Settings::default());
    assert_eq!(mesh.polygon_count(), 1);
    assert!((mesh.plan_area().sqrt() - 10.8).abs() < 0.05);
}

#[test]
fn an_empty_bake_names_the_stage_and_the_setting() {
    let low_room = plane(12.0).floor([12.0, 0.0], [0.0, 12.0], 1.5);
    let upside_down = Soup::default().floor([12.0, 0.0], [0.0, 12.0], 0.0);
    let small = Soup::default().floor([3.0, 3.0], [6.0, 6.0], 0.0);
    for (soup, words) in [
        (Soup::default(), ["no triangles", "level"]),
        (plane(1.0), ["erosion", "agent_radius"]),
        (small, ["too small", "min_region_area"]),
        (upside_down, ["upside down", "max_slope"]),
        (low_room, ["headroom", "agent_height"]),
    ] {
        let message = refusal(&soup, &Settings::default());
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_bad_setting_is_named() {
    type Change = fn(&mut Settings);
    let changes: [(&str, Change); 12] = [
        ("cell_size", |settings| settings.cell_size = Some(0.0)),
        ("cell_size", |settings| settings.cell_size = Some(1e-4)),
        ("cell_height", |settings| settings.cell_height = Some(f32::NAN)),
        ("agent_radius", |settings| settings.agent_radius = -1.0),
        ("agent_height", |settings| settings.agent_height = f32::INFINITY),
        ("tile_size", |settings| settings.tile_size = 0),
        ("tile_size", |settings| (settings.tile_size, settings.cell_size) = (8, Some(0.01))),
        ("generated_links.max_distance", |settings| {
            settings.generated_links.insert(Default::default()).max_distance = 1e6
        }),
        ("volumes", |settings| {
            let star = [[0.0, 3.0], [2.0, -3.0], [-3.0, 1.0], [3.0, 1.0], [-2.0, -3.0]];
            let shape = VolumeShape::prism(star.map(|[x, z]| [x, 0.0, z]), 0.0, 1.0);
            settings.volumes.push(Volume::obstacle(shape));
        }),
        ("max_corners", |settings| settings.max_corners = 7),
        ("bounds", |settings| settings.bounds = Some([Vec3::ONE, Vec3::ZERO])),
        ("seeds", |settings| settings.seeds = vec![Vec3::splat(500.0)]),
    ];
    for (name, change) in changes {
        let message = refusal(&plane(12.0), &settings(change));
        assert!(message.starts_with(name), "{message}");
    }
}

#[test]
fn a_vertex_that_is_not_a_number_is_refused() {
    let error = Level::new([[0.0, 0.0, 0.0], [0.0, f32::NAN, 1.0], [1.0, 0.0, 0.0]], [[0, 1, 2]])
        .unwrap_err();
    assert!(error.to_string().contains("vertex 1"), "{error}");
}

#[test]
fn levels_past_a_limit_are_refused() {
    assert!(refusal(&plane(1e6), &Settings::default()).contains("too many tiles"));
    assert!(refusal(&plane(1e20), &Settings::default()).contains("cells from the origin"));
    let stacked = (0..500).fold(Soup::default(), |soup, _| soup.floor([0.0, 0.0], [3e4, 3e4], 0.0));
    assert!(refusal(&stacked, &Settings::default()).contains("in all tiles together"));
    let strips = (0..50).fold(Soup::default(), |soup, strip| {
        soup.floor([0.0, 1e3 * strip as f32], [5e4, 1e3 * (strip + 1) as f32], 0.0)
    });
    assert!(refusal(&strips, &Settings::default()).contains("too many tiles"));
    let tower = (0..1001).fold(Soup::default(), |soup, storey| {
        soup.floor([3.0, 3.0], [4.0, 4.0], 3.0 * storey as f32)
    });
    assert!(refusal(&tower, &Settings::default()).contains("too many storeys"));
}

#[test]
fn the_report_accounts_for_the_whole_floor() {
    let level = plane(12.0).level();
    let report = Baker::new(&in_cells()).unwrap().bake(&level).unwrap().report;
    let ring = |outer: f32, inner: f32| outer * outer - inner * inner;
    assert!((report.removed(Removal::Ledge) - ring(12.0, 11.4)).abs() < 1e-3);
    assert!((report.removed(Removal::NearWall) - ring(11.4, 10.2)).abs() < 1e-3);
    assert_eq!(report.removed(Removal::TooSteep), 0.0);
    assert!(Stage::ALL.iter().all(|&stage| report.time(stage).is_some()));
    assert_eq!(report.warnings().count(), 0);
}

#[test]
fn coarse_cells_earn_a_warning() {
    let coarse = settings(|settings| settings.cell_size = Some(1.0));
    let report = Baker::new(&coarse).unwrap().bake(&plane(30.0).level()).unwrap().report;
    assert!(report.warnings().any(|warning| warning.starts_with("cell_size")));
}

#[test]
fn progress_counts_tiles_and_a_flag_cancels() {
    let (level, settings) =
        (Soup::default().floor([2.0, 2.0], [55.0, 36.0], 0.0).level(), Settings::default());
    let (seen, cancel) = (Mutex::new(Vec::new()), AtomicBool::new(false));
    let baker = || Baker::new(&settings).unwrap().threads(1).cancel_flag(&cancel);
    baker()
        .on_progress(|tiles| seen.lock().unwrap().push((tiles.done, tiles.total)))
        .bake(&level)
        .unwrap();
    assert_eq!(*seen.lock().unwrap(), (1..=6).map(|done| (done, 6)).collect::<Vec<_>>());
    let cancelled = baker().on_progress(|_| cancel.store(true, Ordering::Relaxed)).bake(&level);
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

#[test]
fn why_names_each_reason() {
    let level = plane(40.0)
        .cuboid([4.0, 1.5, 4.0], [8.0, 1.6, 8.0])
        .cuboid([12.0, 0.0, 3.0], [15.0, 5.0, 6.0])
        .cuboid([22.0, 0.0, 22.0], [30.0, 5.0, 30.0])
        .quad([[50.0, 0.0, 0.0], [50.0, 0.0, 9.0], [53.0, 9.0, 9.0], [53.0, 9.0, 0.0]])
        .level();
    let settings = settings(|settings| {
        settings.seeds = vec![Vec3::new(2.0, 0.0, 20.0)];
        settings.bounds = Some([Vec3::splat(-10.0), Vec3::new(70.0, 20.0, 38.0)]);
        settings.volumes =
            vec![Volume::obstacle(VolumeShape::cylinder([10.0, 0.0, 30.0], 1.0, 1.0))];
    });
    let why = |point: [f32; 3]| recast::why(&level, &settings, point).unwrap();
    for (point, reason) in [
        ([51.5, 4.5, 4.0], Removal::TooSteep),
        ([6.0, 0.0, 6.0], Removal::LowCeiling),
        ([20.0, 0.0, 39.0], Removal::OutOfBounds),
        ([0.1, 0.0, 20.0], Removal::Ledge),
        ([10.0, 0.0, 30.0], Removal::Obstacle),
        ([21.6, 0.0, 25.0], Removal::NearWall),
        ([13.5, 5.0, 4.5], Removal::TooSmall),
        ([26.0, 5.0, 26.0], Removal::Pruned),
    ] {
        assert_eq!(why(point).removal(), Some(reason), "at {point:?}");
        assert!(why(point).to_string().contains(reason.setting()));
    }
    assert!(matches!(why([10.0, 0.3, 20.0]), Explanation::Walkable { area: 0, .. }));
    assert_eq!(why([45.0, 0.0, 20.0]), Explanation::NoGround);
}

#[test]
fn bad_links_and_costs_are_refused_before_the_bake() {
    let link = recast::detour::Link::new(Vec3::NAN, Vec3::ZERO);
    assert!(Baker::new(&settings(|settings| settings.links.push(link))).is_err());
    let mut free = recast::detour::AreaKind::new(1, "free");
    free.cost = 0.0;
    assert!(Baker::new(&settings(|settings| settings.areas.push(free))).is_err());
}
