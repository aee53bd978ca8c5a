use detour::{AreaFilter, NavMesh, PointSampler, Position};

use crate::scenes::*;

fn draw(sampler: &PointSampler, mesh: &NavMesh, seed: u64) -> Vec<Position> {
    let mut random = Random(seed);
    (0..20_000).map(|_| sampler.sample(mesh, || random.unit()).unwrap()).collect()
}

#[track_caller]
fn assert_share(places: &[Position], expected: f32, counts: impl Fn(&&Position) -> bool) {
    let share = places.iter().filter(counts).count() as f32 / places.len() as f32;
    let deviation = (expected * (1.0 - expected) / places.len() as f32).sqrt();
    assert!((share - expected).abs() < 4.0 * deviation, "{share} is not {expected}");
}

#[test]
fn points_are_even_by_area_across_tiles_of_very_different_size() {
    let mut rows = vec![".........."; 9];
    rows[0] = "...........";
    let mesh = grid(&rows, 10);
    let mut sampler = PointSampler::new();
    sampler.cover_mesh(&mesh, mesh.filter());
    let places = draw(&sampler, &mesh, 1);
    assert_share(&places, 1.0 / 91.0, |place| place.point.x > 10.0);
    assert_share(&places, 0.25, |place| place.point.x.fract() < 0.5 && place.point.z.fract() < 0.5);
    assert_eq!(places, draw(&sampler, &mesh, 1));
}

#[test]
fn points_in_a_circle_are_inside_it_and_even_on_polygons_of_any_size() {
    let mesh = faces(&[
        &[[-500., 0., -500.], [0., 0., -500.], [0., 0., 500.], [-500., 0., 500.]],
        &[[0., 0., -11.], [11., 0., -11.], [11., 0., 11.], [0., 0., 11.]],
    ]);
    let mut sampler = PointSampler::new();
    sampler.cover_circle(&mesh, at(&mesh, 0.0, 0.0), 10.0, mesh.filter()).unwrap();
    let places = draw(&sampler, &mesh, 2);
    assert!(places.iter().all(|place| place.point.length() <= 10.0));
    assert_share(&places, 0.5, |place| place.point.x > 0.0);
    assert_share(&places, 0.25, |place| place.point.length() < 5.0);
    places.iter().for_each(|&place| assert_on_ground(&mesh, place));
}

#[test]
fn points_keep_to_ground_that_can_be_reached() {
    let mesh = grid(&["..D.."], 2);
    let mut sampler = PointSampler::new();
    let locked = AreaFilter::default().excluding(DOOR);
    sampler.cover_circle(&mesh, at(&mesh, 1.5, 0.5), f32::INFINITY, &locked).unwrap();
    assert!(draw(&sampler, &mesh, 3).iter().all(|place| place.point.x <= 2.0));
}

#[test]
fn nothing_to_draw_from_and_broken_generators_are_harmless() {
    let mesh = grid(&[".."], 2);
    let (mut sampler, centre) = (PointSampler::new(), at(&mesh, 0.5, 0.5));
    assert_eq!(sampler.sample(&mesh, || 0.5), None);
    sampler.cover_circle(&mesh, centre, 0.0, mesh.filter()).unwrap();
    assert_eq!(sampler.sample(&mesh, || 0.5), Some(centre));
    sampler.cover_circle(&mesh, centre, 0.3, mesh.filter()).unwrap();
    for stuck in [0.0, 1.0, -4.0, 7.0, f32::NAN] {
        assert!(sampler.sample(&mesh, || stuck).unwrap().point.distance(centre.point) <= 0.3);
    }
}
