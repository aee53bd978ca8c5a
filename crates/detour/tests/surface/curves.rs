use std::f32::consts::PI;

use detour::glam::Vec3Swizzles;
use detour::{
    AreaFilter, Curve, CurvePoint, CurveSettings, CurveStatus, Link, NavMesh, Path, Query, Vec3,
};

use crate::scenes::*;

const SPACING: f32 = 0.02;

fn plain() -> CurveSettings {
    CurveSettings::default()
}

fn shape(mesh: &NavMesh, path: &Path, filter: &AreaFilter, settings: CurveSettings) -> Curve {
    let mut curve = Curve::new();
    Query::new().find_curve(mesh, path, filter, &settings, &mut curve).unwrap();
    curve
}

fn find(
    mesh: &NavMesh,
    ends: [[f32; 2]; 2],
    filter: &AreaFilter,
    settings: CurveSettings,
) -> (Curve, Vec<CurvePoint>) {
    let ([from, to], mut path) = (ends.map(|[x, z]| at(mesh, x, z)), Path::new());
    Query::new().find_path(mesh, from, to, filter, &mut path).unwrap();
    let curve = shape(mesh, &path, filter, settings);
    let points = checked(mesh, &path, filter, &curve, settings);
    (curve, points)
}

/// Samples a curve, and holds it to all that is promised of any curve.
#[track_caller]
fn checked(
    mesh: &NavMesh,
    path: &Path,
    filter: &AreaFilter,
    curve: &Curve,
    settings: CurveSettings,
) -> Vec<CurvePoint> {
    let count = (curve.length() / SPACING).ceil() as usize;
    let points: Vec<_> =
        (0..=count).map(|index| curve.sample(mesh, index as f32 * SPACING).unwrap()).collect();
    let end = curve.sample(mesh, f32::INFINITY).unwrap().position;
    assert!(points[0].position.point.distance(path.start().unwrap().point) < 1e-3);
    assert!(!curve.is_complete() || end.point.distance(path.end().unwrap().point) < 1e-3);
    let radius = settings.turning_radius;
    if radius > 0.0 && settings.heading != Vec3::ZERO {
        assert!(points[0].direction.distance(settings.heading.normalize()) < 1e-4);
    }
    for (index, pair) in points.windows(2).enumerate() {
        let [a, b] = [pair[0], pair[1]];
        if a.link.is_some() || b.link.is_some() {
            continue;
        }
        assert_on_ground(mesh, b.position);
        assert!(
            a.position.polygon == b.position.polygon || {
                mesh.polygon(b.position.polygon).unwrap().passes(filter)
            }
        );
        assert!(settings.may_reverse || !b.is_reversing);
        // A sample is moved into its polygon, so a curve that left the mesh would jump or lag.
        let step = (b.position.point - a.position.point).with_y(0.0);
        assert!(step.length() < SPACING + 1e-3, "a jump from {a:?} to {b:?}");
        assert!((b.position.point.y - a.position.point.y).abs() < 0.2, "{a:?} {b:?}");
        let turn = a.direction.distance(b.direction);
        if turn < 0.05 && a.is_reversing == b.is_reversing && index + 1 < count {
            let gear = if a.is_reversing { -SPACING } else { SPACING };
            assert!(step.distance(a.direction * gear) < 0.25 * SPACING, "{a:?} {b:?}");
        }
        if radius > 0.0 {
            assert!(b.curvature.abs() * radius < 1.0001);
            assert!(turn < SPACING / radius + 1e-4, "a kink from {a:?} to {b:?}");
        }
    }
    points
}

fn clearance(mesh: &NavMesh, point: &CurvePoint) -> f32 {
    let wall = Query::new().nearest_wall(mesh, point.position, 100.0, mesh.filter());
    wall.unwrap().unwrap().distance
}

fn least_clearance(mesh: &NavMesh, points: &[CurvePoint]) -> f32 {
    points.iter().map(|point| clearance(mesh, point)).fold(f32::MAX, f32::min)
}

