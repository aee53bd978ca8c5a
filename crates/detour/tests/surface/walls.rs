use detour::{AreaFilter, Query, Vec3};

use crate::scenes::*;

#[test]
fn walls_leave_out_the_open_part_of_a_border() {
    let mesh = partly_open_border();
    let mut walls = Vec::new();
    mesh.walls_of(at(&mesh, 5.0, 5.0).polygon, mesh.filter(), |wall| walls.push(wall)).unwrap();
    let on_border = walls.iter().filter(|wall| wall.normal() == Vec3::NEG_X);
    assert_eq!(
        on_border.map(|wall| [wall.start.z, wall.end.z]).collect::<Vec<_>>(),
        [[10., 7.], [4., 0.]]
    );
    assert_eq!(walls.len(), 5);
}

#[test]
fn refused_ground_is_a_wall() {
    let mesh = grid(&[".....", ".....", "...D.", ".....", "....."], 3);
    let (mut query, centre) = (Query::new(), at(&mesh, 2.4, 2.5));
    let mut nearest = |radius, filter| query.nearest_wall(&mesh, centre, radius, &filter).unwrap();
    assert_eq!(nearest(2.0, AreaFilter::default()), None);
    assert_near(nearest(f32::INFINITY, AreaFilter::default()).unwrap().position, [0.0, 2.5]);
    let door = nearest(2.0, AreaFilter::default().excluding(DOOR)).unwrap();
    assert_near(door.position, [3.0, 2.5]);
    assert!((door.distance - 0.6).abs() < 1e-5);
}

#[test]
fn a_neighbourhood_keeps_to_its_storey_and_its_side_of_a_wall() {
    let mut query = Query::new();
    let mesh = balcony();
    let near = query.neighbourhood(&mesh, at(&mesh, 9.0, 5.0), 30.0, mesh.filter()).unwrap();
    assert!(near.contains(&mesh.nearest([14.0, 2.0, 11.0]).unwrap().polygon));
    assert!(!near.contains(&mesh.nearest([9.0, 4.0, 5.0]).unwrap().polygon));

    let mesh = grid(&[".....", "####.", "....."], 2);
    let near = query.neighbourhood(&mesh, at(&mesh, 0.5, 0.5), 2.0, mesh.filter()).unwrap();
    assert_eq!(near, [0.5, 1.5, 2.5].map(|x| at(&mesh, x, 0.5).polygon));
}

#[test]
fn the_nearest_wall_and_the_walls_near_agree_with_brute_force() {
    let mut query = Query::new();
    for seed in 0..24 {
        let (mesh, mut random) = (rubble(seed), Random(seed));
        let all = outline(&mesh);
        for _ in 0..100 {
            let centre = random.place(&mesh);
            let distance = |wall: &[_; 2]| distance_to(*wall, plan(centre.point));
            let expected = all.iter().map(distance).fold(f64::INFINITY, f64::min);
            let nearest = query.nearest_wall(&mesh, centre, 100.0, mesh.filter()).unwrap().unwrap();
            assert!((f64::from(nearest.distance) - expected).abs() < 1e-4);
            assert_on_ground(&mesh, nearest.position);

            let mut near = Vec::new();
            let add = |wall: detour::Wall| near.push([wall.start, wall.end].map(plan));
            query.walls_near(&mesh, centre, 3.0, mesh.filter(), add).unwrap();
            assert!(near.iter().all(|wall| all.contains(wall) && distance(wall) < 3.001));
            for _ in 0..10 {
                let ray = mesh
                    .cast_ray(centre, centre.point + random.offset(2.0), mesh.filter())
                    .unwrap();
                assert!(
                    ray.wall().is_none_or(|wall| near.contains(&[wall.start, wall.end].map(plan)))
                );
            }
        }
    }
}
