//! Updates spread over frames and threads.

use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};

use recast::{FinishedJob, Settings, TileJob, VolumeShape, World};

use crate::*;

fn world() -> World {
    World::new(floor(38.0), &Settings::default()).unwrap()
}

fn run_jobs(world: &mut World) -> Vec<FinishedJob> {
    world.take_jobs().into_iter().map(TileJob::run).collect()
}

#[test]
fn an_edit_over_two_tiles_shows_only_when_both_are_done() {
    let mut world = world();
    let id = world.add_obstacle(VolumeShape::cuboid([5.0, 0.0, 9.0], [30.0, 2.0, 10.0])).unwrap();
    assert_eq!((world.update_some(1).unwrap().tiles().len(), world.pending_tiles()), (0, 1));
    assert!(is_ground(world.mesh(), 8.0, 9.5) && is_ground(world.mesh(), 28.0, 9.5));
    // Further edits do not hold up those that are under way.
    world.remove_volume(id).unwrap();
    assert_eq!(world.update_some(1).unwrap().tiles().len(), 2);
    assert!(!is_ground(world.mesh(), 8.0, 9.5) && !is_ground(world.mesh(), 28.0, 9.5));
}

#[test]
fn a_tile_s_second_rebuild_wins_though_it_finishes_first() {
    let mut world = world();
    let id = world.add_obstacle(crate_at(5.0, 5.0)).unwrap();
    let first = run_jobs(&mut world);
    world.move_volume(id, crate_at(12.0, 12.0)).unwrap();
    let second = run_jobs(&mut world);
    assert_eq!(world.apply(second).unwrap().tiles().len(), 1);
    assert_eq!(world.apply(first).unwrap().tiles(), []);
    assert_fresh(world.mesh(), &floor(38.0), &with_obstacles([crate_at(12.0, 12.0)]));
}

#[test]
fn a_later_job_never_shows_half_of_an_earlier_edit() {
    let mut world = world();
    world.add_obstacle(VolumeShape::cuboid([5.0, 0.0, 9.0], [30.0, 2.0, 10.0])).unwrap();
    let first = run_jobs(&mut world);
    world.add_obstacle(crate_at(5.0, 4.0)).unwrap();
    let second = run_jobs(&mut world);
    assert_eq!(world.apply(second).unwrap().tiles(), []);
    assert_eq!(world.apply(first).unwrap().tiles().len(), 2);
    assert!(!is_ground(world.mesh(), 5.0, 4.0) && !is_ground(world.mesh(), 28.0, 9.5));
}

#[test]
fn a_dropped_job_is_handed_out_again_and_a_stranger_s_is_ignored() {
    let (mut world, mut other) = (world(), world());
    world.add_obstacle(crate_at(5.0, 5.0)).unwrap();
    other.add_obstacle(crate_at(12.0, 12.0)).unwrap();
    let jobs = world.take_jobs();
    assert_eq!(world.apply(run_jobs(&mut other)).unwrap().tiles(), []);
    assert_eq!(world.take_jobs().len(), 0);
    drop(jobs);
    let again = run_jobs(&mut world);
    world.apply(again).unwrap();
    assert_eq!(world.pending_tiles(), 0);
    assert_fresh(world.mesh(), &floor(38.0), &with_obstacles([crate_at(5.0, 5.0)]));
}

#[test]
fn eight_readers_see_the_crate_in_exactly_one_place() {
    let places = [[19.2, 19.2], [5.0, 30.0]];
    let mut world = world();
    let id = world.add_obstacle(crate_at(5.0, 30.0)).unwrap();
    world.update().unwrap();
    let (shared, done) = (RwLock::new(world.mesh().clone()), AtomicBool::new(false));
    let read = || {
        let mesh = shared.read().unwrap().clone();
        let corners = [[-0.4, -0.4], [-0.4, 0.4], [0.4, -0.4], [0.4, 0.4]];
        let [a, b] = places.map(|[x, z]| corners.map(|[dx, dz]| is_ground(&mesh, x + dx, z + dz)));
        assert_eq!((a, b), ([a[0]; 4], [!a[0]; 4]));
        assert!(connects(&mesh, [2.0, 0.0, 2.0], [36.0, 0.0, 36.0]));
    };
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    read();
                    std::thread::yield_now();
                }
            });
        }
        let writer = scope.spawn(|| {
            for [x, z] in places.into_iter().cycle().take(20) {
                world.move_volume(id, crate_at(x, z)).unwrap();
                let workers: Vec<_> = world
                    .take_jobs()
                    .into_iter()
                    .map(|job| std::thread::spawn(|| job.run()))
                    .collect();
                for worker in workers.into_iter().rev() {
                    world.apply([worker.join().unwrap()]).unwrap();
                    *shared.write().unwrap() = world.mesh().clone();
                    read();
                }
            }
        });
        let outcome = writer.join();
        done.store(true, Ordering::Relaxed);
        outcome.unwrap();
    });
}