fn sharpest_kink(points: &[CurvePoint]) -> f32 {
    points.windows(2).map(|pair| pair[0].direction.distance(pair[1].direction)).fold(0.0, f32::max)
}

fn floor(outline: &[[f32; 2]]) -> NavMesh {
    faces(&[&outline.iter().map(|&[x, z]| [x, 0.0, z]).collect::<Vec<_>>()])
}

/// Two arms of 20 that meet at a right angle, with the inner corner at (width, width).
fn elbow(width: f32) -> NavMesh {
    floor(&[[0., 0.], [20., 0.], [20., width], [width, width], [width, 20.], [0., 20.]])
}

fn hall(length: f32, width: f32) -> NavMesh {
    floor(&[[0., 0.], [length, 0.], [length, width], [0., width]])
}

#[test]
fn with_no_option_the_curve_is_the_path() {
    let mesh = elbow(6.0);
    let (curve, _) = find(&mesh, [[18., 1.], [1., 18.]], mesh.filter(), plain());
    assert!((curve.length() - 26.0).abs() < 1e-4);
    assert_near(curve.sample(&mesh, 13.0).unwrap().position, [6.0, 6.0]);
    assert_near(curve.sample(&mesh, -1.0).unwrap().position, [18.0, 1.0]);
}

#[test]
fn a_corner_is_passed_on_a_circle_of_the_wall_distance() {
    let mesh = elbow(6.0);
    let (curve, points) =
        find(&mesh, [[16., 4.], [4., 16.]], mesh.filter(), plain().with_wall_distance(2.0));
    assert!((curve.length() - (20.0 + PI)).abs() < 0.01, "{}", curve.length());
    assert!(least_clearance(&mesh, &points) > 1.99);
    let joints: Vec<f32> = curve.joints().map(f32::round).collect();
    assert_eq!(joints, [0.0, 10.0, 13.0, 23.0]);
    // From -X to +Z is a left turn, with Y up.
    let apex = curve.sample(&mesh, curve.length() / 2.0).unwrap();
    assert!((apex.curvature - 0.5).abs() < 1e-4);
    assert!(Vec3::NEG_X.cross(apex.direction).y > 0.0);
}

#[test]
fn the_distance_yields_in_a_door_and_returns_after_it() {
    let mut rows = vec![".".repeat(21); 9];
    (0..9).filter(|&z| z != 1).for_each(|z| rows[z].replace_range(10..11, "#"));
    let mesh = grid(&rows, 4);
    let (_, points) =
        find(&mesh, [[2., 1.5], [19., 7.]], mesh.filter(), plain().with_wall_distance(1.5));
    for point in &points {
        let Vec3 { x, z, .. } = point.position.point;
        assert!(!(10.0..11.0).contains(&x) || (z - 1.5).abs() < 0.01, "{point:?}");
        assert!((7.0..14.0).contains(&x) || clearance(&mesh, point) > 1.45, "{point:?}");
    }
    assert!(sharpest_kink(&points) < 0.05);
}

#[test]
fn a_path_along_a_wall_moves_off_it_between_its_ends() {
    let mesh = hall(30.0, 8.0);
    let (_, points) =
        find(&mesh, [[2., 0.], [28., 0.]], mesh.filter(), plain().with_wall_distance(1.0));
    let middle = points.iter().filter(|point| (4.5..25.5).contains(&point.position.point.x));
    middle.for_each(|point| assert!((point.position.point.z - 1.0).abs() < 0.01, "{point:?}"));
}

