//! Answers that an edit, a filter or a missing tile makes untrue are not given as true.

use detour::{
    AreaFilter, Exploration, Path, PathStatus, PointSampler, Position, Query, Search, TileKey, Vec3,
};

use crate::scenes::*;

#[test]
fn a_path_through_a_door_is_invalid_and_priceless_for_one_without_the_key() {
    let mut mesh = two_rooms();
    let path = mesh.find_path([11.0, 0.0, 1.0], [19.0, 0.0, 1.0]);
    mesh.set_flags(at(&mesh, 15.0, 1.0).polygon, 3).unwrap();
    let keyless = AreaFilter::new(1, 2);
    assert!(path.is_valid(&mesh, mesh.filter()) && !path.is_valid(&mesh, &keyless));
    assert_near(path.cost(&mesh, mesh.filter()).unwrap(), 8.0);
    assert_eq!(path.cost(&mesh, &keyless).unwrap(), f32::INFINITY);
}

#[test]
fn a_finished_search_goes_on_when_its_door_shuts() {
    let (mut mesh, mut search, mut path) = (two_rooms(), Search::new(), Path::new());
    search.begin(&mesh, at(&mesh, 11.0, 1.0), at(&mesh, 19.0, 1.0)).unwrap();
    assert!(search.advance(&mesh, mesh.filter(), 1000).unwrap());
    mesh.set_flags(at(&mesh, 15.0, 1.0).polygon, 0).unwrap();
    assert!(search.advance(&mesh, mesh.filter(), 1000).unwrap());
    assert_eq!(search.path(&mesh, mesh.filter(), &mut path).unwrap(), PathStatus::Complete);
    assert!(path.points().contains(&Vec3::new(14.0, 0.0, 8.0)));
}

#[test]
fn ground_that_has_been_closed_is_neither_walked_nor_drawn() {
    let (mut mesh, mut path) = (two_rooms(), Path::new());
    let (mut exploration, mut sampler) = (Exploration::default(), PointSampler::default());
    let [start, door, goal] = [11.0, 15.0, 19.0].map(|x| at(&mesh, x, 1.0));
    exploration.within_circle(&mesh, start, 9.0, mesh.filter()).unwrap();
    sampler.cover_circle(&mesh, door, 0.5, mesh.filter()).unwrap();
    assert!(exploration.path_to(&mesh, goal, &mut path).unwrap());
    assert!(sampler.sample(&mesh, || 0.4).is_some());
    mesh.set_flags(door.polygon, 0).unwrap();
    assert!(!exploration.path_to(&mesh, goal, &mut path).unwrap());
    assert_eq!(sampler.sample(&mesh, || 0.4), None);
}

#[test]
fn a_corridor_that_stops_short_says_so_and_one_that_doubles_back_has_no_false_corner() {
    let (mesh, mut path) = (two_rooms(), Path::new());
    let [a, b, c] = [1.0, 3.0, 5.0].map(|x| at(&mesh, x, 1.0));
    let aside = at(&mesh, 3.0, 3.0).polygon;
    assert_eq!(
        path.pull_through(&mesh, &[a.polygon, b.polygon], a, c).unwrap(),
        PathStatus::Unreachable
    );
    let corridor = [a.polygon, b.polygon, aside, b.polygon, c.polygon];
    assert_eq!(path.pull_through(&mesh, &corridor, a, c).unwrap(), PathStatus::Complete);
    assert_eq!(path.points(), [a.point, c.point]);
}

#[test]
fn the_end_of_the_loaded_tiles_is_told_from_a_wall() {
    let mut mesh = floor([30.0, 20.0], 10.0, 2.0, |_, _| Some(0));
    mesh.remove_tile(TileKey::new(1, 1, 0));
    mesh.set_streamed(true);
    for z in [1.0, 3.0, 5.0, 7.0, 9.0] {
        mesh.set_flags(at(&mesh, 15.0, z).polygon, 3).unwrap();
    }
    let (keyless, from, to) = (AreaFilter::new(1, 2), at(&mesh, 5.0, 5.0), at(&mesh, 25.0, 5.0));
    let status = Query::new().find_path(&mesh, from, to, &keyless, &mut Path::new());
    assert_eq!(status.unwrap(), PathStatus::Unloaded);
    let ends = [5.0, 15.0].map(|z| {
        let ray = mesh.cast_ray(at(&mesh, 5.0, z), [25.0, 0.0, z], &keyless).unwrap();
        (ray.is_blocked(), ray.is_unloaded())
    });
    assert_eq!(ends, [(true, false), (true, true)]);
}

#[test]
fn a_point_far_out_and_a_star_are_refused() {
    let mesh = two_rooms();
    let start = at(&mesh, 5.0, 5.0);
    let far = Position { point: Vec3::splat(3e38), ..start };
    assert!(Query::new().find_path(&mesh, start, far, mesh.filter(), &mut Path::new()).is_err());
    let within = |stride: f32| {
        let corners = [0.0, 1.0, 2.0, 3.0, 4.0].map(|corner: f32| {
            let (sine, cosine) = (corner * stride).to_radians().sin_cos();
            start.point + Vec3::new(cosine, 0.0, sine) * 3.0
        });
        Exploration::default().within_shape(&mesh, start, &corners, mesh.filter()).is_ok()
    };
    assert!(within(72.0) && !within(144.0));
}
