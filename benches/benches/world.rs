//! What an obstacle costs for each tile that it touches, beside the mean bake of a tile, in a city
//! and in one of ten times the area. All figures are for one tile on one thread.

use std::time::{Duration, Instant};

use benches::Sampler;
use benches::levels::Generator;
use criterion::{Bencher, Criterion, SamplingMode};
use recast::{Baker, Settings, Vec3, VolumeShape, World};

const PLACES: usize = 100;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let settings = Settings::default();
    for size in [400, 1265] {
        let level = Generator::City.level(size, 1);
        let mut world = World::new(level.clone(), &settings).expect("the city bakes");
        let places: Vec<Vec3> = Sampler::new(world.mesh(), 1).any_pairs(PLACES / 2).concat();
        let mut group = criterion.benchmark_group(format!("world/city-{size}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);

        let baker = Baker::new(&settings).expect("the defaults work").threads(1);
        group.bench_function("mean tile bake", |bencher| {
            per_tile(bencher, || baker.bake(&level).expect("the city bakes").mesh.tile_count());
        });
        world.set_cache_limit(usize::MAX);
        group.bench_function("obstacle with cached voxels", |bencher| {
            per_tile(bencher, || add_and_remove(&mut world, &places))
        });
        world.set_cache_limit(0);
        group.bench_function("obstacle without cached voxels", |bencher| {
            per_tile(bencher, || add_and_remove(&mut world, &places));
        });
        group.finish();
    }
    criterion.final_summary();
}

/// Times work that says how many tiles it baked.
fn per_tile(bencher: &mut Bencher, mut work: impl FnMut() -> usize) {
    bencher.iter_custom(|wanted| -> Duration {
        let (start, mut tiles) = (Instant::now(), 0);
        while tiles < wanted {
            tiles += work() as u64;
        }
        start.elapsed().mul_f64(wanted as f64 / tiles as f64)
    });
}

fn add_and_remove(world: &mut World, places: &[Vec3]) -> usize {
    let mut tiles = 0;
    let mut update = |world: &mut World| {
        tiles += world.pending_tiles();
        world.update().expect("the tiles bake");
    };
    for &place in places {
        let id = world
            .add_obstacle(VolumeShape::cylinder(place, 1.0, 2.0))
            .expect("the cylinder is sound");
        update(world);
        world.remove_volume(id);
        update(world);
    }
    tiles
}
