//! The same bits on any number of threads, and no allocation once warm.

use crowd::{AgentSettings, Crowd};
use detour::NavMesh;

use crate::areas::town;
use crate::scene::{STEP, at, floor_where};

/// 300 agents cross a field of pillars from both sides.
fn busy() -> (NavMesh, Crowd) {
    let mesh = floor_where(60, 60, |x, z| {
        (!(24..36).contains(&x) || x % 6 != 0 || z % 6 != 2).then_some(0)
    });
    let mut crowd = Crowd::default();
    for index in 0..300 {
        let (x, z) = (14.0 + 1.5 * (index / 60) as f32, 1.0 + 2.0 * (index % 30) as f32);
        let x = if index % 60 < 30 { x } else { 60.0 - x };
        let id = crowd.add(&mesh, at(x, z), AgentSettings::default()).unwrap();
        crowd.go_to(id, at(60.0 - x, 60.0 - z)).unwrap();
    }
    (mesh, crowd)
}

fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

/// Without the `parallel` feature, the same hash is held against the plain loops.
#[test]
fn the_hash_of_a_run_is_pinned_on_any_number_of_threads() {
    for threads in if cfg!(feature = "parallel") { &[1, 2, 5][..] } else { &[1] } {
        let (mesh, mut crowd) = busy();
        let mut hasher = crc32fast::Hasher::new();
        for _ in 0..270 {
            on_threads(*threads, || crowd.step(&mesh, STEP)).unwrap();
            let coordinates = crowd.agents().flat_map(|agent| agent.point().to_array());
            coordinates.for_each(|coordinate| hasher.update(&coordinate.to_le_bytes()));
        }
        assert_eq!(hasher.finalize(), 1_072_318_877, "on {threads} threads");
    }
}

#[test]
fn a_warm_step_allocates_nothing() {
    let (mesh, mut crowd) = busy();
    let starts: Vec<_> = crowd.agents().map(|agent| (agent.id(), agent.point())).collect();
    let mut trip = || {
        for &(id, start) in &starts {
            crowd.stop(id).unwrap();
            crowd.teleport(&mesh, id, start).unwrap();
        }
        crowd.step(&mesh, STEP).unwrap();
        for &(id, start) in &starts {
            crowd.go_to(id, at(60.0, 60.0) - start).unwrap();
        }
        // Periodic work, such as sorting, falls on the same steps of each trip of this length.
        (1..256).for_each(|_| crowd.step(&mesh, STEP).unwrap());
    };
    let allocations = on_threads(1, || {
        trip();
        allocation_counter::measure(trip).count_total
    });
    assert_eq!(allocations, 0);
}

#[test]
fn a_warm_step_at_a_wide_link_allocates_nothing() {
    let (mut mesh, mut crowd) = (crate::scene::rooms(&[]), Crowd::default());
    let edge = |x| [at(x, 14.0), at(x, 28.0)];
    mesh.add_link(detour::Link::wide(edge(28.0), edge(32.0))).unwrap();
    let starts = [4.0, 6.0, 8.0, 10.0].map(|z| at(22.0, z));
    let ids = starts.map(|start| crowd.add(&mesh, start, Default::default()).unwrap());
    let mut trip = || {
        for (id, start) in ids.into_iter().zip(starts) {
            crowd.teleport(&mesh, id, start).unwrap();
            crowd.go_to(id, start + at(16.0, 0.0)).unwrap();
        }
        (0..256).for_each(|_| crowd.step(&mesh, STEP).unwrap());
        assert!(crowd.agents().all(|agent| agent.point().x > 32.0));
    };
    let allocations = on_threads(1, || {
        trip();
        trip();
        allocation_counter::measure(trip).count_total
    });
    assert_eq!(allocations, 0);
}

#[test]
fn masses_vehicles_and_areas_give_the_same_on_any_number_of_threads() {
    let [one, five] = [1, 5].map(|threads| {
        let mut scene = town(140);
        on_threads(threads, || scene.run(8.0));
        (scene.events, scene.crowd.to_saved())
    });
    assert!(one.0.len() > 40 && one == five);
}

#[test]
fn a_warm_step_with_masses_vehicles_and_areas_allocates_nothing() {
    let crate::scene::Scene { mesh, mut crowd, .. } = town(14);
    let trips = Vec::from_iter(crowd.agents().map(|agent| (agent.id(), agent.point())));
    let mut trip = || {
        for &(id, start) in &trips {
            crowd.stop(id).unwrap();
            crowd.teleport(&mesh, id, start).unwrap();
            crowd.set_heading(id, at(30.0 - start.x, 0.0)).unwrap();
        }
        (0..64).for_each(|_| crowd.step(&mesh, STEP).unwrap());
        for &(id, start) in &trips {
            crowd.go_to(id, at(60.0 - start.x, start.z)).unwrap();
        }
        (64..768).for_each(|_| crowd.step(&mesh, STEP).unwrap());
    };
    let allocations = on_threads(1, || {
        trip();
        trip();
        allocation_counter::measure(trip).count_total
    });
    assert_eq!(allocations, 0);
}

#[test]
fn a_crowd_can_be_shared_between_threads() {
    fn is_send_and_sync<T: Send + Sync + 'static>() {}
    is_send_and_sync::<Crowd>();
}