#[test]
fn a_corner_is_rounded_as_widely_as_there_is_room() {
    for (width, least, most) in [(6.0, 4.0, 4.0), (0.5, 1.0, 1.71)] {
        let mesh = elbow(width);
        let ends = [[18., width / 2.0], [width / 2.0, 18.]];
        let (curve, points) = find(&mesh, ends, mesh.filter(), plain().with_corner_radius(4.0));
        let apex = curve.sample(&mesh, curve.length() / 2.0).unwrap();
        assert_near(apex.position, [width; 2]);
        assert!((least..=most).contains(&(1.0 / apex.curvature)), "{apex:?}");
        assert!(sharpest_kink(&points) < SPACING / least + 1e-4);
    }
}

#[test]
fn the_two_corners_of_a_bevel_share_one_arc() {
    let mesh = floor(&[[0., 0.], [20., 0.], [20., 6.], [6.3, 6.], [6., 6.3], [6., 20.], [0., 20.]]);
    let settings = plain().with_wall_distance(0.5).with_corner_radius(4.0);
    let (_, points) = find(&mesh, [[18., 4.], [4., 18.]], mesh.filter(), settings);
    assert!(points.iter().all(|point| [0.0, 0.25].contains(&point.curvature)));
    assert!((least_clearance(&mesh, &points) - 0.5).abs() < 0.01);
}

#[test]
fn refused_ground_is_a_wall_and_dear_ground_is_not_entered() {
    let rows = ["............", "............", "............", "....DDDD....", "....DDDD...."];
    let (mesh, filter) = (grid(&rows, 3), AreaFilter::default().excluding(DOOR));
    let (curve, _) = find(&mesh, [[1., 4.], [11., 4.]], &filter, plain().with_wall_distance(1.0));
    assert_near(curve.sample(&mesh, curve.length() / 2.0).unwrap().position, [6.0, 2.0]);

    let rows = ["~~~~~~~~~~~~", "~~~~~~~~~~~~", "............", "....####....", "....####...."];
    let (mesh, mut filter) = (grid(&rows, 3), AreaFilter::default());
    filter.set_cost(MUD, 5.0).unwrap();
    let settings = plain().with_wall_distance(1.4).with_corner_radius(3.0);
    let (curve, points) = find(&mesh, [[2., 3.5], [10., 3.5]], &filter, settings);
    assert!(points.iter().all(|point| point.position.point.z > 1.999));
    assert!(curve.sample(&mesh, curve.length() / 2.0).unwrap().position.point.z < 2.4);
}

#[test]
fn a_bend_at_the_edge_of_mud_moves_off_the_wall_and_no_further() {
    let mut rows = vec!["~~~~~....."; 11];
    rows[..3].fill("~~~~~#....");
    let (mesh, mut filter) = (grid(&rows, 4), AreaFilter::default());
    filter.set_cost(MUD, 4.0).unwrap();
    for radius in [0.0, 2.0] {
        let settings = plain().with_wall_distance(0.5).with_corner_radius(radius);
        let (_, points) = find(&mesh, [[1., 1.5], [7., 9.]], &filter, settings);
        assert!(least_clearance(&mesh, &points) > 0.49);
        let out = points.iter().find(|point| point.position.point.x > 5.0).unwrap();
        // The bend is at (4.65, 3.35), and a line from there leaves at 4.2. Without it, at 6.5.
        assert!(out.position.point.z < 4.3, "{out:?}");
        assert!(radius == 0.0 || sharpest_kink(&points) < 0.05);
    }
}

#[test]
fn the_walls_of_another_storey_do_not_count() {
    let mesh = balcony();
    let settings = plain().with_wall_distance(1.5).with_corner_radius(6.0);
    let (curve, _) = find(&mesh, [[2., 8.], [17., 8.]], mesh.filter(), settings);
    assert!((curve.length() - 15.0).abs() < 1e-3);
    let path = mesh.find_path([5.0, 0.0, 5.0], [5.0, 4.0, 5.0]);
    for settings in [settings, plain().with_turning_radius(1.5, Vec3::NEG_X).reversing()] {
        let curve = shape(&mesh, &path, mesh.filter(), settings);
        assert!(curve.is_complete() && curve.length() > path.plan_length());
        checked(&mesh, &path, mesh.filter(), &curve, settings);
    }
}

