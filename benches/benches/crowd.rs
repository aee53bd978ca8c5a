//! The cost and the memory of an agent, in crowds of four sizes at one density:
//! `cargo bench -p navmesh-benches --bench crowd`.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use benches::Sampler;
use benches::levels::Generator;
use criterion::{Criterion, SamplingMode, Throughput};
use crowd::{AgentSettings, Crowd};
use detour::NavMesh;

const SQUARE_METRES_EACH: f32 = 25.0;
/// A run has this many steps, and begins with every agent asking for a path up to 60 m long.
const STEPS: u32 = 200;

fn scene(count: usize) -> (NavMesh, Crowd) {
    let size = (count as f32 * SQUARE_METRES_EACH).sqrt() as u32;
    let mesh = recast::bake(&Generator::Terrain.level(size, 1), &Default::default()).unwrap();
    let mut crowd = Crowd::default();
    for [from, to] in Sampler::new(&mesh, 1).errands(count, 1.8, 60.0) {
        let id = crowd.add(&mesh, from, AgentSettings::default()).unwrap();
        crowd.go_to(id, to).unwrap();
    }
    assert_eq!(crowd.len(), count);
    let memory = allocation_counter::measure(|| {
        run(&mesh, crowd.clone());
    });
    println!("{count} agents: {} bytes each at the peak", memory.bytes_max / count as u64);
    (mesh, crowd)
}

fn run(mesh: &NavMesh, mut crowd: Crowd) -> Duration {
    let start = Instant::now();
    (0..STEPS).for_each(|_| crowd.step(mesh, 1.0 / 30.0).unwrap());
    start.elapsed()
}

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = criterion.measurement_time(Duration::from_secs(2)).configure_from_args();
    let mut group = criterion.benchmark_group("crowd");
    group.sampling_mode(SamplingMode::Flat);
    for count in [100, 1_000, 10_000, 100_000] {
        let scene = LazyCell::new(|| scene(count));
        // The throughput is in steps of one agent.
        group.throughput(Throughput::Elements(count as u64 * u64::from(STEPS)));
        group.bench_function(format!("{count} agents"), |b| {
            let (mesh, crowd) = &*scene;
            b.iter_custom(|runs| (0..runs).map(|_| run(mesh, crowd.clone())).sum());
        });
    }
    group.finish();
    criterion.final_summary();
}
