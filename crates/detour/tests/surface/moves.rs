use detour::{Edge, MeshSettings, NavMesh, TileBuilder, TileKey, Vec3};

use crate::scenes::*;

#[test]
fn a_move_slides_along_walls_and_stops_in_corners() {
    let mesh = grid(&["......", "......", "###...", "......"], 2);
    let slide =
        |x, z| mesh.move_along_surface(at(&mesh, 0.5, 1.5), [x, 0.0, z], mesh.filter()).unwrap();
    assert_near(slide(4.2, 0.3), [4.2, 0.3]);
    assert_near(slide(2.5, 3.5), [2.5, 2.0]);
    assert_near(slide(4.5, 3.5), [4.5, 3.5]);
    assert_near(slide(-3.0, -9.0), [0.0, 0.0]);
    assert_near(slide(5.5, -20.0), [5.5, 0.0]);
}

#[test]
fn a_slide_along_a_partly_open_border_is_smooth_and_passes_only_through_the_opening() {
    let mesh = partly_open_border();
    let mut place = at(&mesh, 9.5, 0.5);
    for _ in 0..100 {
        let next =
            mesh.move_along_surface(place, place.point + Vec3::new(0.05, 0.0, 0.05), mesh.filter());
        let next = next.unwrap();
        assert!((next.point.z - place.point.z - 0.05).abs() < 1e-4, "{place:?} to {next:?}");
        assert!(next.point.x <= 10.0 || next.point.z >= 4.0);
        place = next;
    }
    assert!((place.point.x - 11.5).abs() < 0.06, "{place:?}");
    let in_one_go = mesh.move_along_surface(at(&mesh, 9.5, 0.5), [18.5, 0.0, 9.5], mesh.filter());
    assert_near(in_one_go.unwrap(), [18.5, 7.0]);
}

#[test]
fn a_position_keeps_its_polygon_beside_one_that_is_not_joined() {
    let mut builder = TileBuilder::new(TileKey::default());
    for x in [0.0, 4.0] {
        let corners = [[x, 0.], [x, 4.], [x + 4., 4.], [x + 4., 0.]];
        let corners = corners.map(|[x, z]| builder.add_vertex([x, 0.0, z]));
        builder.add_polygon(&corners, &[Edge::Wall; 4], 0, 1);
    }
    let mesh = NavMesh::from_tiles(MeshSettings::default(), [builder.build().unwrap()]).unwrap();
    for (start, beyond) in [(2.0, 6.0), (6.0, 2.0)] {
        let from = at(&mesh, start, 2.0);
        let on_line = mesh.move_along_surface(from, [4.0, 0.0, 2.0], mesh.filter()).unwrap();
        let pushed = mesh.move_along_surface(on_line, [beyond, 0.0, 3.0], mesh.filter()).unwrap();
        assert_near(pushed, [4.0, 3.0]);
        assert_eq!([on_line.polygon, pushed.polygon], [from.polygon; 2]);
        assert!(!mesh.can_walk_straight(pushed, at(&mesh, beyond, 3.0), mesh.filter()).unwrap());
    }
}

#[test]
fn random_moves_stay_on_joined_ground_and_end_where_nothing_near_is_closer() {
    for seed in 0..24 {
        let (mesh, mut random) = (rubble(seed), Random(seed));
        let mut place = random.place(&mesh);
        for step in 0..500 {
            let target = place.point + random.offset([0.1, 1.0, 10.0][step % 3]);
            let mut crossed = Vec::new();
            let next =
                mesh.trace_move(place, target, mesh.filter(), |polygon| crossed.push(polygon.id()));
            let next = next.unwrap();
            assert_on_ground(&mesh, next);
            assert_joined(&mesh, &crossed);
            assert_eq!(crossed.last(), Some(&next.polygon));
            let left = |point| plan(point).distance(plan(target));
            assert!(left(next.point) <= left(place.point) + 1e-4);
            for _ in 0..4 {
                let probe =
                    mesh.cast_ray(next, next.point + random.offset(0.02), mesh.filter()).unwrap();
                assert!(
                    left(probe.position().point) > left(next.point) - 2e-3,
                    "seed {seed}, step {step}"
                );
            }
            place = next;
        }
    }
}
