use detour::{Corridor, Exploration, Path, PointSampler, Query};

use crate::scenes::*;

#[test]
fn warm_queries_and_corridors_allocate_nothing() {
    for seed in 0..4 {
        let mesh = rubble(seed);
        let filter = mesh.filter();
        let (mut query, mut path) = (Query::new(), Path::new());
        let (mut exploration, mut sampler) = (Exploration::new(), PointSampler::new());
        let mut corridor = Corridor::new(Random(0).place(&mesh));
        let mut work = || {
            let mut random = Random(seed);
            for _ in 0..20 {
                let [from, to, other] = [(); 3].map(|()| random.place(&mesh));
                mesh.cast_ray(from, to, filter).unwrap().position();
                mesh.can_walk_straight(from, to, filter).unwrap();
                query.nearest_wall(&mesh, from, 5.0, filter).unwrap();
                query.best_place(&mesh, from, 3.0, 1.0, filter, |_| None).unwrap();
                query.walls_near(&mesh, from, 3.0, filter, drop).unwrap();
                query.find_path_to_nearest(&mesh, from, &[to, other], filter, &mut path).unwrap();
                exploration
                    .within_shape(
                        &mesh,
                        from,
                        &[from.point + 9.0, to.point, other.point + 0.1],
                        filter,
                    )
                    .unwrap();
                exploration.path_to(&mesh, to, &mut path).unwrap();
                sampler.cover_circle(&mesh, from, 4.0, filter).unwrap();
                sampler.sample(&mesh, || random.unit()).unwrap();

                query.find_path(&mesh, from, to, filter, &mut path).unwrap();
                corridor.set_path(&mesh, &path).unwrap();
                corridor.move_to(&mesh, other, filter).unwrap();
                corridor.move_goal_to(&mesh, from, filter).unwrap();
                corridor.shortcut_towards(&mesh, from, filter, &mut query).unwrap();
                corridor.replan_ahead(&mesh, 8, filter, &mut query).unwrap();
                assert!(corridor.corners().count() > 0 && corridor.is_valid(&mesh, filter));
            }
        };
        assert!(allocation_counter::measure(&mut work).count_total > 0);
        assert_eq!(allocation_counter::measure(&mut work).count_total, 0);
    }
}

#[test]
fn working_memory_can_be_kept_anywhere() {
    fn keep(_: impl Send + Sync + 'static) {}
    let mesh = rubble(0);
    let corridor = Corridor::new(Random(0).place(&mesh));
    let moved = std::thread::spawn(move || corridor.is_valid(&mesh, mesh.filter()));
    assert!(moved.join().unwrap());
    keep((Exploration::new(), PointSampler::new()));
}