#[test]
fn a_partly_open_tile_border_has_corners_like_any_other() {
    let mesh = partly_open_border();
    let (_, points) =
        find(&mesh, [[7., 1.5], [18., 5.5]], mesh.filter(), plain().with_wall_distance(1.0));
    assert!((least_clearance(&mesh, &points) - 1.0).abs() < 0.01);
}

#[test]
fn a_link_is_crossed_straight_at_its_true_length() {
    let mut mesh = balcony();
    let ladder = mesh.add_link(Link::new([5.0, 0.0, 5.0], [5.0, 4.0, 5.0])).unwrap();
    let path = mesh.find_path([2.0, 0.0, 5.0], [5.0, 4.0, 8.0]);
    for settings in [plain().with_wall_distance(1.0), plain().with_turning_radius(1.0, Vec3::X)] {
        let curve = shape(&mesh, &path, mesh.filter(), settings);
        checked(&mesh, &path, mesh.filter(), &curve, settings);
        let halfway = curve.sample(&mesh, 5.0).unwrap();
        assert_eq!((curve.length(), halfway.link), (10.0, Some(ladder)));
        assert_eq!((halfway.position.point.y, halfway.direction), (2.0, Vec3::X));
        let mut line = Vec::new();
        curve.follow_ground(&mesh, &mut line).unwrap();
        assert_eq!([line[0], line[line.len() - 1]], [path.points()[0], path.points()[3]]);
        assert!(line.windows(2).any(|pair| pair == &path.points()[1..3]));
    }
}

#[test]
fn a_vehicle_in_the_open_turns_half_a_circle() {
    let mesh = hall(40.0, 20.0);
    let settings = plain().with_turning_radius(3.0, Vec3::X);
    let (curve, _) = find(&mesh, [[20., 5.], [10., 11.]], mesh.filter(), settings);
    assert!((curve.length() - (3.0 * PI + 10.0)).abs() < 0.01, "{}", curve.length());
}

#[test]
fn a_narrow_hall_needs_reversing() {
    let (mesh, ends) = (hall(60.0, 4.0), [[55., 2.], [5., 2.]]);
    let mut settings = plain().with_turning_radius(3.0, Vec3::X);
    assert_eq!(find(&mesh, ends, mesh.filter(), settings).0.status(), CurveStatus::NoRoom);
    let (curve, points) = find(&mesh, ends, mesh.filter(), settings.reversing());
    let reversed = points.iter().filter(|point| point.is_reversing).count() as f32 * SPACING;
    assert!(curve.is_complete() && (1.0..8.0).contains(&reversed), "{reversed}");
    settings.budget = 3;
    assert_eq!(find(&mesh, ends, mesh.filter(), settings).0.status(), CurveStatus::BudgetSpent);
}

#[test]
fn a_goal_just_behind_is_backed_up_to() {
    let mesh = hall(40.0, 20.0);
    let settings = plain().with_turning_radius(3.0, Vec3::X).reversing();
    let (curve, points) = find(&mesh, [[20., 10.], [18., 10.]], mesh.filter(), settings);
    assert!((curve.length() - 2.0).abs() < 1e-3 && points.iter().all(|point| point.is_reversing));
}

#[test]
fn a_vehicle_that_cannot_turn_drives_round_the_block() {
    let mut rows = vec![".".repeat(16); 16];
    (2..14).for_each(|z| rows[z].replace_range(2..14, &"#".repeat(12)));
    let mesh = grid(&rows, 5);
    let settings = plain().with_turning_radius(2.5, Vec3::X);
    let (curve, _) = find(&mesh, [[9., 1.], [6., 1.]], mesh.filter(), settings);
    assert!(curve.is_complete() && (45.0..56.0).contains(&curve.length()), "{}", curve.length());
}

