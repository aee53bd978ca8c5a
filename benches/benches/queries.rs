//! Queries on baked meshes: `cargo bench -p navmesh-benches --bench queries`.

use std::hint::black_box;
use std::time::Duration;

use benches::Sampler;
use benches::levels::benchmark_levels;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use detour::{NavMesh, Path, Position, Query};

const PAIRS: usize = 200;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn main() {
    let criterion = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300));
    let mut criterion = criterion.measurement_time(Duration::from_secs(2)).configure_from_args();
    for (name, level) in benchmark_levels() {
        let mesh = recast::bake(&level, &Default::default()).unwrap();
        whole_mesh(&mut criterion.benchmark_group(format!("mesh/{name}")), &mesh);
        queries(
            criterion
                .benchmark_group(format!("query/{name}"))
                .throughput(Throughput::Elements(PAIRS as u64)),
            &mesh,
        );
    }
    criterion.final_summary();
}

fn whole_mesh(group: &mut Group, mesh: &NavMesh) {
    let bytes = mesh.to_bytes();
    group.bench_function("save", |b| b.iter(|| mesh.to_bytes()));
    group.bench_function("load", |b| b.iter(|| NavMesh::from_bytes(&bytes).unwrap()));
    group.bench_function("tables", |b| b.iter(|| mesh.clone().build_tables()));
    group.bench_function("shortest tables", |b| b.iter(|| mesh.clone().build_shortest_tables()));
}

fn queries(group: &mut Group, mesh: &NavMesh) {
    let points = Sampler::new(mesh, 1).joined_pairs(PAIRS);
    let ends: Vec<_> =
        points.iter().map(|pair| pair.map(|point| mesh.nearest(point).unwrap())).collect();
    let mut each_pair = |name: &str, query: &mut dyn FnMut(Position, Position)| {
        group.bench_function(name, |b| {
            b.iter(|| ends.iter().for_each(|&[from, to]| query(from, to)))
        });
    };
    let filter = mesh.filter();
    each_pair("nearest", &mut |from, _| _ = black_box(mesh.nearest(from.point)));
    each_pair("ray", &mut |from, to| _ = black_box(mesh.cast_ray(from, to.point, filter)));

    let mut prepared = mesh.clone();
    prepared.build_tables();
    prepared.build_shortest_tables();
    let (mut query, mut path) = (Query::default(), Path::default());
    for (tables, mesh) in [("with tables", &prepared), ("without tables", mesh)] {
        each_pair(&format!("path {tables}"), &mut |from, to| {
            black_box(query.find_path(mesh, from, to, filter, &mut path).unwrap());
        });
        each_pair(&format!("shortest path {tables}"), &mut |from, to| {
            black_box(query.find_shortest_path(mesh, from, to, filter, &mut path).unwrap());
        });
    }
}
