//! Whole bakes, and each stage's share of them: `cargo bench -p navmesh-benches --bench bake`.

use std::time::Duration;

use benches::levels::benchmark_levels;
use criterion::{Criterion, SamplingMode};
use recast::{Baker, ChunkTree, Settings, Stage};

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = criterion.measurement_time(Duration::from_secs(2)).configure_from_args();
    let settings = Settings::default();
    let baker = |threads| Baker::new(&settings).unwrap().threads(threads);
    for (name, level) in benchmark_levels() {
        let mut group = criterion.benchmark_group(format!("bake/{name}"));
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function("one thread", |b| b.iter(|| baker(1).bake(&level).unwrap()));
        group.bench_function("all threads", |b| b.iter(|| baker(0).bake(&level).unwrap()));
        group.bench_function("chunk tree", |b| b.iter(|| ChunkTree::new(&level)));
        // A stage is timed inside real bakes, where its buffers and the caches are as users get them.
        for &stage in Stage::ALL {
            let time = |_| baker(1).bake(&level).unwrap().report.time(stage).unwrap();
            group.bench_function(stage.to_string(), |b| {
                b.iter_custom(|bakes| (0..bakes).map(time).sum())
            });
        }
    }
    criterion.final_summary();
}