#[test]
fn bad_input_is_named_and_leaves_an_empty_curve() {
    let mesh = hall(10.0, 10.0);
    let path = mesh.find_path([1.0, 0.0, 1.0], [9.0, 0.0, 9.0]);
    let mut curve = shape(&mesh, &path, mesh.filter(), plain());
    assert!(curve.sample(&mesh, f32::NAN).is_err());
    let settings = plain().with_corner_radius(f32::NAN);
    let error = Query::new().find_curve(&mesh, &path, mesh.filter(), &settings, &mut curve);
    assert!(error.unwrap_err().to_string().starts_with("corner_radius"));
    assert!(curve.status() == CurveStatus::Empty && curve.sample(&mesh, 0.0).is_err());
    assert_eq!(shape(&mesh, &Path::new(), mesh.filter(), plain()).status(), CurveStatus::Empty);
    let mut gone = mesh.clone();
    gone.remove_tile(mesh.polygons().next().unwrap().tile_key());
    assert!(Query::new().find_curve(&gone, &path, mesh.filter(), &plain(), &mut curve).is_err());
}

#[test]
fn extreme_settings_and_paths_of_no_length_give_sound_curves() {
    let mesh = elbow(6.0);
    for size in [1e-30, 1e-4, 1e3, 1e6] {
        for end in [[1., 18.], [18., 1.]] {
            let wide = plain().with_wall_distance(size).with_corner_radius(size);
            assert!(find(&mesh, [[18., 1.], end], mesh.filter(), wide).0.is_complete());
            let settings = plain().with_turning_radius(size, Vec3::NEG_X).reversing();
            find(&mesh, [[18., 1.], end], mesh.filter(), settings);
        }
    }
}

/// Calls `check` with paths across random meshes.
fn for_random_paths(seeds: u64, mut check: impl FnMut(&NavMesh, &Path, &mut Random)) {
    for seed in 0..seeds {
        let (mesh, mut random, mut path) = (rubble(seed), Random(seed), Path::new());
        for _ in 0..10 {
            let [from, to] = [(); 2].map(|()| random.place(&mesh));
            Query::new().find_path(&mesh, from, to, mesh.filter(), &mut path).unwrap();
            check(&mesh, &path, &mut random);
        }
    }
}

#[test]
fn random_curves_are_smooth_and_keep_their_distance_where_there_is_room() {
    let (mut kinks, mut close, mut total) = (0, 0, 0);
    for_random_paths(60, |mesh, path, random| {
        let wanted = [0.0, 0.1 + 0.2 * random.unit(), 0.3 + random.unit()][random.below(3)];
        let radius =
            if wanted > 0.0 && random.below(2) == 0 { 0.0 } else { 0.2 + 3.0 * random.unit() };
        let settings = plain().with_wall_distance(wanted).with_corner_radius(radius);
        let curve = shape(mesh, path, mesh.filter(), settings);
        let points = checked(mesh, path, mesh.filter(), &curve, settings);
        assert!(curve.is_complete());
        total += 1;
        let is_kink = |pair: &[CurvePoint]| pair[0].direction.distance(pair[1].direction) > 0.5;
        kinks += usize::from(points.windows(2).any(is_kink));
        // No passage is narrower than 0.6, and the ends may be anywhere.
        let (walls, ends) = (outline(mesh), [points[0], points[points.len() - 1]]);
        let is_close = |point: &CurvePoint| {
            let point = point.position.point;
            let gap = |end: &CurvePoint| end.position.point.xz().distance(point.xz());
            let least = f64::from(0.85 * wanted.min(0.3));
            ends.iter().all(|end| gap(end) > 0.9)
                && walls.iter().any(|&wall| distance_to(wall, plan(point)) < least)
        };
        close += usize::from(points.iter().step_by(3).any(is_close));
    });
    assert_eq!((kinks, close), (0, 0), "of {total}");
}

