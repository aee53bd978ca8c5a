use detour::{AreaFilter, Error, Path, Query, Vec3};

use crate::scenes::*;

#[test]
fn a_ray_reports_its_wall_its_polygons_and_its_cost() {
    let mesh = grid(&["..~~.#."], 2);
    let mut filter = AreaFilter::default();
    filter.set_cost(MUD, 10.0).unwrap();
    let mut crossed = Vec::new();
    let ray = mesh
        .trace_ray(at(&mesh, 0.5, 0.5), [6.5, 0.0, 0.5], &filter, |polygon| {
            crossed.push(polygon.id())
        })
        .unwrap();
    assert_eq!((ray.fraction(), ray.distance()), (0.75, 4.5));
    assert!((ray.cost() - 22.5).abs() < 1e-4);
    assert_near(ray.position(), [5.0, 0.5]);
    assert_eq!(ray.wall().unwrap().normal(), Vec3::NEG_X);
    assert_eq!(crossed, [0.5, 1.5, 2.5, 3.5, 4.5].map(|x| at(&mesh, x, 0.5).polygon));
}

#[test]
fn refused_ground_stops_a_ray_inside_a_tile_and_at_its_border() {
    for size in [2, 8] {
        let mesh = grid(&["..D."], size);
        let cast = |filter| mesh.cast_ray(at(&mesh, 0.5, 0.5), [3.5, 0.0, 0.6], &filter).unwrap();
        assert!(!cast(AreaFilter::default()).is_blocked());
        let stopped = cast(AreaFilter::default().excluding(DOOR));
        assert_near(stopped.position(), [2.0, 0.55]);
        assert_eq!(stopped.wall().unwrap().normal(), Vec3::NEG_X);
    }
}

#[test]
fn a_ray_passes_a_border_only_where_it_is_open() {
    let mesh = partly_open_border();
    for (z, distance) in [(3.9, 5.0), (4.0, 10.0), (5.0, 10.0), (7.0, 10.0), (7.1, 5.0)] {
        let ray = mesh.cast_ray(at(&mesh, 5.0, z), [15.0, 0.0, z], mesh.filter()).unwrap();
        assert_eq!(ray.distance(), distance, "at z = {z}");
    }
}

#[test]
fn a_ray_brushes_corners_and_runs_along_walls_but_does_not_squeeze_between_diagonal_ones() {
    let mesh = grid(&["....", ".#..", "..#.", "...."], 2);
    let is_blocked = |[x, z]: [f32; 2], to: [f32; 2]| {
        mesh.cast_ray(at(&mesh, x, z), [to[0], 0.0, to[1]], mesh.filter()).unwrap().is_blocked()
    };
    for (from, to) in [([0.5, 1.5], [1.5, 0.5]), ([0.0, 1.0], [4.0, 1.0]), ([0.0, 0.0], [0.0, 4.0])]
    {
        assert!(!is_blocked(from, to) && !is_blocked(to, from), "{from:?} to {to:?}");
    }
    assert!(is_blocked([1.5, 2.5], [2.5, 1.5]));
    assert!(is_blocked([0.5, 0.5], [1.5, 1.5]));
    assert!(!is_blocked([0.5, 0.5], [0.5, 0.5]));
}

#[test]
fn a_ray_does_not_arrive_on_the_wrong_floor() {
    let mesh = balcony();
    let [floor, under, above] =
        [[5., 0., 5.], [8., 0., 5.], [8., 4., 5.]].map(|point| mesh.nearest(point).unwrap());
    assert_eq!(mesh.cast_ray(floor, above, mesh.filter()).unwrap().position(), under);
    assert!(!mesh.can_walk_straight(floor, above, mesh.filter()).unwrap());
    assert!(mesh.can_walk_straight(floor, under, mesh.filter()).unwrap());
}

#[test]
fn rays_stop_where_brute_force_finds_the_first_wall() {
    for seed in 0..24 {
        let (mesh, mut random) = (rubble(seed), Random(seed));
        let walls = outline(&mesh);
        for _ in 0..200 {
            let from = random.place(&mesh);
            let to = from.point + random.offset(8.0);
            let (origin, direction) = (plan(from.point), plan(to) - plan(from.point));
            let crossings = walls.iter().filter_map(|&[start, end]| {
                let closing = direction.perp_dot(end - start);
                let along = (start - origin).perp_dot(end - start) / closing;
                let across = (start - origin).perp_dot(direction) / closing;
                (closing < 0.0 && along > -1e-4 && (0.0..=1.0).contains(&across)).then_some(along)
            });
            let expected = crossings.fold(1.0, f64::min) * direction.length();
            let mut crossed = Vec::new();
            let ray = mesh
                .trace_ray(from, to, mesh.filter(), |polygon| crossed.push(polygon.id()))
                .unwrap();
            assert!(
                (f64::from(ray.distance()) - expected).abs() < 2e-3,
                "seed {seed}: {ray:?} {expected}"
            );
            assert_joined(&mesh, &crossed);
            assert_eq!(crossed.last(), Some(&ray.position().polygon));
        }
    }
}

#[test]
fn every_leg_of_a_path_can_be_walked_straight() {
    for seed in 0..24 {
        let (mesh, mut random) = (rubble(seed), Random(seed));
        for _ in 0..50 {
            let path = mesh.find_path(random.place(&mesh), random.place(&mesh));
            let places: Vec<_> = path.waypoints().map(|waypoint| waypoint.position).collect();
            for leg in places.windows(2) {
                let both_ways = [(leg[0], leg[1]), (leg[1], leg[0])]
                    .map(|(from, to)| mesh.can_walk_straight(from, to, mesh.filter()).unwrap());
                assert_eq!(both_ways, [true; 2], "seed {seed}: {leg:?}");
            }
        }
    }
}

#[test]
fn every_hit_is_a_valid_start_for_the_next_query() {
    let (mut query, mut path) = (Query::new(), Path::new());
    for seed in 0..8 {
        let (mesh, mut random) = (rubble(seed), Random(seed));
        for _ in 0..1250 {
            let from = random.place(&mesh);
            let ray = mesh.cast_ray(from, from.point + random.offset(30.0), mesh.filter()).unwrap();
            let hit = ray.position();
            assert_on_ground(&mesh, hit);
            assert!(
                mesh.can_walk_straight(hit, from, mesh.filter()).unwrap(),
                "seed {seed}: {ray:?}"
            );
            query.find_path(&mesh, hit, from, mesh.filter(), &mut path).unwrap();
            assert!(path.is_complete());
        }
    }
}

#[test]
fn a_bad_start_or_target_is_an_error() {
    let mut mesh = grid(&[".."], 2);
    let from = at(&mesh, 0.5, 0.5);
    for bad in [f32::NAN, f32::INFINITY, 1e30] {
        let result = mesh.cast_ray(from, [bad, 0.0, 0.0], mesh.filter());
        assert!(matches!(result, Err(Error::InvalidValue { .. })));
    }
    assert_eq!(
        mesh.cast_ray(from, [1e9, 0.0, 0.5], mesh.filter()).unwrap().position().point.x,
        2.0
    );
    mesh.remove_tile(Default::default());
    assert!(matches!(mesh.cast_ray(from, Vec3::ONE, mesh.filter()), Err(Error::StalePolygon(_))));
}
