//! The pictures of a bake, on scenes whose areas can be worked out by hand.

use detour::debug::{Colour, palette};
use detour::{Link, Vec3};
use recast::debug::{self, Colouring, Diagram, Scope, View};
use recast::{Baker, Level, Settings, Volume, VolumeShape};

/// A square from 1.5 to 16.5, which is 50 cells, that rises by `rise` along x.
fn square(height: f32, rise: f32) -> Level {
    let (low, high) = (1.51, 16.49);
    let corners = [
        [low, height, low],
        [low, height, high],
        [high, height + rise, high],
        [high, height + rise, low],
    ];
    Level::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap()
}

fn together(mut level: Level, other: &Level) -> Level {
    level.append(other).unwrap();
    level
}

/// With Recast's rounding, every area is a whole number of cells.
fn in_cells() -> Settings {
    let mut settings = Settings::default();
    settings.fit = recast::Fit::Cells;
    settings
}

fn draw(level: &Level, view: View) -> Diagram {
    debug::stage(level, &in_cells(), view).unwrap()
}

fn colour(diagram: &Diagram, label: &str) -> Colour {
    diagram.legend.iter().find(|key| key.label == label).expect(label).colours[0]
}

/// The cells, seen from above, that have the colour of a legend's entry.
fn cells(diagram: &Diagram, label: &str) -> u32 {
    let wanted = colour(diagram, label);
    let triangles = diagram.drawing.triangles.iter().filter(|triangle| triangle.colour == wanted);
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).y / 2.0;
    (triangles.map(|triangle| area(triangle.points)).sum::<f32>() / 0.09).round() as u32
}

#[test]
fn an_exact_fit_keeps_the_cells_whose_centres_are_a_radius_from_the_edge() {
    let erosion = debug::stage(&square(0.1, 0.0), &Settings::default(), View::Erosion).unwrap();
    assert_eq!(cells(&erosion, "Kept"), 46 * 46);
}

#[test]
fn each_ring_of_a_floor_has_the_colour_of_what_removed_it() {
    let level = square(0.1, 0.0);
    assert_eq!(cells(&draw(&level, View::Spans), "Walkable top"), 50 * 50);
    let filters = draw(&level, View::Filters);
    assert_eq!((cells(&filters, "Kept"), cells(&filters, "At a ledge")), (48 * 48, 4 * 49));
    let erosion = draw(&level, View::Erosion);
    assert_eq!(cells(&erosion, "Kept"), 44 * 44);
    assert_eq!(cells(&erosion, "Too near a wall or an edge"), 48 * 48 - 44 * 44);
    assert_eq!(cells(&draw(&level, View::Distances), "From 0"), 48 * 48 - 44 * 44);
}

#[test]
fn ground_under_a_low_ceiling_is_drawn_where_it_lies() {
    let filters = draw(&together(square(0.1, 0.0), &square(1.5, 0.0)), View::Filters);
    assert_eq!(cells(&filters, "Too little headroom"), 50 * 50);
    let buried = colour(&filters, "Too little headroom");
    for triangle in filters.drawing.triangles.iter().filter(|triangle| triangle.colour == buried) {
        assert!((0.1..=0.3).contains(&triangle.points[0].y));
    }
}

#[test]
fn a_ramp_is_a_few_tilted_patches() {
    let erosion = draw(&square(0.0, 5.0), View::Erosion);
    assert!(erosion.drawing.triangles.len() <= 24, "{}", erosion.drawing.triangles.len());
    let kept = colour(&erosion, "Kept");
    let triangles = erosion.drawing.triangles.iter().filter(|triangle| triangle.colour == kept);
    for point in triangles.flat_map(|triangle| triangle.points) {
        assert!((point.y - (point.x - 1.51) * 5.0 / 14.98).abs() < 0.03, "{point}");
    }
}

#[test]
fn slopes_follow_the_setting_and_need_no_walkable_ground() {
    let (level, mut settings) = (square(0.0, 20.0), Settings::default());
    assert_eq!(cells(&draw(&level, View::Slopes), "Walkable slope"), 0);
    assert!(draw(&level, View::Filters).drawing.triangles.is_empty());
    settings.max_slope = 60.0;
    assert_eq!(cells(&debug::stage(&level, &settings, View::Slopes).unwrap(), "Too steep"), 0);
}

#[test]
fn every_view_draws_a_floor_and_nothing_for_an_empty_level() {
    for &view in View::ALL {
        assert_eq!(View::from_name(view.name()), Some(view));
        let diagram = draw(&square(0.0, 1.0), view);
        assert!(!diagram.drawing.triangles.is_empty() && !diagram.legend.is_empty(), "{view}");
        assert!(draw(&Level::default(), view).drawing.triangles.is_empty(), "{view}");
    }
}

#[test]
fn a_scope_keeps_the_tiles_in_its_bounds_or_nearest_its_centre() {
    let (level, mut settings) = (square(0.0, 0.0), Settings::default());
    settings.tile_size = 20;
    let draw = |scope| Baker::new(&settings).unwrap().draw(&level, View::Spans, &scope).unwrap();
    let (mut boxed, mut budgeted) = (Scope::default(), Scope::default());
    boxed.bounds = Some([Vec3::splat(7.0), Vec3::splat(8.0)]);
    (budgeted.centre, budgeted.max_triangles) = (Some(Vec3::splat(3.0)), 1);
    let (boxed, budgeted) = (draw(boxed), draw(budgeted));
    assert_eq!((cells(&boxed, "Walkable top"), boxed.is_complete), (20 * 20, true));
    assert_eq!((cells(&budgeted, "Walkable top"), budgeted.is_complete), (15 * 15, false));
}

#[test]
fn a_mesh_is_coloured_by_area_or_island_with_a_legend() {
    let (level, mut settings) = (together(square(0.0, 0.0), &square(5.0, 0.0)), in_cells());
    settings
        .volumes
        .push(Volume::area(VolumeShape::cuboid([0.0, -1.0, 0.0], [20.0, 1.0, 20.0]), 3));
    settings.links.push(Link::new([5.0, 0.0, 5.0], [50.0, 0.0, 5.0]));
    let mesh = recast::bake(&level, &settings).unwrap();

    let areas = debug::mesh(&mesh, Colouring::Area);
    let labels: Vec<_> = areas.legend.iter().map(|key| key.label.as_str()).collect();
    assert!(labels.starts_with(&["Ground", "Area 3", "Wall"]), "{labels:?}");
    assert_eq!(labels.last(), Some(&"Link with a loose end"));
    assert_eq!((cells(&areas, "Area 3"), colour(&areas, "Area 3")), (44 * 44, palette(3)));

    let islands = debug::mesh(&mesh, Colouring::Island);
    for key in &islands.legend[..2] {
        assert_eq!(cells(&islands, &key.label), 44 * 44);
    }
}