#[test]
fn random_vehicles_keep_their_radius_and_arrive_if_they_may_reverse() {
    let mut stopped = [0; 2];
    for_random_paths(24, |mesh, path, random| {
        let mut settings = plain().with_turning_radius(0.2 + random.unit(), random.offset(1.0));
        settings.may_reverse = random.below(2) == 0;
        settings.wall_distance = [0.0, 0.2][random.below(2)];
        let curve = shape(mesh, path, mesh.filter(), settings);
        checked(mesh, path, mesh.filter(), &curve, settings);
        stopped[usize::from(settings.may_reverse)] += usize::from(!curve.is_complete());
    });
    assert_eq!(stopped[1], 0);
}

#[test]
fn random_curves_keep_out_of_dear_ground_that_their_paths_avoid() {
    let (mut filter, mut path) = (AreaFilter::default().excluding(DOOR), Path::new());
    filter.set_cost(MUD, 4.0).unwrap();
    for seed in 0..200 {
        let mut random = Random(seed);
        let mut square = |_| char::from(b"..........~~~#D"[random.below(15)]);
        let rows: Vec<String> = (0..12).map(|_| (0..12).map(&mut square).collect()).collect();
        let mesh = grid(&rows, 5);
        let [from, to] = [(); 2].map(|()| random.place(&mesh));
        Query::new().find_path(&mesh, from, to, &filter, &mut path).unwrap();
        let settings = plain().with_wall_distance(random.unit()).with_corner_radius(random.unit());
        let points =
            checked(&mesh, &path, &filter, &shape(&mesh, &path, &filter, settings), settings);
        let is_mud = |id| mesh.polygon(id).unwrap().area() == MUD;
        assert!(
            path.polygons().iter().any(|&id| is_mud(id))
                || !points.iter().any(|point| is_mud(point.position.polygon))
        );
    }
}

#[test]
fn a_corridor_gives_back_its_path() {
    for_random_paths(8, |mesh, path, _| {
        let mut ahead = Path::new();
        detour::Corridor::from_path(mesh, path).unwrap().path_ahead(&mut ahead);
        assert_eq!(ahead.polygons(), path.polygons());
        assert!((ahead.plan_length() - path.plan_length()).abs() < 1e-3);
        let settings = plain().with_wall_distance(0.3);
        let curve = shape(mesh, &ahead, mesh.filter(), settings);
        checked(mesh, path, mesh.filter(), &curve, settings);
    });
}

#[test]
fn warm_curves_allocate_nothing_and_do_not_depend_on_earlier_ones() {
    let (mut query, mut curve, mut line) = (Query::new(), Curve::new(), Vec::new());
    for_random_paths(4, |mesh, path, random| {
        let settings = plain().with_wall_distance(0.3).with_turning_radius(0.8, random.offset(1.0));
        let mut work = || {
            query.find_curve(mesh, path, mesh.filter(), &settings, &mut curve).unwrap();
            curve.follow_ground(mesh, &mut line).unwrap();
        };
        work();
        assert_eq!(allocation_counter::measure(&mut work).count_total, 0);
        assert_eq!(curve, shape(mesh, path, mesh.filter(), settings));
    });
}

#[test]
fn curves_are_the_same_bits_on_every_machine() {
    let (mesh, mut hash) = (elbow(4.0), 0_u32);
    let path = mesh.find_path([15.0, 0.0, 1.0], [1.0, 0.0, 18.0]);
    let settings = plain().with_wall_distance(0.7).with_turning_radius(3.0, Vec3::X).reversing();
    let curve = shape(&mesh, &path, mesh.filter(), settings);
    for point in checked(&mesh, &path, mesh.filter(), &curve, settings) {
        for value in
            [point.position.point.xz(), point.direction.xz()].map(|it| it.to_array()).concat()
        {
            hash = hash.wrapping_mul(31).wrapping_add(value.to_bits());
        }
    }
    assert_eq!((curve.status(), hash), (CurveStatus::Complete, 3_017_576_765));
}
