use detour::{AreaFilter, Filter, Link, NavMesh, Path, PathStatus, Place, Position, Query};

use crate::scenes::*;

fn tried(
    mesh: &NavMesh,
    from: Position,
    distance: f32,
    spacing: f32,
    filter: &impl Filter,
) -> Vec<Place> {
    let mut places = Vec::new();
    let best = Query::new().best_place(mesh, from, distance, spacing, filter, |place| {
        places.push(place);
        None
    });
    assert_eq!(best.unwrap(), None);
    places
}

fn furthest_east(mesh: &NavMesh, from: Position, distance: f32, filter: &impl Filter) -> Place {
    let east = |place: Place| Some(place.position.point.x);
    Query::new().best_place(mesh, from, distance, 0.5, filter, east).unwrap().unwrap()
}

#[test]
fn each_place_is_tried_once_and_nearest_first() {
    let mesh = grid(&["...."; 4], 2);
    let places = tried(&mesh, at(&mesh, 2.0, 2.0), 1.5, 1.0, mesh.filter());
    let distances: Vec<f32> = places.iter().map(|place| place.distance).collect();
    let diagonal = 2_f32.sqrt();
    assert_eq!(distances, [0.0, 1.0, 1.0, 1.0, 1.0, diagonal, diagonal, diagonal, diagonal]);
    assert_eq!(tried(&mesh, at(&mesh, 2.2, 2.0), 0.0, 1.0, mesh.filter()).len(), 1);
}

#[test]
fn the_distance_is_walked_round_walls_and_up_ramps() {
    let mesh = grid(&[".#.", ".#.", "..."], 2);
    let from = at(&mesh, 1.0, 0.0);
    assert_near(furthest_east(&mesh, from, 2.4, mesh.filter()).position, [1.0, 0.0]);
    let round = furthest_east(&mesh, from, 3.0, mesh.filter());
    assert_near(round.position, [2.0, 2.0]);
    assert_eq!(round.distance, 3.0);

    let mesh = balcony();
    let highest = |distance| {
        let height = |place: Place| Some(place.position.point.y);
        let best = Query::new().best_place(
            &mesh,
            at(&mesh, 8.0, 10.0),
            distance,
            1.0,
            mesh.filter(),
            height,
        );
        best.unwrap().unwrap().position.point.y
    };
    assert_eq!([9.0, 14.0, 30.0].map(highest), [0.0, 2.0, 4.0]);
}

#[test]
fn links_count_their_length_and_filters_close_ground_but_add_no_cost() {
    let mut mesh = grid(&[".~#..D."], 2);
    mesh.add_link(Link::new([1.5, 0.0, 0.5], [3.5, 0.0, 0.5]).one_way().with_cost(90.0)).unwrap();
    let (from, mut filter) = (at(&mesh, 0.5, 0.5), AreaFilter::default());
    filter.set_cost(MUD, 10.0).unwrap();
    assert_near(furthest_east(&mesh, from, 2.9, &filter).position, [2.0, 0.5]);
    assert_near(furthest_east(&mesh, from, 4.0, &filter).position, [4.5, 0.5]);
    assert_near(furthest_east(&mesh, from, 9.0, &filter).position, [7.0, 0.5]);
    filter.exclude = DOOR;
    assert_near(furthest_east(&mesh, from, 9.0, &filter).position, [5.0, 0.5]);
}

#[test]
fn a_passage_between_the_lattice_s_rows_and_a_vast_polygon_are_both_covered() {
    let passage = faces(&[&[[0., 0., 0.4], [9., 0., 0.4], [9., 0., 0.6], [0., 0., 0.6]]]);
    let places = tried(&passage, at(&passage, 4.5, 0.5), 2.0, 1.0, passage.filter());
    assert_eq!(places.len(), 1 + 2 * 4);
    let field = faces(&[&[[0., 0., 0.], [9e4, 0., 0.], [9e4, 0., 9e4], [0., 0., 9e4]]]);
    assert_eq!(tried(&field, at(&field, 500.0, 500.0), 1.0, 1.0, field.filter()).len(), 5);
}

#[test]
fn distances_are_nearly_those_of_exact_paths_and_no_ground_in_range_is_missed() {
    let (mut query, mut path) = (Query::new(), Path::new());
    let mut excesses = Vec::new();
    for seed in 0..24 {
        let mesh = rubble(seed);
        let from = Random(seed).place(&mesh);
        let mut exact = |to: Position| {
            let status =
                query.find_shortest_path(&mesh, from, to, mesh.filter(), &mut path).unwrap();
            let legs = path.points().windows(2).map(|leg| plan(leg[0]).distance(plan(leg[1])));
            (status == PathStatus::Complete).then(|| legs.sum::<f64>() as f32)
        };
        let places = tried(&mesh, from, 7.0, 0.4, mesh.filter());
        for place in &places[1..] {
            assert_on_ground(&mesh, place.position);
            let least = exact(place.position).unwrap();
            assert!(
                (least - 1e-3..=1.1 * least + 1e-3).contains(&place.distance),
                "{seed}: {place:?}, {least}"
            );
            assert!(place.distance <= 7.0);
            excesses.push(place.distance / least - 1.0);
        }
        for centre in mesh.polygons().map(|polygon| polygon.centre()) {
            let is_near =
                |place: &Place| plan(place.position.point).distance(plan(centre.point)) < 0.4;
            assert!(exact(centre).is_none_or(|least| least > 6.5) || places.iter().any(is_near));
        }
    }
    let overestimated = excesses.iter().filter(|&&excess| excess > 0.01).count();
    assert!(excesses.len() > 5000 && overestimated < excesses.len() / 200, "{overestimated}");
}

#[test]
fn bad_arguments_are_named_and_a_score_that_is_no_number_rules_a_place_out() {
    let mesh = grid(&["..."], 2);
    let best = |distance, spacing| {
        let score = |place: Place| Some((place.distance - 1.0).sqrt());
        Query::new().best_place(&mesh, at(&mesh, 0.0, 0.0), distance, spacing, mesh.filter(), score)
    };
    assert_eq!(best(2.0, 1.0).unwrap().unwrap().distance, 2.0);
    for distance in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(best(distance, 1.0).unwrap_err().to_string().contains("a distance"));
    }
    for spacing in [0.0, 0.001, f32::NAN, f32::INFINITY] {
        assert!(best(1.0, spacing).unwrap_err().to_string().contains("a spacing"));
    }
}
